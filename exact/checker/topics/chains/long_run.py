"""What the lower transition operator ``T`` does to a gamble on the states in the long run."""

from collections.abc import Sequence
from fractions import Fraction
from operator import mul

from ...allowance import bits_of, spend
from ...reading import Json, array, fields, integer, over_common_denominator, rational, require, vector, weights
from .hitting import read_states, require_attracted
from .stated import Chain

_NO_SHARE = "the centre of the trap has no share"


def _stepped(chain: Chain, gamble: Sequence[Fraction], steps: int) -> list[Fraction]:
    whole, scale = over_common_denominator(gamble)
    for _ in range(steps):
        whole, scale = chain.step(whole), scale * chain.total
    spend(4 * len(whole), scale.bit_length(), scale.bit_length())
    return [value * Fraction(1, scale) for value in whole]


def previsions(chain: Chain, gamble: Sequence[Fraction], count: int) -> list[Fraction]:
    """The lower prevision of the gamble at each of the first steps."""
    whole, scale = over_common_denominator(gamble)
    found = []
    for _ in range(count):
        scale *= chain.total
        spend(4, scale.bit_length(), scale.bit_length())
        found.append(chain.at_start(whole) * Fraction(1, scale))
        whole = chain.step(whole)
    return found


class Trap:
    """After ``start`` steps the gamble is in the hull of a ``centre`` and some points, on which ``T`` is then linear.

    ``steps`` more keep the centre, and take each point to a mixture in which the centre has a share. So every
    ``steps``-th gamble tends to the centre, and is a linear image of the weights of the corners in the one before.
    ``T`` is concave, so it is linear on a hull if it takes the sum of the corners to the sum of their images.

    If the centre is 0, the weights of the points may have any sum, since ``T`` is positively homogeneous. The gambles
    then stay in a cone on which it is linear, but tend to the centre only if the trap still ``shrinks``.
    """

    def __init__(self, chain: Chain, gamble: Sequence[Fraction], written: Json, with_first: bool) -> None:
        fields(written, "start steps centre points shares")
        size = chain.space.size
        self.start, self.steps = integer(written["start"]), integer(written["steps"], 1)
        self.centre = vector(written["centre"], size)
        self.points = [vector(point, size) for point in array(written["points"])]
        entries, scale = over_common_denominator([value for corner in (self.centre, *self.points) for value in corner])
        corners = [entries[place : place + size] for place in range(0, len(entries), size)]
        for _ in range(self.steps):
            total = list(map(sum, zip(*corners)))
            is_linear = not with_first or chain.at_start(total) == sum(map(chain.at_start, corners))
            corners, scale = list(map(chain.step, corners)), scale * chain.total
            require(
                is_linear and chain.step(total) == list(map(sum, zip(*corners))), "a step is not linear on the trap"
            )
        spend(4 * len(entries), scale.bit_length(), scale.bit_length())
        centre, *images = ([value * Fraction(1, scale) for value in corner] for corner in corners)
        require(centre == self.centre, "the centre of the trap moves")
        inside = [_stepped(chain, gamble, self.start), *images]
        self._shares = [weights(shares, len(self.points)) for shares in array(written["shares"], len(inside))]
        require(not any(self.centre) or self.shrinks, _NO_SHARE)
        require(inside == list(map(self._mixture, self._shares)), "a gamble is not the stated mixture")

    @property
    def shrinks(self) -> bool:
        return all(sum(shares.values()) < 1 for shares in self._shares)

    def _mixture(self, shares: dict[int, Fraction]) -> list[Fraction]:
        factors = [1 - sum(shares.values()), *shares.values()]
        spend(20 * len(factors) * len(self.centre), bits_of(factors[0]), bits_of(factors[0]))
        corners = [self.centre, *map(self.points.__getitem__, shares)]
        return [sum(map(mul, factors, values)) for values in zip(*corners)]


def require_limit(chain: Chain, gamble: Sequence[Fraction], limit: Fraction, proof: Json) -> None:
    trap = Trap(chain, gamble, proof["trap"], with_first=False)
    require("factors" in proof or trap.shrinks, _NO_SHARE)
    settled = _limit_by_recurrence(chain, gamble, trap, proof) if "factors" in proof else trap.centre
    require(all(value == limit for value in previsions(chain, settled, trap.steps)), "that is not the limit")


def _limit_by_recurrence(chain: Chain, gamble: Sequence[Fraction], trap: Trap, proof: Json) -> list[Fraction]:
    """The limit of every ``steps``-th gamble in a trap.

    If one turn keeps a combination of the first of them, then by linearity that combination stays the same for ever.
    The gambles converge if the chain is ergodic, or if their differences obey a recurrence with small roots.
    """
    polynomial = [*(-rational(factor) for factor in array(proof["factors"])), Fraction(1)]
    gambles = [_stepped(chain, gamble, trap.start)]
    for _ in polynomial:
        gambles.append(_stepped(chain, gambles[-1], trap.steps))
    spend(40 * len(polynomial) * len(gamble), bits := max(map(bits_of, [*polynomial, *gambles[-1]])), bits)
    kept, later = ([sum(map(mul, polynomial, values)) for values in zip(*gambles[turn:])] for turn in (0, 1))
    require(kept == later, "the differences of the gambles do not obey the recurrence")
    if "ergodic" in proof:
        require_ergodic(chain, proof["ergodic"])
    else:
        _require_small_roots(polynomial)
    total = sum(polynomial, Fraction(0))
    require(total != 0, "the combination says nothing of the limit")
    return [value / total for value in kept]


