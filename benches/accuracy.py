"""Trains every system of docs/accuracy.md and prints its tables: accuracy.py [SECTION]...

The sections are starter, models, english, neural, features, strings, german, encoder and
translation. It needs ../shared and a release build. Its files stay in target/accuracy.
"""

import json
import os
import resource
import subprocess
import sys
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
REALRANK = Path(os.environ.get("REALRANK_BUILD", ROOT / "target/release")) / "realrank"
DATA = ROOT.parent / "shared/data"
ERG, ERG_2025, GERMAN = DATA / "erg-generation", DATA / "erg-2025", DATA / "german"
WORK = ROOT / "target/accuracy"
NEURAL = "HuggingFaceTB/SmolLM2-135M"
ENCODER = "FacebookAI/xlm-roberta-base"

TESTS = [ERG_2025 / "test.jsonl.xz", ERG / "test.jsonl.xz", ERG / "other-domains.jsonl.xz"]
NO_SHORTCUTS = ["--neural-margin", "inf"]

Arguments = list[str | Path]


def realrank(*arguments: str | Path) -> str:
    return subprocess.check_output([REALRANK, *arguments], text=True)


def made(name: str, *command: str | Path) -> Path:
    realrank(*command, "-o", WORK / name)
    return WORK / name


@cache
def lm(text: Path) -> tuple[str, Path]:
    return "--lm", made(f"{text.parent.name}.lm", "lm", "build", text)


def trained(name: str, training: Arguments, *parts: str | Path) -> Arguments:
    """The ranker options for a new model. `parts` are the LMs that both steps need."""
    return ["--model", made(f"{name}.model", "train", *training, *parts), *parts]


def table(heading: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    columns = list(heading)
    for row in [columns, ["---"] * len(columns), *rows]:
        print("|", " | ".join(f"{x:.2f}" if isinstance(x, float) else str(x) for x in row), "|")
    print(flush=True)


def p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.3f}"


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def steps(items: Path, systems: dict[str, Arguments], earlier: dict[str, str]) -> None:
    """One row a system, tested against the system that `earlier` names for it."""
    plain = made("items.jsonl", "convert", items)
    named: Arguments = []
    costs = {}
    for number, (name, options) in enumerate(systems.items()):
        start = cpu_seconds()
        ranked = realrank("rank", plain, "--json", "--threads", "1", *options)
        costs[name] = 1000 * (cpu_seconds() - start) / ranked.count("\n")
        (WORK / f"{number}.jsonl").write_text(ranked)
        named += ["-s", name, "--ranked", WORK / f"{number}.jsonl"]
    result = json.loads(realrank("compare", plain, "--json", *named))
    pairs = {(pair["first"], pair["second"]): pair for pair in result["pairs"]}

    def row(system: dict[str, Any]) -> list[object]:
        name = system["name"]
        pair = pairs.get((earlier.get(name), name))
        test = [f"{pair['difference']:+.2f}", p_value(pair["sign_test"])] if pair else ["", ""]
        figures = [system["exact_match"], system["bleu"]]
        return [name, *figures, earlier.get(name, ""), *test, costs[name]]

    random = result["systems"][0]["random"]["exact_match"]
    print(f"{items.parent.name}/{items.name}, random {random:.2f}\n")
    heading = ["System", "Exact match", "BLEU", "Against", "Gain", "p", "CPU ms an item"]
    table(heading, map(row, result["systems"]))


