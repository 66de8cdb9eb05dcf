"""The folders that ``exact check`` writes certificates and pictures into.

Each file that is written carries a mark of its origin, the claim file. A run replaces or removes the files that have
the mark of the claim file that it checks, and touches no other.
"""

from __future__ import annotations

import os
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256
from itertools import count
from pathlib import Path

from exact.core.tables import label
from exact.errors import InputError
from exact.formats.text import replacing

_HEAD = 200  # the mark stands within so many bytes of the start
_PNG_HEADER = 33  # the length of the signature and the IHDR chunk, which must come first
_VARIANT = re.compile(r"(~[0-9]+)+$")
_WRITTEN = re.compile(r"(?P<stem>.*)-[0-9]+(\.[0-9]+)?(~[0-9]+)?\.(json|png)(\.stale)?", re.DOTALL)


def variants(name: Path) -> Iterator[Path]:
    """NAME, NAME~2, NAME~3 and so on."""
    yield name
    yield from (name.with_name(f"{name.name}~{number}") for number in count(2))


def _marked(content: bytes, suffix: str, mark: bytes) -> bytes:
    if suffix == ".json":
        return content.replace(b'"problem":{', b'"problem":{"origin":"%s",' % mark, 1)
    text = b"Source\0" + mark
    chunk = len(text).to_bytes(4) + b"tEXt" + text + zlib.crc32(b"tEXt" + text).to_bytes(4)
    return content[:_PNG_HEADER] + chunk + content[_PNG_HEADER:]


def _has_mark(path: Path, mark: bytes) -> bool:
    if path.is_symlink() or not path.is_file() or not os.access(path, os.R_OK):
        return False
    with path.open("rb") as file:
        return mark in file.read(_HEAD)


def _family(stem: str) -> str:
    """What the stems that one claim file may get in different runs have in common."""
    return _VARIANT.sub("", stem).casefold()


def _make(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{label(folder)}: cannot make this folder: {error.strerror}") from None


class Folder:
    """A folder of files with one suffix, named STEM-PLACE after the claim file and the place in it."""

    def __init__(self, root: Path, suffix: str) -> None:
        _make(root)
        self.root, self.suffix = root, suffix
        self._found: dict[str, list[Path]] = defaultdict(list)
        for path in root.rglob(f"*{suffix}*"):
            if match := _WRITTEN.fullmatch(path.name):
                self._found[_family(match["stem"])].append(path)

    def _mark(self, source: Path) -> bytes:
        """A digest of the way from this folder to the claim file. It survives a move of both, and shows no path."""
        way = source.resolve()
        if way.anchor == self.root.resolve().anchor:  # on Windows no way leads to another drive
            way = Path(os.path.relpath(way, self.root.resolve()))
        return b"exact:" + sha256(os.fsencode(way.as_posix())).hexdigest()[:16].encode()

    def _earlier(self, source: Path, stem: Path) -> set[Path]:
        """What earlier runs wrote for the claim file."""
        mark = self._mark(source)
        return {path for path in self._found[_family(stem.name)] if _has_mark(path, mark)}

    def replace(self, source: Path, stem: Path, contents: dict[str, bytes]) -> dict[str, Path]:
        """Make these, by place, the only files for the claim file. Returns their paths."""
        mark, earlier, written = self._mark(source), self._earlier(source, stem), {}
        if contents:
            _make(self.root / stem.parent)
        for place, content in contents.items():
            paths = (Path(f"{name}{self.suffix}") for name in variants(self.root / f"{stem}-{place}"))
            written[place] = next(path for path in paths if path in earlier or not os.path.lexists(path))
            with replacing(written[place], binary=True) as file:
                file.write(_marked(content, self.suffix, mark))
        for path in earlier.difference(written.values()):
            path.unlink()
        return written

    def set_aside(self, source: Path, stem: Path) -> None:
        """Keep the files of a claim file that has an error, under names that ``exact verify`` passes over."""
        for path in self._earlier(source, stem):
            stale = Path(f"{path}.stale")
            if path.suffix == self.suffix and not os.path.lexists(stale):
                path.rename(stale)
