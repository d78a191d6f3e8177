import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from fixtures import ITEMS

import realrank

GOOD = ITEMS["plain"][0]


def having(*names):
    return GOOD | {"features": dict.fromkeys(names, 1)}


def test_a_ranker_knows_its_model_s_features(ranker):
    assert ranker.knows_feature("Lücken") is True
    assert ranker.knows_feature("Lucken") is False


def test_each_ranker_warns_once_of_each_unknown_name(ranker, model_path, lm_path):
    with pytest.warns(realrank.UnknownFeatureWarning) as caught:
        for _ in range(2):
            ranker.rank([GOOD, having("transfer", "tranfser"), having("tranfser")])
            assert ranker.score(having("Lucken")) == ranker.score(GOOD)
            ranker.explain([having("third", "Lucken")], 0)
        realrank.Ranker(model_path, lm_path).score(having("third"))
    assert [one.message.name for one in caught] == ["tranfser", "Lucken", "third", "third"]
    assert {one.filename for one in caught} == {__file__}
    assert "'tranfser'" in str(caught[0].message)


def test_the_library_is_asked_once_for_a_name(ranker, monkeypatch):
    asked = []
    monkeypatch.setattr(ranker, "knows_feature", lambda name: not asked.append(name))
    for _ in range(2):
        ranker.rank([GOOD, having("transfer"), having("transfer")])
    assert asked == ["transfer"]


def test_threads_that_meet_a_name_together_warn_once(ranker, monkeypatch):
    together = threading.Barrier(4, timeout=60)
    monkeypatch.setattr(ranker, "knows_feature", lambda name: together.wait() is None)
    with pytest.warns(realrank.UnknownFeatureWarning) as caught, ThreadPoolExecutor(4) as pool:
        list(pool.map(ranker.score, [having("tranfser")] * 4))
    assert len(caught) == 1


def test_endless_new_names_are_not_kept(ranker):
    with pytest.warns(realrank.UnknownFeatureWarning) as caught:
        for number in range(300):
            ranker.score(having(f"new {number}"))
    assert len(caught) == len(ranker._feature_names._seen) == 100
    assert "further unknown names" in str(caught[-1].message)
