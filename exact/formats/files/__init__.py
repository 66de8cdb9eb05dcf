"""Reading and writing spreadsheets, the cdd and lrs formats, and networks."""

from exact.formats.files.networks import read_network, write_network
from exact.formats.files.observed import read_sequence, write_sequence
from exact.formats.files.polyhedra import read_credal_set, write_credal_set
from exact.formats.files.tables import read_assessments, read_gambles

__all__ = [
    "read_assessments",
    "read_credal_set",
    "read_gambles",
    "read_network",
    "read_sequence",
    "write_credal_set",
    "write_network",
    "write_sequence",
]
