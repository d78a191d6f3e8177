import multiprocessing
import os
import pickle
import shutil
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest
from fixtures import EXPECTED, ITEMS, answer, answers

import realrank


def about_this_process(name):
    if sys.platform != "linux":
        pytest.skip("needs /proc")
    return Path("/proc/self", name).read_bytes()


def is_mapped(path):
    return os.fsencode(path) in about_this_process("maps")


def resident_bytes():
    return int(about_this_process("statm").split()[1]) * os.sysconf("SC_PAGESIZE")


def test_threads_share_a_ranker(ranker):
    with ThreadPoolExecutor(4) as pool:
        assert all(found == EXPECTED for found in pool.map(answers, [ranker] * 200))


def close_during_a_call(path):
    """Whether the file was still mapped after close(), which needs the call to be under way."""
    ranker, rankings = realrank.Ranker(lm=path), []
    thread = threading.Thread(target=lambda: rankings.append(ranker.rank(["die"] * 200_000)))
    thread.start()
    ranker.close()
    was_mapped = is_mapped(path)
    thread.join()
    assert len(rankings[0]) == 200_000 and not is_mapped(path)
    return was_mapped


def test_a_call_releases_the_interpreter_lock_and_outlasts_close(lm_path, tmp_path):
    path = shutil.copy(lm_path, tmp_path)
    interval = sys.getswitchinterval()
    # With switching off, only the call itself can hand the lock back to this thread.
    sys.setswitchinterval(1000)
    try:
        # A busy machine may not run this thread in time.
        assert any(close_during_a_call(path) for _ in range(20))
    finally:
        sys.setswitchinterval(interval)


def test_closing_races_with_calls(model_path, lm_path):
    def rank_until_closed(ranker, has_begun):
        with pytest.raises(realrank.ArgumentError, match="closed"):
            while True:
                has_begun.set()
                assert answer(ranker.rank(ITEMS["everything"])) == EXPECTED["everything"]

    with ThreadPoolExecutor(3) as pool:
        for _ in range(100):
            ranker, has_begun = realrank.Ranker(model_path, lm_path), threading.Event()
            calls = [pool.submit(rank_until_closed, ranker, has_begun) for _ in range(3)]
            has_begun.wait()
            ranker.close()
            for call in calls:
                call.result()


def test_closing_or_dropping_unmaps_the_file(lm_path, tmp_path):
    path = shutil.copy(lm_path, tmp_path)
    with realrank.Ranker(lm=path) as ranker, pytest.raises(realrank.Error) as kept:
        assert is_mapped(path)
        ranker.rank([(None, None)])
    assert kept.value and ranker.closed and not is_mapped(path)
    ranker.close()
    lm = realrank.LanguageModel(path)
    assert is_mapped(path)
    del lm
    assert not is_mapped(path)


def test_memory_stays_flat(ranker):
    good = ITEMS["everything"]
    broken = [good[0], good[1] | {"derivation": good[1]["derivation"][:50]}]
    failures = 0
    for call in range(100_000):
        if call == 1000:
            warm = resident_bytes()
        try:
            if call % 100 == 1:
                ranker.explain(good, 0)
            else:
                ranker.rank(good if call % 10 else broken)
        except realrank.ParseError:
            failures += 1
    assert failures == 10_000
    assert resident_bytes() - warm < 512 * 1024


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_worker_processes_rank_alike(ranker, method):
    with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as pool:
        assert list(map(answer, pool.map(ranker.rank, ITEMS.values()))) == list(EXPECTED.values())


def test_a_pickle_holds_absolute_paths_and_options(lm_path, monkeypatch):
    monkeypatch.chdir(lm_path.parent)
    with realrank.LanguageModel(lm_path.name) as lm:
        ranker = realrank.Ranker(lm=lm, lm_weight=0.5, tokenized=True)
        monkeypatch.chdir("/")
        assert pickle.loads(pickle.dumps(lm)).path == lm_path
    pickled = pickle.dumps(ranker)
    assert len(pickled) < lm_path.stat().st_size
    assert pickle.loads(pickled).score("die bären .") == ranker.score("die bären .")


def test_a_pickle_refuses_a_file_that_was_replaced(import_model):
    pickled = pickle.dumps(realrank.Ranker(import_model("1 feature a")))
    import_model("1 feature a")
    assert pickle.loads(pickled).score({"features": {"a": 2}}) == 2
    import_model("3 feature a")
    with pytest.raises(realrank.MismatchError, match="has changed"):
        pickle.loads(pickled)


@pytest.mark.parametrize("changed", ["model", "lexicon"])
def test_a_pickle_refuses_a_text_that_changed_far_from_its_start(tmp_path, changed):
    files = {"model": tmp_path / "weights", "lexicon": tmp_path / "lexicon.tsv"}
    files["model"].write_text("1 1 (0) np n_le\n" + "# padding\n" * 20)
    files["lexicon"].write_text("".join(f"noun{number}\tn_le\n" for number in range(20)))
    pickled = pickle.dumps(realrank.Ranker(**files))
    tree = '(1 np 0 0 2 (2 np 0 0 1 (3 noun1 0 0 1 ("a"))) (4 noun2 0 1 2 ("b")))'
    assert pickle.loads(pickled).score((None, tree)) == 1
    files[changed].write_text(files[changed].read_text() + "\n")
    with pytest.raises(realrank.MismatchError, match="has changed"):
        pickle.loads(pickled)


def test_what_came_from_bytes_pickles_as_its_content(model_path, lm_path):
    with realrank.LanguageModel.from_bytes(lm_path.read_bytes()) as lm:
        ranker = realrank.Ranker(model_path, lm)
        assert pickle.loads(pickle.dumps(lm)).log10_prob("die") == lm.log10_prob("die")
    assert answers(pickle.loads(pickle.dumps(ranker))) == EXPECTED
