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

import torch
from huggingface_hub import snapshot_download
from transformers import AutoModel, PreTrainedTokenizerFast

PROJECT = Path(__file__).resolve().parents[2]
FIXTURE = PROJECT / "tests/neural/transformers.json"
REAL = [
    "HuggingFaceTB/SmolLM2-135M",
    "openai-community/gpt2",
    "FacebookAI/xlm-roberta-base",
    "FacebookAI/roberta-base",
    "google-bert/bert-base-cased",
]
STRIDE = 24


def ln_probs(folder: Path, sentences: list[str]) -> list[float]:
    peer = [sys.executable, str(PROJECT / "benches/neural_peer.py"), str(folder)]
    reply = subprocess.check_output(peer, input=json.dumps(sentences), text=True)
    return [round(score, 5) for score in json.loads(reply)["ln_probs"]]


def states(folder: Path, sentences: list[str]) -> list[str]:
    """For each sentence, some numbers of the last layer's states, summed over the tokens."""
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_file=f"{folder}/tokenizer.json", split_special_tokens=True
    )
    model = AutoModel.from_pretrained(folder, dtype=torch.float32).eval()
    sums = [model(torch.tensor([tokenizer.encode(s)]))[0][0].sum(0) for s in sentences]
    return [" ".join(f"{number:.6g}" for number in summed[::STRIDE].tolist()) for summed in sums]


def main() -> None:
    folders = {folder.name: folder for folder in sorted((PROJECT / "target/tmp/neural").iterdir())}
    needed = ["config.json", "tokenizer.json", "model.safetensors"]
    folders |= {name: Path(snapshot_download(name, allow_patterns=needed)) for name in REAL}
    fixture = json.loads(FIXTURE.read_text(encoding="utf-8"))
    fixture["versions"] = {package: version(package) for package in ["torch", "transformers"]}
    fixture |= {"ln_probs": {}, "states": {}}
    for name, folder in folders.items():
        kind, record = ("states", states) if "bert" in name else ("ln_probs", ln_probs)
        fixture[kind][name] = record(folder, fixture["sentences"])
    FIXTURE.write_text(json.dumps(fixture, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
