"""Scores lists of sentences with transformers, each list as one padded batch.

Usage: neural_peer.py MODEL_FOLDER. Each line of input is a JSON list of sentences, and each line
of output has their log-probabilities and the time taken.
"""

# The type check runs without these large packages.
# mypy: disable-error-code="import-not-found"

import json
import sys
import time

import torch
from transformers import AutoModelForCausalLM, PreTrainedTokenizerFast


def main(folder: str) -> None:
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_file=f"{folder}/tokenizer.json", split_special_tokens=True
    )
    model = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32).eval()
    opening = tokenizer.encode("\n")

    def after_newline(sentence: str) -> list[int]:
        """As one text, unless the sentence's first token would take in the newline."""
        both: list[int] = tokenizer.encode("\n" + sentence)
        if both[: len(opening)] != opening:
            both = opening + tokenizer.encode(sentence, add_special_tokens=False)
        return both

    def ln_probs(sentences: list[str]) -> list[float]:
        rows = [after_newline(sentence) for sentence in sentences]
        width = max(map(len, rows))
        # Padding on the right needs no attention mask, and a last token need not be read.
        tokens = torch.tensor([row + [0] * (width - len(row)) for row in rows])
        counted = torch.tensor(
            [[len(opening) <= i < len(r) for i in range(1, width)] for r in rows]
        )
        logits = model(tokens[:, :-1], use_cache=False).logits
        chosen = logits.log_softmax(-1).gather(-1, tokens[:, 1:, None])[..., 0]
        return [float(total) for total in (chosen.double() * counted).sum(-1)]

    with torch.inference_mode():
        for line in sys.stdin:
            start = time.perf_counter()
            scores = ln_probs(json.loads(line))
            seconds = time.perf_counter() - start
            print(json.dumps({"ln_probs": scores, "seconds": seconds}), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
