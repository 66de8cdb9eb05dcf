"""Linear identities at several sizes, each on a basis. One side lists the sequences, and the other counts."""

from collections import Counter
from fractions import Fraction
from itertools import permutations, product

from exact import (
    CountSpace,
    GambleSet,
    Space,
    atom_size,
    count_vector,
    ex,
    likelihood,
    muhy,
    on_sequences,
    permuted,
    shifted,
)
from proofs import entry

SIZES = [(Space("ht"), n) for n in (2, 3, 4, 5)] + [(Space("abc"), n) for n in (2, 3)] + [(Space("abcd"), 2)]
SCOPE = "2 categories with up to 5 variables, 3 with up to 3, and 4 with 2"


def basis(space):
    return [space.event([outcome]) for outcome in space]


def splits():
    """Each size, with each sample of the first variables that leaves some to predict."""
    for base, length in SIZES:
        for seen in range(1, length):
            for sample in base**seen:
                yield base, length, sample


def called_off(base, length, samples, gamble):
    """The gamble on the last variables, paid only when the first ones show one of the samples."""
    seen = len(samples[0])
    return (base**length).gamble(lambda x: gamble[x[seen:]] if x[:seen] in samples else 0)


@entry(
    "Equations (18) to (20)",
    "MuHy is the average over the sequences with given counts, and their number is the multinomial coefficient.",
    proved_at_a_fixed_size=f"for every gamble, on {SCOPE}.",
    wrong={"with the sum in place of the average": {"power": 0}},
)
def averages(power=1):
    for base, length in SIZES:
        counts = CountSpace(base, length)
        sizes = Counter(count_vector(base, x) for x in base**length)
        yield all(sizes[m] == atom_size(m) for m in counts)
        for x in base**length:
            m = count_vector(base, x)
            yield muhy((base**length).event([x])) == counts.event([m]) * Fraction(1, sizes[m] ** power)


@entry(
    "Equations (35) to (37)",
    "The average over all permutations is T after MuHy, MuHy after T is the identity, and MuHy ignores permutations.",
    proved_at_a_fixed_size=f"for every gamble, on {SCOPE}.",
    wrong={"averaging over all permutations but one": {"skipped": 1}},
)
def diagram(skipped=0):
    for base, length in SIZES:
        orders = list(permutations(range(1, length + 1)))[skipped:]
        for f in basis(base**length):
            images = [permuted(f, order) for order in orders]
            yield sum(images) / len(orders) == on_sequences(muhy(f)) == ex(f)
            yield all(muhy(g) == muhy(f) for g in {*images, ex(f)})
        yield all(muhy(on_sequences(g)) == g for g in basis(CountSpace(base, length)))


@entry(
    "Theorem 14, for all sets",
    """MuHy takes the positive gambles onto the positive ones, and its kernel is the span of the differences with
    permutations. So it pairs the exchangeable coherent sets with the coherent sets on count vectors, and it commutes
    with natural extension, which is Theorem 16.""",
    supporting_step="for every set of gambles, on 2 categories with up to 4 variables and on 3 with 2.",
    wrong={"with swaps of the first two variables only": {"stop": 2}},
)
def quotient(stop=None):
    for base, length in (size for size in SIZES if size[0].size ** size[1] <= 16 and size[0].size < 4):
        space, numbers = base**length, list(range(1, length + 1))
        swaps = [[*numbers[: k - 1], k + 1, k, *numbers[k + 1 :]] for k in numbers[:stop][:-1]]
        span = GambleSet.generated(space, closed=[f - permuted(f, swap) for f in basis(space) for swap in swaps])
        yield span.equals(muhy(GambleSet.unknown(space)) == 0)
        yield GambleSet.positive(space).image(muhy).equals(GambleSet.positive(CountSpace(base, length)))


@entry(
    "Proposition 12, for all sets",
    """A difference with a permutation of the remaining variables, called off unless the sample is seen, is in the
    kernel of MuHy. So adding it keeps a gamble desirable after the update.""",
    supporting_step=f"for every exchangeable set and every sample, on {SCOPE}.",
    wrong={"for the difference of any two gambles": {"rearranged": lambda rest, x: rest}},
)
def updating(rearranged=lambda rest, x: sorted(set(permutations(x)))):
    for base, length, sample in splits():
        rest = base ** (length - len(sample))
        differences = (rest.event([x]) - rest.event([y]) for x in rest for y in rearranged(rest, x))
        yield all(not any(muhy(called_off(base, length, [sample], f))) for f in differences)


@entry(
    "Proposition 13, for all sets",
    """Under MuHy, a gamble that is called off unless the counts are seen is a positive multiple of the one called off
    unless a sample with those counts is seen. By Proposition 7, each is desirable when the other is.""",
    supporting_step=f"for every exchangeable set, every sample and every gamble, on {SCOPE}.",
    wrong={"with the factor 1": {"factor": lambda counts: 1}},
)
def sufficiency(factor=atom_size):
    for base, length, sample in splits():
        alike, times = sorted(set(permutations(sample))), factor(count_vector(base, sample))
        yield all(
            muhy(called_off(base, length, alike, f)) == times * muhy(called_off(base, length, [sample], f))
            for f in basis(base ** (length - len(sample)))
        )


@entry(
    "Proposition 17",
    """A gamble on the remaining counts is desirable after an update exactly when it was desirable before, once it is
    multiplied by the likelihood and shifted by the observed counts.""",
    supporting_step=f"""for every exchangeable set and all observed counts, on {SCOPE}. That gamble is MuHy of the one
    that is called off unless the counts are seen.""",
    wrong={"without the likelihood": {"power": 0}},
)
def updating_counts(power=1):
    for (base, length), seen in product(SIZES, range(1, 5)):
        for counts in CountSpace(base, seen) if seen < length else ():
            alike = [x for x in base**seen if count_vector(base, x) == counts]
            chances = likelihood(base, counts, length - seen)
            yield all(
                muhy(called_off(base, length, alike, on_sequences(g))) == shifted(chances**power * g, counts)
                for g in basis(chances.space)
            )


@entry(
    "Lemma 18, at more sizes",
    "No gamble in the kernel of ex is at most 0, apart from the zero gamble.",
    proved_at_a_fixed_size=f"on {SCOPE}.",
    wrong={"for the kernel of ex on the first sequence only": {"stop": 1}},
)
def kernel(stop=None):
    for base, length in SIZES:
        f = GambleSet.unknown(base**length)
        weights = [stop is None or place < stop for place in range(base.size**length)]
        yield (ex(f) * list(map(int, weights)) == 0).satisfies("WD1")
