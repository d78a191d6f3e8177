"""Which English words differ only in their inflection, as far as their spelling tells."""

from collections import defaultdict
from collections.abc import Collection

IRREGULAR = (
    "is are am, was were, has have, does do, isn't aren't, wasn't weren't, hasn't haven't, "
    "doesn't don't, this these, that those, a an, much many, be been being, go goes, man men, "
    "woman women, child children, person people, foot feet, he him, she her, they them, we us, I me"
)


def regular_forms(word: str) -> list[str]:
    """In -s, -ed and -ing."""
    if len(word) <= 2:
        return []
    if word.endswith("y") and word[-2] not in "aeiou":
        return [word[:-1] + "ies", word[:-1] + "ied", word + "ing"]
    stem = word.removesuffix("e")
    ending = "es" if word.endswith(("s", "x", "ch", "sh")) else "s"
    return [word + ending, stem + "ed", stem + "ing"]


def other_forms(words: Collection[str], regular_count: int) -> dict[str, list[str]]:
    """For each word its irregular forms, or those among the first regular ones that are words."""
    families = [family.split() for family in IRREGULAR.split(", ")]
    irregular = {word for family in families for word in family}
    for word in sorted(set(words) - irregular):
        forms = regular_forms(word)[:regular_count]
        families.append([word, *(it for it in forms if it in words and it not in irregular)])
    others: dict[str, list[str]] = defaultdict(list)
    for family in families:
        for word in family:
            others[word] += [other for other in family if other != word]
    return others