def english(with_neural: bool = False) -> None:
    ngrams = lm(DATA / "english/text.txt.xz")
    default: Arguments = [ERG / "train.jsonl.xz", "--lexicon", ERG / "lexicon.tsv"]
    published = [*default, "--features", "published"]
    systems: dict[str, Arguments] = {
        "LM": [*ngrams],
        "published": trained("published", published),
        "default": trained("default", default),
        "published + LM": trained("published-lm", published, *ngrams),
        "default + LM": trained("default-lm", default, *ngrams),
    }
    if with_neural:
        systems["default + LM + neural"] = trained("neural", default, *ngrams, "--neural", NEURAL)
        systems["the same without shortcuts"] = [*systems["default + LM + neural"], *NO_SHORTCUTS]
    earlier = {
        "published": "LM",
        "default": "published",
        "published + LM": "published",
        "default + LM": "published + LM",
        "default + LM + neural": "default + LM",
        "the same without shortcuts": "default + LM + neural",
    }
    for name in ("test", "other-domains"):
        steps(ERG / f"{name}.jsonl.xz", systems, earlier)


def strings_of(items: Path) -> Path:
    """A copy of the items without their derivations."""
    path = WORK / f"{items.parent.name}-{items.name.split('.')[0]}-strings.jsonl"
    with path.open("w") as out:
        for item in map(json.loads, realrank("convert", items).splitlines()):
            for candidate in item["candidates"]:
                del candidate["derivation"]
            print(json.dumps(item), file=out)
    return path


def starter() -> None:
    def exact_match(*arguments: str | Path) -> float:
        return float(json.loads(realrank("eval", "--json", *arguments))["exact_match"])

    def row(items: Path) -> list[object]:
        name = f"{items.parent.name}/{items.name}"
        return [name, exact_match(items), exact_match(strings_of(items))]

    table(["Items", "Trees", "Strings alone"], map(row, TESTS))
    neural = ["--model", "starter", "--neural", NEURAL]
    names = ["agreement.jsonl", "short.jsonl", "blimp.jsonl.xz"]
    loose = [DATA / "templates" / name for name in names]
    rows = ([items.name, exact_match(items), exact_match(items, *neural)] for items in loose)
    table(["Items", "Starter", "With the neural model"], rows)
    realrank("model", "starter", WORK)
    for_ace = exact_match(TESTS[0], "--model", WORK / "starter-ace.mem")
    print(f"starter-ace.mem: {for_ace:.2f}\n")


def models() -> None:
    """The starter with each neural model, without the shortcuts, and without the contexts."""
    small = ["--model", "starter", "--neural", NEURAL]
    systems: dict[str, Arguments] = {
        "135M": [*small],
        "135M without shortcuts": [*small, *NO_SHORTCUTS],
        "360M": ["--model", "starter", "--neural", "HuggingFaceTB/SmolLM2-360M"],
    }
    for items in TESTS:
        steps(items, systems, {"135M without shortcuts": "135M", "360M": "135M"})
    lines = realrank("convert", TESTS[0]).splitlines()
    bare = WORK / "without-contexts.jsonl"
    bare.write_text("".join(json.dumps({**json.loads(it), "context": None}) + "\n" for it in lines))
    steps(bare, {"starter": [], "135M": [*small]}, {"135M": "starter"})


def tuned(*arguments: str | Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in realrank("tune", "--json", *arguments).splitlines()]


def features() -> None:
    items: Arguments = [ERG / "train.jsonl.xz", ERG / "dev.jsonl.xz"]
    items += ["--lexicon", ERG / "lexicon.tsv", *lm(DATA / "english/text.txt.xz")]
    for preset, groups in [
        ("published", "lengths,edge-words,punctuation,word-pairs"),
        ("default", "entry-ngrams,active-edges,constituent-weights"),
    ]:
        additions(preset, tuned(*items, "--variance", "0.1", "--features", preset, "--try", groups))


def strings() -> None:
    files = [folder / f"{name}.jsonl.xz" for folder in (ERG_2025, ERG) for name in ("train", "dev")]
    items: Arguments = [*map(strings_of, files), *lm(DATA / "english/text.txt.xz")]
    items += ["--variance", "0.5", "--features", "none"]
    additions("LM", tuned(*items, "--try", "word-ngrams,word-shapes,marks"))


