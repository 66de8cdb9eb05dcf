"""Averages, limits and bounds on compressed sequences."""

from collections import Counter
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from operator import ge, gt

from ...arithmetic.vectors import cleared
from ...printing import listed, show
from ...reading import (
    Json,
    Verified,
    array,
    boolean,
    fields,
    formula_reader,
    integer,
    rational,
    require,
    string,
    vector,
)
from . import subsequences, targets, tubes
from .words import MAX_WALK, Rule, StatedSequence, read_letter, show_letter, weigh, with_limits, without_letters

# For each relation: the signs that make it a lower bound, and how a surplus that meets it compares with 0.
_BOUNDS = {">=": ((1,), ge), ">": ((1,), gt), "<=": ((-1,), ge), "<": ((-1,), gt), "==": ((1, -1), ge)}
_OPPOSITE = {">=": "<", ">": "<=", "<=": ">", "<": ">=", "!=": "=="}


class _Averages:
    """The running averages of a problem's gamble."""

    def __init__(self, problem: Json, others: str) -> None:
        fields(problem, f"kind sequence gamble {others}")
        self.sequence = StatedSequence(problem["sequence"])
        self.gamble = vector(problem["gamble"], self.sequence.space.size)
        self.values = self.sequence.values(self.gamble)

    def at(self, index: int) -> Fraction:
        return weigh(self.sequence.reaching(index).counts_to(index), self.values) / index

    def stay(self, relation: str, bound: Fraction, root: Rule, start: int, stop: int) -> bool:
        """Whether every average from ``start`` to ``stop`` is in that relation to the bound."""
        signs, meets = _BOUNDS[relation]
        weights = (cleared([sign * (value - bound) for value in self.values]).entries for sign in signs)
        if start > stop:
            return True
        if formula_reader.get() is None:
            return all(meets(root.lightest(each, start - 1, stop, {}), 0) for each in weights)
        return all(meets(total, 0) for each in weights for total in root.low_points(each, start - 1, stop, 0, {}))

    def cluster_past(self, relation: str, bound: Fraction) -> bool:
        """Whether a cluster point is strictly on the wrong side of the bound. Then so are endlessly many averages."""
        gaps = [value - bound for value in self.sequence.limits(self.gamble)]
        return any(sign * gap < 0 for gap in gaps for sign in _BOUNDS[relation][0])

    def require_breach(self, relation: str, bound: Fraction, index: int) -> None:
        root = self.sequence.reaching(index)
        require(not self.stay(relation, bound, root, index, index), f"the average at index {show(index)} is no breach")

    def require_first_breach(self, relation: str, bound: Fraction, start: int, index: int) -> None:
        self.require_breach(relation, bound, index)
        root = self.sequence.reaching(index)
        require(self.stay(relation, bound, root, start, index - 1), "the bound is already crossed at an earlier index")

    def __str__(self) -> str:
        return f"average of {self.sequence.space.show_gamble(self.gamble)} in {self.sequence}"


def _same(claimed: object, derived: object) -> None:
    require(claimed == derived, lambda: f"the answer is {_shown(claimed)}, but the sequence gives {_shown(derived)}")


def _shown(thing: object) -> str:
    return f"[{listed(map(_shown, thing), len(thing))}]" if isinstance(thing, list) else show(thing)


