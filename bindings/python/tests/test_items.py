import io
import json
from collections import namedtuple
from dataclasses import make_dataclass
from decimal import Decimal
from types import SimpleNamespace

import numpy
import pandas
import pytest
from delphin import interface, itsdb, tsdb
from fixtures import HIKING, command

import realrank

Item = make_dataclass("Item", ["candidates", "reference"])
Marked = namedtuple("Marked", ["gold", "derivation", "string"])


def weights(items, **options):
    """What tells one trained model from another."""
    ranker = realrank.train(items, variance=1, **options)
    first = json.loads(HIKING.read_bytes().splitlines()[0])
    return ranker.notes, ranker.rank(first).scores


def each_candidate(convert):
    return lambda items: ([convert(one) for one in item["candidates"]] for item in items)


def long_table(items):
    return pandas.json_normalize(items, "candidates", ["id", "reference"])


def as_result(one):
    return interface.Result(
        surface=one["string"], derivation=one["derivation"], gold=one.get("gold")
    )


FORMS = {
    "a generator": iter,
    "an array": lambda items: numpy.array(items, dtype=object),
    "a data frame": pandas.DataFrame,
    "its rows": lambda items: (row for _, row in pandas.DataFrame(items).iterrows()),
    "its tuples": lambda items: pandas.DataFrame(items).itertuples(),
    "a row for each candidate": long_table,
    "its groups": lambda items: long_table(items).groupby("id", sort=False),
    "data frames": lambda items: [pandas.DataFrame(item["candidates"]) for item in items],
    "data classes": lambda items: [Item(item["candidates"], item["reference"]) for item in items],
    "Candidates": each_candidate(lambda one: realrank.Candidate(**one)),
    "objects": each_candidate(lambda one: SimpleNamespace(**one)),
    "named tuples": each_candidate(lambda one: Marked(**{"gold": None} | one)),
    "NumPy's scalars": each_candidate(
        lambda one: (
            one | {"string": numpy.str_(one["string"]), "gold": numpy.bool_(one.get("gold"))}
        )
    ),
    "marked pairs": each_candidate(
        lambda one: (
            (one["string"], one["derivation"]),
            bool(one.get("gold")),
        )
    ),
    "responses": lambda items: [
        interface.Response(results=list(map(as_result, item["candidates"]))) for item in items
    ],
    "keys of any kind": lambda items: [item | {"mine": object(), 3: numpy.nan} for item in items],
    "what was read": lambda _: realrank.read_items(HIKING),
    "paths": lambda _: HIKING.parent.glob(HIKING.name),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_the_items_trains_alike(hiking, form):
    assert weights(FORMS[form](hiking)) == weights(HIKING)


def test_an_open_file_has_an_item_a_line():
    text = "\ufeff" + HIKING.read_text(encoding="utf-8").replace("\n", "\r\n\r\n")
    assert weights(io.StringIO(text)) == weights(io.BytesIO(text.encode())) == weights(HIKING)
    with pytest.raises(realrank.ParseError, match="^item 32: its line is not JSON"):
        realrank.train(io.StringIO(text + "{"))


@pytest.mark.parametrize(
    "change, kind, message",
    [
        ({"string": 5}, TypeError, "string: expected str, not int"),
        ({"gold": "yes"}, TypeError, "gold: expected True or False, not 'yes'"),
        ({"features": {"x": float("nan")}}, ValueError, "features: .*finite.*nan"),
        ({"features": [1.0]}, TypeError, "features: expected a mapping"),
        ({"base": 1.0}, ValueError, "has a base score"),
        ({"derivation": "(1 a 0 0 1"}, realrank.ParseError, "byte"),
        ({"string": None, "derivation": None}, realrank.ParseError, 'no "string"'),
    ],
)
def test_a_bad_candidate_is_named_with_its_item(hiking, change, kind, message):
    hiking[3]["candidates"][1] |= change
    with pytest.raises(kind, match=f"^item 3( .id 4.)?, candidate 1.*{message}") as raised:
        realrank.train(hiking)
    assert (raised.value.item, raised.value.candidate) == (3, 1)


@pytest.mark.parametrize(
    "item, message",
    [
        (None, "not NoneType"),
        ("A sentence.", "not str"),
        ({"candidates": "A sentence."}, "a list of candidates"),
        ({"candiates": []}, 'no "candidates"'),
        ({"candidates": ["A."], "reference": 3}, "reference: expected str"),
        ({"candidates": ["\ud800"]}, "surrogate"),
        ([("A.", True), ("B.", False)], "differs from the first item"),
    ],
)
def test_a_bad_item_is_named(hiking, item, message):
    with pytest.raises(realrank.Error, match=f"^item 2: .*{message}") as raised:
        realrank.train([*hiking[:2], item])
    assert raised.value.item == 2


def test_what_is_no_list_of_items(hiking):
    with pytest.raises(TypeError, match="not one dict"):
        realrank.train(hiking[0])
    with pytest.raises(FileNotFoundError):
        realrank.train("missing.jsonl")
    with pytest.raises(realrank.ArgumentError, match='a column "id"'):
        realrank.train(pandas.DataFrame(hiking[0]["candidates"]))
    with pytest.raises(realrank.ArgumentError, match="references= is for items in files"):
        realrank.train(hiking, references=HIKING)


def test_a_slip_in_a_key_gets_a_warning(hiking):
    hiking[5]["grop"] = "a"
    with pytest.warns(realrank.ExperimentWarning, match='item 5 .id 6.: .*"grop".*"group"'):
        realrank.train(hiking, variance=1)


def test_labelling_is_the_commands_and_keeps_the_users_own_values(hiking, tmp_path):
    for item in hiking:
        for one in item["candidates"]:
            one.pop("gold", None)
    with pytest.raises(realrank.ArgumentError, match="give each item a reference"):
        realrank.train([item["candidates"] for item in hiking])
    realrank.Items(hiking).save(tmp_path / "items.jsonl")
    expected = command("treebank", "label", tmp_path / "items.jsonl", "--by", "string", "-o", "-")
    labelled = realrank.label(hiking, by="string")
    assert labelled == list(map(json.loads, expected.splitlines()))
    assert labelled.notes[0] == "matched 0 items by lexical entries and 32 by string"

    mine = Decimal(3)
    item = {"reference": "B.", "mine": mine, "candidates": ["A.", {"string": "B.", "edge": mine}]}
    _, kept = realrank.label([{"reference": "A.", "candidates": ["A."]}, item], keep_all=True)
    assert kept["mine"] is kept["candidates"][1]["edge"] is mine
    assert [one["gold"] for one in kept["candidates"]] == [False, True]


def test_a_file_is_read_with_the_commands_options(tmp_path):
    text, references = tmp_path / "items.txt", tmp_path / "references"
    text.write_text("Ö a.\nA ö.\n\nB.\n", encoding="latin-1")
    references.write_text("A ö.\nB.\n", encoding="latin-1")
    with pytest.raises(realrank.ParseError, match="items.txt, line 1.*encoding="):
        realrank.read_items(text)
    items = realrank.read_items(text, format="lines", references=references, encoding="latin1")
    assert items[0]["candidates"] == [
        {"string": "Ö a.", "gold": False},
        {"string": "A ö.", "gold": True},
    ]


def test_a_test_suite_with_changes_that_are_not_committed(hiking, tmp_path):
    columns = {
        "item": ["i-id", "i-input"],
        "parse": ["parse-id", "i-id"],
        "result": ["parse-id", "result-id", "derivation", "surface"],
    }
    schema = {
        table: [tsdb.Field(name, ":integer" if "-id" in name else ":string") for name in names]
        for table, names in columns.items()
    }
    suite = itsdb.TestSuite(tmp_path / "suite", schema)
    for number, item in enumerate(hiking):
        if number == 20:
            suite.commit()
            assert len(realrank.read_items(suite)) == 20
        suite["item"].append((number, item["reference"]))
        suite["parse"].append((number, number))
        for place, one in enumerate(item["candidates"]):
            suite["result"].append((number, place, one["derivation"], one["string"]))
    assert weights(realrank.label(suite)) == weights(realrank.label(hiking))
    assert suite.in_transaction
    for table in columns:
        suite[table].close()
