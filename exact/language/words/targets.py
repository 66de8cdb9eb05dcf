"""Targets, and the construction of a sequence that clusters on one."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, cast

from exact import sequences
from exact.core.answers import Listing, Value, Verdict
from exact.core.arithmetic import is_rational
from exact.core.gambles import Event
from exact.core.interface import UncertaintyModel
from exact.core.measures import Measure
from exact.core.parameters.formulas import Formula
from exact.core.terms import Term, number
from exact.errors import InputError
from exact.language import comparisons, rules
from exact.language.file import File
from exact.language.scope import Scope
from exact.language.signatures import vocabulary as words
from exact.language.values import Members, describe, form
from exact.language.words.sequences import ABOUT, AsFinite, Letter, Letters, letter
from exact.sequences import Construction, InfiniteSequence, Sequence, Target
from exact.sequences.averages import expectation, length
from exact.sequences.stages import Stage
from exact.sequences.targets import as_target


@dataclass(frozen=True)
class ClusterSet:
    """The cluster set of the frequencies, which is compared as a set and not by its corners."""

    source: InfiniteSequence
    corners: Listing[Measure] | tuple[tuple[Formula, ...], ...]

    @property
    def target(self) -> Target:
        return Target.path(self.source.space, list(map(self.source.space.measure, self.corners)), closed=True)

    def __str__(self) -> str:
        if isinstance(self.corners, Listing):
            return str(self.target)
        corners = (f"[{', '.join(map(str, masses))}]" for masses in self.corners)
        return f"the closed line through {', '.join(corners)}"


def _point(file: File, value: object) -> Measure:
    """A measure, or the point mass on an outcome."""
    found, space = letter(file, value), file.world.space
    return found if isinstance(found, Measure) else space.measure(list(space.event([found])))


def _are_masses(value: object) -> bool:
    return type(value) is list and all(is_rational(item) or isinstance(item, Formula) for item in value)


def target(file: File, value: object) -> Target:
    """A target, a cluster set, a credal set, a measure, or a set of single measures."""
    if isinstance(value, ClusterSet):
        return value.target
    if isinstance(value, Members | Letter | Event) or _are_masses(value):
        points = [_point(file, item) for item in (value if isinstance(value, Members) else [value])]
        return Target(points[0].space if points else file.world.space, points)
    if not isinstance(value, Target | Measure | UncertaintyModel):
        raise InputError(
            f"a target such as segment(p, q), path(p, q, r) or {{p}} is needed here, not {describe(value)}"
        )
    return as_target(value)


Point = Annotated[Measure, _point]
AsTarget = Annotated[Target, target]


@words.method("()", Measure, Letter)
def _expectation(file: File, measure: Point, *of: object, given: object = None) -> Fraction:
    """``p(f)``, which is a formula if either holds a parameter. A number or a tuple stands for that outcome."""
    if len(of) != 1 or given is not None:
        raise InputError("a measure takes one gamble, event or outcome, as in p(h). For a condition, divide")
    is_outcome = is_rational(of[0]) or type(of[0]) is tuple
    gamble = file.world.gamble(Members(of) if is_outcome else of[0])
    measure.space.require_same(gamble.space, "gamble")
    return measure.expectation(gamble) if None in (form(measure), form(gamble)) else expectation(measure, gamble)


@words.definition("target")
def _target(goal: AsTarget) -> Target:
    """Names a finite union of points, segments and polytopes of measures."""
    return goal


@words.function("segment polytope path closed_path")
def _shape(file: File, word: str, *values: object) -> Target:
    """``segment`` is the line segment between two measures.
    ``polytope`` is the convex hull of some measures.
    ``path`` is the polygonal line through some measures.
    ``closed_path`` is the polygonal line through some measures and back to the first.
    """
    listed = values[0] if len(values) == 1 else None
    given = listed if type(listed) is list and not _are_masses(listed) else values
    points = [_point(file, value) for value in given]
    if not points or (word == "segment" and len(points) != 2):
        raise InputError(f"'{word}' takes {'two' if word == 'segment' else 'one or more'} measures")
    if word in ("segment", "polytope"):
        return Target.hull(points[0].space, points)
    return Target.path(points[0].space, points, closed=word == "closed_path")


@words.operator("or", Target, ClusterSet)
def _union(left: AsTarget, right: AsTarget) -> Target:
    return left.union(right)


@words.operator("in", Target, ClusterSet)
def _member(scope: Scope, item: Term, goal: Term) -> Term:
    distance = rules.call(scope, "squared_distance", item, goal, text=f"the squared distance{scope.remark}")
    return comparisons.compare(scope, "=", distance, number(0))


@words.function("squared_distance")
def _squared_distance(file: File, point: Point, goal: AsTarget) -> Value:
    """The square of the Euclidean distance from a measure to a target."""
    file.about(ABOUT)
    return goal.squared_distance(point)


@words.method("connected attainable", Target, ClusterSet)
def _attainable(file: File, goal: AsTarget, measures: Letters | None = None) -> Verdict:
    """``connected`` says that the target is in one piece.
    ``attainable`` says that some sequence of these measures has averages that cluster on exactly the target.
    """
    file.about(ABOUT)
    return goal.is_attainable(measures)


@words.method("cover tour", Target, ClusterSet)
def _cover(word: str, goal: AsTarget, radius: Fraction) -> list[Measure]:
    """``cover`` lists centres such that all of the target is nearer than the radius to one of them.
    ``tour`` is a closed chain of small steps in the target that is also a cover of it.
    """
    return list(goal.cover(radius) if word == "cover" else goal.tour(radius))


@words.method("chain", Target, ClusterSet)
def _chain(goal: AsTarget, first: Point, last: Point, gap: Fraction) -> list[Measure]:
    """Points of the target that lead from one measure to another, in steps shorter than the gap."""
    return list(goal.chain(first, last, gap))


@words.function("approximating_word")
def _word_for(point: Point, length: int, *, using: Letters | None = None) -> Sequence:
    """A word of this length whose average is near the measure."""
    return sequences.approximating_word(point, length, using)


@words.function("approach")
def _approach(begun: AsFinite, centre: Point, delta: Fraction, *, using: Letters | None = None) -> Sequence:
    """The sequence with letters appended until its average is nearer than ``delta`` to the centre."""
    return sequences.approach(begun, centre, delta, using)


@words.function("stay_and_grow")
def _grow(begun: AsFinite, centre: Point, delta: Fraction, length: int, *, using: Letters | None = None) -> Sequence:
    """The sequence grown to this length, with its averages near the centre."""
    return sequences.stay_and_grow(begun, centre, delta, length, using)


def _is_tolerance(value: object) -> bool:
    """One number, or a pair."""
    return all(map(is_rational, value)) if isinstance(value, list | tuple) else is_rational(value)


@words.function("construct short_construction")
def _construct(
    word: str, goal: AsTarget, tolerances: object, *, using: Letters | None = None, using_all: Letters | None = None
) -> Construction:
    """``construct`` builds a prefix whose averages follow the target, with one stage for each tolerance.
    ``short_construction`` builds a much shorter prefix, with the guarantee of the last tolerance only.
    """
    if using is not None and using_all is not None:
        raise InputError("give the measures by using: or by using_all:, not by both")
    if isinstance(tolerances, Members):
        raise InputError("a set has no order. Give the tolerances as a list, such as [1/4, 1/8]")
    if not all(_is_tolerance(each) for each in (tolerances if type(tolerances) is list else [tolerances])):
        raise InputError(f"tolerances such as [1/4, 1/8] are needed here, not {describe(tolerances)}")
    build = sequences.construct if word == "construct" else sequences.short_construction
    schedule = cast("list[Fraction]", tolerances if type(tolerances) is list else [tolerances])  # or pairs
    return build(goal, schedule, using if using_all is None else using_all, recurring=using_all is not None)


@words.method("stage", Construction)
def _stage(built: Construction, number: int) -> Stage:
    """One stage of the construction, counted from 1."""
    if not 1 <= number <= len(built.stages):
        raise InputError(f"the stages of this construction run from 1 to {len(built.stages)}")
    return built.stages[number - 1]


@words.method("full_length", Construction)
def _full_length(built: Construction) -> int:
    """The length that ``construct`` needs for the same tolerances."""
    if built.full_length is None:
        raise InputError("the full iteration is too large to run for comparison. Ask for construct(..).length")
    return built.full_length


@words.method("length sequence", Construction)
def _built(word: str, built: Construction) -> Value | Sequence:
    """``length`` is the number of letters that were built.
    ``sequence`` is the prefix that was built.
    """
    return length(built.sequence) if word == "length" else built.sequence


@words.method("confirmed", Construction)
@words.method("tube coverage", Stage)
def _confirmed(file: File, word: str, built: Construction | Stage) -> Verdict:
    """``confirmed`` says that every stage has its tube and its coverage.
    ``tube`` says that every average of the stage is near the target.
    ``coverage`` says that every point of the target is near some average of the stage.
    """
    file.about("every index of the constructed prefix")
    if isinstance(built, Construction):
        return built.confirmed
    return built.tube if word == "tube" else built.coverage


@words.method("start stop radius reach", Stage)
def _of_stage(word: str, stage: Stage) -> int | Fraction:
    """``start`` is the first index of the stage.
    ``stop`` is the last index of the stage.
    ``radius`` is how near the target the averages of the stage stay.
    ``reach`` is how near to each point of the target some average of the stage comes.
    """
    found: int | Fraction = getattr(stage, word)
    return found
