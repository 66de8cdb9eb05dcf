"""Whole families of small assessments and sets. A `Model` is compared with the definitions on sets."""

from itertools import combinations, permutations, product

from exact import CountSpace, GambleSet, Model, Space, desirable, muhy, on_sequences
from proofs import entry

THREE = Space("abc")
SIGNS = [THREE.gamble(values) for values in product((-1, 0, 1), repeat=3)]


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