def additions(first: str, rows: list[dict[str, Any]]) -> None:
    table(
        ["Features", "Exact match", "p", "Loss", "p"],
        (
            [row["features"].replace("as given", first), row["exact_match"], p_value(row["p"])]
            + [f"{row['loss']:.3f}", p_value(row["loss_p"])]
            for row in rows
        ),
    )


def german() -> None:
    ngrams = lm(GERMAN / "lm-text.txt.xz")
    default: Arguments = [GERMAN / "train.jsonl.xz", "--dev", GERMAN / "dev.jsonl.xz"]
    systems: dict[str, Arguments] = {
        "LM": [*ngrams],
        "published + LM": trained("de-published", [*default, "--features", "published"], *ngrams),
        "default + LM": trained("de-default", default, *ngrams),
        "grafted": trained("de-grafted", [*default, "--graft"], *ngrams),
    }
    earlier = {"published + LM": "LM", "default + LM": "published + LM", "grafted": "default + LM"}
    steps(GERMAN / "test.jsonl.xz", systems, earlier)
    rows = tuned(*default, *ngrams, "--ablate")
    heading = ["Features, on dev", "Exact match", "BLEU"]
    table(heading, [[row["features"], row["exact_match"], row["bleu"]] for row in rows])


def encoder() -> None:
    def exact_match(*arguments: str | Path) -> float:
        return float(json.loads(realrank(*arguments, "--json"))["exact_match"])

    def german_row(count: int) -> list[object]:
        some = WORK / "some.jsonl"
        some.write_text("\n".join(items[:count]))
        rankers = (trained("de-encoder", [some], *ngrams, *parts) for parts in without_and_with)
        return [count, *(exact_match("eval", GERMAN / "test.jsonl.xz", *it) for it in rankers)]

    def row(language: str) -> list[object]:
        text, listed = (DATA / f"languages/{language}.{kind}.xz" for kind in ("txt", "jsonl"))
        ngrams = made(f"{language}.lm", "lm", "build", text, "--order", "3")
        training: Arguments = ["train", listed, "--by-entry", "--lm", ngrams, "--cross-validate"]
        return [language, *(exact_match(*training, *parts) for parts in without_and_with)]

    without_and_with, heading = [[], ["--neural", ENCODER]], ["First stage", "With the encoder"]
    ngrams = lm(GERMAN / "lm-text.txt.xz")
    items = realrank("convert", GERMAN / "train.jsonl.xz").splitlines()
    table(["German training items", *heading], map(german_row, [50, 200, 1000, len(items)]))
    table(["Ten folds", *heading], map(row, ["mandarin", "indonesian"]))


def translation() -> None:
    def split(corpus: str, name: str) -> Arguments:
        folder = DATA / "mt" / corpus
        references = [f"--references={path}" for path in sorted(folder.glob(f"{name}.ref*"))]
        return [folder / f"{name}.nbest.xz", *references]

    def row(corpus: str) -> list[object]:
        model = trained(corpus, split(corpus, "train"))
        result = json.loads(realrank("eval", "--json", *split(corpus, "test"), *model))
        untrained = json.loads(realrank("eval", "--json", *split(corpus, "test"), "--consensus"))
        return [
            corpus,
            result["first_choice"]["bleu"],
            untrained["bleu"],
            result["bleu"],
            result["upper_bound"]["bleu"],
        ]

    headings = ["Lists", "Decoder", "Consensus", "Trained", "Oracle"]
    table(headings, map(row, ["europarl", "hansard", "bengali"]))


SECTIONS: dict[str, Callable[[], None]] = {
    "starter": starter,
    "models": models,
    "english": english,
    "neural": lambda: english(with_neural=True),
    "features": features,
    "strings": strings,
    "german": german,
    "encoder": encoder,
    "translation": translation,
}

if __name__ == "__main__":
    WORK.mkdir(parents=True, exist_ok=True)
    for section in sys.argv[1:] or [name for name in SECTIONS if name != "english"]:
        SECTIONS[section]()
