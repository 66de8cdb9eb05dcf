"""Assumptions as Lean assessments, in the order in which a certificate numbers them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from math import prod
from typing import NamedTuple, TypeVar

from exact.core.certificates import Json
from exact.formats.lean.outcomes import MAX_OUTCOMES, LeanOutcomes
from exact.formats.lean.sequences import Sequences
from exact.formats.lean.syntax import Expression, NotExported, bare, built, listing, number, table
from exact.numbers.rationals import rational

Written = TypeVar("Written")

ZERO, ONE = number(Fraction(0)), number(Fraction(1))
EVERYTHING = "everything"


class LeanPrevision(NamedTuple):
    side: str
    gamble: Expression
    given: Expression | None
    factor: Expression = ONE


class LinearForm(NamedTuple):
    """One side of an assumption."""

    previsions: tuple[LeanPrevision, ...]
    constant: Expression = ZERO


class LeanAssessments(NamedTuple):
    """Each assessment has its text, and is open if it mentions an answer."""

    assessments: tuple[Expression, ...]


@dataclass(frozen=True)
class LeanModel:
    text: str
    size: int
    is_open: bool = False
    is_updated: bool = False
    sequences: Sequences | None = None

    def given(self, event: Expression) -> LeanModel:
        is_open = self.is_open or event.is_open
        return replace(self, text=f"(Model.given {self.text} {event.function})", is_open=is_open, is_updated=True)


def extension(assumptions: Sequence[LeanAssessments], size: int, sequences: Sequences | None = None) -> LeanModel:
    """The natural extension, which is the exchangeable one if the outcomes are ``sequences``."""
    assessments = [each for assumed in assumptions for each in assumed.assessments]
    fields = "assessments := " + listing(f"\n  {bare(each.text)}" for each in assessments)
    if sequences:
        fields += f", sequences := some {sequences.text}"
    is_open = any(each.is_open for each in assessments)
    return LeanModel(f"({{ {fields} }} : Model {size})", size, is_open, sequences=sequences)


def by_value(assessments: list[Json], gamble: Callable[[Written], Expression]) -> LeanAssessments:
    """Assessments as a problem states them."""
    stated = []
    for each in assessments:
        words = [f".{each['type']}", gamble(each["gamble"]).function]
        if "bound" in each:
            words += [
                condition(gamble(each["given"]) if "given" in each else None),
                number(rational(each["bound"])).item,
            ]
        stated.append(built(" ".join(words)))
    return LeanAssessments(tuple(stated))


def _size(space: Json) -> int:
    if "counts" in space:
        raise NotExported("the outcomes are count vectors")
    return len(space["outcomes"]) if "outcomes" in space else prod(map(_size, space["product"]))


def plain_gamble(size: int, written: Expression | Json | list[str]) -> Expression:
    """One that a problem states as a list, or as whole numbers over a denominator."""
    if not isinstance(written, dict):
        return written if isinstance(written, Expression) else table(written)
    numerators = dict(zip(written.get("at", range(size)), written["numerators"]))
    return table(numerators.get(place, 0) / rational(written["denominator"]) for place in range(size))


def stated_by_value(written: Json, outcomes: LeanOutcomes) -> LeanModel:
    """A model as a problem states it, as a ready-made one comes, and an exchangeable one after observing."""
    frame = written["frame"]
    if frame["type"] == "plain":
        is_own = isinstance(frame["space"].get("outcomes"), Expression)  # the gamble that pays the outcome lists them
        size = outcomes.size if is_own else _size(frame["space"])
        if size > MAX_OUTCOMES:
            raise NotExported(f"there are more than {MAX_OUTCOMES:,} outcomes")
        model = extension([by_value(written["assessments"], partial(plain_gamble, size))], size)
        return model.given(plain_gamble(size, frame["observed"])) if "observed" in frame else model
    groups = frame["groups"] if frame["type"] == "exchangeable" else []
    if len(groups) != 1 or "length" not in groups[0] or "outcomes" not in groups[0]["space"]:
        raise NotExported("Lean has plain models, and exchangeable ones with one group of a fixed length")
    [group] = groups
    sequences = Sequences(len(group["space"]["outcomes"]), int(group["length"]), outcomes.definitions)
    model = extension([by_value(written["assessments"], sequences.gamble)], sequences.size, sequences)
    if "observed" in group:
        model = model.given(sequences.observed(list(map(int, group["observed"]))))
    return model.given(sequences.gamble(frame["given"])) if "given" in frame else model


def condition(given: Expression | None) -> str:
    return EVERYTHING if given is None else given.function


def _product(factor: Expression, value: Expression) -> Expression:
    if isinstance(factor.constant, Fraction) and isinstance(value.constant, Fraction):
        return number(factor.constant * value.constant)
    if ONE in (factor, value):
        return value if factor == ONE else factor
    return ZERO if ZERO in (factor, value) else built(f"{factor.text} * {value.text}", factor, value)


def _total(terms: Sequence[Expression]) -> Expression:
    terms = [term for term in terms if term != ZERO] or [ZERO]
    return terms[0] if len(terms) == 1 else built(" + ".join(term.text for term in terms), *terms)


def _times(form: LinearForm, factor: Expression) -> LinearForm:
    previsions = (each._replace(factor=_product(factor, each.factor)) for each in form.previsions)
    return LinearForm(tuple(previsions), _product(factor, form.constant))


def _negated(form: LinearForm) -> LinearForm:
    return _times(form, number(Fraction(-1)))


def _inverse(value: Expression) -> Expression:
    return number(1 / value.constant) if isinstance(value.constant, Fraction) else built(f"1 / {value.text}", value)


def linear(operator: str, forms: Sequence[LinearForm]) -> LinearForm:
    """Arithmetic on previsions. The checker has seen to it that the result is linear."""
    if operator == "+":
        previsions = tuple(each for form in forms for each in form.previsions)
        return LinearForm(previsions, _total([form.constant for form in forms]))
    if operator == "neg":
        return _negated(forms[0])
    if operator == "-":
        return linear("+", [forms[0], _negated(forms[1])])
    [result] = [form for form in forms if form.previsions]
    for factor in (form.constant for form in forms if not form.previsions):
        result = _times(result, _inverse(factor) if operator == "/" else factor)
    return result


def assumed(relation: str, left: LinearForm, right: LinearForm) -> LeanAssessments:
    """The assessments that a relation between two linear forms comes to, the lower one first."""
    ways = {">=": [1], "<=": [-1], "=": [1, -1]}.get(relation)
    if ways is None:
        raise NotExported(f"an assumption with {relation} is no assessment")
    if not left.previsions:
        left, right = right, left
        ways = ways if relation == "=" else [-ways[0]]
    excess = linear("-", [left, right])
    first = excess.previsions[0]
    if first.side != "P":
        alone = _times(excess, _inverse(first.factor))._replace(previsions=(first._replace(factor=ONE),))
        return LeanAssessments((_assessment(first.side, alone),))
    if right.previsions:
        return LeanAssessments(
            tuple(_assessment("comparison", excess if way > 0 else _negated(excess)) for way in ways)
        )
    return LeanAssessments(tuple(_assessment("lower" if way > 0 else "upper", excess) for way in ways))


def _assessment(kind: str, excess: LinearForm) -> Expression:
    gamble = _total([_product(each.factor, each.gamble) for each in excess.previsions])
    given, bound = excess.previsions[0].given, _negated(excess).constant
    return built(f".{kind} {gamble.function} {condition(given)} {bound.item}", gamble, given or ONE, bound)
