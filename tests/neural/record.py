"""Records in transformers.json what transformers gives for the sentences listed there.

Needs torch and transformers, and the tiny models that `cargo test --test neural`
leaves under target/tmp.
"""

# The type check runs without these large packages.
# mypy: disable-error-code="import-not-found"

import json
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from huggingface_hub import snapshot_download

PROJECT = Path(__file__).resolve().parents[2]
FIXTURE = PROJECT / "tests/neural/transformers.json"
SMOLLM2 = "HuggingFaceTB/SmolLM2-135M"


def ln_probs(folder: Path, sentences: list[str]) -> list[float]:
    peer = [sys.executable, str(PROJECT / "benches/neural_peer.py"), str(folder)]
    reply = subprocess.check_output(peer, input=json.dumps(sentences), text=True)
    return [round(score, 5) for score in json.loads(reply)["ln_probs"]]


def main() -> None:
    folders = {folder.name: folder for folder in sorted((PROJECT / "target/tmp/neural").iterdir())}
    needed = ["config.json", "tokenizer.json", "model.safetensors"]
    folders[SMOLLM2] = Path(snapshot_download(SMOLLM2, allow_patterns=needed))
    fixture = json.loads(FIXTURE.read_text(encoding="utf-8"))
    fixture["versions"] = {package: version(package) for package in ["torch", "transformers"]}
    fixture["ln_probs"] = {
        name: ln_probs(folder, fixture["sentences"]) for name, folder in folders.items()
    }
    FIXTURE.write_text(json.dumps(fixture, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
