"""What the lower transition operator ``T`` does to a gamble on the states in the long run."""

from collections.abc import Sequence
from fractions import Fraction
from operator import mul

from ...allowance import bits_of, spend
from ...reading import Json, array, fields, integer, over_common_denominator, require, vector, weights
from .hitting import read_states, require_attracted
from .stated import Chain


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
        for each, shares in zip(inside, array(written["shares"], len(inside))):
            require(each == self._mixture(weights(shares, len(self.points))), "a gamble is not the stated mixture")

    def _mixture(self, shares: dict[int, Fraction]) -> list[Fraction]:
        factors = [1 - sum(shares.values()), *shares.values()]
        require(factors[0] > 0, "the centre of the trap has no share")
        spend(20 * len(factors) * len(self.centre), bits_of(factors[0]), bits_of(factors[0]))
        corners = [self.centre, *map(self.points.__getitem__, shares)]
        return [sum(map(mul, factors, values)) for values in zip(*corners)]


def require_limit(chain: Chain, gamble: Sequence[Fraction], limit: Fraction, proof: Json) -> None:
    trap = Trap(chain, gamble, proof["trap"], with_first=False)
    require(all(value == limit for value in previsions(chain, trap.centre, trap.steps)), "that is not the limit")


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
