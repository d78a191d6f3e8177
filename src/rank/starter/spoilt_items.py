"""Prints items that each have a sentence of the input as gold, and spoilt copies as its rivals.

Usage: spoilt_items.py inflection|commas|typography COUNT CLASS_TABLE

A treebank has only grammatical candidates, so it cannot teach what is wrong with these.
"""

import json
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from inflection import other_forms

MOST_WORDS, MOST_RIVALS = 16, 6
# An encyclopedia seldom speaks to the reader, and mostly of the past, where little has to agree.
PERSONAL = re.compile(r"\b(I|[Yy]our?|[Ww]e)\b")
PAST = re.compile(r"\b(was|were|had)\b|ed\b")
SPOKEN_WITH_A_VOWEL = re.compile(r"8|1[18]$|1[18]\d\d$")
VERB = r" (is|are|was|were|has|have|had|will|can|[a-z]+ed) "
# Each is what to replace, and by what.
SPACING_SLIPS = [
    (r"(?<=\w)(?=[,.;:!?)\]%](?!\w))", " "),
    (r"(?<=[,.;:!?)\]>]) (?=\w)", ""),
    (r"(?<=\w) (?=[(\[<])", ""),
    (r"(?<=[(\[])", " "),
    (r"(?<=[\w,]) ", "  "),
    (r"^|$", " "),
]
CASE_SLIPS = [r"^[A-Z]", r"(?<= )[A-Z](?![A-Z])", r"(?<= )[a-z]"]

Item = tuple[str, list[str]]


def replaced(found: re.Match[str], replacement: str) -> str:
    return found.string[: found.start()] + replacement + found.string[found.end() :]


def one_of(pattern: str, sentence: str) -> list[re.Match[str]]:
    found = list(re.finditer(pattern, sentence))
    return random.sample(found, min(len(found), 1))


def with_a_number(sentence: str) -> str:
    """Text has too few articles before numbers to learn them from."""
    number = str(random.randrange(2, random.choice([20, 20, 100, 2000])))
    article = "an" if SPOKEN_WITH_A_VOWEL.match(number) else "a"
    return re.sub(r"\ban? (?=[a-z])", f"{article} {number} day ", sentence, count=1)


def misinflected(sentences: list[str], words: set[str]) -> Iterator[Item]:
    in_number, in_any_way = other_forms(words, 1), other_forms(words, 3)
    for plain in sentences:
        sentence = with_a_number(plain) if random.random() < 0.15 else plain
        others, rivals = in_number if random.random() < 0.7 else in_any_way, []
        for found in re.finditer(r"[A-Za-z]+(?:'t)?\b(?!')", sentence):
            is_first = found.start() == 0
            if forms := others.get(found[0].lower() if is_first and found[0] != "I" else found[0]):
                form = random.choice([forms[0], random.choice(forms)])
                rivals.append(replaced(found, form.capitalize() if is_first else form))
        yield sentence, rivals


def with_half_a_pair_of_commas(sentences: list[str]) -> Iterator[Item]:
    """A comma comes before the verb only if it closes a phrase, so both cases are needed."""
    closed = (re.match(rf"([^,]+,[^,]+),(?={VERB}[^,]*$)", it) for it in sentences)
    plain = (re.match(rf"[^,]+?(?={VERB}[^,]*$)", it) for it in sentences)
    for with_pair, without in zip(filter(None, closed), filter(None, plain), strict=False):
        yield with_pair.string, [replaced(with_pair, with_pair[1])]
        yield without.string, [replaced(without, without[0] + ",")]


def mistyped(sentences: list[str]) -> Iterator[Item]:
    for plain in sentences:
        tagged = re.sub(r"(?<= )[a-z]{5,}(?= )", r"<b>\g<0></b>", plain, count=1)
        sentence = tagged if random.random() < 0.15 else plain
        rivals = [replaced(it, by) for slip, by in SPACING_SLIPS for it in one_of(slip, sentence)]
        rivals += [
            replaced(it, it[0].swapcase()) for at in CASE_SLIPS for it in one_of(at, sentence)
        ]
        yield sentence, rivals


def main(kind: str, count: int, table: Path) -> None:
    random.seed(1)
    words = {line.split("\t")[0] for line in table.read_text().splitlines()}
    sentences = [line.strip() for line in sys.stdin if line.count(" ") < MOST_WORDS]
    random.shuffle(sentences)
    sentences.sort(key=lambda it: not PERSONAL.search(it) and bool(PAST.search(it)))
    items = {
        "inflection": misinflected(sentences, words),
        "commas": with_half_a_pair_of_commas(sentences),
        "typography": mistyped(sentences),
    }[kind]
    for _, (gold, rivals) in zip(range(count), items, strict=False):
        strings = [gold, *random.sample(rivals, min(len(rivals), MOST_RIVALS))]
        print(json.dumps({"candidates": [{"string": it, "gold": it == gold} for it in strings]}))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]))
