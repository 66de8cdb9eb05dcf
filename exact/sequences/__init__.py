"""Sequences of outcomes or measures: averages, cluster sets, selection rules and constructions.

Numbered results, such as Lemma A.10, are those of Fröhlich and Williamson, Data Models With Two Manifestations of
Imprecision.
"""

from exact.sequences.base import Sequence
from exact.sequences.construction import Construction, construct, short_construction
from exact.sequences.finite import FiniteSequence, sequence
from exact.sequences.formulas import SequenceFormula
from exact.sequences.infinite import GeometricSequence, InfiniteSequence
from exact.sequences.interleaving import interleave
from exact.sequences.patterns import blocks_by_formula, by_digit, from_blocks, geometric, periodic
from exact.sequences.selection import revealing_rule, select, selection_rule
from exact.sequences.skeptic import skeptic_capital
from exact.sequences.stages import Stage
from exact.sequences.steps import approach, approximating_word, concatenate, stay_and_grow
from exact.sequences.targets import Target

__all__ = [
    "Construction",
    "FiniteSequence",
    "GeometricSequence",
    "InfiniteSequence",
    "Sequence",
    "SequenceFormula",
    "Stage",
    "Target",
    "approach",
    "approximating_word",
    "blocks_by_formula",
    "by_digit",
    "concatenate",
    "construct",
    "from_blocks",
    "geometric",
    "interleave",
    "periodic",
    "revealing_rule",
    "select",
    "selection_rule",
    "sequence",
    "short_construction",
    "skeptic_capital",
    "stay_and_grow",
]
