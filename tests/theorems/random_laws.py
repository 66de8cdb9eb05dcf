"""Random claims about every model, tried against ordinary models that share no code with their search.

A claim that holds is checked in random models with null conditions. One that is refuted must be refuted by its own
claim file. Run ``python -m tests.theorems.random_laws FIRST LAST`` for a range of seeds.
"""

import sys
from collections import Counter
from random import Random

from exact import ExactError, check_text

CONDITIONS = ["A", "B", "not B", "A or B", "A and B", "f >= 0"]
EVENTS = [*CONDITIONS, "not A", "A and not B", "f > 0", "f >= g", "f = 1"]
GAMBLES = ["f", "f", "g", "-f", "f + g", "f - g", "B*f", "(not B)*f", "A*f", "abs(f)", "max(f, g)", "min(f, 0)", "f^2"]
GAMBLES += ["f*g", "f + A", "1*A - B", "f - lower(f)", "B*(f - lower(f | B))", "B*(f - regular_upper(f | B))", "f - k"]
SHAPES = ["{} {r} {}"] * 4 + ["{} {r} {} + {}", "{} {r} {}*{}", "{} {r} min({}, {})", "{} {r} max({}, {})"]
SHAPES += ["{} {r} {c}", "{}*{} {r} {c}", "{}^2 {r} {}", "abs({}) {r} {}"]


class Writer:
    """Draws from a few gambles and conditions, so that the parts of a claim bear on each other."""

    def __init__(self, random):
        self.random, self.conditions = random, random.sample(CONDITIONS, random.choice([1, 1, 2]))
        pool = random.choice([EVENTS, EVENTS[:5] + EVENTS[6:8], GAMBLES, GAMBLES + EVENTS])
        self.gambles = random.sample(pool, random.choice([1, 2, 2, 3])) + self.conditions[:1]
        self.used = set()

    def number(self):
        random = self.random
        gamble, side = random.choice(self.gambles), random.choice(["lower", "upper"])
        if random.random() < 0.15 and "f" in gamble:
            return f"{random.choice(['min', 'max'])}({gamble})"
        if random.random() < 0.45:
            return f"{side}({gamble})"
        self.used.add(condition := random.choice(self.conditions))
        return f"{'regular_' * (random.random() < 0.3)}{side}({gamble} | {condition})"

    def comparison(self, shapes):
        random = self.random
        if random.random() < 0.2:
            gamble = random.choice(["{}", "{}", "-({})", "B*({})", "({}) - 1/2"]).format(random.choice(self.gambles))
            return f"{'not ' * (random.random() < 0.3)}{random.choice(['', 'weakly_'])}desirable({gamble})"
        shape, relation = random.choice(shapes), random.choice(["<=", ">="] * 3 + ["<", ">", "="])
        numbers = [self.number() for _ in range(shape.count("{}"))]
        return shape.format(*numbers, r=relation, c=random.choice(["0", "0", "1", "1/2", "k"]))

    def claim(self):
        hypotheses = [f"({self.comparison(['{} {r} {c}'])})" for _ in range(self.random.choice([0, 0, 1, 1, 2]))]
        conclusion = self.comparison(SHAPES)
        return f"({' and '.join(hypotheses)}) implies ({conclusion})" if hypotheses else conclusion


def random_model(random, is_precise):
    """A claim file with no claim. Some outcomes have upper probability 0, and some events are empty."""
    names = [f"w{place}" for place in range(random.randint(1, 5))]

    def event():
        return f"{{{', '.join(random.sample(names, random.randint(1, len(names))))}}}"

    def gamble():
        return str([random.choice([-2, -1, 0, 0, 1, 1, 2]) for _ in names])

    lines = [f"outcomes {', '.join(names)}", f"let k = {random.choice(['0', '1/3', '1/2', '1'])}"]
    lines += [f"let {name} = {random.choice(['', '', 'not '])}{event()}" for name in "AB"]
    lines += [f"let {name} = {gamble()}" for name in "fg"]
    left = random.sample(names, len(names))
    while is_precise and left:
        layer, condition = left[: random.randint(1, len(left))], ", ".join(left)
        weights, left = [random.randint(1, 3) for _ in layer], left[len(layer) :]
        lines += [f"assume P({x} | {{{condition}}}) = {y}/{sum(weights)}" for x, y in zip(layer, weights)]
    for _ in range(0 if is_precise else random.randint(0, 4)):
        bound = random.choice(["0", "1/3", "1/2", "1"])
        options = [f"P({event()}) <= 0", f"P({event()}) >= {bound}", f"P({event()} | {event()}) >= {bound}"]
        options += [f"P({gamble()} | {event()}) >= 0", f"desirable({random.choice([gamble(), 'f', 'g', 'B*f'])})"]
        lines.append(f"assume {random.choice(options)}")
    return "\n".join(lines)


def trial(seed, models=20):
    """The status of one random claim, once nothing has contradicted it."""
    random = Random(seed)
    writer, family = Writer(random), random.choice(["coherent"] * 4 + ["precise"])
    claim = writer.claim()
    opening = f"events A, B\ngambles f, g\nparameter k in [0, 1]\nmodels {family}"
    [result] = check_text(f"{opening}\nclaim always {claim}").claims
    assert not result.uncovered, claim
    assert result.explain()
    if result.status == "refuted" and "As a claim file:" in result.reason:
        lines = [line.strip() for line in result.reason.partition("As a claim file:")[2].split("\n")]
        last = next(place for place, line in enumerate(lines) if line.startswith("claim"))
        [own] = check_text("\n".join(lines[: last + 1])).claims
        assert own.status == "refuted", (claim, result.reason)
        assert "inconsistent" not in own.reason, (claim, result.reason)
        assert "not tight" not in own.reason, (claim, result.reason)
    for _ in range(models if result.status == "holds" else 0):
        text = f"{random_model(random, family == 'precise')}\nclaim consistent\nclaim {claim}"
        try:
            consistent, own = check_text(text).claims
        except ExactError as error:  # the law is not about a model in which a condition is empty
            if "is empty" not in str(error) and "never equal" not in str(error):
                raise
            continue
        assert consistent.status == "refuted" or own.status == "holds", text
    return result.status, f"{family}: {claim}"


if __name__ == "__main__":
    counts = Counter()
    for seed in range(*map(int, sys.argv[1:3])):
        try:
            status, words = trial(seed)
        except (AssertionError, ExactError) as fault:
            status, words = "FAULT", str(fault)
        counts[status] += 1
        if status not in ("holds", "refuted"):
            print(seed, status, words, flush=True)
    print(dict(counts))
