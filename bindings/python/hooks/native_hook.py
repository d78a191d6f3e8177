"""Puts the library and the command into the wheel. docs/installing.md lists the settings."""

import json
import os
import re
import shlex
import shutil
import struct
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.tags import platform_tags

LIBRARIES = ["librealrank.so", "librealrank.dylib", "realrank.dll"]
COMMANDS = ["realrank", "realrank.exe"]
# Every manylinux system has these (PEP 600).
MANYLINUX_LIBRARIES = re.compile(r"(lib(c|dl|gcc_s|m|pthread|rt|util)|ld-linux.*|ld64)\.so\.\d")
# Rust needs glibc 2.17.
OLDEST_GLIBC_MINOR = 17
# A wheel's names for processors, by their codes in each format of executable.
LINUX_MACHINES = {0x3E: "x86_64", 0xB7: "aarch64"}
MACOS_MACHINES = {0x0100_0007: "x86_64", 0x0100_000C: "arm64"}
WINDOWS_MACHINES = {0x14C: "win32", 0x8664: "win_amd64", 0xAA64: "win_arm64"}
# The Mach-O commands that name the oldest macOS, and where in each its version stands.
MACOS_VERSION_OFFSETS = {0x24: 8, 0x32: 12}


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
        build_data["tag"] = f"py3-none-{platform_tag(library, command)}"
        build_data["pure_python"] = False


def platform_tag(library: Path, command: Path) -> str:
    """The oldest platform that can load both. It need not be the one that built them."""
    if library.suffix == ".dll":
        return windows_tag(library.read_bytes())
    if library.suffix == ".dylib":
        return macos_tag([library.read_bytes(), command.read_bytes()])
    if sys.platform == "linux":
        return linux_tag([library, command])
    return str(next(iter(platform_tags())))


def windows_tag(binary: bytes) -> str:
    (header,) = struct.unpack_from("<I", binary, 0x3C)
    (machine,) = struct.unpack_from("<H", binary, header + 4)
    return WINDOWS_MACHINES[machine]


def macos_tag(binaries: list[bytes]) -> str:
    (machine,) = struct.unpack_from("<I", binaries[0], 4)
    major, minor = max(map(oldest_macos, binaries))
    # From macOS 11 on, pip knows only major versions.
    return f"macosx_{major}_{minor if major < 11 else 0}_{MACOS_MACHINES[machine]}"


def oldest_macos(binary: bytes) -> tuple[int, int]:
    (count,), place = struct.unpack_from("<I", binary, 16), 32
    for _ in range(count):
        kind, size = struct.unpack_from("<II", binary, place)
        if kind in MACOS_VERSION_OFFSETS:
            minor, major = struct.unpack_from("<xBH", binary, place + MACOS_VERSION_OFFSETS[kind])
            return major, minor
        place += size
    raise SystemExit("the library or the command does not say which macOS it needs")


def linux_tag(binaries: list[Path]) -> str:
    """The oldest manylinux that can load the binaries, if any can."""
    (machine,) = struct.unpack_from("<H", binaries[0].read_bytes(), 18)
    this_machine = re.sub(r"\W", "_", sysconfig.get_platform()).removeprefix("linux_")
    plain = f"linux_{LINUX_MACHINES.get(machine, this_machine)}"
    libraries, versions = dynamic_needs(binaries)
    glibc_versions = [version for version in versions if version.startswith("GLIBC_")]
    minors = [glibc_minor(version) for version in glibc_versions]
    if not minors or None in minors or not all(map(MANYLINUX_LIBRARIES.fullmatch, libraries)):
        return plain
    minor = max([OLDEST_GLIBC_MINOR, *filter(None, minors)])
    return plain.replace("linux", f"manylinux_2_{minor}")


def dynamic_needs(binaries: list[Path]) -> tuple[set[str], set[str]]:
    """The shared libraries that ELF files need, and the symbol versions that they need of them."""
    # It is installed on Linux only.
    from elftools.elf.elffile import ELFFile

    libraries: set[str] = set()
    versions: set[str] = set()
    for path in binaries:
        with path.open("rb") as file:
            elf: Any = ELFFile(file)
            for section in elf.iter_sections("SHT_DYNAMIC"):
                libraries.update(tag.needed for tag in section.iter_tags("DT_NEEDED"))
            for section in elf.iter_sections("SHT_GNU_verneed"):
                for _, needs in section.iter_versions():
                    versions.update(need.name for need in needs)
    return libraries, versions


def glibc_minor(version: str) -> int | None:
    """The release 2.N that first had a symbol version, or None if it is not known."""
    if version == "GLIBC_ABI_DT_RELR":
        return 36
    numbered = re.match(r"GLIBC_2\.(\d+)", version)
    return int(numbered[1]) if numbered else None


def cargo_build(root: str) -> Path:
    """Returns the folder that cargo built into."""
    if not shutil.which("cargo"):
        raise SystemExit(
            "building realrank needs Rust's cargo (https://rustup.rs); a wheel does not"
        )
    arguments = shlex.split(os.environ.get("REALRANK_CARGO_ARGS", "--release"))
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
