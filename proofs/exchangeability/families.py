"""Whole families of small assessments and sets. A `Model` is compared with the definitions on sets."""

from functools import cache
from itertools import combinations, permutations, product

from exact import CountSpace, EveryModel, GambleSet, Model, P, Space, desirable, ex, muhy, on_sequences, permuted
from proofs import entry

THREE = Space("abc")
SIGNS = [THREE.gamble(values) for values in product((-1, 0, 1), repeat=3)]
MIXED = [f for f in SIGNS if f.min() < 0 < f.max()]
EVENTS = [THREE.event(outcomes) for size in (1, 2) for outcomes in combinations(THREE, size)]


@entry(
    "Theorem 1, on all small assessments",
    "An assessment avoids non-positivity exactly when its conical hull with the positive gambles is coherent.",
    instances="each assessment of one or two gambles with the values -1, 0 and 1 on three outcomes.",
    wrong={"with partial loss in place of non-positivity": {"axiom": "WD1"}},
)
def natural_extension(axiom="D5"):
    for assessed in (each for size in (1, 2) for each in combinations(SIGNS, size)):
        gambles = GambleSet.of(THREE, assessed)
        hull = GambleSet.positive(THREE).union(gambles).conical_hull()
        tests = gambles.conical_hull().satisfies(axiom), hull.is_coherent()
        yield len({*map(bool, tests), bool(Model(THREE, map(desirable, assessed)).avoids_nonpositivity())}) == 1


@cache
def coherent_sets():
    """Each consistent pair of a lower prevision of 0 and a desirable gamble, as a model and as a set."""
    models = (Model(THREE, [P(f) >= 0, desirable(g)]) for f, g in product([*MIXED[:4], -EVENTS[0]], MIXED))
    return [(model, GambleSet.desirable_in(model)) for model in models if model.avoids_nonpositivity()]


SETS = "each consistent pair of one of five lower previsions and one of 12 desirable gambles, on three outcomes"


@entry(
    "Proposition 2, on a family of models",
    "The weakly desirable gambles satisfy WD1 to WD4.",
    instances=f"all gambles, for {SETS}. The model confirms the set on the gambles with values -1, 0 and 1.",
    wrong={"for the desirable gambles themselves": {"weakly": lambda gambles: gambles}},
)
def weak_desirability(weakly=GambleSet.weakly_desirable_gambles):
    for model, gambles in coherent_sets():
        found = weakly(gambles)
        yield found.satisfies("WD1", "WD2", "WD3", "WD4")
        yield all((f in found) == bool(model.is_weakly_desirable(f)) for f in SIGNS)


@entry(
    "Proposition 5, on a family of models",
    "An update of a coherent set is coherent.",
    instances=f"all gambles and every condition, for {SETS}.",
    wrong={"for the weakly desirable gambles": {"chosen": GambleSet.weakly_desirable_gambles}},
)
def updating(chosen=lambda gambles: gambles):
    for (_, gambles), event in product(coherent_sets(), EVENTS):
        yield chosen(gambles).restricted(event).is_coherent()


@entry(
    "Theorem 8, (ii) and (iii)",
    "A lower prevision is 0 on the differences with permutations exactly when it is 0 on their span.",
    supporting_step="""for every lower envelope on two and three tosses. By superadditivity, it is enough that each
    basis vector of either kind and its negative have lower prevision 0.""",
    wrong={"with one swap of three tosses in (ii)": {"orders": lambda numbers: [[2, 1, *numbers[2:]]]}},
)
def exchangeable_previsions(orders=permutations):
    for length in (2, 3):
        space = Space("ht") ** length
        basis = [space.event([x]) for x in space]
        differences = [f - permuted(f, order) for f in basis for order in orders(range(1, length + 1))]
        kernel = [f - ex(f) for f in basis]
        for assumed, concluded in permutations([differences, kernel]):
            every = EveryModel(space, [P(f) == 0 for f in dict.fromkeys(assumed)])
            for f in dict.fromkeys(concluded):
                yield every.always((every.lower(f) == 0) & (every.upper(f) == 0))


@entry(
    "Theorem 14, from count vectors",
    "The inverse image under MuHy of a coherent set on count vectors is exchangeable, and T gives the set back.",
    instances="all gambles, for each lexicographic order of the count vectors of two and of three tosses.",
    wrong={"with a set that leaves a count vector out of its order": {"skipped": 1}},
)
def representation(skipped=0):
    for length in (2, 3):
        counts = CountSpace(Space("ht"), length)
        for order in permutations(counts):
            counted = GambleSet.lexicographic(counts, [list(counts.event([m])) for m in order[skipped:]])
            gambles = counted.preimage(muhy, counts.base**length)
            yield gambles.is_exchangeable()
            yield counted.equals(gambles.preimage(on_sequences, counts))
            yield counted.equals(gambles.image(muhy))
