"""The claim language: its grammar, its evaluation and its results. It holds no mathematics."""

from exact.language.checking import Report, check_file, check_text, names_of
from exact.language.errors import ClaimFileError
from exact.language.results import ClaimResult

__all__ = ["ClaimFileError", "ClaimResult", "Report", "check_file", "check_text", "names_of"]
