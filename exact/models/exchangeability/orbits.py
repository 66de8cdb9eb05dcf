"""Models that are invariant under a group of permutations of the outcomes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import lcm
from typing import TypeAlias

from exact.core.certificates import Json
from exact.core.gambles import Event, Gamble
from exact.core.parameters.ranges import ParametersLike
from exact.core.spaces import EventLike, GambleLike, Outcome, Space
from exact.core.tables import label
from exact.errors import InputError, NotApplicableError
from exact.models.credal.sets import CredalSet, credal_set_of
from exact.models.desirability.assessments import AssessmentsLike, P
from exact.models.desirability.frames import Frame, MappedFrame
from exact.models.desirability.model import Model
from exact.numbers.vectors import Vector

Symmetry: TypeAlias = Mapping[Outcome, Outcome] | Callable[[Outcome], Outcome]
Images: TypeAlias = tuple[int, ...]


def read_generators(space: Space, generators: Iterable[Symmetry]) -> tuple[Images, ...]:
    """For each permutation, the position of the image of each outcome. A dict fixes the outcomes that it omits."""
    if isinstance(generators, Mapping) or not isinstance(generators, Iterable):
        raise InputError("give the generators as a list, such as [{'a': 'b', 'b': 'a'}]")
    found = []
    for number, move in enumerate(generators, 1):
        if isinstance(move, Mapping):
            moved = {space.index(source): space.index(target) for source, target in move.items()}
            images = tuple(moved.get(place, place) for place in range(len(space)))
        elif callable(move):
            images = tuple(space.index(move(outcome)) for outcome in space)
        else:
            raise InputError(f"give generator {number} as a dict or a function, from each outcome to its image")
        if missed := set(range(len(space))).difference(images):
            raise InputError(
                f"generator {number} is no permutation: nothing goes to {label(space.outcome(min(missed)))}"
            )
        found.append(images)
    return tuple(found)


def orbits(size: int, maps: Sequence[Images]) -> list[list[int]]:
    """The positions that the maps connect, in ascending order."""
    import networkx as nx

    graph = nx.empty_graph(size)
    graph.add_edges_from(move for images in maps for move in enumerate(images) if move[0] != move[1])
    return sorted(map(sorted, nx.connected_components(graph)))


class OrbitSpace(Space):
    """The orbits of a group on a ``base``, as frozensets. It equals the plain space of those."""

    def __init__(self, base: Space, members: Iterable[Iterable[int]]) -> None:
        super().__init__([frozenset(map(base.outcome, orbit)) for orbit in members])
        self.base = base

    def to_json(self) -> Json:
        """Under the names that the checker gives them."""
        return {"outcomes": [f"the orbit of {label(min(orbit, key=self.base.index))}" for orbit in self]}

    def require_same(self, other: Space, what: str) -> None:
        if other == self.base:
            raise InputError(
                f"the {what} is on single outcomes, but the credal set of an invariant model is on its orbits: the "
                "groups of outcomes that the symmetry moves into each other. Ask the model itself"
            )
        super().require_same(other, what)

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if type(other) is Space else super().__eq__(other)

    __hash__ = Space.__hash__


@dataclass(frozen=True, kw_only=True)
class OrbitFrame(MappedFrame):
    """``space`` holds the orbits of ``base``, and a gamble goes to its average on each."""

    base: Space
    maps: tuple[Images, ...]
    members: list[list[int]] = field(compare=False)

    def gamble(self, values: GambleLike) -> Gamble:
        if isinstance(values, Gamble) and values.space == self.space:
            numbers = {place: number for number, orbit in enumerate(self.members) for place in orbit}
            return values.pulled_back(self.base, [numbers[place] for place in range(len(numbers))])
        return self.base.gamble(values)

    def event(self, outcomes: EventLike) -> Event:
        return self.base.event(self.gamble(outcomes) if isinstance(outcomes, Gamble) else outcomes)

    def image(self, gamble: Gamble) -> Vector:
        entries, scale = gamble.vector.numerators, lcm(*set(map(len, self.members)))
        sums = [sum(map(entries.__getitem__, orbit)) * (scale // len(orbit)) for orbit in self.members]
        return Vector(sums, scale * gamble.vector.denominator)

    def to_json(self) -> Json:
        plain = Frame(self.base, self.observed).to_json()
        return plain | {"type": "invariant", "generators": list(map(list, self.maps))}

    def describe(self) -> str:
        return f"{Frame(self.base, self.observed).describe()}, invariant with {len(self.members)} orbits"

    def note(self) -> str:
        return (
            f"The outcomes below are orbits, and each gamble stands for its average on them. {super().note()}".strip()
        )


class Invariant(Model):
    """Assessments on a space, with indifference between each gamble and its images under a group of permutations.

    Each of the group's ``generators`` is a function on outcomes, or a dict that fixes the outcomes it omits.
    The group is never listed. The model's own ``space`` holds the orbits, as frozensets of outcomes.
    ``parameters`` has the ranges of any symbols in the assessments.

    >>> from exact import Invariant, P, Space
    >>> die = Space(range(1, 7))
    >>> model = Invariant(die, [{1: 2, 2: 3, 3: 1}, {4: 5, 5: 4}], [P(die.event([1])) >= "1/4"])
    >>> print(model.upper(die.event([4])), model.lower(die.event([1]), given=[1, 2]))
    1/8 1/2
    """

    def __init__(
        self,
        space: Space,
        generators: Iterable[Symmetry],
        assessments: AssessmentsLike = (),
        *,
        parameters: ParametersLike | None = None,
    ) -> None:
        if not isinstance(space, Space):
            raise InputError("a model needs a Space first, as in Invariant(Space('ab'), [{'a': 'b', 'b': 'a'}], [...])")
        maps = read_generators(space, generators)
        members = orbits(len(space), maps)
        frame = OrbitFrame(OrbitSpace(space, members), base=space, maps=maps, members=members)
        self._assess(frame, assessments, parameters)

    def _on_outcomes(self) -> CredalSet:
        credal_set_of(self)  # which refuses an inconsistent model, as the bounds below might not
        frame = self.subject.frame
        assert isinstance(frame, OrbitFrame)
        if self.subject.is_updated:
            raise NotApplicableError(
                "an updated invariant model has measures on its orbits only: the groups of outcomes that the symmetry "
                "moves into each other. Ask it for previsions, or take the marginal first and update that"
            )
        unit = [frame.base.event([outcome]) for outcome in frame.base]
        ties = [P(unit[one] - unit[other]) == 0 for orbit in frame.members for one, other in pairwise(orbit)]
        return Model(frame.base, [self.assessments, ties], parameters=self.parameters).credal_set()
