"""Estimators on sequences, and the estimability of intervals."""

from bisect import bisect_left, bisect_right
from collections import Counter
from fractions import Fraction
from itertools import accumulate, compress, pairwise, product
from math import gcd, prod

from ...allowance import room, spend
from ...printing import listed, show
from ...reading import (
    Json,
    Space,
    Verified,
    array,
    as_json,
    boolean,
    fields,
    formula_reader,
    integer,
    mass_function,
    rational,
    require,
    strings,
    vector,
    whole_numerators,
)
from ..sequences import averages as sequences
from ..sequences.words import MAX_WALK, StatedSequence
from .divergences import check_decay, check_divergence, check_pinsker
from .intervals import Estimator, read_intervals, show_intervals
from .paths import show_measures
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
    n = integer(problem["length"], 1)
    estimator = Estimator(problem["intervals"], problem["margin"])
    ones = integer(problem["ones"], below=n + 1)
    found = estimator(ones, n)
    shown = " and ".join("undefined" if end is None else show(end) for end in found)
    require([None if end is None else rational(end) for end in array(answer)] == found, f"the estimates are {shown}")
    return Verified(f"from {show(ones)} ones in {show(n)} outcomes, with {estimator}, the estimates are {shown}")


def trajectory(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind sequence gamble starts")
    sequence = StatedSequence(problem["sequence"])
    gamble = vector(problem["gamble"], sequence.space.size)
    starts = [integer(start, 1, n + 1) for n, start in enumerate(array(problem["starts"]), 1)]
    values, scale = whole_numerators(sequence.values(gamble))
    letters = sequence.reaching(len(starts)).first(len(starts))
    sums = list(accumulate(map(values.__getitem__, letters), initial=0))
    points = [array(point, 2) for point in array(answer, len(starts))]
    for side, sign in enumerate((1, -1)):
        unbeaten: list[int] = []  # by any later index
        for n, (start, claimed) in enumerate(zip(starts, vector(as_json([p[side] for p in points]), len(points))), 1):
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
    levels = vector(problem["levels"], 2)
    within = rational(problem["within"])
    windows = array(problem["windows"])
    require(boolean(answer) and abs(levels[0] - levels[1]) > 2 * within, "the two levels are not apart")
    spans = [(integer(start), integer(stop)) for start, stop in map(array, windows)]
    require(spans == sorted(spans), "the windows are not in order")
    for place, (start, stop) in enumerate(windows):
        common = {"kind": "", "sequence": problem["sequence"], "gamble": problem["gamble"]}
        for relation, bound in ((">", levels[place % 2] - within), ("<", levels[place % 2] + within)):
            stated = {"relation": relation, "bound": show(bound), "start": start, "stop": show(integer(stop))}
            sequences.stays(as_json(common | stated), as_json(True), as_json({}))
    sequence = StatedSequence(problem["sequence"])
    return Verified(
        f"in the windows {listed((f'{show(a)}..{show(b)}' for a, b in spans), len(spans))} of {sequence}, "
        f"all averages of {sequence.space.show_gamble(vector(problem['gamble'], sequence.space.size))} are in turn "
        f"within {show(within)} of {show(levels[0])} and of {show(levels[1])}"
    )


def selected(problem: Json, answer: Json, proof: Json) -> Verified:
    """The frequencies of a sequence along each selection rule that selects enough of its first letters."""
    fields(problem, "kind sequence rules index least")
    sequence = StatedSequence(problem["sequence"])
    n, least = integer(problem["index"], 1), integer(problem["least"], 1)
    rules = [StatedSequence(rule) for rule in array(problem["rules"])]
    selects = [rule.values([Fraction(0), Fraction(1)]) for rule in rules]  # by the letter of the rule
    require(all(set(values) <= {0, 1} for values in selects), "a rule is not zeros and ones")
    means, gaps = [], tuple[str, ...]()
    if n > MAX_WALK:
        sizes = []
        for rule, values in zip(rules, selects):
            sizes.append(sum(values[letter] * count for letter, count in rule.reaching(n).counts_to(n).items()))
        lengths = [int(size) for size in sizes if size >= least]
        for written, length in zip(array(proof, len(lengths)), lengths):
            part = StatedSequence(written)
            means.append(part.mean(part.reaching(length).counts_to(length)))
        gaps = ("that the rules select the stated subsequences: they are too long to walk",)
    else:
        for rule, values in zip(rules, selects):
            is_kept = map(list(map(int, values)).__getitem__, rule.reaching(n).first(n))
            counts = Counter(compress(sequence.reaching(n).first(n), is_kept))
            if counts.total() >= least:
                means.append(sequence.mean(counts))
    require([vector(mean, sequence.space.size) for mean in array(answer)] == means, "the frequencies differ")
    return Verified(
        f"up to index {show(n)}, the frequencies of {sequence} are {show_measures(means)}\n"
        f"along those of these rules that select at least {show(least)}: {listed(map(str, rules), len(rules))}",
        gaps,
    )


def selection_bound(problem: Json, answer: Json, proof: Json) -> Verified:
    """The chance that the frequencies stray along some rule is at most an exponential bound, or is not."""
    fields(problem, "kind space model rules least within hoeffding")
    model = DataModel(problem, proof)
    least, within = integer(problem["least"], 1), rational(problem["within"])
    n, size = len(model.steps), model.space.size
    close = []
    rules = [sorted({integer(step, 1, n + 1) for step in array(rule)}) for rule in array(problem["rules"])]
    for steps in (rule for rule in rules if len(rule) >= least):
        spend(40 * size * len(steps))
        uses = Counter(model.steps[step - 1] for step in steps)
        mean = [show(sum(model.measures[m][x] * times for m, times in uses.items()) / len(steps)) for x in range(size)]
        close.append({"type": "selected", "length": n, "steps": steps, "mean": mean, "within": problem["within"]})
    event = {"type": "not", "event": {"type": "and", "events": close}}
    question = {key: problem[key] for key in ("kind", "space", "model")} | {"side": "lower", "gamble": event}
    chance = rational(proof["probability"])
    low, high = vector(proof["bound"], 2)
    exact = check_prevision(as_json(question), chance, chance, as_json({"witness": None, "bound": None}))
    rate = within**2 * least * (2 if boolean(problem["hoeffding"]) else Fraction(least, 2 * n))
    bound = check_decay(
        as_json({"kind": "", "factor": show(2 * size * len(rules)), "rate": show(rate)}), low, high, as_json({})
    )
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
                ratio = p // common, q // common
                so_far = longer.get(ratio, (0, 0))
                longer[ratio] = so_far[0] + p, so_far[1] + q
        classes = longer
    return [(a / (a + b), Fraction(a, a + b), p, q) for (a, b), (p, q) in classes.items()]


def _by_paths(firsts: list[Json], seconds: list[Json], size: int) -> Fraction:
    """For masses that are formulas. Paths with the same factors, in any order, favour the same law."""
    classes: dict[tuple[tuple[str, str], ...], tuple[Fraction, Fraction]] = {(): (Fraction(1), Fraction(1))}
    for first, second in zip(firsts, seconds):
        spend(len(classes) * size * (50 + 2 * len(firsts)))
        room(len(classes) * size * len(firsts))
        step = zip(zip(strings(first), strings(second)), mass_function(first, size), mass_function(second, size))
        earlier, classes = classes, {}
        for (factors, (p, q)), (factor, x, y) in product(earlier.items(), step):
            so_far = classes.get(key := tuple(sorted([*factors, factor])), (0, 0))
            classes[key] = so_far[0] + p * x, so_far[1] + q * y
    return sum((p - q for p, q in classes.values() if p > q), Fraction(0))


def _by_sorting(firsts: list[Json], seconds: list[Json], size: int) -> Fraction:
    """A start and an end favour the first law together when their shares sum to more than 1."""
    pairs = zip(firsts, seconds)
    joint = [whole_numerators(mass_function(first, size) + mass_function(second, size)) for first, second in pairs]
    steps = [(masses[:size], masses[size:]) for masses, _ in joint]
    starts, ends = _by_likelihood(steps[: len(steps) // 2]), _by_likelihood(steps[len(steps) // 2 :])
    ends.sort()  # rounding keeps the order, and ties go to the Fraction
    keys = [(rounded, share) for rounded, share, _, _ in ends]
    first_masses, second_masses = [p for _, _, p, _ in ends], [q for _, _, _, q in ends]
    above = [list(accumulate(reversed(masses), initial=0))[::-1] for masses in (first_masses, second_masses)]
    places = (bisect_right(keys, (q / (p + q), 1 - share)) for _, share, p, q in starts)
    excess = sum(p * above[0][place] - q * above[1][place] for (_, _, p, q), place in zip(starts, places))
    return Fraction(excess, prod(scale for _, scale in joint))


def variation(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind space measures")
    size = Space(problem["space"]).size
    firsts, seconds = array(problem["measures"])
    method = _by_sorting if formula_reader.get() is None else _by_paths
    distance = method(array(firsts), array(seconds, len(firsts)), size)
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
