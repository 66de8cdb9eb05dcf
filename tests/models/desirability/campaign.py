"""Random problems against independent methods, with every certificate checked.

``python -m tests.models.desirability.campaign FIRST_SEED COUNT`` runs as many as asked. The tests run a share.
"""

import sys
from collections import Counter
from fractions import Fraction
from random import Random

from exact import InconsistentError, Model, P, Space, desirable
from tests.certificates import accepted
from tests.models.desirability import brute_force

SCALES = [1] * 6 + [Fraction(10) ** power for power in (-400, -30, -12, 15, 25, 400)]


def random_event(random, size):
    event = [random.randint(0, 1) for _ in range(size)]
    event[random.randrange(size)] = 1
    return event


def random_gamble(random, size, scaled):
    gamble = random_event(random, size) if random.random() < 0.4 else [random.randint(-2, 2) for _ in range(size)]
    if scaled:
        gamble[random.randrange(size)] += random.choice([0, 0, Fraction(1, 10**30), Fraction(-1, 10**9)])
    return gamble


def random_assessments(random, space, count, scaled, kinds=("lower", "lower", "upper", "closed")):
    """Assessments that are often tight at a measure with zeros, and the bets that they stand for."""
    size, assessments, bets = len(space), [], []
    masses = [random.choice([0, 0, 1, 2]) for _ in space]
    for _ in range(count):
        kind, scale = random.choice(kinds), random.choice(SCALES) if scaled else 1
        gamble = [value * scale for value in random_gamble(random, size, scaled)]
        given = random_event(random, size) if kind != "closed" and random.random() < 0.4 else [1] * size
        weights = [mass * inside for mass, inside in zip(masses, given)]
        weights = weights if any(weights) else [random.randint(1, 2) * inside for inside in given]
        sign = -1 if kind == "upper" else 1
        bound = Fraction(sum(w * value for w, value in zip(weights, gamble)), sum(weights))
        bound -= sign * scale * random.choice([0, 0, 0, Fraction(1, 2), Fraction(1, 4), Fraction(-1, 4 * count**2)])
        payoff = [sign * (value - bound) * inside for value, inside in zip(gamble, given)]
        if bets and "closed" in kinds and random.random() < 0.15:  # the same vector in two roles
            kind, (earlier, where) = "closed", random.choice(bets)
            payoff = random.choice([earlier, [int(x in where) for x in space]] if where else [earlier])
        if kind == "closed":
            assessments.append(desirable(payoff))
            bets.append((payoff, set()))
        else:
            prevision = P(gamble, None if all(given) else space.gamble(given))
            assessments.append(prevision >= bound if kind == "lower" else prevision <= bound)
            bets.append((payoff, {x for x in range(size) if given[x]}))
    return assessments, bets


def _agree(answer, expected):
    assert accepted(answer) == expected, (answer, expected)


def _met(bets, payoff, where):
    if not where:
        return brute_force.desirable(bets, payoff)
    return brute_force.lower(bets, payoff, [int(x in where) for x in range(len(payoff))]) >= 0


def small_problem(seed):
    """Every kind of question about one small model, against Fourier-Motzkin elimination."""
    random = Random(seed)
    size, scaled = random.randint(1, 4), random.random() < 0.3
    space, units = Space(range(size)), [[int(x == y) for x in range(size)] for y in range(size)]
    assessments, bets = random_assessments(random, space, random.randint(0, 3), scaled)
    model, consistent = Model(space, assessments), not brute_force.desirable(bets, [0] * size)
    _agree(model.avoids_nonpositivity(), consistent)
    _agree(model.avoids_sure_loss(), not brute_force.loses(bets, [1] * size))
    _agree(model.avoids_partial_loss(), not any(brute_force.loses(bets, unit) for unit in units))
    gamble, given = random_gamble(random, size, scaled), random_event(random, size)
    if not consistent:
        _agree(model.is_coherent(), False)
        try:
            model.lower(gamble)
        except InconsistentError:
            return "inconsistent"
        raise AssertionError("an inconsistent model gave a value")
    condition, opposite = space.gamble(given), [-value for value in gamble]
    lower = brute_force.lower(bets, gamble, [1] * size)
    _agree(model.lower(gamble), lower)
    _agree(model.upper(gamble, condition), -brute_force.lower(bets, opposite, given))
    _agree(model.lower(gamble, condition, rule="regular"), brute_force.regular_lower(bets, gamble, given))
    tight = all(brute_force.lower(bets, p, [int(x in where) for x in space]) == 0 for p, where in bets if where)
    _agree(model.is_coherent(), tight)
    marginal = [value - lower for value in gamble]
    _agree(model.is_desirable(marginal), brute_force.desirable(bets, marginal))
    addends = units + [payoff for payoff, where in bets if not where]
    _agree(model.is_weakly_desirable(marginal), all(brute_force.with_any_part(bets, marginal, g) for g in addends))
    updated, conditional = model.given(condition), brute_force.lower(bets, gamble, given)
    called_off = [(value - conditional) * inside for value, inside in zip(gamble, given)]
    _agree(updated.is_desirable(called_off), brute_force.desirable(bets, called_off))
    if seed % 4 == 0:
        _whole_cones(random, model, bets, condition, called_off)
    return "condition at probability zero" if brute_force.lower(bets, given, [1] * size) == 0 else "positive condition"


