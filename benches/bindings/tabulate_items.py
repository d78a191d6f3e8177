"""Prints xz-compressed JSON Lines items in the form of tests/bindings/items.tsv."""

import json
import lzma
import sys

with lzma.open(sys.argv[1]) as lines:
    for number, line in enumerate(lines):
        for candidate in json.loads(line)["candidates"]:
            columns = [str(number), candidate["string"], candidate["derivation"], "-", "-"]
            sys.stdout.buffer.write("\t".join(columns).encode() + b"\n")
