"""Geometric sequences whose ratio or letters hold a parameter."""

from __future__ import annotations

from exact.core.gambles import Gamble
from exact.core.parameters.formulas import Formula
from exact.core.terms import Term
from exact.errors import InputError
from exact.language.scope import Scope
from exact.language.signatures import vocabulary as words
from exact.language.words.averages import cluster_set
from exact.sequences.growth import ParametricSequence


@words.method("liminf limsup", ParametricSequence)
def _limit(word: str, source: ParametricSequence, gamble: Gamble) -> Formula:
    """``liminf`` or ``limsup`` is that limit of the gamble's running averages, as a formula in the parameters."""
    return source.liminf(gamble) if word == "liminf" else source.limsup(gamble)


@words.method("corner", ParametricSequence)
def _corner(source: ParametricSequence, phase: int, gamble: Gamble | None = None) -> Formula | list[Formula]:
    """The limit of the frequencies, or of a gamble's averages, at the start of one phase."""
    if gamble is not None:
        return source.corner(phase, gamble)
    return [source.corner(phase, source.space.event([outcome])) for outcome in source.space]


@words.method("corners", ParametricSequence)
def _corners(source: ParametricSequence) -> list[list[Formula]]:
    """The corners of the cluster set, as formulas in the parameters."""
    return list(map(list, source.cluster_set()))


@words.method("cluster_set", ParametricSequence)
def _cluster_set(scope: Scope, source: Term, gamble: Term | None = None) -> Term:
    """The interval of the cluster points of a gamble's averages, with formulas as its ends."""
    if gamble is None:
        raise InputError("with a parameter, ask for the corners of the cluster set, or for cluster_set(f) of a gamble")
    return cluster_set(scope, source, gamble)
