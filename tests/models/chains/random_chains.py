"""Small random chains with every kind of row, in which many masses may be zero."""

from fractions import Fraction as Q
from string import ascii_lowercase

from exact import CredalSet, Model, P, Space, contaminated, markov_chain, probability_intervals


def masses(random, size):
    weights = [random.choice([0, 0, 1, 2, 3]) for _ in range(size)]
    weights[random.randrange(size)] += 1
    return [Q(weight, sum(weights)) for weight in weights]


def row(random, states):
    size, kind = len(states), random.choice(range(7) if len(states) < 6 else [0, 1, 2, 3, 4, 6])
    points = [masses(random, size) for _ in range(random.randint(1, 3))]
    low, high = (list(map(choose, zip(*points))) for choose in (min, max))
    if kind == 0:
        return states.measure(points[0])
    if kind == 1:
        return CredalSet(states, points)
    if kind == 2:
        return probability_intervals(states, low, high)
    if kind == 3:
        return {state: (least, most) for state, least, most in zip(states, low, high) if most}
    if kind == 4:
        return contaminated(states.measure(points[0]), random.choice([0, Q(1, 3), 1]))
    if kind == 5:
        gamble = states.gamble([random.randint(-1, 2) for _ in states])
        return Model(states, [P(gamble) >= states.measure(points[0]).expectation(gamble)])
    return [{state: mass for state, mass in zip(states, point) if mass} for point in points]


def chain(random, size, length=None):
    states = Space(ascii_lowercase[:size])
    initial = random.choice([states.measure(masses(random, size)), CredalSet(states, [masses(random, size)] * 2)])
    initial = random.choice([initial, contaminated(states.measure(masses(random, size)), Q(1, 2))])
    return markov_chain(initial, {state: row(random, states) for state in states}, length)


def event(random, X, steps):
    """A nonempty event on some of the first steps."""
    while True:
        parts = [X[random.randint(1, steps)][random.choice(list(X.space))] for _ in range(3)]
        found = random.choice(
            [parts[0], parts[0] & parts[1], ~parts[0] & ~parts[1], parts[0].union(parts[1] & parts[2])]
        )
        if not found.is_empty:
            return found


def gamble(random, X, steps):
    def local():
        return X.at([Q(random.randint(-2, 2), random.choice([1, 2])) for _ in X.space], random.randint(1, steps))

    count = X.count("a", stop=steps)
    return random.choice(
        [local(), local() + local() * local() - 1, count, count + local(), event(random, X, steps) - local() / 2]
    )