def _require_small_roots(polynomial: list[Fraction]) -> None:
    """Each root lies strictly inside the unit circle, by the test of Schur and Cohn. The constant comes first."""
    while len(polynomial) > 1:
        constant, leading = polynomial[0], polynomial[-1]
        spend(20 * len(polynomial), bits := max(map(bits_of, polynomial)), bits)
        require(-leading < constant < leading, "a root of the recurrence is not inside the unit circle")
        polynomial = [leading * own - constant * mirrored for own, mirrored in zip(polynomial[1:], polynomial[-2::-1])]


def require_recurrence(
    chain: Chain, gamble: Sequence[Fraction], first: list[Fraction], factors: list[Fraction], proof: Json
) -> None:
    """The previsions are the ``first`` values, and then each is that combination of those just before it.

    From the start of the trap, every ``steps``-th prevision obeys one recurrence whose order is the number of corners.
    So does every ``steps``-th error of the claimed one, which is therefore 0 for ever once it is so that many times.
    """
    trap = Trap(chain, gamble, proof["trap"], with_first=True)
    require(len(factors) <= len(first), "the recurrence has too few first values")
    count = max(len(first), trap.start + len(factors)) + trap.steps * (len(trap.points) + 1)
    values = previsions(chain, gamble, count)
    require(values[: len(first)] == first, "those are not the first values")
    for place in range(len(first), count):
        spend(10 * len(factors), bits_of(values[place]), bits_of(values[place]))
        combination = sum(map(mul, factors, values[place - len(factors) : place]))
        require(values[place] == combination, f"the recurrence fails at step {place + 1}")


def require_closed_form(written: Json, first: list[Fraction], factors: list[Fraction]) -> None:
    """A sum of terms ``factor * n^degree * ratio^(n - 1)`` gives the values from the start of the recurrence on.

    It obeys a recurrence whose order is the sum of each ``degree + 1``. The difference of the two obeys one of the sum
    of the orders, and is 0 for ever once it is so that often.
    """
    closed = [
        (rational(factor), integer(degree), rational(ratio)) for factor, degree, ratio in map(array, array(written))
    ]
    start = len(first) - len(factors) + 1
    state = first[start - 1 :]
    for n in range(start, len(first) + 1 + sum(degree + 1 for _, degree, _ in closed)):
        bits = sum(degree * n.bit_length() + n * bits_of(ratio) for _, degree, ratio in closed)
        spend(30 * len(closed) + 30 * len(state), bits, bits)
        stated = sum(factor * n**degree * ratio ** (n - 1) for factor, degree, ratio in closed)
        require(stated == (state[0] if state else 0), "the closed form does not fit the recurrence")
        state = [*state, sum(map(mul, factors, state), Fraction(0))][1:]


def require_ergodic(chain: Chain, proof: Json) -> None:
    """One state can be reached from every state in the same number of steps, and what it leads to absorbs the chain.

    Then ``T^n f`` tends to a constant. Its least and its greatest value converge, so on an orbit of its limit points
    both stay as they are. Where the greatest is taken, it was taken at every possible successor: so always at that
    state, and at all that it leads to. Where the least is taken, some policy keeps to such states, which is absorbed.
    """
    fields(proof, "state steps order")
    size, state = chain.space.size, integer(proof["state"], below=chain.space.size)
    successors = [chain.row_after(each).successors(size) for each in range(size)]
    reaching, closed, waiting = {state}, {state}, [state]
    for _ in range(integer(proof["steps"])):
        spend(5 * size + sum(map(len, successors)))
        reaching = {each for each in range(size) if not reaching.isdisjoint(successors[each])}
    require(len(reaching) == size, "the state cannot be reached from every state in that many steps")
    while waiting:
        new = successors[waiting.pop()] - closed
        closed |= new
        waiting += new
    order = read_states(chain, proof["order"])
    require(len(closed.union(order)) == size, "a state is not shown to be absorbed")
    require_attracted(chain, closed, order)


def limit_bounds(chain: Chain, gamble: Sequence[Fraction], proof: Json) -> tuple[Fraction, Fraction]:
    """The limit lies within the range of each ``T^n f``. Rounding down loses less than one unit at each step."""
    require_ergodic(chain, proof["ergodic"])
    unit, steps = integer(proof["unit"], 1), integer(proof["steps"])
    below = [value * unit // 1 for value in gamble]
    for _ in range(steps):
        below = [value // chain.total for value in chain.step(below)]
    return Fraction(min(below), unit), Fraction(max(below) + steps + 1, unit)