def length(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind sequence")
    sequence, text = without_letters(problem["sequence"])
    require(not sequence.infinite, "an infinite sequence has no length")
    _same(integer(answer), sequence.head.length)
    return Verified(f"{text} has {answer} letters")


def letter(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind sequence index letter")
    sequence, index = StatedSequence(problem["sequence"]), integer(problem["index"], 1)
    root = sequence.reaching(index)
    [found] = root.counts_to(index) - root.counts_to(index - 1)
    asked = read_letter(problem["letter"], sequence.space)
    _same(boolean(answer), sequence.letters[found] == asked)
    verb = "has" if answer else "does not have"
    return Verified(f"at index {show(index)}, {sequence} {verb} the letter {show_letter(asked, sequence.space)}")


def average(problem: Json, answer: Json, proof: Json) -> Verified:
    averages, index = _Averages(problem, "index"), integer(problem["index"], 1)
    _same(rational(answer), averages.at(index))
    return Verified(f"the {averages} is {answer} at index {show(index)}")


def frequencies(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind sequence index")
    sequence, index = StatedSequence(problem["sequence"]), integer(problem["index"], 1)
    claimed = vector(answer, sequence.space.size)
    _same(claimed, sequence.mean(sequence.reaching(index).counts_to(index)))
    return Verified(f"the first {show(index)} letters of {sequence} average to {_shown(claimed)}")


def extreme(name: str, relation: str, problem: Json, answer: Json, proof: Json) -> Verified:
    averages, value = _Averages(problem, "start stop"), rational(answer)
    start, stop = integer(problem["start"], 1), integer(problem["stop"])
    index = integer(proof["index"], start, stop + 1)
    _same(value, averages.at(index))
    require(averages.stay(relation, value, averages.sequence.reaching(stop), start, stop), f"it is not the {name}")
    return Verified(f"from index {show(start)} to {show(stop)}, the {name} {averages} is {answer}, at {show(index)}")


def stays(problem: Json, answer: Json, proof: Json) -> Verified:
    averages = _Averages(problem, "relation bound start stop")
    sequence, relation, bound = averages.sequence, string(problem["relation"]), rational(problem["bound"])
    start = integer(problem["start"], 1)
    stop = None if problem["stop"] is None else integer(problem["stop"], start)
    if not boolean(answer) and "in_the_limit" in proof:
        require(stop is None and averages.cluster_past(relation, bound), "the range has no cluster point past it")
        return Verified(f"the {averages} is again and again not {relation} {show(bound)}")
    if not answer and "at" in proof:
        averages.require_breach(relation, bound, index := integer(proof["at"], start, stop and stop + 1))
        return Verified(f"the {averages} is not {relation} {show(bound)} at {show(index)}")
    if not answer:
        index = integer(proof["index"], start, stop and stop + 1)
        averages.require_first_breach(relation, bound, start, index)
        return Verified(f"from {show(start)} on, the {averages} is first not {relation} {show(bound)} at {show(index)}")
    if stop is None:
        # At one place of the rounds, the surplus then never falls from one round to the next.
        require(not averages.cluster_past(relation, bound), "a cluster point is past it")
        require(sequence.ratio.denominator == 1, "the ratio is not whole, so one round does not decide")
    root = sequence.reaching(stop) if stop else sequence.rounds(start, more=1)
    require(averages.stay(relation, bound, root, start, stop or root.length), "some average breaks the bound")
    end = f"to {show(stop)}" if stop else "on"
    return Verified(f"from index {show(start)} {end}, the {averages} is {relation} {show(bound)}")


def crossing(problem: Json, answer: Json, proof: Json) -> Verified:
    averages = _Averages(problem, "relation bound start")
    relation, bound, start = string(problem["relation"]), rational(problem["bound"]), integer(problem["start"], 1)
    averages.require_first_breach(_OPPOSITE[relation], bound, start, integer(answer, start))
    return Verified(f"from index {show(start)} on, the {averages} is first {relation} {show(bound)} at {answer}")


def cluster(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind sequence")
    sequence = with_limits(problem["sequence"])
    claimed = [vector(masses, sequence.space.size) for masses in array(answer)]
    _same(claimed, sequence.corners())
    return Verified(f"the averages of {sequence} cluster on the closed line through {_shown(claimed)}")


def limit(
    name: str, choose: Callable[[Iterable[Fraction]], Fraction], problem: Json, answer: Json, proof: Json
) -> Verified:
    fields(problem, "kind sequence gamble")
    sequence = with_limits(problem["sequence"])
    gamble = vector(problem["gamble"], sequence.space.size)
    _same(rational(answer), choose(sequence.limits(gamble)))
    return Verified(f"the {name} of the averages of {sequence.space.show_gamble(gamble)} in {sequence} is {answer}")


def corner(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind sequence gamble phase")
    sequence, phase = with_limits(problem["sequence"]), integer(problem["phase"])
    gamble = vector(problem["gamble"], sequence.space.size)
    _same(rational(answer), sequence.limits(gamble)[phase])
    averages = f"the averages of {sequence.space.show_gamble(gamble)} in {sequence}"
    return Verified(f"at the start of phase {show(phase + 1)}, {averages} tend to {answer}")


def capital(problem: Json, answer: Json, proof: Json) -> Verified:
    averages = _Averages(problem, "lower upper index outcomes")
    lower, upper, index = rational(problem["lower"]), rational(problem["upper"]), integer(problem["index"], 1)
    require(lower <= upper, "the lower price is above the upper one")
    root, expected = averages.sequence.reaching(index), averages.values
    if problem["outcomes"] is None:
        paid, pairs = expected, {(letter, letter): count for letter, count in root.counts_to(index).items()}
        played = "in expectation"
    else:
        outcomes = StatedSequence(problem["outcomes"])
        require(outcomes.space.written == averages.sequence.space.written, "the outcomes are on another space")
        require(index <= MAX_WALK, "the prefix is too long to walk")
        paid = outcomes.values(averages.gamble)
        pairs = Counter(zip(root.first(index), outcomes.reaching(index).first(index)))
        played = f"on the outcomes of {outcomes}"
    bought = sum(n * (paid[seen] - upper) for (known, seen), n in pairs.items() if expected[known] > upper)
    sold = sum(n * (lower - paid[seen]) for (known, seen), n in pairs.items() if expected[known] < lower)
    _same(rational(answer), bought + sold)
    prices = f"{averages.sequence.space.show_gamble(averages.gamble)} at {show(lower)} and {show(upper)}"
    return Verified(
        f"a skeptic who knows {averages.sequence} and trades {prices} has {answer} after {show(index)} steps, {played}"
    )


KINDS = {
    "length": length,
    "letter": letter,
    "equals": subsequences.equals,
    "average": average,
    "frequencies": frequencies,
    "lowest": partial(extreme, "lowest", ">="),
    "highest": partial(extreme, "highest", "<="),
    "stays": stays,
    "crossing": crossing,
    "cluster": cluster,
    "liminf": partial(limit, "liminf", min),
    "limsup": partial(limit, "limsup", max),
    "corner": corner,
    "capital": capital,
    "attainable": targets.attainable,
    "distance": targets.distance,
    "clusters_on": targets.clusters_on,
    "tube": tubes.tube,
    "coverage": tubes.coverage,
    "construction": tubes.construction,
}
