import threading
from functools import partial

import pytest

import realrank

# Without spaces, each string is a state of its own.
ENDLESS = "{a|b}" * 60


@pytest.fixture
def ranker(lm_path):
    return realrank.Ranker(lm=lm_path, search_limit=10**15)


def test_every_call_heeds_a_timeout_and_a_cancellation(ranker):
    cancelled, strings = realrank.Cancellation(), ["bären", "die bären"]
    cancelled.cancel()
    forest = realrank.Forest.from_packed_string("{ die | } bären")
    for call in [
        partial(ranker.rank, strings),
        partial(ranker.rank_many, [strings]),
        partial(ranker.best, forest),
        partial(ranker.search, forest),
        partial(ranker.score, strings[0]),
        partial(ranker.explain, strings, 0),
        partial(ranker.explain_difference, strings, 0, 1),
    ]:
        with pytest.raises(TimeoutError, match="deadline"):
            call(timeout=0)
        with pytest.raises(realrank.CancelledError):
            call(cancellation=cancelled)
        assert call(timeout=3600, cancellation=realrank.Cancellation())


def test_another_thread_stops_a_search_that_would_never_end(ranker):
    cancellation = realrank.Cancellation()
    threading.Timer(0.02, cancellation.cancel).start()
    with pytest.raises(realrank.CancelledError):
        ranker.best(realrank.Forest.from_packed_string(ENDLESS), cancellation=cancellation)
