"""The least and the greatest variance of a gamble, and entropy, over a credal set."""

from fractions import Fraction
from functools import partial
from itertools import pairwise

from ...allowance import bits_of, spend
from ...arithmetic import reals
from ...arithmetic.vectors import Vector, combine
from ...printing import show
from ...reading import Json, Kind, Space, Verified, array, as_json, fields, rational, require, vector
from .stated import Set, are_equal, expectation, payoffs, read_gamble, read_measure, read_subject


def _squares(written: Json, size: int) -> Json:
    values = vector(written, size)
    spend(30 * size, longest := max(map(bits_of, values)), longest)
    return as_json([show(value * value) for value in values])


class _Moments:
    """The gambles on the credal set whose expectations are those of ``f`` and of its square.

    A symmetric model averages a gamble, so the square is taken first.
    """

    def __init__(self, problem: Json, proof: Json) -> None:
        fields(problem, "kind gamble", "set model")
        self.set, model = read_subject(problem, proof)
        gamble = problem["gamble"]
        self.first = payoffs(gamble, self.set, model)
        if model is None:
            square = _squares(gamble, self.set.space.size)
        elif problem["model"]["frame"]["type"] == "exchangeable":
            square = gamble | {"values": _squares(gamble["values"], len(array(gamble["values"])))}
        else:
            square = _squares(gamble, Space(problem["model"]["frame"]["space"]).size)
        self.second = payoffs(square, self.set, model)
        self.shown = model.frame.show(gamble) if model else self.set.space.show_written(gamble, rational)

    def attained(self, answer: Json, proof: Json) -> tuple[Fraction, Fraction]:
        """The mean and the variance under a member, whose variance must be the answer."""
        member = self.set.member(proof["weights"])
        mean = expectation(self.first, member)
        variance = expectation(self.second, member) - mean * mean
        require(rational(answer) == variance, lambda: f"the member has the variance {show(variance)}")
        return mean, variance

    def verified(self, side: str, variance: Fraction) -> Verified:
        return Verified(f"the {side} variance of {self.shown} is {show(variance)}\nin {self.set.text}")


def upper_variance(problem: Json, answer: Json, proof: Json) -> Verified:
    """A variance is at most the expectation of ``(f - c)^2``, for any ``c``."""
    moments = _Moments(problem, proof)
    mean, variance = moments.attained(answer, proof)
    room = combine([(variance - mean * mean, moments.set.ones), (2 * mean, moments.first), (-1, moments.second)])
    moments.set.accepts(room, proof["stakes"])
    return moments.verified("upper", variance)


def lower_variance(problem: Json, answer: Json, proof: Json) -> Verified:
    """On each piece of the range of the mean ``m``, a line lies below the second moment.

    That line less ``m^2`` is concave, so it is least at an end of the piece.
    """
    moments = _Moments(problem, proof)
    found, variance = moments.set, moments.attained(answer, proof)[1]
    lowest, highest = found.least(moments.first, proof["lowest"]), -found.least(-moments.first, proof["highest"])
    means = [lowest, *map(rational, array(proof["breaks"])), highest]
    for ends, line in zip(pairwise(means), array(proof["lines"], len(means) - 1)):
        slope = rational(line["slope"])
        height = found.least(combine([(1, moments.second), (-slope, moments.first)]), line)
        require(all(height + (slope - mean) * mean >= variance for mean in ends), "a smaller variance is not ruled out")
    return moments.verified("lower", variance)


def _masses(measure: Vector) -> list[Fraction]:
    spend(20 * len(measure.entries), measure.bits, measure.bits)
    return [measure.at(x) for x in range(len(measure.entries))]


def _least_entropy(found: Set, member: Vector, proof: Json) -> None:
    """Entropy is concave, so it is least at a generator."""
    least = reals.entropy(_masses(member))
    for masses in {tuple(sorted(_masses(point))) for point in found.generators(proof)}:
        require(reals.compare(reals.entropy(masses), least) >= 0, "a vertex has less entropy")


def _most_even(found: Set, member: Vector, proof: Json) -> None:
    """No member gives more mass to the outcomes up to any level of ``p``. So none expects more from ``-log p``."""
    levels = sorted(set(member.entries))[:-1]
    for level, stakes in zip(levels, array(proof["levels"], len(levels))):
        event = Vector([int(mass <= level) for mass in member.entries])
        found.accepts(combine([(expectation(event, member), found.ones), (-1, event)]), stakes)


def _gibbs_bound(found: Set, proof: Json) -> reals.Real:
    """For any gamble ``g``, the entropy of a measure is at most its expectation of ``g`` plus ``log sum exp(-g)``."""
    gamble = read_gamble(proof["gamble"], found.space)
    terms = (reals.enclose(reals.exp(-payoff), 40)[1] for payoff in _masses(gamble))
    return reals.add(-found.least(-gamble, proof["greatest"]), reals.log(sum(terms, Fraction(0))))


def entropy(side: str, problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind", "set model")
    fields(answer, "lower upper", "entropy_of")
    found = read_subject(problem, proof)[0]
    member = found.member(proof["weights"])
    least = most = reals.entropy(_masses(member))
    if side == "lower":
        _least_entropy(found, member, proof)
    elif "entropy_of" in answer:
        _most_even(found, member, proof)
    else:
        most = _gibbs_bound(found, proof)
    low, high = rational(answer["lower"]), rational(answer["upper"])
    require(reals.compare(low, least) <= 0, "the lower bound is too high")
    require(reals.compare(most, high) <= 0, "the upper bound is too low")
    value = f"from {show(low)} to {show(high)}"
    if "entropy_of" in answer:
        stated = read_measure(as_json(array(answer["entropy_of"])), found.space)
        require(are_equal(stated, member), "the weights give another measure")
        value = f"that of {member.shown()}, {value}"
    return Verified(f"the {side} entropy is {value}\nin {found.text}")


KINDS: dict[str, Kind] = {
    "lower_variance": lower_variance,
    "upper_variance": upper_variance,
    "lower_entropy": partial(entropy, "lower"),
    "upper_entropy": partial(entropy, "upper"),
}
