"""That the averages in a range stay near a target, or come near all of it. Distances are compared by their squares."""

from collections import deque
from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, islice

from ...allowance import keep, room, spend
from ...arithmetic.vectors import Vector, combine
from ...printing import show
from ...reading import (
    Json,
    Verified,
    array,
    boolean,
    fields,
    integer,
    over_common_denominator,
    rational,
    require,
    vector,
)
from .targets import Part, dot, minus, mixture, read_target, same, show_letters, show_target, squared_distance
from .words import StatedSequence, read_letter, weigh

MAX_DECIDING = 100_000
MAX_HALVINGS = 2_000
_HALF = Fraction(1, 2)


def _near(x: Vector, ends: Part, radius: Fraction) -> bool:
    """Whether ``x`` is at most ``radius`` from the segment between the first and the last of some points."""
    (gap, scale), (edge, edge_scale) = minus(x, ends[0]), minus(ends[-1], ends[0])
    along, length = dot(gap, edge), dot(edge, edge)
    if along <= 0:
        along, length = 0, 1
    elif along * edge_scale > length * scale:
        return _near(x, ends[-1:], radius)
    [top], bottom = over_common_denominator([radius])
    return bool((dot(gap, gap) * length - along**2) * bottom**2 <= (top * scale) ** 2 * length)


class _Range:
    """The averages of a sequence from ``start`` to ``stop``, and a target."""

    def __init__(self, sequence: StatedSequence, parts: list[Part], terms: Json) -> None:
        self.parts, self.start = parts, integer(terms["start"], 1)
        self.stop = integer(terms["stop"], self.start)
        self.root, self.sequence = sequence.reaching(self.stop), sequence
        whole, self.scale = over_common_denominator([mass for letter in sequence.letters for mass in letter.values()])
        spend(10 * (entries := len(sequence.letters) * sequence.space.size), self.scale.bit_length())
        room(entries + 10 * sequence.space.size)
        numerators = iter(whole)
        letters = [dict(zip(letter, numerators)) for letter in sequence.letters]
        self.masses = [[letter.get(outcome, 0) for letter in letters] for outcome in range(sequence.space.size)]

    def at(self, index: int) -> Vector:
        counts = self.root.counts_to(index)
        return Vector([weigh(counts, masses) for masses in self.masses], index * self.scale)

    def named(self, written: Json) -> Vector:
        return self.at(integer(written, self.start, self.stop + 1))

    def pieces(self, written: Json) -> Iterator[tuple[Json, list[Vector]]]:
        """Each piece, with points that have all its averages in their convex hull. The first is its first average."""
        first = self.start
        for piece in array(written):
            last = integer(piece["stop"], first, self.stop + 1)
            x = self.at(first)
            if "drift" in piece:
                new, size = (last - first) * self.scale, len(x.entries)
                spend(3 * size * size, x.bits)
                room(size * size, x.bits)
                ends = (
                    [entry + new if at == to else entry for at, entry in enumerate(x.entries)] for to in range(size)
                )
                yield piece, [x, *(Vector(end, last * self.scale) for end in ends)]
            else:
                indices = list(islice(self.root.deciding(first, last) if first < last else (), MAX_DECIDING))
                require(len(indices) < MAX_DECIDING, "a piece has too many deciding indices")
                room(len(indices) * len(x.entries), (last * self.scale).bit_length())
                yield piece, [x, *map(self.at, indices)]
            first = last + 1
        require(first > self.stop, "the pieces end before the range does")

    def stays_near(self, radius: Fraction, pieces: Json) -> None:
        for piece, points in self.pieces(pieces):
            part = self.parts[integer(piece["part"])]
            inside = ([mixture(part, end) for end in array(ends)] for ends in array(piece.get("near", [])))
            witnesses = chain(inside, [part])
            ends = next(witnesses)
            for x in points:
                while ends and not _near(x, ends, radius):
                    ends = next(witnesses, [])
            require(bool(ends), f"the averages up to index {piece['stop']} are not shown to be near the target")

    def strays(self, radius: Fraction, proof: Json) -> None:
        found = squared_distance(self.named(proof["index"]), self.parts, proof["nearest"])
        require(found > radius**2, "that average is near the target")

    def misses(self, radius: Fraction, proof: Json) -> None:
        """In each piece, the averages are beyond a plane that touches the ball around the point."""
        point = mixture(self.parts[integer(proof["part"])], proof["point"])
        for _, points in self.pieces(proof["pieces"]):
            normal = minus(points[0], point).entries
            length = dot(normal, normal) * radius.numerator**2
            for gap, scale in (minus(x, point) for x in points):
                height = dot(gap, normal) * radius.denominator
                require(height * abs(height) > scale**2 * length, "an average may be near the point")

    def covers(self, radius: Fraction, proofs: Json) -> None:
        for part, proof in zip(self.parts, array(proofs, len(self.parts))):
            waiting = deque((cell, 0) for cell in _simplices(part, proof["simplices"]))
            for step in array(proof["cells"]):
                cell, depth = waiting.popleft()
                if isinstance(step, list):
                    i, j = map(integer, step)
                    require(depth < MAX_HALVINGS, "a cell is halved too often")
                    middle = combine([(_HALF, cell[i]), (_HALF, cell[j])])
                    keep(len(middle.entries) + len(cell), middle.bits)
                    waiting += (([*cell[:place], middle, *cell[place + 1 :]], depth + 1) for place in (i, j))
                else:
                    x = self.named(step)
                    require(
                        all(_near(x, [vertex], radius) for vertex in cell), "an average is not near all of its cell"
                    )
            require(not waiting, "a cell is left uncovered")

    @property
    def target(self) -> str:
        return show_target(self.parts)

    def __str__(self) -> str:
        return f"from index {show(self.start)} to {show(self.stop)}, the averages of {self.sequence}"


