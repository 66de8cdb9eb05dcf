"""The axioms for sets of desirable and of weakly desirable gambles, as rules."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from exact.core.answers import Evidence, Verdict
from exact.core.certificates import Certificate, Json
from exact.core.gambles import Gamble
from exact.core.spaces import Space, is_power
from exact.core.tables import label
from exact.errors import InputError, suggestion
from exact.models.desirability.sets.definitions import PieceUnion, certificate
from exact.models.desirability.sets.pieces import Comparison, Pieces, intersection, membership_json
from exact.models.desirability.sets.rules import Counterexample, Rule, Weights, decide
from exact.numbers.rationals import text

EVERYTHING: Pieces = ((),)
COHERENCE = ("D1", "D2", "D3", "D4")
NAMES = (*COHERENCE, "D5", "WD1", "WD2", "WD3", "WD4")


def orthant(space: Space, sign: int, *, zero: bool) -> Pieces:
    """The gambles that are at least 0, or at most 0 for the sign -1, with or without the zero gamble."""
    weak = tuple(Comparison(space.event([outcome]) * sign, ">=") for outcome in space)
    return (weak if zero else (*weak, Comparison(space.everything * sign, ">")),)


def singleton(gamble: Gamble) -> Pieces:
    return (tuple(Comparison(gamble.space.event([outcome]), "=", value) for outcome, value in gamble.items()),)


def axiom_name(written: object) -> str:
    name = label(written).strip().upper()
    if name not in NAMES:
        raise InputError(f"the axioms are {', '.join(NAMES)}, not {label(written)!r}{suggestion(name, NAMES)}")
    return name


def axiom(name: str, space: Space, pieces: Pieces, subspace: Pieces) -> Iterator[Rule]:
    """The rules that make up an axiom, for the gambles in a subspace."""

    def excludes(others: Pieces, what: str) -> Rule:
        return Rule(name, (intersection(pieces, others),), (), f"{{f}} {what}, and is in the set")

    if name == "D1":
        yield excludes(singleton(space.everything * 0), "is the zero gamble")
    elif name in ("D5", "WD1"):
        yield excludes(orthant(space, -1, zero=name == "D5"), "never gains")
    elif name in ("D2", "WD2"):
        gains = intersection(subspace, orthant(space, 1, zero=name == "WD2"))
        yield Rule(name, (gains,), pieces, "{f} never loses, and is not in the set")
    elif name in ("D4", "WD4"):
        failure = "{f} and {g} are in the set, and their sum {result} is not"
        yield Rule(name, (pieces, pieces), pieces, failure, lambda weights: [weights, weights])
    else:
        yield Rule(name, (pieces,), pieces, "{f} is in the set, and {factor} times it is not", scaled=True)
        if name == "WD3":
            failure = "{f} is in the set, and 0 times it is not"
            yield Rule(name, (pieces,), pieces, failure, lambda weights: [[0 * weight for weight in weights]])


def swaps(space: Space, pieces: Pieces, name: str) -> Iterator[Rule]:
    """Exchangeability or permutability, for each swap of two neighbouring variables. These generate all others."""
    if not is_power(space):
        raise InputError(f"{name} is about gambles on a power of one space, such as coin**2")
    for k in range(len(space.factors) - 1):
        images = [space.index((*x[:k], x[k + 1], x[k], *x[k + 2 :])) for x in space]
        swapped = f"with variables {k + 1} and {k + 2} swapped"

        def permuted(weights: Weights, images: list[int] = images) -> list[Weights]:
            return [[weights[image] for image in images]]

        def exchanged(weights: Weights, images: list[int] = images) -> list[Weights]:
            return [weights, [weight - weights[image] for weight, image in zip(weights, images)]]

        if name == "permutability":
            yield Rule(name, (pieces,), pieces, f"{{f}} is in the set, and {swapped} it is not", permuted)
        else:
            failure = f"{{f}} is in the set, but adding {{g}} less the same {swapped} gives {{result}}, which is not"
            yield Rule(name, (pieces, EVERYTHING), pieces, failure, exchanged)


def judged(problem: Json, sets: Mapping[str, PieceUnion], rules: Sequence[Rule], yes: str) -> Verdict:
    """Whether all the rules hold. A no has the ``axiom`` that fails, and the ``gambles`` that break it."""
    proofs = []
    for place, rule in enumerate(rules):
        found = decide(sets["set"].space, rule)
        if isinstance(found, Counterexample):
            return _refuted(problem, sets, place, rule, found)
        proofs.append(found)

    def explain() -> str:
        lines = (
            f"  {rule.name}: a counterexample would solve one of {sum(map(_leaves, trees))} systems of inequalities"
            for rule, trees in zip(rules, proofs)
        )
        closing = "For each system the certificate has multipliers that add its inequalities up to 0 > 0."
        return "\n".join([f"{yes[0].upper()}{yes[1:]}.", *lines, closing])

    return Verdict(True, Evidence(lambda: certificate(problem, sets, True, {"trees": proofs}), yes, explain))


def _leaves(tree: Json) -> int:
    return sum(map(_leaves, tree["cases"])) if "cases" in tree else 1


def _refuted(problem: Json, sets: Mapping[str, PieceUnion], place: int, rule: Rule, breach: Counterexample) -> Verdict:
    def certify() -> Certificate:
        members = [
            {"gamble": gamble.to_json(), **membership_json(pieces, gamble)}
            for pieces, gamble in zip(rule.premises, breach.gambles)
        ]
        proof = {"rule": place, "members": members, "factor": text(breach.factor)}
        return certificate(problem, sets, False, proof)

    words = rule.failure.format(**dict(zip("fg", breach.gambles)), factor=text(breach.factor), result=breach.result)
    return Verdict(False, Evidence(certify, f"{rule.name} fails: {words}", axiom=rule.name, **breach._asdict()))
