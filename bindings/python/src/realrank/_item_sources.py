"""The forms in which callers give many items: in files, in a test suite, or in memory."""

import json
import os
import shutil
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Mapping
from importlib import import_module
from itertools import chain, count, islice
from pathlib import Path
from typing import Any, Protocol

from ._candidates import FIELDS, type_name
from ._errors import ArgumentError, ParseError
from ._item_json import OwnValue, item_json, no_own_value, of_rows
from ._keywords import READING_OPTIONS, option_name, option_path, option_text, option_values
from ._library import Handle, StrPath, c, call, encode_path, encode_terminated
from ._lists import Table, rows, with_features_gathered


class TestSuite(Protocol):
    """PyDelphin's `itsdb.TestSuite`."""

    @property
    def path(self) -> Path: ...
    @property
    def in_transaction(self) -> bool: ...


ItemsLike = Iterable[Any] | Table | TestSuite | StrPath
"""Items in memory, a table of them, or files or test suites that hold them."""

_PATH_OPTIONS = ("references", "correct")


def c_items(
    items: Any,
    reading: Mapping[str, Any],
    own_value: OwnValue = no_own_value,
) -> Handle:
    """A `realrank_items`. `reading` has the options for items in files."""
    handle = Handle(c.realrank_items_free, c.realrank_items_new())
    elements = _elements(items)
    first = list(islice(elements, 1))
    if first and _is_in_a_file(first[0]):
        _add_files(handle, [*first, *elements], reading)
        return handle
    for keyword, value in reading.items():
        # The encoding may be for a lexicon.
        if value is not None and keyword != "encoding":
            raise ArgumentError(f"{keyword}= is for items in files; an item in memory has keys")
    for index, item in enumerate(chain(first, elements)):
        line = item_json(item, index, own_value)
        call(c.realrank_items_add_json, handle, line, len(line))
    return handle


def take_reading_options(options: dict[str, Any]) -> dict[str, Any]:
    """Removes them from `options`."""
    return {keyword: options.pop(keyword, None) for keyword in READING_OPTIONS}


def _elements(items: Any) -> Iterator[Any]:
    if _is_in_a_file(items):
        return iter([items])
    if hasattr(items, "columns") and not hasattr(items, "ngroups"):
        return _of_table(rows(items))
    if isinstance(items, Mapping) or not hasattr(items, "__iter__"):
        raise TypeError(f"expected a list of items or a path, not one {type_name(items)}")
    if hasattr(items, "readline"):
        return map(_of_line, filter(lambda line: line.strip(), items), count())
    elements: Iterator[Any] = iter(items)
    return elements


def _of_line(line: str | bytes, index: int) -> Any:
    try:
        return json.loads(line.removeprefix("\ufeff") if isinstance(line, str) else line)
    except ValueError as cause:
        error = ParseError(f"item {index}: its line is not JSON: {cause}")
        error.item = index
        raise error from None


def _of_table(table: list[dict[Any, Any]]) -> Iterator[Any]:
    """Each row is an item, or else a candidate of the item that its id names."""
    if not table or "candidates" in table[0] or "forest" in table[0] or _has_templates(table):
        return iter(table)
    by_id: dict[Any, list[dict[Any, Any]]] = {}
    for place, row in enumerate(table):
        if row.get("id") is None:
            raise ArgumentError(
                f'row {place} has no "id"; a table needs a column "candidates" with a row for each '
                'item, or a column "id" that names the item of each candidate'
            )
        by_id.setdefault(row["id"], []).append(with_features_gathered(row))
    return map(of_rows, by_id.values())


def _has_templates(table: list[dict[Any, Any]]) -> bool:
    """Beside a candidate's own fields, the column is the user's."""
    return "template" in table[0] and table[0].keys().isdisjoint(FIELDS)


def _is_in_a_file(items: object) -> bool:
    return isinstance(items, str | bytes | os.PathLike) or _is_test_suite(items)


def _is_test_suite(items: object) -> bool:
    return hasattr(type(items), "select_from") and hasattr(items, "path")


def _add_files(handle: Handle, files: list[Any], reading: Mapping[str, Any]) -> None:
    if _is_test_suite(files[0]) and reading.get("encoding") is None:
        reading = {**reading, "encoding": files[0].encoding}
    for file in files:
        call(c.realrank_items_add_path, handle, _existing_path("items", file, handle))
    for keyword, given in reading.items():
        for value in [given] if _is_test_suite(given) else option_values(given):
            if keyword in _PATH_OPTIONS:
                text = _existing_path(keyword, value, handle)
            else:
                text = encode_terminated(option_text(keyword, value))
            call(c.realrank_items_set_option, handle, option_name(keyword), text)


def _existing_path(keyword: str, file: Any, reader: Handle) -> bytes:
    if _is_test_suite(file):
        file = _copy_of(file, reader) if getattr(file, "in_transaction", False) else file.path
    path = option_path(keyword, file)
    # Raises Python's own FileNotFoundError, which is what callers expect.
    os.stat(path)
    return encode_path(path)


def _copy_of(test_suite: Any, reader: Handle) -> str:
    """A folder with the changes that are not committed, which lasts as long as `reader`."""
    folder = tempfile.mkdtemp(prefix="realrank-")
    weakref.finalize(reader, shutil.rmtree, folder, ignore_errors=True)
    import_module("delphin.tsdb").write_database(test_suite, folder, encoding=test_suite.encoding)
    return folder
