"""Prints a table of a text's frequent words, each with its class.

The exchange algorithm (Kneser and Ney 1993) moves each word in turn to the class that makes a
bigram model of classes most likely. Few classes generalise best, if the commonest words stay apart
and a final -s is never hidden.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterable

import numpy as np
from inflection import regular_forms
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array

WORDS, WORDS_APART = 20_000, 100
CLASSES, ROUNDS = 32, 8
TOKEN = re.compile(r"\w+(?:'\w+)*|[^\w\s]")
BOUNDARY, NUMBER, RARE = "<s>", "<number>", "<rare>"

Counts = NDArray[np.float64]


def tokens(lines: Iterable[str]) -> list[str]:
    text = []
    for line in lines:
        text += [
            sys.intern(NUMBER if it[0].isdigit() else it) for it in TOKEN.findall(line.lower())
        ]
        text.append(BOUNDARY)
    return text


def x_log_x(counts: Counts) -> Counts:
    return np.asarray(counts * np.log(np.maximum(counts, 1)))


def gain(pairs: Counts, neighbours: Counts) -> Counts:
    """For each row of `pairs`, how much likelier the text gets if `neighbours` are added to it."""
    seen = neighbours.nonzero()[0]
    before = pairs[:, seen]
    return np.asarray((x_log_x(before + neighbours[seen]) - x_log_x(before)).sum(axis=1))


def cluster(bigrams: csr_array) -> NDArray[np.int64]:
    """The words are numbered by frequency."""
    classes = np.arange(bigrams.shape[0]) % CLASSES
    members = np.eye(CLASSES)[classes]
    pairs = members.T @ (bigrams @ members)
    backwards = csr_array(bigrams.T)

    def neighbours(counts: csr_array, word: int) -> Counts:
        row = slice(counts.indptr[word], counts.indptr[word + 1])
        found = np.bincount(classes[counts.indices[row]], counts.data[row], CLASSES)
        return found.astype(np.float64)

    for word in list(range(len(classes))) * ROUNDS:
        after, before = neighbours(bigrams, word), neighbours(backwards, word)
        pairs[classes[word]] -= after
        pairs[:, classes[word]] -= before
        sizes = pairs.sum(axis=1)
        growth = x_log_x(sizes + after.sum()) - x_log_x(sizes)
        classes[word] = np.argmax(gain(pairs, after) + gain(pairs.T, before) - 2 * growth)
        pairs[classes[word]] += after
        pairs[:, classes[word]] += before
    return classes


def refined(classes: dict[str, int]) -> dict[str, str]:
    """A word's form in -s tells best whether it is a noun or a verb, so that names both."""
    in_s = {word: form for word in classes for form in regular_forms(word)[:1] if form in classes}
    have_s = set(in_s.values())
    names = {}
    for rank, (word, found) in enumerate(classes.items()):
        if rank < WORDS_APART:
            names[word] = word
        elif word in have_s or re.search("[^su']s$", word):
            names[word] = f"{found}-s"
        else:
            names[word] = f"{classes[in_s[word]]}-stem" if word in in_s else f"{found}"
    return names


def main() -> None:
    text = tokens(sys.stdin)
    words = [RARE, *(word for word, _ in Counter(text).most_common(WORDS))]
    number_of = {word: number for number, word in enumerate(words)}
    numbers = np.array([number_of.get(word, 0) for word in text], dtype=np.int32)
    # A word next to itself would be counted twice when it moves.
    is_pair = numbers[:-1] != numbers[1:]
    places = numbers[:-1][is_pair], numbers[1:][is_pair]
    bigrams = coo_array((np.ones(len(places[0])), places), (len(words), len(words))).tocsr()
    # Marks and numbers stand for themselves.
    classes = zip(words, cluster(bigrams).tolist(), strict=True)
    names = refined({word: found for word, found in classes if word[-1].isalpha()})
    for word, name in names.items():
        print(word, name, sep="\t")


if __name__ == "__main__":
    main()
