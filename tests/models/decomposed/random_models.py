"""Small random models of variables, with null conditions and with gambles that no bag holds."""

from fractions import Fraction
from functools import reduce
from operator import and_

from exact import DecomposedModel, P, Space, Variables, desirable


def event(draw, X, near=None):
    def single():
        place = draw.randint(1, X.length) if near is None else min(X.length, near + draw.randint(0, 1))
        return X.at(X.space.event([draw.choice(list(X.space))]), place)

    while True:
        parts = [single() for _ in range(draw.choice([1, 1, 1, 2, 2, 3, 5]))]
        kind = draw.random()
        if kind < 0.1 and near is None:
            found = X.count(X.space.outcome(0)).compare(draw.choice([">=", "==", "<"]), draw.randint(1, X.length))
        else:
            found = reduce(and_, parts) if kind < 0.7 else parts[0].union(*parts[1:])
        if not found.is_empty:
            return found


def gamble(draw, X, near=None):
    kind = draw.random()
    if kind < 0.45:
        return event(draw, X, near)
    total = sum(
        event(draw, X, near) * Fraction(draw.randint(-3, 3), draw.randint(1, 2)) for _ in range(draw.randint(1, 4))
    )
    if kind < 0.55 and near is None:
        return total + X.count(X.space.outcome(1)) / 2
    return abs(total - 1) if kind < 0.65 else total * event(draw, X, near) if kind < 0.75 else total


def assessment(draw, X):
    near = draw.randint(1, X.length) if draw.random() < 0.8 else None
    f = gamble(draw, X, near)
    if draw.random() < 0.15:
        return desirable(f - f.min() - (f.max() - f.min()) * draw.choice([0, Fraction(1, 4), Fraction(1, 2)]))
    prevision = P(f, given=event(draw, X, near) if draw.random() < 0.5 else None)
    share = draw.choice([0, Fraction(1, 5), Fraction(1, 3), Fraction(1, 2), 1]) * (f.max() - f.min())
    return prevision >= f.min() + share if draw.random() < 0.5 else prevision <= f.max() - share


def random_model(draw):
    values, length = draw.choice([("ab", 3), ("ab", 5), ("ab", 6), ("abc", 3), ("abc", 4)])
    X = Variables(Space(values), length)
    return X, DecomposedModel(X, [assessment(draw, X) for _ in range(draw.randint(0, 6))])


def table(model, f):
    """The gamble on all joint outcomes."""
    found = f.table(model.variables)
    return type(found)(model.space, found.vector)
