"""Estimators on sequences, and the estimability of intervals."""

from bisect import bisect_left, bisect_right
from collections import Counter
from fractions import Fraction
from itertools import accumulate, compress, pairwise
from math import gcd, prod

from ...allowance import room, spend
from ...printing import listed, show
from ...reading import Json, Space, Verified, array, boolean, fields, integer, mass_function, rational, require, vector
from ..sequences import averages as sequences
from ..sequences.words import MAX_WALK, Stated
from .divergences import check_decay, check_divergence, check_pinsker
from .graphs import integers
from .paths import Estimator, read_intervals, show_intervals, show_measures
from .previsions import DataModel, between, check_prevision

MAX_RATIOS = 1_000_000


def estimable(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind intervals")
    family = read_intervals(problem["intervals"])
    counted = [high != 0 and low != 1 for low, high in family]
    if boolean(answer):
        order = [integer(place) for place in array(proof["order"])]
        require(sorted(order) == list(compress(range(len(family)), counted)), "the order misses an interval")
        neighbours = pairwise(map(family.__getitem__, order))
        require(all(a[1] < b[0] or a == b for a, b in neighbours), "an interval is not below the next")
        return Verified(f"{show_intervals(family)} are disjoint but for [0, 0] and [1, 1], and so estimable")
    i, j = map(integer, array(proof["pair"]))
    require(counted[i] and counted[j], "[0, 0] and [1, 1] are no obstacle")
    first, second = sorted([family[i], family[j]])
    require(first != second and first[1] >= second[0], "these are not two intervals that meet")
    return Verified(f"{show_intervals(family)} are not estimable, since {show_intervals([first, second])} meet")


def one_length(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind length")
    length = rational(problem["length"])
    require(0 <= length <= 1, "no interval has that length")
    require(boolean(answer) == (length in (0, 1)), "the intervals of one length are disjoint exactly for 0 and 1")
    return Verified(f"the intervals of length {show(length)} are {'' if answer else 'not '}estimable")


def interval(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind intervals margin ones length")
    n, estimator = integer(problem["length"], 1), Estimator(problem["intervals"], problem["margin"])
    ones = integer(problem["ones"], below=n + 1)
    found = estimator(ones, n)
    shown = " and ".join("undefined" if end is None else show(end) for end in found)
    require([None if end is None else rational(end) for end in array(answer)] == found, f"the estimates are {shown}")
    return Verified(f"from {show(ones)} ones in {show(n)} outcomes, with {estimator}, the estimates are {shown}")


def trajectory(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind sequence gamble starts")
    sequence = Stated(problem["sequence"])
    gamble = vector(problem["gamble"], sequence.space.size)
    starts = [integer(start, 1, n + 1) for n, start in enumerate(array(problem["starts"]), 1)]
    values, scale = integers(sequence.values(gamble))
    letters = sequence.reaching(len(starts)).first(len(starts))
    sums = list(accumulate(map(values.__getitem__, letters), initial=0))
    points = [array(point, 2) for point in array(answer, len(starts))]
    for side, sign in enumerate((1, -1)):
        unbeaten: list[int] = []  # by any later index
        for n, (start, claimed) in enumerate(zip(starts, vector([p[side] for p in points], len(points))), 1):
            while unbeaten and sign * (sums[unbeaten[-1]] * n - sums[n] * unbeaten[-1]) >= 0:
                unbeaten.pop()
            unbeaten.append(n)
            best = unbeaten[bisect_left(unbeaten, start)]
            right = claimed.numerator * best * scale == sums[best] * claimed.denominator
            require(right, "an estimate is not the extreme average in its window")
    name = sequence.space.show_gamble(gamble)
    return Verified(
        f"these are the Walley-Fine estimates of {name} in {sequence}, at indices 1 to {len(starts)}, "
        f"with windows that start at {listed(map(str, starts), len(starts))}"
    )


def oscillation(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind sequence gamble windows levels within")
    levels, within, windows = vector(problem["levels"], 2), rational(problem["within"]), array(problem["windows"])
    require(boolean(answer) and abs(levels[0] - levels[1]) > 2 * within, "the two levels are not apart")
    spans = [(integer(start), integer(stop)) for start, stop in map(array, windows)]
    require(spans == sorted(spans), "the windows are not in order")
    for place, (start, stop) in enumerate(windows):
        common = {"kind": "", "sequence": problem["sequence"], "gamble": problem["gamble"]}
        for relation, bound in ((">", levels[place % 2] - within), ("<", levels[place % 2] + within)):
            stated = {"relation": relation, "bound": show(bound), "start": start, "stop": show(integer(stop))}
            sequences.stays(common | stated, True, {})
    sequence = Stated(problem["sequence"])
    return Verified(
        f"in the windows {listed((f'{show(a)}..{show(b)}' for a, b in spans), len(spans))} of {sequence}, "
        f"all averages of {sequence.space.show_gamble(vector(problem['gamble'], sequence.space.size))} are in turn "
        f"within {show(within)} of {show(levels[0])} and of {show(levels[1])}"
    )


def selected(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind sequence rules index least")
    sequence, n, least = Stated(problem["sequence"]), integer(problem["index"], 1), integer(problem["least"], 1)
    rules = [Stated(rule) for rule in array(problem["rules"])]
    bits = [rule.values([Fraction(0), Fraction(1)]) for rule in rules]
    require(all(set(values) <= {0, 1} for values in bits), "a rule is not zeros and ones")
    if n > MAX_WALK:
        parts = [Stated(part) for part in array(proof)]
        sizes = [sum(b[x] * c for x, c in rule.reaching(n).counts_to(n).items()) for rule, b in zip(rules, bits)]
        lengths = [int(size) for size in sizes if size >= least]
        means = [part.mean(part.reaching(m).counts_to(m)) for part, m in zip(array(parts, len(lengths)), lengths)]
    else:
        kept = (map(list(map(int, b)).__getitem__, rule.reaching(n).first(n)) for rule, b in zip(rules, bits))
        counts = [Counter(compress(sequence.reaching(n).first(n), keep)) for keep in kept]
        means = [sequence.mean(found) for found in counts if found.total() >= least]
    require([vector(mean, sequence.space.size) for mean in array(answer)] == means, "the frequencies differ")
    gaps = ("that the rules select the stated subsequences: they are too long to walk",) * (n > MAX_WALK)
    return Verified(
        f"up to index {show(n)}, the frequencies of {sequence} are {show_measures(means)}\n"
        f"along those of these rules that select at least {show(least)}: {listed(map(str, rules), len(rules))}",
        gaps,
    )


def selection_bound(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind space model rules least within hoeffding")
    model, least, within = DataModel(problem, proof), integer(problem["least"], 1), rational(problem["within"])
    n, size, close = len(model.steps), model.space.size, []
    rules = [sorted({integer(step, 1, n + 1) for step in array(rule)}) for rule in array(problem["rules"])]
    for steps in (rule for rule in rules if len(rule) >= least):
        spend(40 * size * len(steps))
        uses = Counter(model.steps[step - 1] for step in steps)
        mean = [show(sum(model.measures[m][x] * times for m, times in uses.items()) / len(steps)) for x in range(size)]
        close.append({"type": "selected", "length": n, "steps": steps, "mean": mean, "within": problem["within"]})
    event = {"type": "not", "event": {"type": "and", "events": close}}
    question = {key: problem[key] for key in ("kind", "space", "model")} | {"side": "lower", "gamble": event}
    chance, (low, high) = rational(proof["probability"]), vector(proof["bound"], 2)
    exact = check_prevision(question, chance, chance, {"witness": None, "bound": None})
    rate = within**2 * least * (2 if boolean(problem["hoeffding"]) else Fraction(least, 2 * n))
    bound = check_decay({"kind": "", "factor": show(2 * size * len(rules)), "rate": show(rate)}, low, high, {})
    require(chance <= low if boolean(answer) else chance > high, "the probability and the bound compare otherwise")
    return Verified(f"the bound {'holds' if answer else 'fails'}, since\n{exact.statement}\n{bound.statement}")


def _by_likelihood(steps: list[tuple[list[int], list[int]]]) -> list[tuple[float, Fraction, int, int]]:
    """Each share ``p / (p + q)``, rounded and exact, with the summed masses ``p`` and ``q`` of its sequences."""
    classes, updates = {(1, 1): (1, 1)}, 0
    for first, second in steps:
        updates += len(classes) * len(first)
        require(len(classes) * len(first) <= MAX_RATIOS and updates <= 20 * MAX_RATIOS, "there are too many ratios")
        bits = max(next(iter(classes.values()))).bit_length()
        spend(25 * len(classes) * len(first), bits, bits)
        room(6 * len(classes) * len(first), bits)
        longer: dict[tuple[int, int], tuple[int, int]] = {}
        for p, q in ((p * x, q * y) for p, q in classes.values() for x, y in zip(first, second)):
            if common := gcd(p, q):
                so_far = longer.get(ratio := (p // common, q // common), (0, 0))
                longer[ratio] = so_far[0] + p, so_far[1] + q
        classes = longer
    return [(a / (a + b), Fraction(a, a + b), p, q) for (a, b), (p, q) in classes.items()]


def variation(problem: Json, answer: Json, proof: Json) -> Verified:
    """A start and an end favour the first law together when their shares sum to more than 1."""
    fields(problem, "kind space measures")
    size, (firsts, seconds) = Space(problem["space"]).size, array(problem["measures"])
    joint = [
        integers(mass_function(a, size) + mass_function(b, size)) for a, b in zip(firsts, array(seconds, len(firsts)))
    ]
    steps = [(masses[:size], masses[size:]) for masses, _ in joint]
    starts, ends = _by_likelihood(steps[: len(steps) // 2]), _by_likelihood(steps[len(steps) // 2 :])
    ends.sort()  # rounding keeps the order, and ties go to the Fraction
    keys, masses = [end[:2] for end in ends], ([end[2] for end in ends], [end[3] for end in ends])
    above = [list(accumulate(reversed(side), initial=0))[::-1] for side in masses]
    places = (bisect_right(keys, (q / (p + q), 1 - share)) for _, share, p, q in starts)
    excess = sum(p * above[0][place] - q * above[1][place] for (_, _, p, q), place in zip(starts, places))
    distance = Fraction(excess, prod(scale for _, scale in joint))
    require(rational(answer) == distance, f"the distance is {show(distance)}")
    laws = (show_measures([vector(measure, size) for measure in law]) for law in (firsts, seconds))
    return Verified(
        f"the total variation distance is {show(distance)}\nfrom the product of {' to that of '.join(laws)}"
    )


KINDS = {
    "estimable": estimable,
    "one_length": one_length,
    "interval": interval,
    "trajectory": trajectory,
    "oscillation": oscillation,
    "selected": selected,
    "selection_bound": selection_bound,
    "variation": variation,
    "decay": between(check_decay),
    "divergence": between(check_divergence),
    "pinsker": between(check_pinsker),
}
