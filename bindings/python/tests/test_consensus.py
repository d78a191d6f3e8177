import math
import pickle

import pytest

import realrank
from realrank import Candidate, Ranker


def test_repeats_count_and_base_scores_weight_the_votes():
    ranker = pickle.loads(pickle.dumps(Ranker(consensus=True, base_weight=2)))
    assert ranker.rank(["a", "b", "b", "b"]).scores == [25, 75, 75, 75]
    scores = ranker.rank([Candidate("a", base=math.log(3)), Candidate("b", base=0)]).scores
    assert scores == pytest.approx([90, 10])
    with pytest.raises(realrank.ArgumentError, match="consensus"):
        ranker.score("alone")


def test_a_job_ranks_as_a_call_does():
    candidates = [
        {"string": "the dog barks", "base": -math.inf},
        {"string": "a dog barks", "base": -1},
        {"string": "a dog barked", "base": -2},
    ]
    item = {"nbest": True, "reference": "a dog barks", "candidates": candidates}
    ranker = Ranker(consensus=True)
    results = realrank.evaluate(ranker, [item], measure="chrf")
    assert results.per_item[0]["scores"] == ranker.rank(item).scores
    assert results.per_item[0]["chrf"] == 100
    assert ranker.rank(item).order == [1, 2, 0]
