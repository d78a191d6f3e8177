"""A small generator on an NLTK grammar, which allows more word orders than people use.

Run as a program, it writes training and test files to the current folder.
"""

import csv
import json
from pathlib import Path

from nltk import CFG, ChartParser, Nonterminal, Production, Tree
from nltk.parse.generate import generate

GRAMMAR = CFG.fromstring("""
    S -> Agent VP Time | Agent Time VP | Time Agent VP
    VP -> Verb Recipient Theme | Verb Theme PP | Verb PP Theme
    VP -> Verb Particle Theme | Verb Theme Particle
    PP -> 'to' Recipient
""")
TEST_ITEMS = 12


def realise(meaning: dict[str, str]) -> list[Tree]:
    """Every tree for a meaning, which has a phrase for each of its roles."""
    lexicon = [Production(Nonterminal(role), [phrase]) for role, phrase in meaning.items()]
    grammar = CFG(GRAMMAR.start(), GRAMMAR.productions() + lexicon)
    parser = ChartParser(grammar)
    return [tree for phrases in generate(grammar) for tree in parser.parse(phrases)]


def write_files(name: str, rows: list[dict[str, str]]) -> None:
    items, lists, references = [], [], []
    for row in rows:
        reference = row["sentence"]
        meaning = {role: phrase for role, phrase in row.items() if phrase and role != "sentence"}
        trees = realise(meaning)
        strings = [" ".join(tree.leaves()) for tree in trees]
        candidates = [
            {"tree": str(tree), "gold": string == reference}
            for tree, string in zip(trees, strings, strict=True)
        ]
        items.append(json.dumps({"candidates": candidates}) + "\n")
        lists.append("\n".join(strings) + "\n")
        references.append(reference + "\n")
    Path(f"{name}.jsonl").write_text("".join(items), encoding="utf-8")
    Path(f"{name}.txt").write_text("\n".join(lists), encoding="utf-8")
    Path(f"{name}.ref").write_text("".join(references), encoding="utf-8")


def main() -> None:
    with open(Path(__file__).with_name("meanings.csv"), encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    write_files("train", rows[:-TEST_ITEMS])
    write_files("test", rows[-TEST_ITEMS:])


if __name__ == "__main__":
    main()
