"""Times ranking with an encoder against PyTorch and ONNX Runtime: encoder.py [STEP]

With STEP, only every STEP-th German test item is ranked. Every side has one thread, and its CPU
time counts, without that of opening the model. It needs a release build, ../shared, and torch,
transformers, onnx and onnxruntime.
"""

# The type check runs without these large packages.
# mypy: disable-error-code="import-not-found"

import json
import re
import sys
import time
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import onnxruntime
import torch
from accuracy import ENCODER, GERMAN, WORK, Arguments, cpu_seconds, lm, realrank, table, trained
from transformers import AutoModel, AutoTokenizer, logging

# Strings of like length go together, which is the peers' fastest way.
STRINGS_PER_BATCH = 32

Network = Callable[[Any, Any], object]


class Positional(torch.nn.Module):  # type: ignore[misc]
    """The exporter would fill all of an encoder's optional arguments."""

    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, tokens: Any, mask: Any) -> Any:
        return self.encoder(input_ids=tokens, attention_mask=mask).last_hidden_state


def ranked(ranker: Arguments, items: list[str], *options: str) -> tuple[float, list[Any]]:
    """The seconds that the items take beyond the first alone, and their rankings."""
    seconds = []
    for some in (items[:1], items):
        (WORK / "items.jsonl").write_text("\n".join(some))
        start = cpu_seconds()
        out = realrank("rank", WORK / "items.jsonl", "--json", "--threads=1", *ranker, *options)
        seconds.append(cpu_seconds() - start)
    return seconds[1] - seconds[0], [json.loads(line) for line in out.splitlines()]


def rescored_strings(item: str, ranking: dict[str, Any]) -> list[str]:
    marked = zip(json.loads(item)["candidates"], ranking["exactness"], strict=True)
    return sorted({candidate["string"] for candidate, mark in marked if mark == "exact"})


def in_pytorch(layers: int, dtype: torch.dtype) -> Any:
    options = {"num_hidden_layers": layers, "add_pooling_layer": False, "dtype": dtype}
    logging.set_verbosity_error()
    return AutoModel.from_pretrained(ENCODER, **options).eval()


def in_onnx_runtime(layers: int) -> Network:
    path, names = str(WORK / "encoder.onnx"), ["input_ids", "attention_mask"]
    padded = torch.tensor([[0, 5, 6, 2], [0, 5, 2, 1]])
    axes = {name: {0: "strings", 1: "tokens"} for name in names}
    model, example = Positional(in_pytorch(layers, torch.float32)), (padded, (padded != 1).long())
    torch.onnx.export(model, example, path, input_names=names, dynamic_axes=axes, dynamo=False)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options)
    return lambda tokens, mask: session.run(
        None, {names[0]: tokens.numpy(), names[1]: mask.numpy()}
    )


def main(step: int) -> None:
    training: Arguments = [GERMAN / "train.jsonl.xz"]
    ranker = trained("de-encoder", training, *lm(GERMAN / "lm-text.txt.xz"), "--neural", ENCODER)
    layers = int(re.findall(r"encoder layers.* (\d+)", realrank("inspect", ranker[1]))[0])
    items = realrank("convert", GERMAN / "test.jsonl.xz").splitlines()[::step]
    in_full, rankings = ranked(ranker, items, "--neural-margin", "inf")
    by_default, _ = ranked(ranker, items)

    tokenizer = AutoTokenizer.from_pretrained(ENCODER)
    lists = list(map(rescored_strings, items, rankings))[1:]
    strings = [string for each in lists for string in each]
    strings.sort(key=lambda string: len(tokenizer.encode(string)))
    cuts = range(0, len(strings) + STRINGS_PER_BATCH, STRINGS_PER_BATCH)
    by_length = [strings[start:end] for start, end in pairwise(cuts)]
    work = layers * sum(len(tokenizer.encode(string)) for string in strings)

    def seconds(network: Network, batches: list[list[str]]) -> float:
        start = time.process_time()
        with torch.inference_mode():
            for batch in batches:
                encoded = tokenizer(batch, padding=True, return_tensors="pt")
                network(encoded["input_ids"], encoded["attention_mask"])
        return time.process_time() - start

    peers = {
        "PyTorch in BF16": seconds(in_pytorch(layers, torch.bfloat16), by_length),
        "ONNX Runtime": seconds(in_onnx_runtime(layers), by_length),
    }
    rows = [[name, 1e6 * own / work, own / in_full] for name, own in peers.items()]
    heading = ["Encoder", "µs a token and layer", "Times realrank's"]
    table(heading, [["realrank", 1e6 * in_full / work, 1.0], *rows])
    by_item = seconds(in_pytorch(12, torch.bfloat16), lists)
    costs = [1e3 * by_default / len(lists), 1e3 * by_item / len(lists), by_item / by_default]
    table(["realrank, ms an item", "PyTorch: six strings, twelve layers", "Times"], [costs])


if __name__ == "__main__":
    torch.set_num_threads(1)
    WORK.mkdir(parents=True, exist_ok=True)
    main(int([*sys.argv, "1"][1]))
