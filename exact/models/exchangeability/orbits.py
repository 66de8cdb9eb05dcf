"""Models that are invariant under a group of permutations of the outcomes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import lcm
from typing import TypeAlias

from exact.core.certificates import Json
from exact.core.gambles import Event, Gamble
from exact.core.parameters.ranges import ParametersLike
from exact.core.spaces import EventLike, GambleLike, Outcome, Space
from exact.core.tables import label
from exact.errors import InputError
from exact.models.desirability.assessments import AssessmentsLike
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
        members, outcomes = orbits(len(space), maps), list(space)
        named = Space([frozenset(map(outcomes.__getitem__, orbit)) for orbit in members])
        self._assess(OrbitFrame(named, base=space, maps=maps, members=members), assessments, parameters)