def _simplices(part: Part, written: Json) -> Iterator[Part]:
    """Simplices that span the part, where each face is on its boundary or has another simplex behind it.

    A straight walk through the part never leaves such simplices, so they cover it.
    """
    cells = [[integer(place) for place in array(each["vertices"])] for each in array(written)]
    known = set(map(frozenset, cells))
    require(bool(cells), "a part has no simplex")
    for places, each in zip(cells, written):
        gambles = [vector(gamble, len(part[0].entries)) for gamble in array(each["gambles"], len(places))]
        shares = [[dot(vertex.entries, gamble) / vertex.scale for gamble in gambles] for vertex in part]
        cell = [part[place] for place in places]
        for at, place in enumerate(places):
            require(shares[place] == [int(at == other) for other in range(len(cell))], "those are no coordinates")
            beyond = [frozenset({*places, other} - {place}) for other, row in enumerate(shares) if row[at] < 0]
            require(not beyond or not known.isdisjoint(beyond), "there is no simplex behind an inner face")
        for vertex, row in zip(part, shares):
            require(same(combine(list(zip(row, cell))), vertex), "a simplex is of lower dimension than the part")
        yield cell


def _radius(written: Json) -> Fraction:
    radius = rational(written)
    require(radius >= 0, "a radius is negative")
    return radius


def _read(problem: Json) -> tuple[_Range, Fraction]:
    fields(problem, "kind sequence target radius start stop")
    sequence, radius = StatedSequence(problem["sequence"]), _radius(problem["radius"])
    return _Range(sequence, read_target(problem["target"], sequence.space), problem), radius


def tube(problem: Json, answer: Json, proof: Json) -> Verified:
    averages, radius = _read(problem)
    if boolean(answer):
        averages.stays_near(radius, proof["pieces"])
    else:
        averages.strays(radius, proof)
    return Verified(f"{averages} {'stay' if answer else 'do not stay'} within {show(radius)} of {averages.target}")


def coverage(problem: Json, answer: Json, proof: Json) -> Verified:
    averages, radius = _read(problem)
    if boolean(answer):
        averages.covers(radius, proof["parts"])
    else:
        averages.misses(radius, proof)
    return Verified(
        f"{averages} {'come' if answer else 'do not come'} within {show(radius)} of all of {averages.target}"
    )


def construction(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind sequence measures target stages recurring")
    require(boolean(answer), "only a construction that holds has a certificate")
    sequence, stages = StatedSequence(problem["sequence"]), array(problem["stages"])
    parts = read_target(problem["target"], sequence.space)
    letters = [frozenset(letter.items()) for letter in sequence.letters]
    measures = {frozenset(read_letter(each, sequence.space).items()) for each in array(problem["measures"])}
    require(measures.issuperset(letters), "a letter is not one of the measures")
    lines = [f"{sequence} holds only the measures {show_letters(problem['measures'], sequence.space)}"]
    lines.append(f"it is about {show_target(parts)}")
    recurring = boolean(problem["recurring"])
    for stage, shown in zip(stages, array(proof["stages"], len(stages))):
        fields(stage, "start stop radius reach")
        averages = _Range(sequence, parts, stage)
        averages.stays_near(_radius(stage["radius"]), shown["pieces"])
        averages.covers(_radius(stage["reach"]), shown["parts"])
        used = averages.root.counts_to(averages.stop) - averages.root.counts_to(averages.start - 1)
        require(not recurring or {letters[n] for n in used} == measures, "a measure does not recur")
        lines.append(
            f"from index {show(averages.start)} to {show(averages.stop)} the averages stay within {stage['radius']} "
            f"of the target, and come within {stage['reach']} of all of it{', and every measure occurs' * recurring}"
        )
    return Verified("\n".join(lines))
