"""Reading a gamble on the first steps of a process. Each ready-made event is built here from its definition."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import combinations
from math import ceil, comb, floor, prod
from operator import eq, ge, gt, le, lt, ne
from typing import cast

from ...allowance import keep, spend
from ...arithmetic.counts import count_vectors
from ...arithmetic.graphs import TOO_LARGE, Graph, numbered
from ...kernel.recurrences import afford
from ...printing import listed, show, show_numbers
from ...reading import (
    Json,
    Number,
    Space,
    array,
    as_json,
    fields,
    integer,
    mass_function,
    rational,
    require,
    scaled_vector,
    string,
    vector,
    whole_numerators,
)
from .graphs import combined, from_the_start, ignored, machine
from .intervals import Estimator

MAX_STEPS = 100_000

Path = tuple[Graph[Number], str]  # a gamble, and its description


def _part(written: Json, space: Space) -> Path:
    """A gamble whose graph may skip the first steps."""
    graph, name = _TYPES[string(written["type"])](written, space)
    require(graph.end <= MAX_STEPS, TOO_LARGE)
    spend(3 * len(graph.layers or []) + 3 * len(graph.payoffs))
    columns = {id(column): len(column) for layer in graph.layers or [] for column in layer}
    keep(len(graph.payoffs) + sum(columns.values()) + len(graph.layers or []) * graph.outcomes)
    return graph, name


def _event(written: Json, space: Space) -> Path:
    graph, name = _part(written, space)
    require(set(graph.payoffs) <= {0, 1}, "a gamble stands where an event is needed")
    return graph, name


def read_path(written: Json, space: Space) -> Path:
    graph, name = _part(written, space)
    return from_the_start(graph), name


def read_event(written: Json, space: Space) -> Path:
    graph, name = _event(written, space)
    return from_the_start(graph), name


def _short(number: Fraction) -> int | Fraction:
    """Whole numbers add and hash far faster as integers."""
    return number.numerator if type(number) is Fraction and number.denominator == 1 else number


def _length(written: Json, keys: str) -> int:
    fields(written, f"type length {keys}")
    return integer(written["length"], 1, MAX_STEPS + 1)


def _table(written: Json, space: Space) -> Path:
    length = _length(written, "values")
    values = vector(written["values"], space.size ** min(length, 64))
    spend(40 * length)
    classes, payoffs = numbered(map(_short, values))
    layers: list[Sequence[Sequence[int]]] = []
    for _ in range(length):
        classes, futures = numbered(zip(*(classes[x :: space.size] for x in range(space.size))))
        shared: dict[Sequence[int], Sequence[int]] = {}
        layers.append([shared.setdefault(column, column) for column in zip(*futures)])
    sequences = Space(as_json({"product": [space.written] * length})) if length > 1 else space
    return Graph(space.size, length, payoffs, layers[::-1]), sequences.show_gamble(values)


def _at(written: Json, space: Space) -> Path:
    """A table on some steps, which ignores those in between."""
    fields(written, "type steps values")
    steps = [integer(step, 1, MAX_STEPS + 1) for step in array(written["steps"])]
    require(steps == sorted(set(steps)), "the steps are not in ascending order")
    table, name = _table(as_json({"type": "table", "length": len(steps), "values": written["values"]}), space)
    layers: list[Sequence[Sequence[int]]] = []
    for step, layer in zip(steps, table.layers or []):
        layers += [ignored(space.size, len(layer[0]))] * (step - steps[0] - len(layers))
        layers.append(layer)
    shown = listed(map(str, steps), len(steps))
    return table._replace(length=len(layers), layers=layers, skipped=steps[0] - 1), f"({name}) at the steps {shown}"


def _counts(written: Json, space: Space) -> Path:
    length = _length(written, "values")
    counts = Space(as_json({"counts": space.written, "total": length}))
    values = vector(written["values"], counts.size)
    return Graph(space.size, length, values), f"{counts.show_gamble(values)} on the counts of {length} outcomes"


def _rectangle(written: Json, space: Space) -> Path:
    """A state says whether every outcome so far was in its side. The outcomes of a side share a column."""
    fields(written, "type sides")
    sides = array(written["sides"])
    require(bool(sides), "the sides are not events")
    states = [1]
    layers: list[Sequence[Sequence[int]]] = []
    for side in sides:
        entries, one = scaled_vector(side, space.size)
        values = list(dict.fromkeys(entries))
        require(set(values) <= {0, one}, "the sides are not events")
        keep(space.size)
        reached, states = numbered(inside * value // one for inside in states for value in values)
        columns = {value: reached[place :: len(values)] for place, value in enumerate(values)}
        layers.append(list(map(columns.__getitem__, entries)))
    graph = Graph(space.size, len(layers), states, layers).merged()
    return graph, f"the rectangle {listed(map(space.show_written, sides), len(sides))}"


def _shift(written: Json, space: Space) -> Path:
    fields(written, "type steps gamble")
    steps = integer(written["steps"], below=MAX_STEPS)
    graph, name = _part(written["gamble"], space)
    return graph._replace(skipped=graph.skipped + steps), f"({name}) from step {steps + 1} on"


def _not(written: Json, space: Space) -> Path:
    fields(written, "type event")
    graph, name = _event(written["event"], space)
    return graph.paying(1 - payoff for payoff in graph.payoffs), f"not ({name})"


def _and(written: Json, space: Space) -> Path:
    fields(written, "type events")
    parts = [_event(event, space) for event in array(written["events"])]
    graph = combined([graph for graph, _ in parts], min)
    return graph, listed((f"({name})" for _, name in parts), len(parts), separator=" and ")


def read_summands(written: Json, space: Space) -> tuple[list[Graph[Number]], int | Fraction, str]:
    """The summands of a sum, which may skip the first steps, its constant, and its description."""
    fields(written, "type terms constant")
    terms = [(_short(rational(factor)), *_part(part, space)) for factor, part in map(array, array(written["terms"]))]
    constant = _short(rational(written["constant"]))
    name = listed((f"{show(factor)} * ({name})" for factor, _, name in terms), len(terms), 6, " + ")
    summands = [part.paying(factor * payoff for payoff in part.payoffs) for factor, part, _ in terms]
    return summands, constant, f"{name} + {show(constant)}"


def _sum(written: Json, space: Space) -> Path:
    summands, constant, name = read_summands(written, space)
    graph = combined(summands, sum)
    return graph.paying(payoff + constant for payoff in graph.payoffs), name


def _product(written: Json, space: Space) -> Path:
    fields(written, "type gambles")
    parts = [_part(gamble, space) for gamble in array(written["gambles"])]
    return combined([graph for graph, _ in parts], prod), " * ".join(f"({name})" for _, name in parts)


def _compare(written: Json, space: Space) -> Path:
    fields(written, "type gamble relation bound")
    graph, name = _part(written["gamble"], space)
    bound = rational(written["bound"])
    holds = {"<": lt, "<=": le, "==": eq, "!=": ne, ">=": ge, ">": gt}[string(written["relation"])]
    event = graph.paying(int(holds(payoff, bound)) for payoff in graph.payoffs)
    return event, f"({name}) {written['relation']} {show(bound)}"


def _map(written: Json, space: Space) -> Path:
    fields(written, "type gamble images")
    graph, name = _part(written["gamble"], space)
    images = [vector(pair, 2) for pair in array(written["images"])]
    require([value for value, _ in images] == sorted(set(graph.payoffs)), "these are not the gamble's values")
    shown = listed((f"{show(value)} as {show(image)}" for value, image in images), len(images), 6)
    image_of: dict[Number, Number] = {pair[0]: pair[1] for pair in images}
    return graph.paying(map(image_of.__getitem__, graph.payoffs)), f"({name}) with {shown}"


def _weak_law(written: Json, space: Space) -> Path:
    n, within = _length(written, "measures within"), rational(written["within"])
    measures = [mass_function(measure, space.size) for measure in array(written["measures"])]
    require(space.size <= 12, TOO_LARGE)
    afford((comb(n + space.size - 1, n) + 10 * len(measures)) * 2**space.size)
    spans = []
    for size in range(1, space.size):  # a complement sets the same condition, so the last outcome is left out
        for event in combinations(range(space.size - 1), size):
            masses = [sum(measure[x] for x in event) for measure in measures]
            spans.append((event, floor(n * (min(masses) - within)), ceil(n * (max(masses) + within))))
    spend(comb(n + space.size - 1, n) * (20 + 5 * len(spans)))
    vectors = count_vectors(n, space.size)
    payoffs = [int(all(low < sum(c[x] for x in event) < high for event, low, high in spans)) for c in vectors]
    name = f"at step {n} every relative frequency is within {show(within)} of the range of {show_measures(measures)}"
    return Graph(space.size, n, payoffs), name


def show_measures(measures: list[list[Fraction]]) -> str:
    return listed(map(show_numbers, measures), len(measures), 6)


class _Averages:
    """The running averages of a gamble from step ``start`` to step ``length``. Its values are ``gains / scale``."""

    def __init__(self, written: Json, space: Space, keys: str = "") -> None:
        self.length = _length(written, f"gamble start within {keys}")
        self.start = integer(written["start"], 1, self.length + 1)
        self.within = rational(written["within"])
        values = vector(written["gamble"], space.size)
        self.gains, self.scale = whole_numerators(values)
        self.name = f"the averages of {space.show_gamble(values)} at steps {self.start} to {self.length}"


def _convergence(written: Json, space: Space) -> Path:
    """A state is the sum so far, and the range of final sums that are within reach and agree with the past."""
    averages = _Averages(written, space)
    n, gains = averages.length, averages.gains
    least, most = min(gains), max(gains)
    top, bottom = (averages.within * averages.scale).as_integer_ratio()

    def move(step: int, state: tuple[int, int, int] | None, outcome: int) -> tuple[int, int, int] | None:
        if state is None:
            return None
        total, low, high = state
        total += gains[outcome]
        low = max(low, total + least * (n - step))
        high = min(high, total + most * (n - step))
        if step >= averages.start:
            low = max(low, n * (total * bottom - step * top) // (step * bottom) + 1)
            high = min(high, (n * (total * bottom + step * top) - 1) // (step * bottom))
        return (total, low, high) if low <= high else None

    start = cast(tuple[int, int, int] | None, (0, least * n, most * n))
    graph = machine(space.size, n, start, move, lambda state: int(state is not None))
    return graph, f"{averages.name} are within {show(averages.within)} of the last"


def _estimate(written: Json, space: Space) -> Path:
    """The least average is close when none is too low, and some is low enough. A state says whether one was."""
    averages = _Averages(written, space, "target side")
    sign, extreme = {"lower": (1, "least"), "upper": (-1, "greatest")}[string(written["side"])]
    target, within = rational(written["target"]), averages.within
    ends = [(sign * target + margin) * averages.scale for margin in (-within, within)]
    (low, high), per = whole_numerators(ends)

    def move(step: int, state: tuple[int, bool] | None, outcome: int) -> tuple[int, bool] | None:
        if state is None:
            return None
        total, was_low_enough = state
        total += sign * averages.gains[outcome]
        if step < averages.start:
            return total, was_low_enough
        if total * per <= low * step:
            return None
        return total, was_low_enough or total * per < high * step

    start = cast(tuple[int, bool] | None, (0, False))
    graph = machine(space.size, averages.length, start, move, lambda state: int(state is not None and state[1]))
    return graph, f"the {extreme} of {averages.name} is within {show(within)} of {show(target)}"


def _selected(written: Json, space: Space) -> Path:
    """A state is the count of each outcome at the selected steps."""
    n, within = _length(written, "steps mean within"), rational(written["within"])
    steps = {integer(step, 1, n + 1) for step in array(written["steps"])}
    mean = vector(written["mean"], space.size)

    def move(step: int, counts: tuple[int, ...], x: int) -> tuple[int, ...]:
        spend(len(counts) // 4)
        return (*counts[:x], counts[x] + 1, *counts[x + 1 :]) if step in steps else counts

    def close(counts: tuple[int, ...]) -> int:
        spend(80 * len(counts))
        return int(all(abs(Fraction(count, len(steps)) - mass) < within for count, mass in zip(counts, mean)))

    shown = listed(map(str, sorted(steps)), len(steps))
    name = f"the frequencies at the steps {shown} are within {show(within)} of {show_measures([mean])}"
    return machine(space.size, n, (0,) * space.size, move, close), name


def _interval_estimate(written: Json, space: Space) -> Path:
    n, one = _length(written, "intervals margin one target"), integer(written["one"], below=2)
    require(space.size == 2, "the estimators are for two outcomes")
    estimator, target = Estimator(written["intervals"], written["margin"]), vector(written["target"], 2)
    payoffs = [int(estimator(counts[one], n) == target) for counts in count_vectors(n, 2)]
    name = f"with {estimator}, the estimate for {space.label(one)} at step {n} is [{', '.join(map(show, target))}]"
    return Graph(2, n, payoffs), name


_TYPES: dict[str, Callable[[Json, Space], Path]] = {
    "table": _table,
    "at": _at,
    "counts": _counts,
    "rectangle": _rectangle,
    "shift": _shift,
    "not": _not,
    "and": _and,
    "sum": _sum,
    "product": _product,
    "compare": _compare,
    "map": _map,
    "weak_law": _weak_law,
    "convergence": _convergence,
    "estimate": _estimate,
    "selected": _selected,
    "interval_estimate": _interval_estimate,
}
