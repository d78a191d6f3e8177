import os
import subprocess
from pathlib import Path

import pytest
from fixtures import FIXTURES

import realrank


@pytest.fixture(scope="session")
def prepared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prepared")
    subprocess.run([FIXTURES / "prepare", folder], check=True)
    return folder


@pytest.fixture
def model_path(prepared):
    return prepared / "fixture.model"


@pytest.fixture
def lm_path(prepared):
    return prepared / "fixture.lm"


@pytest.fixture
def ranker(model_path, lm_path):
    with realrank.Ranker(model_path, lm_path) as ranker:
        yield ranker


@pytest.fixture
def import_model(tmp_path):
    def imported(weights, name="imported.model"):
        command = Path(os.environ["REALRANK_BUILD"], "realrank")
        arguments = [command, "model", "import", "-", "-o", tmp_path / name]
        subprocess.run(arguments, input=weights.encode(), check=True)
        return tmp_path / name

    return imported
