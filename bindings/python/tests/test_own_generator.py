"""Runs docs/own-generator.md as it is written."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[3]
EXAMPLE = "examples/own-generator"


def test_the_page_trains_rankers_that_beat_chance(tmp_path):
    page = (ROOT / "docs/own-generator.md").read_text(encoding="utf-8")
    shutil.copytree(ROOT / EXAMPLE, tmp_path / EXAMPLE)
    folders = [os.environ["REALRANK_BUILD"], os.path.dirname(sys.executable), os.environ["PATH"]]
    environment = os.environ | {"PATH": os.pathsep.join(folders)}

    def run(command, folder):
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        assert "warning" not in done.stderr.lower()
        return done.stdout

    prose = re.sub(r"```.*?```", "", page, flags=re.DOTALL)
    commands = "\n".join(re.findall(r"^    (.+)", prose, flags=re.MULTILINE))
    printed = run(["bash", "-euo", "pipefail", "-c", commands], tmp_path)
    results = re.findall(
        r"^exact match +[\d.]+ +([\d.]+) to [\d.]+ +([\d.]+)", printed, re.MULTILINE
    )
    assert len(results) == 2
    for lowest_plausible, random in results:
        assert float(lowest_plausible) > 2 * float(random)
    assert re.search(r"^ +1 .* It rained for most of the day\.$", printed, re.MULTILINE)

    assert "Kim has an unread message." in printed or "Kim has a read message." in printed

    programs = re.findall(r"```python\n(.*?)```", page, flags=re.DOTALL)
    assert len(programs) == 2
    for program in programs:
        assert run([sys.executable, "-c", program], tmp_path / EXAMPLE) == program.split("# ")[-1]
