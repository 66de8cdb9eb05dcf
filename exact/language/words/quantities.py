"""Variances, entropies, mixtures, and the rules for mass functions."""

from __future__ import annotations

from fractions import Fraction

from exact.core.answers import Bounds, NumericAnswer, Value
from exact.core.closed_forms import ClosedForm
from exact.core.gambles import Event
from exact.core.interface import AnyModel
from exact.core.measures import Measure
from exact.errors import InputError
from exact.language.file import File
from exact.language.signatures import Scalar
from exact.language.signatures import vocabulary as words
from exact.language.values import MarginalModel, describe
from exact.language.words import reals  # noqa: F401  (the arithmetic of closed forms)
from exact.language.words.credal import (
    BELIEFS,
    Beliefs,
    hull_on,
    in_declared_order,
    note_mixtures,
    own_condition,
    own_gamble,
    unwrapped,
)
from exact.language.words.tables import AsFunction
from exact.language.world import World
from exact.models import credal
from exact.models.credal.entropy import Entropy


def _given(world: World, beliefs: Beliefs, given: object) -> Event | None:
    return None if given is None else own_condition(world, beliefs, given)


@words.method("lower_variance upper_variance", *BELIEFS)
def _variance(
    file: File, word: str, beliefs: Beliefs, gamble: object, *, given: object = None, rule: str = "natural"
) -> Value | Bounds:
    """The least or the greatest variance of a gamble over the credal set."""
    ask, world = credal.lower_variance, file.world
    if word == "upper_variance":
        ask = credal.upper_variance
        note_mixtures(file, beliefs)
    return ask(unwrapped(beliefs), own_gamble(world, beliefs, gamble), _given(world, beliefs, given), rule=rule)


class ClosedEntropy(NumericAnswer, ClosedForm):
    """An entropy that is known exactly, so that it can equal a sum of logarithms."""

    def __init__(self, number: ClosedForm, bounds: Entropy) -> None:
        vars(self).update(term=number.term, bounds=bounds, evidence=bounds.evidence)

    bounds: Entropy
    __repr__ = ClosedForm.__repr__


def _closed(entropy: Entropy) -> Value | Bounds | ClosedEntropy:
    number = entropy.closed_form
    if number is None:
        return entropy
    return ClosedEntropy(number, entropy) if isinstance(number, ClosedForm) else Value(number, entropy.evidence)


@words.method("lower_entropy", *BELIEFS)
def _lower_entropy(file: File, beliefs: Beliefs, *, width: Fraction | None = None) -> Value | Bounds | ClosedEntropy:
    """The least Shannon entropy of a member of the credal set, in natural logarithms."""
    return _closed(credal.lower_entropy(in_declared_order(file, beliefs), width=width))


@words.method("upper_entropy", *BELIEFS)
def _upper_entropy(
    file: File, beliefs: Beliefs, *, width: Fraction | None = None, budget: int | None = None
) -> Value | Bounds | ClosedEntropy:
    """The greatest Shannon entropy of a member of the credal set, in natural logarithms."""
    note_mixtures(file, beliefs)
    return _closed(credal.upper_entropy(in_declared_order(file, beliefs), width=width, budget=budget))


@words.method("measure", ClosedEntropy)
def _measure(entropy: ClosedEntropy) -> Measure:
    """The measure that has this entropy."""
    return entropy.measure


@words.function("mixture", assumable=True)
def _mixture(file: File, parts: list[object], shares: list[Scalar]) -> Beliefs:
    """The credal set of all mixtures of one member of each part, with these weights."""
    variables = {part.variables if isinstance(part, MarginalModel) else None for part in parts}
    if len(variables) > 1:
        raise InputError("the parts of a mixture must be about the same variables, in the same order")
    mixed = credal.mixture([_part(file, part) for part in parts], shares)
    return mixed if (own := variables.pop()) is None else MarginalModel(own, mixed)


def _part(file: File, part: object) -> AnyModel:
    if isinstance(part, BELIEFS):
        return unwrapped(part)
    if not isinstance(part, Measure | list | tuple | dict):
        raise InputError(f"a part of a mixture is a model or a measure, not {describe(part)}")
    return hull_on(file, file.world.space, part)


_RULES = {"dempster": credal.dempster, "conjunctive": credal.conjunctive, "disjunctive": credal.disjunctive}


@words.function(" ".join(_RULES))
def _combined(word: str, first: AsFunction, second: AsFunction, *others: AsFunction) -> credal.SetFunction:
    """``conjunctive`` gives each product of one mass from each source to the intersection of their events.
    ``disjunctive`` gives each product of one mass from each source to the union of their events.
    ``dempster`` is the conjunctive rule without the mass of the empty event, scaled to sum to 1.
    """
    return _RULES[word](first, second, *others)


@words.function("conflict")
def _conflict(first: AsFunction, second: AsFunction, *others: AsFunction) -> Value:
    """The mass that the conjunctive rule gives to the empty event."""
    return credal.conflict(first, second, *others)


@words.function("discounted")
def _discounted(masses: AsFunction, rate: Scalar) -> credal.SetFunction:
    """The masses times ``1 - rate``, with ``rate`` added to the sure event."""
    return credal.discounted(masses, rate)


@words.function("pignistic")
def _pignistic(masses: AsFunction) -> Measure:
    """The measure that shares each mass equally among the outcomes of its event."""
    return credal.pignistic(masses)
