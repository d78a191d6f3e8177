import os
import pickle
import signal
import subprocess
import sys
import threading

import numpy
import pytest
from fixtures import HIKING, ROOT, command

import realrank

TEXT = ROOT / "examples/mt/english.txt"
# Far more fits than any test could wait for.
ENDLESS = {"variance": numpy.arange(1, 20_000) / 7}

pytestmark = pytest.mark.filterwarnings("ignore::realrank.UnknownWordWarning")


@pytest.mark.parametrize(
    "options, arguments",
    [
        ({"folds": 3}, "--folds 3"),
        (
            {"variance": [0.5], "with_": ["strings"], "ngram": 2, "by_entry": numpy.True_},
            "--variance 0.5 --with strings --ngram 2 --by-entry",
        ),
        ({"l1": 0.5, "max_features": 9, "keep_case": False}, "--l1 0.5 --max-features 9"),
        ({"l1": True, "folds": 2, "features": "none"}, "--l1 --folds 2 --features none"),
        ({"variance": 1, "without": "lm"}, "--variance 1 --without lm"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*no weights can give")
def test_the_model_file_is_the_commands(hiking, tmp_path, capfd, options, arguments):
    lm, expected, saved = tmp_path / "text.lm", tmp_path / "expected", tmp_path / "saved"
    command("lm", "build", TEXT, "-o", lm)
    command("train", HIKING, "--lm", lm, "-o", expected, *arguments.split())
    assert "no effect" not in capfd.readouterr().err
    for items, given in (hiking, lm), (HIKING, realrank.LanguageModel(lm)):
        ranker = realrank.train(items, lm=given, **options)
        ranker.save(saved)
        assert saved.read_bytes() == expected.read_bytes()
        assert pickle.loads(pickle.dumps(ranker)).rank(hiking[0]) == ranker.rank(hiking[0])


@pytest.mark.parametrize("nbest", [False, True])
def test_every_key_of_an_item_counts_as_in_the_command(hiking, tmp_path, nbest):
    for number, item in enumerate(hiking):
        item |= {"id": number, "group": number // 5, "nbest": nbest, "tokenized": True}
        item |= {"references": [" ", item["candidates"][1]["string"]], "context": ["A.", "B."]}
        for place, one in enumerate(item["candidates"]):
            features = {"length": len(one["string"]), "å": numpy.float32(place / 3)}
            one |= {"features": features, "base": -place / 7, "name": place, "tree": "(S a)"}
    realrank.Items(hiking).save(tmp_path / "items")
    command("train", tmp_path / "items", "--folds", "3", "--variance", "1,3", "-o", tmp_path / "a")
    realrank.train(hiking, folds=3, variance=[1, 3]).save(tmp_path / "b")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_held_out_items_choose_the_penalty(hiking, tmp_path):
    realrank.Items(hiking[:20]).save(tmp_path / "train.jsonl.gz")
    realrank.Items(hiking[20:]).save(tmp_path / "dev.jsonl")
    command(
        "train", tmp_path / "train.jsonl.gz", "--dev", tmp_path / "dev.jsonl", "-o", tmp_path / "a"
    )
    ranker = realrank.train(hiking[:20], dev=hiking[20:])
    ranker.save(tmp_path / "b")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert ranker.notes[0].startswith("the held-out items chose")
    with pytest.raises(realrank.ItemTypeError, match="^the held-out items, item 1: "):
        realrank.train(hiking[:20], dev=[hiking[21], 5])
    with pytest.warns(realrank.ExperimentWarning, match="1 of 2 held-out items are left out"):
        realrank.train(hiking[:20], dev=[hiking[21], hiking[0]])


def test_an_lm_is_the_commands_from_any_form_of_text(tmp_path):
    command("lm", "build", TEXT, "--order", "3", "--prune", "0,0,1", "-o", tmp_path / "expected")
    lines = TEXT.read_text().splitlines()
    with_bom = ["\ufeff" + lines[0] + "\r\n", *lines[1:]]
    with TEXT.open() as file:
        for text in TEXT, str(TEXT), [str(TEXT)], file, with_bom, map(str.split, lines):
            with pytest.warns(realrank.ExperimentWarning):
                realrank.build_lm(text, order=3, prune=[0, 0, 1]).save(tmp_path / "saved")
            assert (tmp_path / "saved").read_bytes() == (tmp_path / "expected").read_bytes()
    with pytest.raises(TypeError, match="sentence 1: .* dict"):
        realrank.build_lm(["A dog.", {"reference": "A cat."}])
    for paths in "missing.txt", ["missing.txt"], [str(TEXT), "corpus/missing.txt.gz"]:
        with pytest.raises(FileNotFoundError):
            realrank.build_lm(paths)


@pytest.mark.filterwarnings("ignore::realrank.ExperimentWarning")
def test_an_lm_of_the_references_is_refused_until_they_are_left_out(hiking, tmp_path):
    text = TEXT.read_text().splitlines() + [item["reference"].upper() for item in hiking]
    leaky = realrank.build_lm(text)
    for work in realrank.train, realrank.cross_validate:
        with pytest.raises(realrank.MismatchError, match="has seen .* leave_out="):
            work(hiking, leaky)
    with pytest.raises(realrank.MismatchError, match="has seen"):
        realrank.evaluate(realrank.Ranker(lm=leaky), hiking)
    realrank.build_lm(TEXT).save(tmp_path / "expected")
    for items in hiking, HIKING:
        realrank.build_lm(text, leave_out=items).save(tmp_path / "saved")
        assert (tmp_path / "saved").read_bytes() == (tmp_path / "expected").read_bytes()


def test_a_ranker_is_not_saved_without_the_lm_that_only_it_has(hiking, tmp_path):
    lm = realrank.build_lm(TEXT, smoothing="witten-bell")
    ranker = pickle.loads(pickle.dumps(realrank.train(hiking, lm, variance=1)))
    model, lm_path = tmp_path / "model", tmp_path / "lm"
    with pytest.raises(realrank.ArgumentError, match="only in memory"):
        ranker.save(model)
    with pytest.raises(realrank.ArgumentError, match="a path of their own"):
        ranker.save(model, lm=model)
    assert not model.exists()
    ranker.save(model, lm=lm_path)
    assert realrank.Ranker(model, lm_path).rank(hiking[0]) == ranker.rank(hiking[0])
    with pytest.raises(realrank.ArgumentError, match="no model of its own"):
        realrank.Ranker.starter().save(model)


def test_a_model_is_not_saved_over_its_language_model(hiking, tmp_path):
    lm, path = realrank.build_lm(TEXT, smoothing="witten-bell"), tmp_path / "lm"
    lm.save(path)
    content = path.read_bytes()
    for given in lm, path, realrank.LanguageModel(path):
        with pytest.raises(realrank.ArgumentError, match="a path of their own"):
            realrank.train(hiking, given, variance=1).save(path)
    assert path.read_bytes() == content


def test_a_wrong_option_is_named_before_any_item_is_taken(hiking):
    items = iter(hiking)
    for options, message in [
        ({"varience": 1}, "no option .varience.*is it variance="),
        ({"ngram": 2.5}, "whole number.*check ngram="),
        ({"features": "all"}, "default, published, none"),
        ({"for_": "ace", "ngram": 2}, "for_= cannot be used with ngram="),
        ({"neural_best": 3}, "name it with neural="),
    ]:
        with pytest.raises(realrank.ArgumentError, match=message):
            realrank.train(items, **options)
    assert len(list(items)) == len(hiking)


def test_advice_names_keywords_and_leaves_the_text_of_items_alone(tmp_path):
    unmarked = [["Dogs bark.", "Bark dogs."]]
    (tmp_path / "text").write_text("say --format with=x\n")
    for work, message in [
        (lambda: realrank.train(unmarked), "mark the right ones as gold.* references= "),
        (lambda: realrank.label(unmarked), "put them in the items.* references=$"),
        (lambda: realrank.evaluate("starter", unmarked), "as gold.* references=$"),
        (lambda: realrank.read_items(tmp_path / "text"), "`say --format with=x`.* format= names"),
    ]:
        with pytest.raises(realrank.Error, match=message):
            work()


def test_an_option_without_effect_gets_a_warning(hiking):
    with pytest.warns(realrank.ExperimentWarning, match="group order has no effect") as caught:
        realrank.train(hiking, variance=1, with_="order")
    assert caught[0].filename == __file__


def test_progress_comes_on_the_calling_thread_and_an_exception_stops_the_work(hiking):
    heard = []

    def stop_once_fitting(progress):
        heard.append(threading.current_thread())
        if progress.unit == "fits":
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        realrank.train(hiking, progress=stop_once_fitting, **ENDLESS)
    assert set(heard) == {threading.current_thread()}


INTERRUPTED = """
import os, sys, threading, time, realrank
def tell(progress):
    if progress.unit == "fits" and not told:
        told.append(print("fitting", flush=True))
told = []
try:
    getattr(realrank, sys.argv[2])(sys.argv[1], variance=range(1, 20_000), progress=tell)
except KeyboardInterrupt:
    while len(os.listdir("/proc/self/task")) > 1:
        time.sleep(0.01)
    if os.fork() == 0:
        print(len(realrank.train(sys.argv[1], variance=1).notes), "notes", flush=True)
        os._exit(0)
    os.wait()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
@pytest.mark.parametrize("work", ["train", "cross_validate"])
def test_ctrl_c_stops_every_thread_and_a_forked_child_can_train(work):
    arguments = [sys.executable, "-c", INTERRUPTED, HIKING, work]
    # A process that a script starts in the background inherits an ignored SIGINT.
    with subprocess.Popen(
        arguments,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert process.stdout.readline() == b"fitting\n"
            os.kill(process.pid, signal.SIGINT)
            assert process.communicate(timeout=120)[0] == b"2 notes\n"
        finally:
            process.kill()


def test_the_example_runs():
    arguments = [sys.executable, "-W", "error", ROOT / "bindings/python/experiment.py", HIKING]
    printed = subprocess.check_output(arguments, text=True)
    assert "4-fold cross-validation" in printed and "trees and strings & " in printed


def test_a_reference_stands_for_missing_gold():
    strings = ["Sam let in us.", "Sam let us in."]
    items = [{"reference": strings[1], "candidates": strings}]
    with realrank.train(items, variance=1) as ranker:
        assert ranker.rank(strings)[0].string == strings[1]
