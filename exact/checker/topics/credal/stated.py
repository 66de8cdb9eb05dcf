"""A credal set as the user stated it.

Every set is read as nonnegative weights that respect some bets, with a column of masses for each weight.
Its members are the weighted sums of the columns that are not zero, scaled to total mass 1.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from math import gcd, prod
from operator import mul
from typing import NamedTuple

from ...allowance import bits_of, keep, room, spend
from ...arithmetic import polyhedra
from ...arithmetic.vectors import Vector, cleared, combine, uncleared
from ...kernel.linear import Cone
from ...printing import listed, show
from ...reading import (
    MAX_OUTCOMES,
    Json,
    Number,
    Space,
    array,
    as_json,
    boolean,
    fields,
    formula_reader,
    integer,
    mass_function,
    rational,
    require,
    string,
    vector,
    weights,
)
from ..desirability.stated import Model
from .vertices import require_vertices


class Column(NamedTuple):
    """The nonzero entries of ``masses / scale``."""

    masses: dict[int, int]
    scale: int = 1


def column(masses: Vector) -> Column:
    spend(3 * len(masses.entries))
    return Column({x: mass for x, mass in enumerate(masses.entries) if mass}, masses.scale)


def _units(outcomes: Sequence[int]) -> list[Column]:
    keep(45 * len(outcomes))
    spend(20 * len(outcomes))
    return [Column({x: 1}) for x in outcomes]


def normalised(masses: Sequence[int]) -> Vector:
    """The measure in proportion to whole numbers, in lowest terms, or to numbers of another field."""
    if formula_reader.get() is not None:
        require((total := sum(masses)) > 0, "the weights give no mass to any outcome")
        return cleared([mass * (Fraction(1) / total) for mass in masses])
    spend(4 * len(masses), longest := max(masses).bit_length(), longest)
    keep(len(masses), max(longest - 8, 0))
    common = gcd(*masses)
    require(common > 0, "the weights give no mass to any outcome")
    return Vector(tuple(mass // common for mass in masses), sum(masses) // common)


def are_equal(first: Vector, second: Vector) -> bool:
    """Rational vectors are in lowest terms. Formulas may be equal on a cell, however they are written."""
    return first == second if formula_reader.get() is None else not any(combine([(1, first), (-1, second)]).entries)


def _over(top: Number, bottom: int) -> Fraction:
    exact: Fraction = Fraction(top, bottom) if type(top) is int else top * Fraction(1, bottom)
    return exact


def expectation(gamble: Vector, measure: Vector) -> Fraction:
    spend(30 + 2 * len(gamble.entries), gamble.bits, measure.bits)
    return _over(sum(map(mul, gamble.entries, measure.entries)), gamble.scale * measure.scale)


def read_gamble(written: Json, space: Space) -> Vector:
    return cleared(vector(written, space.size))


def read_measure(written: Json, space: Space) -> Vector:
    return normalised(cleared(mass_function(written, space.size)).entries)


def show_vector(values: Vector, space: Space) -> str:
    spend(30 * space.size, values.bits, values.bits)
    return space.show_gamble([values.at(x) for x in range(space.size)])


def require_same_outcomes(first: Space, second: Space) -> None:
    """Products are the same however their factors are grouped."""
    require(_factors(first.written) == _factors(second.written), "the two are not about the same outcomes")


def _factors(space: Json) -> list[Json]:
    return [part for factor in space["product"] for part in _factors(factor)] if "product" in space else [space]


class Set(NamedTuple):
    """With no ``columns``, the weights are the masses. A ``hull`` has a weight for each point, and no bets."""

    space: Space
    cone: Cone
    columns: list[Column] | None
    text: str
    hull: bool = False
    ruled_out: frozenset[int] = frozenset()  # by an update

    def called_off(self, gamble: Vector) -> Vector:
        """The gamble with 0 on the outcomes that are ruled out, where its payoffs do not count."""
        spend(3 * len(gamble.entries))
        return Vector([0 if x in self.ruled_out else entry for x, entry in enumerate(gamble.entries)], gamble.scale)

    @property
    def ones(self) -> Vector:
        return Vector([1] * self.space.size)

    def every_column(self) -> list[Column]:
        return _units(range(self.space.size)) if self.columns is None else self.columns

    def visit(self, columns: list[Column], bits: int) -> None:
        """Count the work of multiplying these columns by numbers of that length."""
        longest = max((each.scale.bit_length() for each in columns), default=0)
        spend(sum(30 + 3 * len(each.masses) for each in columns), bits, longest)

    def push(self, shares: dict[int, Fraction]) -> Vector:
        """The measure that some weights give."""
        columns = [Column({j: 1}) if self.columns is None else self.columns[j] for j in shares]
        factors = cleared([_over(share, each.scale) for share, each in zip(shares.values(), columns)])
        self.visit(columns, max(map(bits_of, factors.entries), default=0))
        masses = [0] * self.space.size
        for factor, each in zip(factors.entries, columns):
            for outcome, mass in each.masses.items():
                masses[outcome] += factor * mass
        return normalised(masses)

    def member(self, written: Json) -> Vector:
        """The measure that some weights give, once they are seen to respect the bets."""
        shares = weights(written, self.cone.space.size)
        self.cone.rule_out([dict(zip(shares, cleared(list(shares.values())).entries))])
        return self.push(shares)

    def accepts(self, gamble: Vector, stakes: Json) -> None:
        """No member expects a loss from the gamble."""
        if self.columns is not None:
            self.visit(self.columns, gamble.bits)
            sums = (_over(sum(gamble.entries[x] * m for x, m in c.masses.items()), c.scale) for c in self.columns)
            gamble = uncleared(list(sums))._replace(scale=gamble.scale)
        self.cone.slack(gamble, self.cone.stakes(stakes))

    def least(self, gamble: Vector, proof: Json) -> Fraction:
        """The least expectation of the gamble, which is that of the member in the proof."""
        value = expectation(gamble, self.member(proof["weights"]))
        self.accepts(combine([(1, gamble), (-value, self.ones)]), proof["stakes"])
        return value

    def require_empty(self, stakes: Json) -> None:
        require(all(self.cone.slack(self.cone.zero, self.cone.stakes(stakes)).entries), "the bets do not lose surely")

    def generators(self, proof: Json) -> list[Vector]:
        """Members of which every member is a mixture."""
        if self.hull:
            return [self.push({j: Fraction(1)}) for j, each in enumerate(self.every_column()) if each.masses]
        points = [self.member(each) for each in array(proof["members"])]
        if boolean(proof.get("every_ray", False)):  # the way that needs only an ordered field
            found = (any(are_equal(member, point) for point in points) for member in self._spanning())
            require(all(found), "a vertex is missing")
        else:
            self.require_vertices(points, proof)
        return points

    def require_vertices(self, points: list[Vector], proof: Json) -> None:
        """Some members are exactly the vertices, since they are those of a polytope that holds the whole set."""
        if not points:
            require(not self._spanning(), "a vertex is missing")
        elif self.columns is None:
            require_vertices(self.space.size, (bet.payoff for bet in self.cone.bets), points)
        else:
            require_vertices(self.space.size, self._valid_inequalities(points, proof), points)

    def _valid_inequalities(self, points: list[Vector], proof: Json) -> list[Vector]:
        """Gambles from which no member expects a loss, and which should cut out the hull of the points."""
        if "facets" in proof:
            gambles, stakes = [read_gamble(each, self.space) for each in array(proof["facets"])], proof["valid"]
        elif "coordinates" in proof:  # of a simplex: each member's share of each point, and what those leave over
            shares = [read_gamble(each, self.space) for each in array(proof["coordinates"], len(points))]
            gambles, stakes = list(shares), as_json(array(proof["nonnegative"]) + array(proof["remainders"]))
            for outcome in range(self.space.size):
                mixture = [(-point.at(outcome), share) for point, share in zip(points, shares)]
                gambles.append(combine([(1, unit(outcome, self.space)), *mixture]))
        else:
            gambles = list(map(Vector, polyhedra.facets_of(self.space.size, (tuple(p.entries) for p in points))))
            pairs = product(self._spanning(), gambles)
            require(all(expectation(gamble, member) >= 0 for member, gamble in pairs), "a vertex is missing")
            return gambles
        for gamble, each in zip(gambles, array(stakes, len(gambles))):
            self.accepts(gamble, each)
        return gambles

    def _spanning(self) -> list[Vector]:
        """The members that the extreme rays of the weights give. There can be far more of them than of vertices."""
        width, columns = self.cone.space.size, self.every_column()
        cone = polyhedra.PolyhedralCone.orthant(width)
        rays = cone.cut(tuple(bet.payoff.entries) for bet in self.cone.bets).rays
        shares = ({j: _over(share, 1) for j, share in enumerate(ray) if share and columns[j].masses} for ray in rays)
        return [self.push(each) for each in shares if each]


def _outside(event: Vector) -> frozenset[int]:
    keep(8 * len(event.entries))
    return frozenset(x for x, entry in enumerate(event.entries) if not entry)


def unit(outcome: int, space: Space) -> Vector:
    return Vector(polyhedra.unit(outcome, space.size))


def hull(space: Space, columns: list[Column], text: str) -> Set:
    names = Space(as_json({"outcomes": [f"point {place + 1}" for place in range(len(columns))]}))
    return Set(space, Cone(names, []), columns, text, True)


def _points(written: Json, proof: Json) -> Set:
    fields(written, "type space points")
    space = Space(written["space"])
    points = [read_measure(point, space) for point in array(written["points"])]
    shown = listed(map(Vector.shown, points), len(points))
    return hull(space, list(map(column, points)), f"the convex hull of {shown} on outcomes {space}")


def _dirichlet(written: Json, proof: Json) -> Set:
    """The predictions of the imprecise Dirichlet model: its whole strength may be added to any one count."""
    fields(written, "type space strength counts")
    space, strength = Space(written["space"]), rational(written["strength"])
    require(strength > 0, "the strength is not positive")
    counts = list(map(integer, array(written["counts"], space.size)))
    corners = []
    for favoured in range(space.size):
        weights = cleared([count + strength if x == favoured else count for x, count in enumerate(counts)])
        corners.append(column(normalised(weights.entries)))
    text = f"the imprecise Dirichlet model of strength {show(strength)} for the next variable in {space}"
    return hull(space, corners, f"{text}, after the counts [{listed(map(show, counts), len(counts))}]")


def of_model(model: Model, proof: Json) -> Set:
    """The credal set of a model. That of an updated one is cut out by the bets that bear on what was observed."""
    cone, text = model.cone, f"the credal set of the model {model}"
    if not model.frame.is_updated:
        return Set(cone.space, cone, None, text)
    cone.consistent(proof["consistency"])
    observed = model.frame.embed(as_json({}))[1]
    left, direction = cone.rule_out(cone.masses(proof), observed), cone.stakes(proof["direction"])
    room, names = cone.slack(combine([(rational(proof["factor"]), observed)]), direction), {bet.name for bet in left}
    cone.require_room([*direction.shares, *(j for j, bet in enumerate(cone.bets) if bet.name in names)], room)
    keep(45 * cone.space.size)
    columns = [Column({x: weight} if weight else {}, observed.scale) for x, weight in enumerate(observed.entries)]
    return Set(cone.space, Cone(cone.space, left), columns, text, ruled_out=_outside(observed))


def _model(written: Json, proof: Json) -> Set:
    fields(written, "type model")
    return of_model(Model(written["model"]), proof)


def _marginal(written: Json, proof: Json) -> Set:
    fields(written, "type of space map")
    whole, space = read_set(written["of"], proof["of"]), Space(written["space"])
    targets = [integer(target, below=space.size) for target in array(written["map"], whole.space.size)]
    columns = []
    whole.visit(before := whole.every_column(), 0)
    for each in before:
        masses: dict[int, int] = {}
        for outcome, mass in each.masses.items():
            masses[targets[outcome]] = masses.get(targets[outcome], 0) + mass
        columns.append(Column(masses, each.scale))
    text = f"the image in {space}, under the map {listed(map(space.label, targets), len(targets))}, of {whole.text}"
    reached = {target for x, target in enumerate(targets) if x not in whole.ruled_out}
    return whole._replace(space=space, columns=columns, text=text, ruled_out=frozenset(range(space.size)) - reached)


def _given(written: Json, proof: Json) -> Set:
    fields(written, "type of event rule")
    prior = read_set(written["of"], proof["of"])
    event = read_gamble(written["event"], prior.space)
    require(set(written["event"]) <= {"0", "1"}, "the condition is not an event")
    text = f"the {written['rule']} extension, given {show_vector(event, prior.space)}, of {prior.text}"
    if not prior.least({"natural": event, "regular": -event}[string(written["rule"])], proof):
        return hull(prior.space, _units(list(column(event).masses)), text)._replace(ruled_out=_outside(event))
    columns = [Column({x: m for x, m in c.masses.items() if event.entries[x]}, c.scale) for c in prior.every_column()]
    return prior._replace(columns=columns, text=text, ruled_out=prior.ruled_out | _outside(event))


def _strong(written: Json, proof: Json) -> Set:
    fields(written, "type factors")
    proofs = array(proof["factors"], len(array(written["factors"])))
    factors = [read_set(factor, each["set"]) for factor, each in zip(written["factors"], proofs)]
    found = [factor.generators(each) for factor, each in zip(factors, proofs)]
    space = Space(as_json({"product": [factor.space.written for factor in factors]}))
    entries = space.size * prod(map(len, found))
    require(entries <= MAX_OUTCOMES, "the product is too large")
    bits = sum(max((point.bits for point in points), default=0) for points in found)
    room(3 * entries, bits)
    spend(4 * entries * len(found), bits)
    products = [Vector([1])]
    for points in found:
        products = [
            Vector([a * b for a in p.entries for b in q.entries], p.scale * q.scale) for p in products for q in points
        ]
    text = f"the strong product of {len(factors)} sets:" + "".join(f"\n{factor.text}" for factor in factors)
    possible = Vector([int(all(each)) for each in product(*(f.called_off(f.ones).entries for f in factors))])
    joint = hull(space, list(map(column, products)), text)
    return joint._replace(ruled_out=_outside(possible))


def _mixture(written: Json, proof: Json) -> Set:
    """The weighted sums of one member of each part. They are spanned by those of one generator of each."""
    fields(written, "type parts shares")
    proofs = array(proof["parts"], len(array(written["parts"])))
    parts = [read_set(part, each["set"]) for part, each in zip(written["parts"], proofs)]
    shares, space = mass_function(written["shares"], len(parts)), parts[0].space
    sums, ruled_out = [Vector([0] * space.size)], frozenset(range(space.size))
    for share, part, each in zip(shares, parts, proofs):
        require_same_outcomes(space, part.space)
        points = part.generators(each)
        require(bool(points), "a part of the mixture is empty")
        require(space.size * len(sums) * len(points) <= MAX_OUTCOMES, "the mixture is too large")
        keep(3 * space.size * len(sums) * len(points), sums[0].bits + points[0].bits)
        sums = [combine([(1, before), (share, point)]) for before in sums for point in points]
        if share:
            ruled_out &= part.ruled_out
    lines = "".join(f"\n{show(share)} of {part.text}" for share, part in zip(shares, parts))
    mixed = hull(
        space, [column(normalised(each.entries)) for each in sums], f"the mixture of {len(parts)} sets:{lines}"
    )
    return mixed._replace(ruled_out=ruled_out)


def read_set(written: Json, proof: Json) -> Set:
    """A set from its statement, once the proof has shown which weights, bets and columns it stands for."""
    readers = {
        "points": _points,
        "model": _model,
        "marginal": _marginal,
        "given": _given,
        "strong": _strong,
        "mixture": _mixture,
        "dirichlet": _dirichlet,
    }
    return readers[string(written["type"])](written, proof)


def read_subject(problem: Json, proof: Json) -> tuple[Set, Model | None]:
    """The ``set`` of a problem, or the credal set of its consistent ``model``."""
    require(("set" in problem) != ("model" in problem), "the problem needs either a set or a model")
    if "set" in problem:
        return read_set(problem["set"], proof["set"]), None
    model = Model(problem["model"])
    model.cone.consistent(proof["consistency"])
    return of_model(model, proof["set"]), model


def payoffs(gamble: Json, found: Set, model: Model | None) -> Vector:
    """What a gamble pays on average at each outcome of a subject's credal set, and 0 at those that are ruled out."""
    if model is None:
        return found.called_off(read_gamble(gamble, found.space))
    gain, weight = model.frame.embed(as_json({"gamble": gamble}))
    spend(30 * len(gain.entries), gain.bits, gain.bits)
    keep(len(gain.entries), gain.bits)
    return cleared(
        [g * Fraction(weight.scale, w * gain.scale) if w else 0 for g, w in zip(gain.entries, weight.entries)]
    )
