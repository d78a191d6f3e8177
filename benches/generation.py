"""Times `treebank generate` against PyDelphin parsing and then generating, with the same limits.

Usage: generation.py GRAMMAR.dat SENTENCES. It needs a release build, ACE and PyDelphin.
Leave out those that `--failures` lists with a crash or an illformed MRS: they stop PyDelphin.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from commands import REALRANK

SECONDS = "3"
LIMITS = f"--timeout {SECONDS} --max-chart-megabytes 800 --max-unpack-megabytes 1000"
RELATIONS = """\
item:
  i-id :integer :key
  i-input :string
  i-wf :integer

run:
  run-id :integer :key

parse:
  parse-id :integer :key
  run-id :integer :key
  i-id :integer :key
  readings :integer

result:
  parse-id :integer :key
  result-id :integer
  derivation :string
  surface :string
  mrs :string
"""


def seconds(*command: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def main(grammar: str, sentences: str, folder: Path) -> None:
    relations, parsed, generated = folder / "relations", folder / "parsed", folder / "generated"
    relations.write_text(RELATIONS)
    for profile in parsed, generated:
        seconds("delphin", "mkprof", "--relations", relations, "--input", sentences, profile)
    process = ["delphin", "process", "-g", grammar, "--options"]
    peer = seconds(*process, f"{LIMITS} -1", parsed)
    # Here ACE prints only the first 1,001 results of the whole run, which saves the peer work.
    peer += seconds(*process, f"{LIMITS} -n 1001", "-e", "-s", parsed, generated)
    options = ["-g", grammar, "--timeout", SECONDS, "-o", str(folder / "items.jsonl.gz")]
    own = seconds(REALRANK, "treebank", "generate", sentences, *options)
    print(f"{own:.1f} s on {os.cpu_count()} cores against {peer:.1f} s: {peer / own:.2f} times")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], sys.argv[2], Path(scratch))
