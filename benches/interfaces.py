"""Times templates and neural models through the command, C and each binding: interfaces.py

The callers in interfaces/ take the ranker's options as names and values. They read an input from
each line: a list if it has tabs, or else a template. For each they print the seconds and winner.
The first half of the lines only warms up. It needs a release build, ../shared, a JDK and SBCL.
"""

import json
import os
import random
import subprocess
import time
from pathlib import Path

from accuracy import DATA, ENCODER, ERG_2025, GERMAN, NEURAL, REALRANK, ROOT, WORK, made, realrank

HERE = ROOT / "benches/interfaces"
BUILD = REALRANK.parent.resolve()
JARS = f"{WORK / 'realrank.jar'}:{os.environ.get('JNA_JAR', '/usr/share/java/jna.jar')}"
CALLERS: dict[str, list[str | Path]] = {
    "C": [WORK / "caller"],
    "Python": ["python3", HERE / "caller.py"],
    "Java": ["java", "-cp", JARS, HERE / "Caller.java"],
    "Lisp": ["sbcl", "--script", HERE / "caller.lisp"],
}
ENVIRONMENT = {
    **os.environ,
    "REALRANK_LIBRARY": str(BUILD / "librealrank.so"),
    "PYTHONPATH": str(ROOT / "bindings/python/src"),
    "CL_SOURCE_REGISTRY": f"{ROOT / 'bindings/lisp'}/:",
    "LC_ALL": "C.UTF-8",
}


def output(command: list[str | Path], lines: list[str]) -> list[str]:
    text = "".join(f"{line}\n" for line in lines)
    done = subprocess.run(command, input=text, capture_output=True, text=True, env=ENVIRONMENT)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def timed(command: list[str | Path], lines: list[str]) -> tuple[float, list[str]]:
    start = time.perf_counter()
    printed = output(command, lines)
    return time.perf_counter() - start, printed


def row(name: str, lines: list[str], options: dict[str, str | Path]) -> None:
    half, seconds = len(lines) // 2, []
    items = [
        json.dumps(
            {"candidates": [{"string": it} for it in line.split("\t")]}
            if "\t" in line
            else {"template": line}
        )
        for line in lines
    ]
    named = [f"--{option}={value}" for option, value in options.items()]
    for some in items[:half], items:
        runs = [timed([REALRANK, "rank", "--best", "--threads=1", *named], some) for _ in range(2)]
        fastest, winners = min(runs)
        seconds.append(fastest)
    totals = [seconds[1] - seconds[0]]
    pairs = [part for pair in options.items() for part in pair]
    pairs += ["threads", "1"] if "neural" in options else []
    for caller, program in CALLERS.items():
        printed = [line.split(" ", 1) for line in output([*program, *pairs], lines)]
        assert [winner for _, winner in printed] == winners, f"{caller} has other winners"
        totals.append(sum(float(taken) for taken, _ in printed[half:]))
    each = (f"{1000 * total / (len(lines) - half):.3f}" for total in totals)
    print("|", " | ".join([name, *each]), "|", flush=True)


def lists_of(items: Path) -> list[list[str]]:
    lists = (json.loads(line)["candidates"] for line in realrank("convert", items).splitlines())
    return [it for it in ([*{one["string"]: 0 for one in all}] for all in lists) if len(it) > 1]


def folder_of(name: str) -> Path:
    """Only the command downloads, so it must have run with that model."""
    home = Path(os.environ.get("HF_HOME", "~/.cache/huggingface")).expanduser()
    return next(home.glob(f"hub/models--{name.replace('/', '--')}/snapshots/*"))


def main() -> None:
    subprocess.run([ROOT / "bindings/java/build", WORK / "realrank.jar"], check=True)
    library = [f"-L{BUILD}", "-lrealrank", f"-Wl,-rpath,{BUILD}"]
    source = ["-O2", f"-I{ROOT / 'include'}", str(HERE / "caller.c")]
    subprocess.run(["cc", *source, *library, "-o", WORK / "caller"], check=True)
    small, encoder = folder_of(NEURAL), folder_of(ENCODER)

    chance, pairs = random.Random(0), lists_of(DATA / "templates/blimp.jsonl.xz")

    def templates(count: int, choices: int) -> list[str]:
        chosen = (chance.sample(pairs, choices) for _ in range(count))
        return [" ".join(f"{{{'|'.join(pair)}}}" for pair in some) for some in chosen]

    print("| Milliseconds an input | Command |", " | ".join(CALLERS), "|")
    starter: dict[str, str | Path] = {"model": "starter"}
    row("template of 2 sentences, starter", templates(20_000, 2), starter)
    row("template of 1,000", templates(20, 1000), starter)
    row("template of 2, SmolLM2", templates(40, 2), {"neural": small})
    row("template of 20, SmolLM2", templates(4, 20), {"neural": small})
    english = ["\t".join(it) for it in lists_of(ERG_2025 / "dev.jsonl.xz")[:100]]
    row("list, starter and SmolLM2", english, {**starter, "neural": small})

    some = WORK / "some.jsonl"
    some.write_text("\n".join(realrank("convert", GERMAN / "train.jsonl.xz").splitlines()[:200]))
    model = made(
        "strings.model", "train", some, "--features=none", "--with=strings", "--neural", ENCODER
    )
    german = ["\t".join(it) for it in lists_of(GERMAN / "dev.jsonl.xz")[:100]]
    row("list, XLM-RoBERTa", german, {"model": model, "neural": encoder})


if __name__ == "__main__":
    WORK.mkdir(parents=True, exist_ok=True)
    main()
