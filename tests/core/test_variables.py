"""A gamble over variables has one value at each outcome, whether it is read as a table, a diagram or a sum."""

import operator
import pickle
from fractions import Fraction as Q
from itertools import product
from math import prod
from random import Random

import pytest

from exact import CountSpace, InputError, LimitError, Space, Variables, rectangle
from exact.core.variables import Variable, intersection, on_variables, total

BITS, COLOURS = Space([0, 1]), Space("rgb")
X = Variables(BITS, 4)
COLOUR = Variable("colour", COLOURS)
ALL = [*map(X.variable, range(1, 5)), COLOUR]
OUTCOMES = list(product(*(variable.space for variable in ALL)))


def values(random, space):
    return space.gamble([Q(random.randint(-2, 2), random.choice([1, 1, 2])) for _ in space])


def leaf(random):
    """A gamble, and the function of an outcome that it should be."""
    kind, steps = random.randrange(5), random.sample(range(1, 5), random.randint(1, 3))
    if kind == 0:
        table = values(random, BITS ** len(steps))
        return X.at(table, *steps), lambda x: table[tuple(x[step - 1] for step in steps)]
    if kind == 1:
        table = values(random, CountSpace(BITS, len(steps)))
        return X.at(table, *steps), lambda x: table[tuple([x[s - 1] for s in steps].count(bit) for bit in BITS)]
    if kind == 2:
        table = values(random, COLOURS * BITS)
        return on_variables(table, [COLOUR, X.variable(steps[0])]), lambda x: table[x[4], x[steps[0] - 1]]
    if kind == 3:
        return X.count(1, start=min(steps), stop=max(steps)), lambda x: sum(x[min(steps) - 1 : max(steps)])
    return rectangle([BITS.event([1]), BITS.event([0])]).shifted(1), lambda x: int(x[1:3] == (1, 0))


def expression(random, depth):
    if not depth:
        return leaf(random)
    (f, at_f), (g, at_g) = expression(random, depth - 1), expression(random, random.randrange(depth))
    sign = random.choice([operator.add, operator.sub, operator.mul])
    return random.choice(
        [
            (sign(f, g), lambda x: sign(at_f(x), at_g(x))),
            (sign(Q(2, 3), f), lambda x: sign(Q(2, 3), at_f(x))),
            (f / (abs(g) + 1), lambda x: Q(at_f(x)) / (abs(at_g(x)) + 1)),
            (f.compare("<", g), lambda x: int(at_f(x) < at_g(x))),
            (f.compare(">", 0) & ~g.compare("==", 0), lambda x: int(at_f(x) > 0 and at_g(x) != 0)),
            (f.compare(">=", 1).union(g.compare("<=", 0)), lambda x: int(at_f(x) >= 1 or at_g(x) <= 0)),
        ]
    )


def along(diagram, order, outcome):
    state = 0
    for time, variable in zip(range(diagram.length), order):
        state = diagram.following(time, state, variable.space.index(outcome[ALL.index(variable)]))
    return Q(diagram.leaves[state], diagram.denominator)


@pytest.mark.parametrize("seed", range(60))
def test_every_reading_agrees_with_the_definition(seed):
    random = Random(seed)
    gamble, definition = expression(random, 3)
    expected, order = list(map(definition, OUTCOMES)), random.sample(ALL, len(ALL))
    diagram = gamble.diagram_over(order)
    assert [along(diagram, order, outcome) for outcome in OUTCOMES] == expected
    assert list(gamble.table(ALL)) == expected
    assert gamble.payoffs == sorted(set(expected))
    constant, summands = gamble.summands()
    assert [constant + sum(entries) for entries in zip(*(part.table(ALL) for part in summands))] == expected
    assert [prod(entries) for entries in zip(*(part.table(ALL) for part in gamble.factors()))] == expected
    assert pickle.loads(pickle.dumps(gamble)) == gamble != gamble + 1


def test_long_conjunctions_and_counts_have_few_states():
    Y = Variables(BITS, name="Y")
    ones = [Y[i].as_event() for i in range(1, 301)]
    everything, count = intersection(ones), total(ones)
    assert len(everything.variables) == len(everything.factors()) == 300
    assert max(map(everything.diagram.width, range(301))) == 2
    assert list(map(count.diagram.width, range(301))) == list(range(1, 302))
    assert not everything.is_empty and (everything & ~ones[17]).is_empty
    assert hash(everything) == hash(intersection(ones)) and len(str(count)) <= 400
    with pytest.raises(LimitError):
        list(count)


def test_a_deep_expression_on_few_variables_becomes_a_table():
    gamble = X[1] + X[2]
    for _ in range(100):
        gamble = abs(gamble - X[3])
    assert gamble([1, 1, 0]) == 2 and gamble([1, 1, 1]) == 0 and gamble([1, 0, 1]) == 1


@pytest.mark.parametrize(
    ("work", "message"),
    [
        (lambda: X[1] + Variables(Space([0, 1, 2]))[2], "variable X is on"),
        (lambda: (X[1] + X[2]).as_event(), "values other than 0 and 1"),
        (lambda: X[1] / (X[1] + X[2]), "division by zero"),
        (lambda: (X[1] + X[2]) * 0.5, "float"),
        (lambda: (X[1] + X[2]).table([X.variable(1)]), r"also about X\[2\]"),
        (lambda: on_variables(BITS.everything, [COLOUR]), "is needed here"),
    ],
)
def test_refusals(work, message):
    with pytest.raises(InputError, match=message):
        work()
