import json
import os
import pickle
import subprocess
from pathlib import Path

import pytest

import realrank
from realrank import Ranker

ERG = Path(__file__).parents[3] / "examples/erg.jsonl"


def test_it_scores_as_the_command_does():
    command = [Path(os.environ["REALRANK_BUILD"], "realrank"), "rank", ERG, "--json"]
    printed = subprocess.run(command, check=True, capture_output=True).stdout.splitlines()
    with Ranker.starter() as starter:
        for item, expected in zip(ERG.read_bytes().splitlines(), printed, strict=True):
            scores = starter.rank(json.loads(item)).scores
            assert scores == pytest.approx(json.loads(expected)["scores"], abs=1e-5)


def test_it_takes_options_and_pickles_with_them():
    with Ranker("starter") as plain, Ranker.starter(per_word=True) as per_word:
        assert plain.rank(["Barks dog the.", "The dog barks."]).order == [1, 0]
        with pickle.loads(pickle.dumps(per_word)) as copy:
            assert copy.score("The dog barks.") == pytest.approx(plain.score("The dog barks.") / 4)


def test_it_warns_of_another_language():
    sentences = ["Kaikki karhut nukkuvat talvella syvässä pesässään metsän keskellä"] * 50
    with Ranker.starter() as starter, pytest.warns(realrank.UnknownWordWarning, match="English"):
        starter.rank(sentences)
