"""Statements about models that hold a whole-number parameter where a real one could stand.

The driver decides those over the real numbers. Wherever its counterexample lies between two whole numbers, that gap
is cut out of the range, and it is asked again.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from math import floor

from exact.core.answers import Evidence, Verdict
from exact.core.certificates import Certificate
from exact.core.parameters.expressions import parameter, parameter_name
from exact.core.parameters.formulas import Formula, Statement
from exact.core.parameters.ranges import Parameters
from exact.errors import InputError
from exact.numbers.algebraic import Real, enclosure

MAX_GAPS = 40
_FRACTIONAL = re.compile(r"(\w+) = (-?\d+/\d+)")

Driver = Callable[[Parameters], Verdict]


def _outside(name: str, low: int) -> Statement:
    return (Formula(parameter(name)) <= low) | (Formula(parameter(name)) >= low + 1)


def _point(verdict: Verdict) -> dict[str, Real]:
    found = verdict.point if "point" in verdict.evidence.witnesses else {}
    return {parameter_name(symbol): value for symbol, value in found.items()}


def _floor(value: Real) -> int:
    return floor(enclosure(value)[0])


class _Cuts:
    """The range as real numbers, less the ``gaps`` so far."""

    def __init__(self, parameters: Parameters, decide: Driver) -> None:
        self.parameters, self.decide = parameters, decide
        self.gaps: list[tuple[str, int]] = []

    def _gap_named_in(self, message: str) -> tuple[str, int] | None:
        """What is undefined between two whole numbers is no fault of the claim. The driver's error names the place."""
        for name, value in _FRACTIONAL.findall(message.rpartition(" at ")[2]):
            if name in self.parameters.whole:
                return name, floor(Fraction(value))
        return None

    def verdict(self, *conditions: Statement) -> Verdict | None:
        """One that rests on no value but whole ones, or None if too many gaps are needed."""
        while len(self.gaps) <= MAX_GAPS:
            narrowing = [*(_outside(*gap) for gap in self.gaps), *conditions]
            try:
                verdict = self.decide(reduce(Parameters.narrowed, narrowing, self.parameters.relaxed))
            except InputError as error:
                if (gap := self._gap_named_in(str(error))) is None:
                    raise
                self.gaps.append(gap)
                continue
            point = _point(verdict)
            between = [name for name in self.parameters.whole if name in point and point[name] != _floor(point[name])]
            if not between:
                return verdict
            self.gaps.append((between[0], _floor(point[between[0]])))
        return None

    def least(self, verdict: Verdict) -> tuple[Verdict, bool]:
        """The verdict with the least whole values that decide it, and whether they are shown to be so."""
        names = list(self.parameters.whole)
        total = sum((Formula(parameter(name)) for name in names[1:]), Formula(parameter(names[0])))
        for _ in range(MAX_GAPS):
            try:
                earlier = self.verdict(total <= sum(_floor(_point(verdict)[name]) for name in names) - 1)
            except InputError as error:
                return verdict, "the range is empty" in str(error)
            if earlier is None or earlier.status != verdict.status:
                return verdict, earlier is not None and earlier.status != "undecided"
            verdict = earlier
        return verdict, False


def between_whole_numbers(parameters: Parameters, decide: Driver, *, is_claimed: bool) -> Verdict:
    """``decide`` gives the verdict over a range of real numbers. If ``is_claimed``, a point is one that fails."""
    cuts, scope = _Cuts(parameters, decide), str(parameters)
    verdict = cuts.verdict()
    if verdict is None or verdict.status == "undecided":
        reason = verdict.reason if verdict is not None else "it is decided only by values between whole numbers, so far"
        return Verdict(None, Evidence(None, reason, scope=scope))
    details: dict[str, object] = {"scope": scope}
    reason, gaps = f"it holds for {'every' if is_claimed else 'no'} {scope}", list(cuts.gaps)
    if _point(verdict):
        (verdict, is_least), gaps = cuts.least(verdict), []
        details |= {"point": verdict.point, "place": verdict.place, "is_least": is_least}
        reason = verdict.reason.partition("\n")[0].replace(" at ", " first at " if is_least else " at ", 1)
    elif "inconsistent" in verdict.reason:
        reason += " at which the assessments are consistent"
    found = verdict

    def certify() -> Certificate:
        inner = found.certificate
        over = inner.problem | {"range": inner.problem["range"][: len(parameters.conditions)]}
        problem = {"kind": "induction.between", "whole": list(parameters.whole), "over": over}
        return Certificate(
            problem, inner.answer, {"gaps": [[name, str(low)] for name, low in gaps], "proof": inner.proof}
        )

    return Verdict(verdict.status == "holds", Evidence(certify, reason, verdict.explain, **details))
