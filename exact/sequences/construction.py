"""Sequences whose averages keep near a chosen set and come near all of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from exact.core.answers import Evidence, Verdict
from exact.core.certificates import Json
from exact.core.measures import Measure
from exact.core.spaces import Outcome
from exact.core.tables import Table, Tabular
from exact.errors import ExactError, InputError, LimitError
from exact.numbers.rationals import text
from exact.sequences import iteration, shortcut
from exact.sequences.averages import certifier
from exact.sequences.descriptions import abridged, letter_json
from exact.sequences.finite import FiniteSequence
from exact.sequences.letters import Letter, MeasuresLike, read_measures, require_numbers, shown
from exact.sequences.stages import Stage, TolerancesLike, confirm, read_tolerances
from exact.sequences.steps import Builder, safe_length
from exact.sequences.targets import Target, TargetLike, as_target

_COMPARED_CENTRES = 20_000


@dataclass(frozen=True, repr=False)
class Construction(Tabular):
    """A ``sequence`` of ``measures`` for a ``target``, its ``stages``, and the verdict ``confirmed`` on all of them.

    ``full_length`` is the length that the paper's iteration takes. For a short construction it is None
    if that iteration has more than 20,000 centres, or passes the limit on digits.

    >>> from exact import Space, Target, construct
    >>> construct(Target.hull(Space("ht"), [[1, 0], [0, 1]]), ["1/4", "1/8"])
    Construction of 163926147527 letters
      epsilon  delta  start   stop          tube  reach
          1/4    1/4  343     281085         1/2    1/2
          1/8    1/8  281085  163926147527   1/4    1/4
    """

    target: Target
    measures: tuple[Outcome | Measure, ...]
    sequence: FiniteSequence
    stages: tuple[Stage, ...]
    confirmed: Verdict
    full_length: int | None

    @property
    def length(self) -> int:
        """The number of letters."""
        return self.sequence.length

    def _table(self) -> Table:
        return _table(self.stages, _title(self.length, self.full_length))


def _title(length: int, full_length: int | None) -> str:
    full = f", where the full iteration takes {abridged(full_length)}" if full_length and full_length != length else ""
    return f"Construction of {abridged(length)} letters{full}"


def _table(stages: Sequence[Stage], title: str) -> Table:
    rows = ((s.epsilon, s.delta, abridged(s.start), abridged(s.stop), s.radius, s.reach) for s in stages)
    return Table.abridged(title, ("epsilon", "delta", "start", "stop", "tube", "reach"), rows, len(stages))


def _read(given: TargetLike, measures: MeasuresLike) -> tuple[Target, tuple[Letter, ...]]:
    target = as_target(given)
    letters = read_measures(target.space, measures)
    require_numbers(target, letters)
    if not (allowed := target.is_attainable([shown(target.space, letter) for letter in letters])):
        raise InputError(f"no sequence clusters on this target, because {allowed.reason}")
    return target, letters


def _assembled(
    builder: Builder,
    sequence: FiniteSequence,
    target: Target,
    found: list[tuple[Stage, Json]],
    recurring: bool,
    full: int | None,
) -> Construction:
    stages = tuple(stage for stage, _ in found)
    stated = [{"start": s.start, "stop": s.stop, "radius": s.radius, "reach": s.reach} for s in stages]
    certify = certifier(
        "construction",
        sequence,
        None,
        True,
        {"stages": [proof for _, proof in found]},
        measures=lambda: list(map(letter_json, builder.letters)),
        target=target,
        stages=stated,
        recurring=bool(recurring),
    )
    reason = (
        f"each of {len(stages)} stages holds at every index: in the last, the averages stay within "
        f"{text(stages[-1].radius)} of the target and come within {text(stages[-1].reach)} of all of it"
    )
    table = _table(stages, _title(sequence.length, full))
    verdict = Verdict(True, Evidence(certify, reason, lambda: f"{reason}.\n{table.text()}"))
    measures = tuple(shown(target.space, letter) for letter in builder.letters)
    return Construction(target, measures, sequence, stages, verdict, full)


def construct(
    target: TargetLike, tolerances: TolerancesLike, measures: MeasuresLike = None, *, recurring: bool = False
) -> Construction:
    """Run the iteration that proves Fröhlich and Williamson's Theorem 3.4, and confirm every index of it.

    The averages are to cluster on the ``target``. There is one stage for each tolerance, which is a number or a pair
    ``(epsilon, delta)``. The letters are ``measures``, or without them outcomes, as in Corollary 3.9. If ``recurring``,
    each stage holds all of them. The result is a prefix: the theorem's sequence goes on with tolerances that tend to 0.

    >>> from exact import Space, Target, construct
    >>> target = Target.hull(Space("ht"), [["3/5", "2/5"], ["2/5", "3/5"]])
    >>> built = construct(target, ["1/4", "1/8", "1/16", "1/32"], [["2/3", "1/3"], ["1/3", "2/3"]])
    >>> [stage.start for stage in built.stages], bool(built.confirmed)
    ([343, 1470, 9696, 743674], True)
    """
    goal, letters = _read(target, measures)
    builder = Builder(goal.space, letters)
    plans = iteration.iterate(builder, goal, read_tolerances(tolerances), recurring)
    sequence = builder.sequence()
    found = [stage for plan in plans if (stage := confirm(sequence, goal, plan))]
    if len(found) < len(plans):
        raise ExactError("a stage of the construction could not be confirmed. This is a fault in exact")
    return _assembled(builder, sequence, goal, found, recurring, sequence.length)


def short_construction(
    target: TargetLike, tolerances: TolerancesLike, measures: MeasuresLike = None, *, recurring: bool = False
) -> Construction:
    """One stage with the guarantee that ``construct`` gives a target at its last tolerance, in far fewer letters.

    The parameters are those of ``construct``.

    >>> from exact import Space, Target, short_construction
    >>> built = short_construction(Target.hull(Space("ht"), [[1, 0], [0, 1]]), ["1/4", "1/8"])
    >>> built.length, built.full_length
    (16, 163926147527)
    """
    (goal, letters), schedule = _read(target, measures), read_tolerances(tolerances)
    opening, found = 1, None
    while not found:
        if opening > 64 * len(letters) * safe_length(len(goal.space), schedule[-1].delta):
            raise ExactError("the short construction could not be confirmed. This is a fault in exact")
        builder = Builder(goal.space, letters)
        plan = shortcut.sweep(builder, goal, schedule[-1], opening, recurring)
        sequence, opening = builder.sequence(), 2 * opening
        found = confirm(sequence, goal, plan)
    full = Builder(goal.space, letters)
    try:
        iteration.iterate(full, goal, schedule, recurring, _COMPARED_CENTRES)
    except LimitError:
        full.length = 0
    return _assembled(builder, sequence, goal, [found], recurring, full.length or None)
