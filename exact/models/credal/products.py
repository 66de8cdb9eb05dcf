"""Joint models from local ones: independence, irrelevance, marginal extension and Markov chains."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from itertools import product
from math import prod
from operator import mul
from typing import TypeAlias, TypeVar

from exact.core.certificates import Json
from exact.core.gambles import Event, Gamble
from exact.core.interface import AnyModel
from exact.core.labelled import by_label
from exact.core.measures import Measure
from exact.core.parameters.formulas import conjunction, formula, require
from exact.core.parameters.holders import varies
from exact.core.spaces import Outcome, Space
from exact.core.tables import label
from exact.errors import InputError, LimitError, NotApplicableError
from exact.limits import MAX_OUTCOMES
from exact.models.credal.families import lower_shares
from exact.models.credal.polytope import Polytope
from exact.models.credal.sets import CredalSet, built, credal_set_of
from exact.models.credal.shapes import Hull
from exact.models.credal.vertices import spanning_points
from exact.models.desirability.assessments import AssessmentsLike, ResolvedAssessment, flattened, pulled_back
from exact.models.desirability.frames import Frame
from exact.models.desirability.losses import require_consistent
from exact.models.desirability.model import Model
from exact.numbers.vectors import Vector

Conditional: TypeAlias = AnyModel | Measure
Given = TypeVar("Given")

MAX_ENTRIES = MAX_OUTCOMES


def _require_small(entries: int, what: str) -> None:
    if entries > MAX_ENTRIES:
        raise LimitError(f"the joint model is too large: its {what} times its outcomes may be at most {MAX_ENTRIES:,}")


def _joint(spaces: Sequence[Space]) -> Space:
    if len(spaces) < 2:
        raise InputError("a product needs two or more factors, as separate arguments")
    return reduce(mul, spaces)


def strong_product(*factors: Conditional) -> CredalSet:
    """The convex hull of the products of one member of each factor, on the product of their spaces.

    >>> from exact import CredalSet, Space, strong_product
    >>> coin = CredalSet(Space("ht"), [["1/3", "2/3"], ["2/3", "1/3"]])
    >>> print(strong_product(coin, coin).lower(lambda x: x[0] == x[1]))
    4/9
    """
    sets = list(map(local_set, factors))
    return built(_joint([each.space for each in sets]), _strong, *sets)


def local_set(local: Conditional) -> CredalSet:
    """The credal set of a model, or the set of one measure."""
    return CredalSet(local.space, [local]) if isinstance(local, Measure) else credal_set_of(local)


def spanned(parts: Sequence[Polytope]) -> tuple[list[list[Vector]], Callable[[], list[Json]]]:
    """For each of some sets that must not be empty, points whose hull it is. Then what builds the proofs of that."""
    for part in parts:
        part.require_members()
    found = [spanning_points(part.shape) for part in parts]

    def proofs() -> list[Json]:
        return [{"set": part.derivation} | spanning() for part, (_, spanning) in zip(parts, found)]

    return [points for points, _ in found], proofs


def _strong(*factors: CredalSet) -> Polytope:
    space, parts = _joint([factor.space for factor in factors]), [factor.polytope for factor in factors]
    found, proofs = spanned(parts)
    _require_small(space.size * prod(map(len, found)), "points")
    products = [Vector([1])]
    for points in found:
        products = [
            Vector([a * b for a in p.numerators for b in q.numerators], p.denominator * q.denominator)
            for p in products
            for q in points
        ]

    def write() -> Json:
        return {"type": "strong", "factors": [part.statement for part in parts]}

    possible = map(all, product(*(part.possible.numerators for part in parts)))
    ruled_out = frozenset(outcome for outcome, is_possible in enumerate(possible) if not is_possible)
    return Polytope(space, Hull(products), write, lambda: {"factors": proofs()}, ruled_out=ruled_out)


def local_model(local: Conditional) -> Model:
    """A model with plain assessments on its own space."""
    if isinstance(local, Measure):
        return Model(local.space, lower_shares(local, 1))
    if isinstance(local, Model) and local.subject.frame == Frame(local.space):
        is_listed = local.assessments is local.subject.assessments  # and not on the variables of a larger model
        return local if is_listed else Model(local.space, local.subject.assessments)
    if isinstance(local, Model):
        raise NotApplicableError(
            "an updated or symmetric model cannot be a factor as it is, since its assessments are not about "
            "its own outcomes. Pass its .credal_set()"
        )
    return credal_set_of(local).model()


def _within(assessment: ResolvedAssessment, event: Event) -> Iterator[ResolvedAssessment]:
    """The assessment, called off outside an event, unless nothing is left of it."""
    name = assessment.name and f"{assessment.name}, given {event}"
    if assessment.kind == "desirable":
        called_off = assessment.gamble * event
        if varies(called_off):  # a part that is left out must be zero for all values
            is_zero = conjunction(formula(value) == 0 for value in called_off)
            require(~is_zero, f"the desirable gamble {assessment.gamble} must not vanish on {event}")
        if varies(called_off) or any(called_off.vector.numerators):
            yield replace(assessment, gamble=called_off, name=name)
        return
    given = event if assessment.given is None else event & assessment.given
    if not given.is_empty:
        yield replace(assessment, given=given, name=name)


def _cells(space: Space, keys: Iterable[Hashable]) -> list[Event]:
    """The events on which the key of an outcome is constant."""
    members: dict[Hashable, list[int]] = {}
    for index, key in enumerate(keys):
        members.setdefault(key, []).append(index)
    _require_small(len(members) * space.size, "conditions")
    return [Event(space, Vector.indicator(indices, space.size)) for indices in members.values()]


def _in_each(assessments: Sequence[ResolvedAssessment], cells: Sequence[Event]) -> list[ResolvedAssessment]:
    _require_small(len(assessments) * len(cells) * cells[0].space.size, "assessments")
    return [part for cell, each in product(cells, assessments) for part in _within(each, cell)]


def irrelevant(variables: Gamble | Iterable[Gamble], assessments: AssessmentsLike) -> list[ResolvedAssessment]:
    """Epistemic irrelevance: the assessments hold whatever values the variables are seen to take.

    The result states each assessment given each joint value of the variables, which are gambles or events.
    The assessments themselves follow from that.

    >>> from exact import Model, P, Space, irrelevant
    >>> tosses = Space("ht") ** 2
    >>> first, second = (tosses.event(lambda x, i=i: x[i] == "h") for i in range(2))
    >>> model = Model(tosses, [P(first) >= "1/2", irrelevant(first, [P(second) >= "1/3"])])
    >>> print(model.lower(first & second), model.lower(second, given=~first))
    1/6 1/3
    """
    known = list(variables) if isinstance(variables, Iterable) and not isinstance(variables, Gamble) else [variables]
    if not known or not all(isinstance(variable, Gamble) for variable in known):
        raise InputError("name the irrelevant variables first, as a gamble or event of the space, or a list of them")
    space = known[0].space
    cells = _cells(space, zip(*(space.gamble(variable).vector.numerators for variable in known)))
    resolved = list(map(Frame(space).resolved, flattened(assessments)))
    for each in resolved:
        if each.kind == "desirable" and not varies(each.gamble) and not any(each.gamble.vector.numerators):
            return [each]  # it has no part in any cell, but makes every model inconsistent
    return _in_each(resolved, cells)


def independent_natural_extension(*factors: Conditional) -> Model:
    """The least committal joint model in which each factor holds whatever the others are seen to be.

    >>> from exact import CredalSet, Space, independent_natural_extension
    >>> coin = CredalSet(Space("ht"), [["1/3", "2/3"], ["2/3", "1/3"]])
    >>> print(independent_natural_extension(coin, coin).lower(lambda x: x[0] == x[1]))
    1/3
    """
    models = list(map(_consistent, factors))
    joint, assessments = _joint([model.space for model in models]), []
    _require_small(joint.size * sum(len(m.assessments) * joint.size // m.space.size for m in models), "assessments")
    stride = len(joint)
    for model in models:
        stride //= model.space.size
        own = [index // stride % model.space.size for index in range(joint.size)]
        others = _cells(joint, (index - digit * stride for index, digit in enumerate(own)))
        assessments += _in_each(pulled_back(model.assessments, joint, own), others)
    return Model(joint, assessments)


def _consistent(local: Conditional) -> Model:
    model = local_model(local)
    if not varies(model):  # where a factor with parameters is inconsistent, so is the joint model
        require_consistent(model.subject)
    return model


Conditionals: TypeAlias = Mapping[Outcome, Conditional] | Callable[[Outcome], Conditional]


def for_each_outcome(
    space: Space, given: Mapping[Outcome, Given] | Callable[[Outcome], Given], usage: str
) -> list[Given]:
    """What a dict or a function gives for each outcome in turn. ``usage`` is the error for anything else."""
    if not isinstance(given, Mapping):
        if not callable(given):
            raise InputError(usage)
        return list(map(given, space))
    named = space.by_position(given)
    for place, outcome in enumerate(space):
        if place not in named:
            raise InputError(f"there is no model given {label(outcome)}")
    return [named[place] for place in range(len(space))]


def _for_each(space: Space, conditionals: Conditionals) -> list[Model]:
    """The model that goes with each outcome. All are on one space."""
    usage = "give the conditional models as a dict from each outcome, or as a function of it"
    chosen: list[Conditional] = for_each_outcome(space, by_label(conditionals), usage)
    models = {id(local): _consistent(local) for local in {id(local): local for local in chosen}.values()}
    for model in models.values():
        models[id(chosen[0])].space.require_same(model.space, "conditional model")
    return [models[id(local)] for local in chosen]


def _extended(first: Model, following: Sequence[Model]) -> Model:
    joint, size = first.space * following[0].space, following[0].space.size
    _require_small(joint.size * (len(first.assessments) + sum(len(m.assessments) for m in following)), "assessments")
    past, present = zip(*(divmod(index, size) for index in range(len(joint))))
    placed = {model: pulled_back(model.assessments, joint, present) for model in set(following)}
    steps = (_in_each(placed[model], [cell]) for model, cell in zip(following, _cells(joint, past)))
    return Model(joint, [pulled_back(first.assessments, joint, past), *steps])


def marginal_extension(marginal: Conditional, conditionals: Conditionals) -> Model:
    """The least committal joint model with this marginal for a first variable, and these models for a second given it.

    ``conditionals`` is a dict from each first outcome to a model, or a function that returns one.

    >>> from exact import Space, marginal_extension, probability_intervals
    >>> sky, street = Space(["sun", "rain"]), Space(["dry", "wet"])
    >>> wet = {"sun": probability_intervals(street, ["9/10", 0], [1, "1/10"]), "rain": street.measure([0, 1])}
    >>> joint = marginal_extension(probability_intervals(sky, ["1/2", "1/4"], ["3/4", "1/2"]), wet)
    >>> print(joint.upper(lambda x: x[1] == "wet"))
    11/20
    """
    first = _consistent(marginal)
    return _extended(first, _for_each(first.space, conditionals))


def enumerated_chain(initial: Conditional, rows: Sequence[Conditional], length: int) -> Model:
    """A Markov chain as assessments on its paths: after every past, those of the row of the last state."""
    chain = _consistent(initial)
    models = _for_each(chain.space, dict(zip(chain.space, rows)))
    for _ in range(length - 1):
        chain = _extended(chain, models * (chain.space.size // len(models)))
    return chain


def restriction(gamble: Gamble, space: Space, positions: Sequence[int]) -> Gamble | None:
    """The gamble on the values of a variable, which at each outcome has the value at one of the ``positions``.

    None if it depends on anything else, or if the variable never takes some value.
    """
    sample = {position: index for index, position in enumerate(positions)}
    if len(sample) < len(space):
        return None
    found = gamble.pulled_back(space, map(sample.__getitem__, range(len(space))))
    return found if found.pulled_back(gamble.space, positions) == gamble else None


def marginal_assessments(model: Model, space: Space, positions: Sequence[int]) -> list[ResolvedAssessment] | None:
    """The model's assessments as ones about a variable, if they are about nothing else."""
    if restriction(model.space.everything, space, positions) is None:
        return None
    found = []
    for each in model.assessments:
        gamble = restriction(each.gamble, space, positions)
        given = None if each.given is None else restriction(each.given, space, positions)
        if gamble is None or (given is None and each.given is not None):
            return None
        found.append(replace(each, gamble=gamble, given=None if given is None else given.as_event()))
    return found
