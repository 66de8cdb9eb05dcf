"""Data models that Fröhlich and Williamson use as examples."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from math import floor

from exact.core.measures import Measure
from exact.core.parameters.cases import cases
from exact.core.parameters.formulas import Formula, Scalar, ScalarLike, Symbolic, conjunction, require, together
from exact.core.parameters.holders import formulas_in
from exact.core.spaces import MeasureLike, Space
from exact.models.credal import CredalSet
from exact.models.credal.families import varying_proportion
from exact.models.processes.imprecise import IIDEnvelope, LocallyImprecise
from exact.models.processes.measures import checked_measure
from exact.models.processes.models import LocallyPrecise


@dataclass(frozen=True)
class _Outliers:
    clean: Measure
    outlier: Measure
    rate: Scalar

    @cached_property
    def formulas(self) -> Symbolic:
        return together(formulas_in(self.clean, self.outlier, self.rate))

    def __call__(self, step: int) -> Measure:
        if isinstance(self.rate, Formula):
            before, after = self.rate * (step - 1), self.rate * step
            is_clean = conjunction((before >= count) | (after < count) for count in range(1, step + 1))
            return cases(is_clean, self.clean, self.outlier)
        return self.outlier if floor(step * self.rate) > floor((step - 1) * self.rate) else self.clean


def frequentist_contamination(clean: Measure, outlier: MeasureLike, epsilon: ScalarLike) -> LocallyPrecise:
    """The locally precise model that uses the outlier measure at ``floor(epsilon n)`` of the first ``n`` steps.

    The other steps use the ``clean`` measure.

    >>> from exact import CountSpace, Space, frequentist_contamination
    >>> coin = Space("ht")
    >>> model = frequentist_contamination(coin.measure(["1/2", "1/2"]), [1, 0], "1/10")
    >>> print(model.lower(CountSpace(coin, 20).count("h")))
    11
    """
    space = checked_measure(clean).space
    return LocallyPrecise(_Outliers(clean, checked_measure(outlier, space), varying_proportion(epsilon, "epsilon")))


def subjective_contamination(clean: Measure, epsilon: ScalarLike) -> LocallyImprecise:
    """The locally imprecise model over all measures ``(1 - epsilon) clean + epsilon P``.

    >>> from exact import CountSpace, Space, subjective_contamination
    >>> coin = Space("ht")
    >>> model = subjective_contamination(coin.measure(["1/2", "1/2"]), "1/10")
    >>> print(model.lower(CountSpace(coin, 20).count("h")))
    9
    """
    space, share = checked_measure(clean).space, varying_proportion(epsilon, "epsilon")
    corners = [[(1 - share) * clean[x] + share * int(x == y) for x in space] for y in space]
    return LocallyImprecise(CredalSet.from_points(space, corners))


def ellsberg(
    low: ScalarLike = "3/10", high: ScalarLike = "2/5", space: Space | None = None
) -> tuple[IIDEnvelope, LocallyImprecise]:
    """Draws from one urn of unknown composition, and from a new such urn each time.

    The share of the first of two outcomes, black and red unless a space is given, is from ``low`` to ``high``.

    >>> from exact import CountSpace, ellsberg
    >>> one_urn, many_urns = ellsberg()
    >>> one_of_each = CountSpace(one_urn.space, 2).event([(1, 1)])
    >>> print(one_urn.upper(one_of_each), one_urn.lower(one_of_each), many_urns.lower(one_of_each))
    12/25 21/50 21/50
    """
    urn, ends = space or Space(["black", "red"]), [varying_proportion(end, "a share") for end in (low, high)]
    require(len(urn) == 2 and ends[0] <= ends[1], "an urn has two colours, and its low share comes before its high one")
    shares = CredalSet.from_points(urn, [[end, 1 - end] for end in ends])
    return IIDEnvelope(shares), LocallyImprecise(shares)
