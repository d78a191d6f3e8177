from itertools import islice, product
from types import SimpleNamespace

import numpy
import pandas
import pytest

import realrank

WEIGHTS = (
    '0.5 1 (0) s n_le v_le\n0.25 1 (0) s v_le n_le\n2 1 (0) n_le "Bären"\n0.125 1 (0) t n_le v_le'
)
NODES = [
    [
        {"entry": "dog", "type": "n_le", "form": "dogs", "initial": "Dogs"},
        {"entry": "bär", "type": "n_le", "form": "Bären", "mine": object()},
    ],
    [{"entry": "run", "type": "v_le", "form": "run"}],
    [
        {"rule": "s", "daughters": [0, 1]},
        {"rule": "s", "daughters": numpy.array([1, 0])},
        SimpleNamespace(rule="t", daughters=(0, 1)),
    ],
]


@pytest.fixture
def ranker(import_model):
    return realrank.Ranker(import_model(WEIGHTS))


def test_trees_come_best_first_with_the_scores_of_a_list(ranker):
    forest = realrank.Forest(NODES)
    trees = list(ranker.search(forest))
    assert forest.tree_count == 6 and not list(ranker.search({"forest": []}))
    assert [tree.score for tree in trees] == [2.5, 2.25, 2.125, 0.5, 0.25, 0.125]
    assert [tree.string for tree in trees[2:5]] == ["Bären run", "Dogs run", "run dogs"]
    ranking = ranker.rank(trees)
    assert ranking.scores == [tree.score for tree in trees] and ranking[0].candidate is trees[0]
    assert list(ranker.search(NODES)) == list(ranker.search({"forest": NODES})) == trees
    assert [tree.score for tree in ranker.search(forest, distinct_strings=True)] == [
        2.5,
        2.25,
        0.5,
        0.25,
    ]


def test_a_subtree_keeps_its_id(ranker):
    first, second = islice(ranker.search(NODES), 2)
    assert [(one.node, one.alternative) for one in first.subtrees] == [(0, 1), (1, 0), (2, 0)]
    assert second.subtrees[:2] == (first.subtrees[1], first.subtrees[0])
    assert second.subtrees[2].id not in [one.id for one in first.subtrees]


@pytest.mark.filterwarnings("ignore::realrank.UnknownWordWarning")
def test_a_search_is_lazy_and_outlives_its_ranker_and_forest(lm_path):
    words = [{"surface": "die"}, {"surface": "bären"}, {"surface": ",", "no_space_before": True}]
    chain = [words, *([{"daughters": [node, 0]}] for node in range(40))]
    with realrank.Ranker(lm=lm_path) as ranker, realrank.Forest(chain) as forest:
        assert forest.tree_count == pytest.approx(3**41)
        search, few = ranker.search(forest), list(ranker.search(chain[:3]))
        strings = [
            " ".join(one).replace(" ,", ",") for one in product(["die", "bären", ","], repeat=3)
        ]
        assert [tree.score for tree in few] == sorted(ranker.rank(strings).scores, reverse=True)
    best, second = next(search), next(search)
    assert best.score >= second.score and best.derivation is None and len(best.subtrees) == 81


def test_a_packed_string_gives_its_sentences_best_first(import_model):
    ranker, packed = realrank.Ranker(import_model("1 word-count")), "Kim { ran | ran off }{.| far.}"
    trees = list(ranker.search(realrank.Forest.from_packed_string(packed)))
    expected = ranker.rank(realrank.expand_packed_string(packed))
    assert sorted((tree.score, tree.string) for tree in trees) == sorted(
        (one.score, one.string) for one in expected
    )
    assert trees[0].string == "Kim ran off far."


def test_an_experiment_takes_a_forests_trees_as_candidates(ranker):
    item = {"reference": "Bären run", "mine": len, "forest": NODES}
    (labelled,) = realrank.label([item])
    assert [one["string"] for one in labelled["candidates"] if one["gold"]] == ["Bären run"] * 2
    assert labelled["mine"] is len and len(labelled["candidates"]) == 6
    assert realrank.evaluate(ranker, [item])["exact_match"] == 100
    with pytest.raises(realrank.ItemTypeError, match="item 1: forest: node 0, alternative 0"):
        realrank.train([item, {"forest": [[3]]}])


def test_the_limit_on_work_is_an_option(import_model):
    with pytest.raises(realrank.LimitError, match="search_limit="):
        list(realrank.Ranker(import_model(WEIGHTS), search_limit=2).search(NODES))


@pytest.mark.parametrize(
    "alternative, kind, message",
    [
        ({"rule": "s", "daughters": [0, 3]}, realrank.Error, ""),
        ({"rule": "s", "daughters": [-1]}, realrank.ArgumentError, "daughter -1"),
        ({"rule": "s", "daughters": "01"}, TypeError, "daughters: "),
        ({"rule": 1, "daughters": [0]}, TypeError, "rule: expected str"),
        ({"rule": "s", "form": "a", "daughters": [0]}, realrank.Error, "both a rule and a word"),
        ("s", TypeError, "not str"),
    ],
)
def test_a_bad_alternative_is_named(alternative, kind, message):
    with pytest.raises(kind, match=f"node 3, alternative 1: .*{message}"):
        realrank.Forest([*NODES, [{"rule": "s", "daughters": [2]}, alternative]])


def test_a_slip_in_a_key_gets_a_warning():
    with pytest.warns(realrank.IgnoredKeyWarning, match="no_space_before"):
        realrank.Forest([[{"surface": ",", "no_space_befor": True}]])


def test_what_a_forest_cannot_use_is_named():
    with pytest.raises(realrank.ArgumentError, match='node 0, alternative 0: .* have "base"'):
        realrank.Forest([[{"surface": "owls", "base": -1}]])
    forest = realrank.Forest([[{"surface": "owls"}], [{"surface": "hoot"}]])
    for use in [lambda it: it.best(forest), lambda it: list(it.search(forest))]:
        with pytest.warns(realrank.PartOfForestWarning, match="node 0 is in no tree"):
            use(realrank.Ranker.starter())


def test_a_template_takes_its_slots_as_text():
    template = "I saw {a|an} {thing} {top} {other}."
    with realrank.Ranker.starter() as ranker:
        for thing, article in [("egg", "an"), ("dog {a|b}", "a")]:
            expected = f"I saw {article} {thing} 3 {{other}}."
            assert ranker.best(template, thing=thing, slots={"top": 3})[0].string == expected
            item = {"template": template, "slots": {"thing": thing, "top": 3, "other": None}}
            assert ranker.rank_many([item])[0][0].string == expected
        with pytest.raises(realrank.ParseError, match="never closed"):
            ranker.best("{a|b")
        with pytest.raises(TypeError, match="slot 'thing'"):
            ranker.best(template, thing=["egg"])
        with pytest.raises(TypeError, match="only a template has slots"):
            ranker.best(NODES, contxt="")


def test_training_takes_templates():
    items = [
        {"template": "{Hi|Yo} {name}.", "slots": {"name": name}, "reference": f"Yo {name}."}
        for name in ["Kim", "Lee", numpy.int64(3)]
    ]
    for given in items, pandas.DataFrame(items):
        with realrank.train(given, variance=1) as ranker:
            assert ranker.best("{Hi|Yo} {name}.", name="Sam")[0].string == "Yo Sam."
