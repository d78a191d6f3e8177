import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
from fixtures import FIXTURES, ITEMS

import realrank

GOOD = ITEMS["plain"][0]


def having(*names):
    return GOOD | {"features": dict.fromkeys(names, 1)}


def said(caught):
    assert {one.filename for one in caught} == {__file__}
    return [str(one.message) for one in caught]


def test_a_ranker_knows_its_model_s_features(ranker):
    assert ranker.knows_feature("Lücken") is True
    assert ranker.knows_feature("Lucken") is False


def test_each_ranker_warns_once_of_each_unknown_feature(ranker, model_path, lm_path):
    with pytest.warns(realrank.UnknownFeatureWarning) as caught:
        for _ in range(2):
            ranker.rank([GOOD, having("transfer", "tranfser"), having("tranfser")])
            assert ranker.score(having("Lucken")) == ranker.score(GOOD)
            ranker.explain([having("third", "Lucken")], 0)
        realrank.Ranker(model_path, lm_path).score(having("third"))
    assert [one.message.name for one in caught] == ["tranfser", "Lucken", "third", "third"]
    assert "tranfser" in said(caught)[0]


def test_threads_that_meet_a_feature_together_warn_once(ranker):
    with pytest.warns(realrank.UnknownFeatureWarning) as caught:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(ranker.score, [having("tranfser")] * 40))
        ranker.score(GOOD)
    assert len(caught) == 1


def test_a_gap_in_the_lexicon(ranker):
    unlisted = GOOD | {"derivation": GOOD["derivation"].replace("bär_n", "fuchs_n")}
    with pytest.warns(realrank.UnknownEntryWarning) as caught:
        ranker.rank([unlisted])
        ranker.rank([unlisted])
    (message,) = said(caught)
    assert "fuchs_n" in message


def test_another_language(lm_path):
    ranker = realrank.Ranker(lm=lm_path)
    with pytest.warns(realrank.UnknownWordWarning, match="100% of the words") as caught:
        for _ in range(3):
            ranker.rank(["the dog barks at night", "at night the dog barks"])
    assert len(said(caught)) == 1


def test_another_grammar(import_model):
    ranker = realrank.Ranker(import_model("1 1 (0) hspec det noun"))
    with pytest.warns(realrank.UnknownStructureWarning, match="another grammar"):
        ranker.rank([GOOD])


def test_an_empty_string_is_ranked_last(lm_path):
    with pytest.warns(realrank.EmptyStringWarning):
        assert realrank.Ranker(lm=lm_path).rank(["", GOOD["string"]]).order == [1, 0]


@pytest.mark.parametrize("form", [str, realrank.LanguageModel])
def test_a_mended_file(tmp_path, form):
    path = tmp_path / "no-unknown-word.arpa"
    path.write_text("\\data\\\nngram 1=3\n\n\\1-grams:\n-99\t<s>\n-1\t</s>\n-1\tdie\n\n\\end\\\n")
    with pytest.warns(realrank.MendedFileWarning, match=path.name) as caught:
        realrank.Ranker(lm=form(path)).rank(["die"])
    assert len(said(caught)) == 1


def test_a_warning_raised_as_an_error_loses_no_other():
    ranker = realrank.Ranker(lm=FIXTURES / "lm.arpa")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with pytest.raises(realrank.UnknownFeatureWarning):
            ranker.rank([{"string": "", "features": {"x": 1}}])
        with pytest.raises(realrank.EmptyStringWarning):
            ranker.rank(["die"])


@pytest.mark.parametrize(("key", "field"), [("Base", "base"), ("feature", "features")])
def test_a_misspelt_key(ranker, key, field):
    with pytest.warns(realrank.IgnoredKeyWarning) as caught:
        ranker.rank([GOOD | {key: 1, "gold": True, "string2": "", 7: "own keys are free"}])
    assert said(caught) == [f"the key {key!r} is ignored; is it {field!r}?"]
