"""Puts the library and the command into the wheel. docs/installing.md lists the settings."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.tags import platform_tags

LIBRARIES = ["librealrank.so", "librealrank.dylib", "realrank.dll"]
COMMANDS = ["realrank", "realrank.exe"]


class NativeHook(BuildHookInterface):  # type: ignore[misc, type-arg, unused-ignore]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        folder = Path(os.environ.get("REALRANK_BUILD") or cargo_build(self.root))
        library, command = find(folder, LIBRARIES), find(folder, COMMANDS)
        if version == "editable":
            beside_sources = Path(self.root, "bindings/python/src/realrank", library.name)
            # Writing over a library would crash the processes that have it loaded.
            beside_sources.unlink(missing_ok=True)
            shutil.copy(library, beside_sources)
        else:
            build_data["force_include"][str(library)] = f"realrank/{library.name}"
        build_data["shared_scripts"][str(command)] = command.name
        # ctypes ties the wheel to a platform, but to no version of Python.
        build_data["tag"] = f"py3-none-{next(iter(platform_tags()))}"
        build_data["pure_python"] = False


def cargo_build(root: str) -> Path:
    """Returns the folder that cargo built into."""
    if not shutil.which("cargo"):
        raise SystemExit(
            "building realrank needs Rust's cargo (https://rustup.rs); a wheel does not"
        )
    arguments = shlex.split(os.environ.get("REALRANK_CARGO_ARGS", "--release --features neural"))
    command = ["cargo", "build", "--locked", "--message-format=json-render-diagnostics", *arguments]
    output = subprocess.run(command, cwd=root, stdout=subprocess.PIPE, check=True).stdout
    for line in output.splitlines():
        if executable := json.loads(line).get("executable"):
            return Path(executable).parent
    raise SystemExit("cargo built no command; REALRANK_CARGO_ARGS must leave the `cli` feature on")


def find(folder: Path, names: list[str]) -> Path:
    for name in names:
        if (folder / name).is_file():
            return (folder / name).absolute()
    raise SystemExit(f"{folder.absolute()} has no {names[0]}")
