import json
import math
import multiprocessing
import pickle
from itertools import product

import pandas
import pytest
import uniform_llama
from fixtures import command

import realrank

STRINGS = ["a b c.", "a b.", "a."]


@pytest.fixture
def ranker(import_model, tmp_path):
    uniform_llama.write(tmp_path)
    model = import_model("1 word-count")
    with realrank.Ranker(model, neural=tmp_path, neural_weight=0.5, neural_best=2) as ranker:
        yield ranker


def test_a_neural_model_rescores_the_best_strings(ranker):
    ranking = ranker.rank(STRINGS)
    per_letter = 0.5 * uniform_llama.LN_PROB
    assert ranking.scores[:2] == pytest.approx([3 + 6 * per_letter, 2 + 4 * per_letter])
    assert ranking.order == [1, 0, 2]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_ranks_with_its_parents_ranker(ranker):
    expected, pickled = ranker.rank(STRINGS), pickle.dumps(ranker)

    def in_child():
        with ranker:
            assert ranker.rank(STRINGS) == expected
        assert pickle.loads(pickled).rank(STRINGS) == expected

    child = multiprocessing.get_context("fork").Process(target=in_child, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0


def test_the_neural_model_reads_the_context_as_in_the_command(import_model, tmp_path):
    uniform_llama.write(tmp_path, seed=1)
    model, context = import_model("1 word-count"), ["One.", "Two."]
    ranker = realrank.Ranker(model, neural=tmp_path, neural_margin=math.inf)
    item = {"context": context, "candidates": [{"string": string} for string in STRINGS]}
    options = ["--model", model, "--neural", tmp_path, "--neural-margin", "inf"]
    expected = json.loads(command("rank", "--json", *options, text=json.dumps(item)))["scores"]
    assert ranker.rank(item).scores == ranker.rank(STRINGS, "One. Two.").scores == expected
    assert ranker.rank(item, context="").scores == ranker.rank(STRINGS).scores != expected
    assert ranker.score(STRINGS[1], context) == ranker.explain(item, 1).score == expected[1]
    lead = ranker.explain_difference(STRINGS, 0, 1, context=context)
    assert lead.score == pytest.approx(expected[0] - expected[1])
    measured = realrank.evaluate(ranker, [item | {"reference": "a.", "nbest": True}])
    assert measured.per_item[0]["scores"] == expected
    with pytest.raises(TypeError, match="context: .* not int"):
        ranker.rank(STRINGS, context=3)


@pytest.fixture
def alone(tmp_path):
    (folder := tmp_path / "random").mkdir()
    uniform_llama.write(folder, seed=2)
    return realrank.Ranker(neural=folder, threads=1)


def test_a_tables_context_counts_and_a_ranking_remembers_it(alone):
    expected = alone.rank(STRINGS, "Who.")
    assert expected.scores != alone.rank(STRINGS).scores
    frame = pandas.DataFrame({"string": STRINGS, "context": [None, "Who.", "Who."]})
    for ranking in (
        expected,
        alone.rank(frame),
        alone.rank({"candidates": STRINGS, "context": "Who."}),
    ):
        assert ranking.scores == expected.scores
        lead = alone.explain_difference(ranking.candidates, ranking[0].index, ranking[1].index)
        assert lead.score == ranking[0].score - ranking[1].score
        assert pickle.loads(pickle.dumps(ranking)).candidates.context == "Who."
    with pytest.warns(realrank.IgnoredKeyWarning, match="'context' of a candidate"):
        alone.rank(frame.to_dict("records"))


def test_estimates_are_marked_and_the_top_has_none(alone, ranker):
    strings = [" ".join(words) + " the end." for words in product(["a", "bcd", "efghi"], repeat=4)]
    assert "estimated" in alone.rank(strings).exactness
    best = alone.rank(strings, top=30)[:30]
    assert {one.exactness for one in best} == {"exact"}
    assert [one.score for one in best] == sorted(map(alone.score, strings), reverse=True)[:30]
    assert ranker.rank(STRINGS).exactness == ["exact", "exact", "below_cut"]


def test_many_lists_and_forests_rank_as_each_does_alone(alone):
    nodes = [[{"surface": string} for string in STRINGS]]
    item = {"forest": nodes, "context": "Who."}
    rankings = alone.rank_many([STRINGS, item, realrank.Forest(nodes), []], top=2)
    assert rankings == [
        alone.rank(STRINGS),
        alone.best(item, 2),
        alone.best(nodes, 2),
        alone.rank([]),
    ]
    as_list = [(one.string, one.score) for one in alone.rank(STRINGS, "Who.")[:2]]
    assert [(one.candidate.string, one.score) for one in rankings[1]] == as_list
    for bad in (["a" * 99, "b"], [3]):
        with pytest.raises(realrank.Error, match="item 1") as caught:
            alone.rank_many([STRINGS, bad])
        assert caught.value.item == 1


def test_a_beam_search_says_so(alone):
    assert alone.best("{a|b}" * 11)[0].exactness == "beam"
