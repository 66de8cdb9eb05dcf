"""Gambles, assessments and credal sets that other files hold. A path is relative to the claim file."""

from __future__ import annotations

from exact.core.gambles import Gamble
from exact.formats import files
from exact.language.file import File
from exact.language.signatures import vocabulary as words
from exact.models.credal import CredalSet
from exact.models.desirability import Assessment


@words.function("read_assessments")
def _assessments(file: File, path: str) -> list[Assessment]:
    """The assessments in a CSV file or an Excel workbook."""
    return files.read_assessments(file.folder / path, file.world.space)


@words.function("read_credal_set")
def _credal_set(file: File, path: str) -> CredalSet:
    """The credal set in a file of cddlib or lrs."""
    return files.read_credal_set(file.folder / path, file.world.space)


@words.function("read_gambles")
def _gambles(file: File, path: str) -> dict[str, Gamble]:
    """The named gambles in a CSV file or an Excel workbook."""
    return files.read_gambles(file.folder / path, file.world.space)