def _whole_cones(random, model, bets, condition, called_off):
    space = model.space
    generators = accepted(model.generators())
    listed = [(list(g.gamble), set() if g.closed else {x for x in space if g.margin[x]}) for g in generators]
    listed = [bet for bet in listed if bet[1] or sum(map(bool, bet[0])) > 1]
    assert all(_met(listed, *bet) for bet in bets)
    assert all(_met(bets, *bet) for bet in listed)
    assessments, others = random_assessments(random, space, random.randint(0, 2), False)
    other = Model(space, assessments)
    if not other.avoids_nonpositivity():
        return
    _agree(model.implies(other), all(_met(bets, *bet) for bet in others))
    _agree(model.equals(model.corrected()), True)
    updated = model.given(condition)
    for verdict in (updated.is_weakly_desirable(called_off), updated.implies(other.given(condition))):
        if verdict.status != "undecided":
            accepted(verdict)


def medium_problem(seed):
    """Batches on a model that is large enough for the float search, against the exact simplex of PPL."""
    random = Random(seed)
    size, scaled = random.randint(5, 40), random.random() < 0.5
    space = Space(range(size))
    assessments, bets = random_assessments(random, space, random.randint(4, 40), scaled, ("lower", "upper"))
    model, gambles = Model(space, assessments), [random_gamble(random, size, scaled) for _ in range(12)]
    _agree(model.avoids_sure_loss(), _by_ppl(bets, gambles[0], [1] * size) is not None)
    if not accepted(model.avoids_nonpositivity()):
        return "inconsistent"
    for gamble, value in zip(gambles, model.lower_many(gambles)):
        _agree(value, _by_ppl(bets, gamble, [1] * size))
    given = random_event(random, size)
    natural = accepted(model.lower(gambles[0], space.gamble(given)))
    regular = _by_ppl(bets, gambles[0], given)
    _agree(model.lower(gambles[0], space.gamble(given), rule="regular"), natural if regular is None else regular)
    return "medium"


def _by_ppl(bets, gamble, given):
    from math import lcm

    import ppl

    def expression(values):
        scale = lcm(*(Fraction(value).denominator for value in values))
        return ppl.Linear_Expression([int(value * scale) for value in values], 0), scale

    program = ppl.MIP_Problem(len(gamble))
    for x in range(len(gamble)):
        program.add_constraint(ppl.Variable(x) >= 0)
    for payoff, _ in bets:
        program.add_constraint(expression(payoff)[0] >= 0)
    program.add_constraint(expression(given)[0] == 1)
    objective, scale = expression([-value * inside for value, inside in zip(gamble, given)])
    program.set_objective_function(objective)
    if not program.is_satisfiable():
        return None
    best = program.optimal_value()
    return -Fraction(int(best.numerator), int(best.denominator) * scale)


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    kinds = Counter()
    for seed in range(first, first + count):
        try:
            kinds[(medium_problem if seed % 50 == 1 else small_problem)(seed)] += 1
        except Exception as error:
            print(f"seed {seed}: {type(error).__name__}: {str(error)[:300]}", flush=True)
            kinds["FAILED"] += 1
    print(dict(kinds))
    sys.exit("FAILED" in kinds)
