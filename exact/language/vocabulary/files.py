"""Gambles, assessments and credal sets that other files hold."""

from exact.language.words import Words

words = Words()

words.export(
    "exact.formats.files",
    "read_assessments(path, @space)",
    "read_credal_set(path, @space)",
    "read_gambles(path, @space)",
)
