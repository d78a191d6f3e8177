"""Whatever holds the candidates, they get the right scores or a TypeError."""

import io
import math

import pytest
from fixtures import ITEMS

import realrank

numpy, pandas = pytest.importorskip("numpy"), pytest.importorskip("pandas")

STRINGS = [one["string"] for one in ITEMS["plain"]]
PAIRS = [(one["string"], one["derivation"]) for one in ITEMS["plain"]]
FRAME = pandas.DataFrame(ITEMS["plain"])


@pytest.fixture
def lm_ranker(lm_path):
    """It needs only strings, so it would score any."""
    return realrank.Ranker(lm=lm_path)


@pytest.mark.parametrize("item", ["plain", "features", "base", "everything"])
@pytest.mark.parametrize(
    "framed",
    [
        pandas.DataFrame,
        pandas.json_normalize,
        lambda rows: pandas.DataFrame(rows).convert_dtypes(),
        lambda rows: pandas.DataFrame(rows, index=range(len(rows), 0, -1)).assign(gold=1),
    ],
)
def test_a_data_frame_s_rows_are_ranked(ranker, framed, item):
    ranking = ranker.rank(framed(ITEMS[item]))
    assert ranking.scores == pytest.approx(ranker.rank(ITEMS[item]).scores, abs=1e-12)
    assert ranking[0].string == ITEMS[item][ranking[0].index]["string"]


def test_an_empty_cell_is_a_missing_part(lm_ranker):
    frame = pandas.read_csv(io.StringIO("string,base\nDie Bären.,-1\n,-2\n"))
    with pytest.raises(realrank.MismatchError, match="string") as raised:
        lm_ranker.rank(frame)
    assert raised.value.candidate == 1


@pytest.mark.parametrize(
    "given",
    [
        tuple(STRINGS),
        (string for string in STRINGS),
        dict(enumerate(STRINGS)).values(),
        numpy.array(STRINGS),
        numpy.array(PAIRS),
        pandas.Series(STRINGS, index=[9, 3]),
        pandas.Series({"id": "a", "candidates": ITEMS["plain"]}),
        FRAME[["string"]],
        FRAME.itertuples(index=False),
        [(string, None) for string in STRINGS],
    ],
    ids=lambda given: type(given).__name__,
)
def test_other_containers(lm_ranker, given):
    assert lm_ranker.rank(given).scores == lm_ranker.rank(STRINGS).scores


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ([["Dogs", "bark"]], "candidate 0: 'bark' is not a derivation.*join"),
        ([PAIRS[0], ("Dogs", "bark")], "candidate 1: 'bark' is not a derivation"),
        ([["Dogs", "bark", "loudly"]], "not a list of 3; join"),
        ([["Dogs"]], "not a list of 1; join"),
        ([("id-1", "Dogs bark.")], "not a derivation"),
        ([("Dogs bark.", -1.5)], "derivation: expected str, not float"),
        (numpy.array([["Dogs", "bark"]]), "not a derivation"),
        (PAIRS[0], "not one tuple"),
        (b"Dogs bark.", "not one bytes"),
        ([b"Dogs bark."], "candidate 0: .* not bytes"),
        (numpy.array("Dogs bark."), "not one ndarray"),
        (None, "not one NoneType"),
        (realrank.Candidate("Dogs bark."), "not one Candidate"),
        ({"string": STRINGS}, "not one dict"),
        ({"Dogs bark.": -1.5}, "not one dict"),
        ({"candidates": "Dogs bark."}, "not one str"),
        (FRAME.iloc[0], "not one Series"),
        (FRAME.rename(columns={"string": "text"})[["text"]], "only 'text'; rename"),
        (pandas.DataFrame(STRINGS), "only 0; rename"),
        ([{"sentence": "Dogs bark."}], "only 'sentence'; rename"),
        (pandas.Series(["Dogs bark.", math.nan]), "candidate 1: .* not NaN"),
        ([{"string": math.nan}], "candidate 0, string: expected str, not NaN"),
    ],
)
def test_what_is_no_list_of_candidates(lm_ranker, given, message):
    with pytest.raises(TypeError, match=message):
        lm_ranker.rank(given)


def test_a_pair_with_a_broken_derivation_is_also_a_parse_error(ranker):
    with pytest.raises(realrank.ParseError) as raised:
        ranker.rank([PAIRS[0], (STRINGS[1], PAIRS[1][1][1:])])
    assert raised.value.candidate == 1
