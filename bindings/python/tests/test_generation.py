import shutil
import sys
from pathlib import Path

import pytest
from fixtures import ROOT, command

import realrank

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the stand-in for ACE is a script")

ACE = ROOT / "tests/ace/replay"
SENTENCES = ROOT / "tests/ace/sentences.txt"
CORPUS = ["Dogs often bark.", "Dogs often run.", "We sing loudly."]


@pytest.fixture
def grammar(tmp_path: Path) -> Path:
    (tmp_path / "grammar").touch()
    return tmp_path / "grammar"


@pytest.mark.filterwarnings("ignore::realrank.ExperimentWarning")
def test_two_calls_write_what_the_two_commands_do(tmp_path: Path, grammar: Path) -> None:
    written, corpus = tmp_path / "items.jsonl", tmp_path / "corpus.txt"
    corpus.write_text("\n".join(CORPUS))
    command("treebank", "generate", SENTENCES, "-g", grammar, "--ace", ACE, "-o", written)
    command("train", written, "--corpus", corpus, "-o", tmp_path / "a.model")
    expected = [shutil.move(path, f"{path}.old") for path in sorted(tmp_path.glob("a.*"))]

    items = realrank.generate_treebank(SENTENCES.read_text().splitlines(), grammar, ace=ACE)
    assert items == realrank.read_items(written)
    assert "of 9 sentences, 7 parsed" in items.notes[0]
    ranker = realrank.train(items, corpus=CORPUS)
    ranker.save(tmp_path / "a.model")
    assert (tmp_path / "a.lm").read_bytes() == Path(expected[0]).read_bytes()
    scores = ranker.rank(items[0]).scores
    assert realrank.Ranker(tmp_path / "a.model", tmp_path / "a.lm").rank(items[0]).scores == scores
    assert realrank.Ranker(expected[1], expected[0]).rank(items[0]).scores == scores
    assert realrank.cross_validate(items, corpus=corpus, folds=2, variance=1)["exact_match"] > 0


def test_an_interruption_ends_ace_and_the_same_call_goes_on(tmp_path: Path, grammar: Path) -> None:
    def interrupt(progress: realrank.Progress) -> None:
        if progress.done == 5:
            raise KeyboardInterrupt

    def generate(**options: object) -> realrank.Items:
        output = tmp_path / "items.jsonl.gz"
        return realrank.generate_treebank(
            SENTENCES, grammar, output=output, ace=ACE, threads=1, timeout=600, **options
        )

    faults = tmp_path / "grammar.faults"
    faults.write_text("hang Foxes\n")
    with pytest.raises(KeyboardInterrupt):
        generate(progress=interrupt)
    pids = (tmp_path / "grammar.pids").read_text().split()
    assert pids
    assert not any(Path("/proc", pid).exists() for pid in pids)
    faults.unlink()
    items = generate()
    assert "going on after the 5 sentences" in items.notes[0]
    assert [item["id"] for item in items] == [1, 2, 3, 5, 8, 9]


def test_a_missing_ace_is_named(grammar: Path) -> None:
    with pytest.raises(realrank.ArgumentError, match="ACE is missing.*ace="):
        realrank.generate_treebank(["Dogs bark."], grammar, ace=grammar.parent / "none")
