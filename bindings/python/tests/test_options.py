import gzip
import json
import os
import pickle
import subprocess
import warnings
from fractions import Fraction
from pathlib import Path

import pytest
from fixtures import FIXTURES, ITEMS

import realrank
from realrank import _options

ARPA, LEXICON = FIXTURES / "lm.arpa", FIXTURES / "lexicon.tsv"
MEM = """\
:begin :model 1.
*feature-grandparenting* := 0.
*feature-use-preterminal-types-p* := yes.
:begin :features 2.
(0) [1 (0) subj-head np vp] 0.75 {0 0 0 0} [0 1]
(1) [1 (0) n_le "Bären"] 0.5 {0 0 0 0} [0 1]
:end :features.
:end :model.
"""
LATIN_LEXICON = "die_det\tdet_le\nbär_n\tn_le\nstraße_n\tn_le\nüberqueren_v\tv_trans_le\n"


def test_a_mem_file_with_its_lexicons_and_encoding(tmp_path):
    mem, first, second = tmp_path / "old.mem.gz", tmp_path / "a.tsv", tmp_path / "b.tsv"
    mem.write_bytes(gzip.compress(MEM.encode("latin-1")))
    lines = LATIN_LEXICON.encode("latin-1").splitlines(keepends=True)
    first.write_bytes(b"".join(lines[:2]))
    second.write_bytes(b"".join(lines[2:]))
    ranker = realrank.Ranker(mem, lexicon=[first, str(second)], encoding="latin-1")
    for one in ranker, pickle.loads(pickle.dumps(ranker)):
        assert one.rank(ITEMS["plain"]).scores == pytest.approx([0.5, 1.25])
    with pytest.raises(realrank.BadFileError, match="line 6.*encoding"):
        realrank.Ranker(mem, lexicon=LEXICON)


def test_texts_score_as_in_the_command(tmp_path):
    weights = tmp_path / "weights"
    weights.write_text('0.75 1 (0) subj-head np vp\n0.5 1 (0) n_le "Bären"\n', encoding="utf-8")
    command = [Path(os.environ["REALRANK_BUILD"], "realrank"), "rank", "--json", "-"]
    command += ["--model", weights, "--lexicon", LEXICON, "--lm", ARPA, "--lm-weight", "0.25"]
    item = {"candidates": ITEMS["plain"]}
    printed = json.loads(subprocess.check_output(command, input=json.dumps(item).encode()))
    ranker = realrank.Ranker(weights, ARPA, lexicon=LEXICON, lm_weight=Fraction(1, 4))
    assert ranker.rank(item).scores == printed["scores"]


def test_parts_open_from_texts(tmp_path, lm_path):
    (tmp_path / "weights").write_text("0.5 feature a\n")
    assert realrank.Model(tmp_path / "weights").weight("feature a") == 0.5
    from_text, imported = realrank.LanguageModel(ARPA), realrank.LanguageModel(lm_path)
    assert from_text.log10_prob("Die Bären.") == imported.log10_prob("Die Bären.")


def test_any_keyword_reaches_the_library_by_name(lm_path, monkeypatch):
    options = {}

    def record(function, handle, name, value):
        options.setdefault(name.decode(), []).append(value.decode())

    monkeypatch.setattr(_options, "call", record)
    lm = realrank.LanguageModel(lm_path)
    realrank.Ranker(lm=lm, a_flag=True, a_b_c=[3, 0.1, "x"], folder=Path("here"), unset=None)
    assert options == {
        "consensus": ["false"],
        "tokenized": ["false"],
        "per-word": ["false"],
        "a-flag": ["true"],
        "a-b-c": ["3", "0.1", "x"],
        "folder": [str(Path.cwd() / "here")],
    }


def test_messages_spell_options_as_keywords(model_path, lm_path, import_model):
    with pytest.raises(realrank.MismatchError, match="give it with lm=$"):
        realrank.Ranker(model_path)
    with pytest.raises(realrank.MismatchError, match="with lm_weight=,"):
        realrank.Ranker(import_model("1 word-count"), lm_path)
    with pytest.raises(realrank.ArgumentError, match="no option .lm.wieght.*lm_weight="):
        realrank.Ranker(lm=lm_path, lm_wieght=1)
    with pytest.raises(realrank.ArgumentError, match="lexicon= goes with the path"):
        realrank.Ranker(realrank.Model(model_path), lm_path, lexicon=LEXICON)


@pytest.mark.parametrize("options", [{"lm_weight": [0.5, 0.2]}, {"lexicon": 3}, {"model": [ARPA]}])
def test_a_value_of_the_wrong_type(lm_path, options):
    with pytest.raises(TypeError, match=f"{next(iter(options))}= takes"):
        realrank.Ranker(lm=lm_path, **options)


def test_an_items_tokenized_counts_as_in_an_evaluation(lm_path):
    item = {"tokenized": True, "candidates": ["the dog barks.", "the dog barks ."]}
    ranker = realrank.Ranker(lm=lm_path)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", realrank.UnknownWordWarning)
        ranking = ranker.rank(item)
        measured = realrank.evaluate(ranker, [item | {"reference": "the dog", "nbest": True}])
        assert (
            ranking.scores
            == measured.per_item[0]["scores"]
            != ranker.rank(item["candidates"]).scores
        )
        assert ranker.explain(ranking.candidates, 0).score == ranking.scores[0]


def test_a_ranker_is_not_saved_as_another(import_model, tmp_path):
    ranker = realrank.Ranker(import_model("1 word-count"), per_word=True)
    with pytest.raises(realrank.ArgumentError, match="cannot hold per_word="):
        ranker.save(tmp_path / "saved")
    assert not (tmp_path / "saved").exists()
