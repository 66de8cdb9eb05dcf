"""The frames of models that assume a symmetry: each gamble is replaced by its average."""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm, prod

from ...allowance import room, spend
from ...arithmetic.vectors import Vector, cleared
from ...printing import listed, named
from ...reading import Json, Reader, Space, array, as_json, fields, integer, require, string, vector
from ..desirability.frames import Frame
from .urns import Group, Joint, Part, listable, read_parts


class CountFrame(Frame):
    """Groups of exchangeable variables. Gambles go to the count vectors of the groups, by MuHy."""

    def __init__(self, written: Json, number: Reader) -> None:
        fields(written, "type groups", "given")
        self.groups, self.number = [Group(group) for group in array(written["groups"])], number
        require(len({group.name for group in self.groups}) == len(self.groups), "two groups have the same name")
        spaces = [{"counts": group.space.written, "total": group.length} for group in self.groups]
        self.space = Space(as_json({"product": spaces} if spaces[1:] else spaces[0]))
        self.observed = [written["given"]] if "given" in written else []
        self.is_updated = bool(self.observed) or any(any(group.observed) for group in self.groups)

    def _read(self, gamble: Json, seen: bool) -> tuple[list[Part], list[Fraction]]:
        fields(gamble, "on values")
        parts = read_parts(gamble["on"], self.groups, seen)
        size = prod(listable(part.size, part.group.categories) for part in parts)
        return parts, vector(gamble["values"], size, self.number)

    def payoffs(self, gambles: Sequence[Json]) -> list[tuple[Fraction, ...]]:
        """What some gambles pay together, at each joint value of all that they depend on."""
        read = [self._read(gamble, False) for gamble in gambles]
        joint = Joint(self.groups, [part for parts, _ in read for part in parts], False)
        return list(zip(*(joint.values(parts, values) for parts, values in read)))

    def average(self, joint: Joint, values: Sequence[int], scale: int) -> Vector:
        return joint.muhy(values, scale)

    def embed(self, query: Json, *, assessed: bool = False) -> tuple[Vector, Vector]:
        seen = not assessed
        conditions = [self._read(written, seen) for written in self.conditions(query, assessed)]
        require(all(value in (0, 1) for _, values in conditions for value in values), "a condition is not an event")
        parts, values = self._read(query["gamble"], seen) if "gamble" in query else ([], [Fraction(1)])
        joint = Joint(self.groups, parts + [part for own, _ in conditions for part in own], seen)
        inside = [1] * joint.size
        for own, members in conditions:
            inside = list(map(min, inside, joint.values(own, [int(member == 1) for member in members])))
        require(any(inside), "a condition is empty")
        entries, scale = cleared(values)
        called_off = [value if member else 0 for value, member in zip(joint.values(parts, entries), inside)]
        gain = self.average(joint, called_off, scale)
        if conditions or (seen and self.is_updated):
            return gain, self.average(joint, inside, 1)
        return gain, self.ones

    def show(self, gamble: Json) -> str:
        parts, values = self._read(gamble, False)
        spaces, names = [], []
        for part in parts:
            base = part.group.space.written
            spans = (f"{start}..{stop}" if start < stop else str(start) for start, stop in part.spans)
            variables = f"{named(string(part.group.name))}[{listed(spans, len(part.spans))}]"
            spaces.append(base if part.size == 1 else {"counts": base, "total": part.size})
            names.append(variables if part.size == 1 else f"the counts of {variables}")
        return f"{Space(as_json({'product': spaces})).show_gamble(values)} on {listed(names, len(names))}"

    def __str__(self) -> str:
        given = "".join(f", updated on {self.show(event)}" for event in self.observed)
        return f"exchangeable {' and '.join(map(str, self.groups))}{given}"


def read_maps(written: Json, size: int) -> list[list[int]]:
    """For each permutation, the image of each position."""
    maps = [list(map(integer, array(images, size))) for images in array(written)]
    require(all(sorted(images) == list(range(size)) for images in maps), "a map is not a permutation")
    return maps


def orbits(size: int, maps: list[list[int]]) -> list[list[int]]:
    """The sets of positions that the maps connect, ordered by their least."""
    spend(size * (60 + 3 * len(maps)))
    room(30 * size)
    found, unseen = [], set(range(size))
    for first in filter(unseen.__contains__, range(size)):
        unseen.remove(first)
        orbit = [first]
        found.append(orbit)
        for outcome in orbit:
            reached = {images[outcome] for images in maps} & unseen
            unseen -= reached
            orbit += reached
    return found


def show_maps(space: Space, maps: list[list[int]]) -> str:
    shown = (f"({listed(map(space.label, images), len(images))})" for images in maps)
    return f"the maps of the outcomes to {listed(shown, len(maps))}"


class OrbitFrame(Frame):
    """A space with a group of symmetries. Gambles go to their averages on the orbits, ordered by first outcome."""

    def __init__(self, written: Json, number: Reader) -> None:
        self.plain = Frame(as_json({key: value for key, value in written.items() if key != "generators"}), number)
        space, self.is_updated = self.plain.space, self.plain.is_updated
        self.maps = read_maps(written["generators"], space.size)
        self.orbits = orbits(space.size, self.maps)
        self.space = Space(as_json({"outcomes": [f"the orbit of {space.label(orbit[0])}" for orbit in self.orbits]}))

    def _average(self, values: Vector) -> Vector:
        scale = lcm(*{len(orbit) for orbit in self.orbits})
        spend(10 * len(values.entries), values.bits, scale.bit_length())
        entries = list(values.entries)
        sums = [sum(entries[x] for x in orbit) * (scale // len(orbit)) for orbit in self.orbits]
        return Vector(sums, values.scale * scale)

    def embed(self, query: Json, *, assessed: bool = False) -> tuple[Vector, Vector]:
        gain, weight = self.plain.embed(query, assessed=assessed)
        return self._average(gain), self.ones if weight is self.plain.ones else self._average(weight)

    def show(self, gamble: Json) -> str:
        return self.plain.show(gamble)

    def __str__(self) -> str:
        return f"{self.plain}, invariant under {show_maps(self.plain.space, self.maps)}"


FRAMES: dict[str, type[Frame]] = {"exchangeable": CountFrame, "invariant": OrbitFrame}
