"""The kinds ``setfunctions.*``. An event is a mask, whose bit ``i`` is set when outcome ``i`` is in it."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import accumulate, combinations_with_replacement, starmap
from math import comb, lcm
from operator import add, mul, sub
from typing import NamedTuple

from ...allowance import bits_of, spend
from ...arithmetic.vectors import Vector, cleared, combine, uncleared
from ...printing import listed, show
from ...reading import (
    Json,
    Kind,
    Number,
    Space,
    Verified,
    array,
    boolean,
    fields,
    formula_reader,
    integer,
    rational,
    require,
    string,
    strings,
    vector,
)
from ...sharing import read_once
from .stated import read_subject, require_same_outcomes

MAX_OUTCOMES = 22
MAX_STEPS = 20
MAX_TABLE_OUTCOMES = 10_000
MAX_DIFFERENCES = 300_000_000
MAX_PAIRS = 30_000_000


def _event(space: Space, mask: int) -> str:
    return space.show_event([x for x in range(mask.bit_length()) if mask >> x & 1])


class Function(NamedTuple):
    """A value for each mask, and where the values come from."""

    space: Space
    table: Vector
    source: str = ""

    def __str__(self) -> str:
        masks = [mask for mask, entry in enumerate(self.table.entries) if entry]
        values = (f"{_event(self.space, mask)}: {show(self.table.at(mask))}" for mask in masks)
        return f"({listed(values, len(masks))})"

    def verified(self, statement: str) -> Verified:
        return Verified(f"{statement}\nfor the set function {self}{self.source}")


def _packed(numbers: list[Fraction]) -> Vector:
    """Over a common denominator, if that is short."""
    if formula_reader.get() is not None:
        return cleared(numbers)
    scales = accumulate({number.denominator for number in numbers}, lcm)
    return uncleared(numbers) if any(scale.bit_length() > 2048 for scale in scales) else cleared(numbers)


def _count(space: Space) -> int:
    require(space.size <= MAX_OUTCOMES, "the space is too large for a set function")
    return 1 << space.size


def _visit(entries: Sequence[Number]) -> None:
    """Count one pass of sums. Fractions that are kept apart grow longer with each."""
    bits = bits_of(entries[-1])
    if type(entries[-1]) is int:
        spend(len(entries), bits)
    else:
        spend(20 * len(entries), bits, bits // 20)


def _swept(step: Callable[[int, int], int], table: Vector) -> Vector:
    """Each pass deals with the lowest bit and makes it the highest."""
    entries = list(table.entries)
    for _ in range(len(entries).bit_length() - 1):
        _visit(entries)
        entries = [*entries[::2], *map(step, entries[1::2], entries[::2])]
    return Vector(entries, table.scale)


def _conjugate(table: Vector) -> Vector:
    return Vector([table.scale - entry for entry in reversed(table.entries)], table.scale)


_DERIVED: dict[str, tuple[str, Callable[[Vector], Vector]]] = {
    "moebius": ("Moebius transform", partial(_swept, sub)),
    "moebius_inverse": ("inverse Moebius transform", partial(_swept, add)),
    "conjugate": ("conjugate", _conjugate),
}


def _masses(function: Function) -> Vector:
    table = function.table
    _visit(table.entries)
    require(min(table.entries) >= 0 and sum(table.entries) == table.scale, "a function is no mass function")
    return table


def _joined(first: Vector, second: Vector) -> Vector:
    """The product of two masses goes to the union of their events. So the sums over subsets multiply."""
    left, right = _swept(add, first), _swept(add, second)
    spend(len(left.entries), bits_of(left.entries[-1]), bits_of(right.entries[-1]))
    return _swept(sub, Vector(list(map(mul, left.entries, right.entries)), left.scale * right.scale))


def _complemented(masses: Vector) -> Vector:
    return Vector(masses.entries[::-1], masses.scale)


def _met(first: Vector, second: Vector) -> Vector:
    """The product goes to the intersection, which is the complement of the union of the complements."""
    return _complemented(_joined(_complemented(first), _complemented(second)))


def _without_conflict(masses: Vector) -> Vector:
    rest = sum(masses.entries[1:])
    require(rest > 0, "all the mass is on the empty event")
    spend(20 * len(masses.entries), bits_of(rest), bits_of(rest))
    factor = Fraction(1) / rest
    return _packed([Fraction(0), *(mass * factor for mass in masses.entries[1:])])


_RULES = {"dempster": "Dempster's rule", "conjunctive": "the conjunctive rule", "disjunctive": "the disjunctive rule"}


def _combination(written: Json, proof: Json, steps: int) -> Function:
    fields(written, "type of")
    rule, proofs = written["type"], array(proof["of"], len(array(written["of"])))
    sources = [_read(source, each, steps - 1) for source, each in zip(written["of"], proofs)]
    for source in sources:
        require_same_outcomes(sources[0].space, source.space)
    table = reduce(_joined if rule == "disjunctive" else _met, map(_masses, sources))
    shown = listed((f"[{source}{source.source}]" for source in sources), len(sources))
    table = _without_conflict(table) if rule == "dempster" else table
    return Function(sources[0].space, table, f", the combination by {_RULES[string(rule)]} of {shown}")


def _discounted(written: Json, proof: Json, steps: int) -> Function:
    fields(written, "type of rate")
    before, rate = _read(written["of"], proof, steps - 1), rational(written["rate"])
    require(0 <= rate <= 1, "the rate is not between 0 and 1")
    vacuous = Vector([0] * (_count(before.space) - 1) + [1])
    table = combine([(1 - rate, _masses(before)), (rate, vacuous)])
    return Function(before.space, table, f", the discounting at the rate {show(rate)} of {before}{before.source}")


def _read(written: Json, proof: Json, steps: int = MAX_STEPS) -> Function:
    if written["type"] == "table":
        fields(written, "type space values")
        space = Space(written["space"])
        return Function(space, _packed(vector(written["values"], _count(space))))
    if written["type"] == "lower_probabilities":
        fields(written, "type", "set model")
        found = read_subject(written, proof)[0]
        proofs, outcomes = array(proof["events"], _count(found.space)), range(found.space.size)
        lower = [found.least(Vector([mask >> x & 1 for x in outcomes]), each) for mask, each in enumerate(proofs)]
        return Function(found.space, _packed(lower), f", the lower probabilities\nin {found.text}")
    require(steps > 0, "there are too many transforms in a row")
    if written["type"] in _RULES:
        return _combination(written, proof, steps)
    if written["type"] == "discounted":
        return _discounted(written, proof, steps)
    fields(written, "type of")
    (name, derive), before = _DERIVED[string(written["type"])], _read(written["of"], proof, steps - 1)
    return before._replace(table=derive(before.table), source=f", the {name} of {before}{before.source}")


def _function(problem: Json, proof: Json, keys: str = "") -> Function:
    fields(problem, f"kind function {keys}")
    written, proved = problem["function"], proof["function"]
    return read_once(written, lambda: _read(written, proved), proved, shelf="set functions")


def _agree(first: Vector, second: Vector) -> bool:
    return not any(combine([(1, first), (-1, second)]).entries)


def values(problem: Json, answer: Json, proof: Json) -> Verified:
    function = _function(problem, proof)
    require(_agree(_packed(vector(answer, _count(function.space))), function.table), "the answer has a wrong value")
    return function.verified("the values are as listed")


def value(problem: Json, answer: Json, proof: Json) -> Verified:
    function, mask = _function(problem, proof, "event"), integer(problem["event"])
    require(rational(answer) == function.table.at(mask), "the value is another")
    return function.verified(f"the value of {_event(function.space, mask)} is {answer}")


def equals(problem: Json, answer: Json, proof: Json) -> Verified:
    first, second = _function(problem, proof, "other"), _read(problem["other"], proof["other"])
    require_same_outcomes(first.space, second.space)
    require(boolean(answer) == _agree(first.table, second.table), "the values show the opposite")
    return first.verified(f"{'every' if answer else 'not every'} value is that of {second}{second.source}")


def choquet(problem: Json, answer: Json, proof: Json) -> Verified:
    function = _function(problem, proof, "gamble")
    gamble, mask = vector(problem["gamble"], function.space.size), _count(function.space) - 1
    reached = total = Fraction(0)
    for outcome in sorted(range(len(gamble)), key=gamble.__getitem__):
        total += (gamble[outcome] - reached) * function.table.at(mask)
        mask, reached = mask ^ 1 << outcome, gamble[outcome]
    require(rational(answer) == total, lambda: f"the integral is {show(total)}")
    return function.verified(f"the Choquet integral of {function.space.show_gamble(gamble)} is {show(total)}")


def pignistic(problem: Json, answer: Json, proof: Json) -> Verified:
    function = _function(problem, proof)
    masses, shares = _without_conflict(_masses(function)), [Fraction(0)] * function.space.size
    for mask, entry in enumerate(masses.entries):
        if entry:
            spend(30 * len(shares), bits_of(entry), bits_of(masses.scale))
            share = masses.at(mask) / mask.bit_count()
            shares = [before + share * (mask >> x & 1) for x, before in enumerate(shares)]
    require(_agree(cleared(vector(answer, len(shares))), cleared(shares)), "the transform is another measure")
    return function.verified(f"the pignistic transform is {function.space.show_gamble(shares)}")


def _subsets(mask: int) -> Iterator[int]:
    yield (subset := mask)
    while subset:
        yield (subset := subset - 1 & mask)


def _require_differences(entries: Sequence[int], free: int, order: int) -> None:
    """No difference along 1 to ``order`` of the ``free`` lowest bits is negative."""
    for done in range(1, free + 1):
        _visit(entries)
        differences = list(map(sub, entries[1::2], entries[::2]))
        require(min(differences) >= 0, "a family of events breaks the inequality")
        if order > 1:
            _require_differences(differences, free - done, order - 1)
        entries = [*entries[::2], *entries[1::2]]


def n_monotone(problem: Json, answer: Json, proof: Json) -> Verified:
    function, order = _function(problem, proof, "n"), integer(problem["n"], least=1)
    space, table = function.space, function.table
    if not boolean(answer):
        event, dropped = integer(proof["event"]), integer(proof["dropped"])
        require(event & dropped == dropped and 0 < dropped.bit_count() <= order, "that is no family of up to n subsets")
        total = sum((-1) ** part.bit_count() * table.entries[event ^ part] for part in _subsets(dropped))
        require(total < 0, "the family keeps the inequality")
    elif min(_swept(sub, table).entries[1:]) < 0:
        counts = range(1, min(order, space.size) + 1)
        require(sum(comb(space.size, k) << space.size - k for k in counts) <= MAX_DIFFERENCES, "too many inequalities")
        _require_differences(table.entries, space.size, order)
    return function.verified(f"{show(order)}-monotonicity {'holds' if answer else 'fails'}")


class Table:
    """Lower probabilities over a common denominator, with the upper ones that they give."""

    def __init__(self, problem: Json) -> None:
        self.space = Space(problem["space"])
        require(self.space.size <= MAX_TABLE_OUTCOMES, "the space is too large for a table")
        self.full, stated = (1 << self.space.size) - 1, dict[int, Fraction]()
        for side in ("lower", "upper"):
            for entry in array(problem[side]):
                fields(entry, "event value")
                mask, value = self.mask(entry["event"]), rational(entry["value"])
                mask, value = (mask, value) if side == "lower" else (self.full ^ mask, 1 - value)
                require(stated.setdefault(mask, value) == value, "the table has two values for one event")
        stated = {0: Fraction(0), self.full: Fraction(1)} | stated
        values, self.one = _packed(list(stated.values()))
        self.lower = dict(sorted(zip(stated, values)))
        self.upper = {self.full ^ mask: self.one - value for mask, value in self.lower.items()}

    def mask(self, written: Json) -> int:
        return sum({1 << integer(outcome, below=self.space.size) for outcome in array(written)})

    def breaks(self, axiom: str) -> Callable[[int, int], bool]:
        """Whether two events that have values are a counterexample."""
        lower, upper = self.lower, self.upper
        tests: dict[str, Callable[[int, int], bool]] = {
            "P1": lambda a, b: lower[0] != 0 or lower[self.full] != self.one,
            "P2": lambda a, b: a | b == b and lower[a] > lower[b],
            "P3": lambda a, b: a | b in upper and upper[a | b] > upper[a] + upper[b],
            "P4": lambda a, b: not a & b and a | b in lower and lower[a | b] < lower[a] + lower[b],
        }
        return tests[axiom]

    def holds(self, axiom: str) -> bool:
        """In a whole table P2 needs only steps of one outcome, P4 disjoint events, and so does P3 if P2 holds."""
        whole, size = len(self.lower) > self.full, self.space.size
        masks = self.upper if axiom == "P3" else self.lower
        pairs: Iterator[tuple[int, int]]
        if axiom == "P1":
            pairs = iter([(0, 0)])
        elif whole and axiom == "P2":
            pairs = ((a, a | 1 << x) for a in masks for x in range(size))
        elif whole and (axiom == "P4" or self.holds("P2")):
            require(3**size // 2 <= MAX_PAIRS, "there are too many pairs of events")
            spend(3 * 3**size)
            pairs = ((a, b) for b in masks for a in _subsets(~b & (1 << b.bit_length()) - 1))
        else:
            require(len(masks) ** 2 // 2 <= MAX_PAIRS, "there are too many pairs of events")
            spend(2 * len(masks) ** 2, size)
            pairs = combinations_with_replacement(masks, 2)
        return not any(starmap(self.breaks(axiom), pairs))


def axioms(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind space lower upper axioms")
    table, names = Table(problem), sorted(set(strings(problem["axioms"])))
    shown = (
        f"{_event(table.space, mask)}: {show(value * Fraction(1, table.one))}" for mask, value in table.lower.items()
    )
    about = f"the lower probabilities ({listed(shown, len(table.lower))}) on {table.space}"
    tests = {name: table.breaks(name) for name in names}
    if boolean(answer):
        for name in names:
            require(table.holds(name), f"{name} fails")
        return Verified(f"{about} satisfy {', '.join(names)} on the events that have a value")
    a, b = map(table.mask, array(proof["events"]))
    require(proof["axiom"] in tests and tests[string(proof["axiom"])](a, b), "the events break no axiom in question")
    return Verified(f"{about} break {proof['axiom']} at {_event(table.space, a)} and {_event(table.space, b)}")


KINDS: dict[str, Kind] = {
    "values": values,
    "value": value,
    "equals": equals,
    "choquet": choquet,
    "pignistic": pignistic,
    "n_monotone": n_monotone,
    "axioms": axioms,
}
