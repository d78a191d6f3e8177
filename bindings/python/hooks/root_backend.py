"""Builds the repository's root project when pip is pointed at bindings/python.

The package is defined there, because its source distribution must hold the Rust sources.
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import hatchling.build

ROOT = Path(__file__).resolve().parents[3]


def __getattr__(name: str) -> Callable[..., Any]:
    hook = getattr(hatchling.build, name)

    def at_root(*arguments: Any, **keywords: Any) -> Any:
        os.chdir(ROOT)
        return hook(*arguments, **keywords)

    return at_root
