"""Deciding a law: the searches for a proof and for a counterexample take turns, the cheapest first."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from exact.core.answers import Evidence, Verdict
from exact.core.certificates import Certificate
from exact.errors import LimitError
from exact.theorems.always import populations
from exact.theorems.always.explanations import Wording, law_proof
from exact.theorems.always.extensions import Extensions
from exact.theorems.always.families import FAMILIES
from exact.theorems.always.laws import MAX_VARIABLES, Law
from exact.theorems.always.proofs import LawProver, OpenCase
from exact.theorems.always.refutations import refuted
from exact.theorems.always.trees import Tree, tree_json

# For each turn: the most points of a model, its fresh draws and generations, and the trials from the open case.
TURNS = ((3, 2, 2, 1), (6, 3, 20, 6), (9, 5, 100, 40))


def _proved(law: Law, trees: list[Tree]) -> Verdict:
    def certify() -> Certificate:
        return Certificate(law.to_json(), True, list(map(tree_json, trees)))

    reason = "it follows from coherence"
    if len(law.assumptions) > len(law.ranges.conditions):
        reason += " and the assumptions"
    if law.family != "coherent":
        reason += f", in every {FAMILIES[law.family]}"
    return Verdict(True, Evidence(certify, reason, partial(law_proof, law, trees)))


def decided(law: Law) -> Verdict:
    """Whether the law holds. If neither search succeeds, the reason says what was tried."""
    prover, models, largest = LawProver(law), 0, 0
    obstacle: Exception | None = None
    for effort, (most, draws, generations, trials) in enumerate(TURNS):
        stuck = None
        try:
            return _proved(law, prover.prove(effort))
        except OpenCase as failure:
            obstacle = stuck = failure
        except LimitError as limit:
            obstacle = limit
        sizes = populations.sizes(law, most)
        extensions = Extensions(law, stuck.facts, stuck.truths).candidates(trials) if stuck else iter(())
        for candidates in (populations.candidates(law, sizes, draws, generations, effort), extensions):
            if found := next((candidate for candidate in candidates if candidate.broken), None):
                return refuted(lambda: found, has_parameters=bool(law.parameters))
        if effort == 1 and law.arbitrary:  # a gamble on a null event counts for nothing only since it is bounded
            with suppress(OpenCase, LimitError):
                return _proved(bounded := law.with_bounds(), LawProver(bounded).prove(effort))
        models += populations.MODELS * len(sizes) * (draws + generations) + trials
        largest = max([largest, *sizes])
        if len(law.numbers) > MAX_VARIABLES:  # its parts are better decided one by one
            break
    tried = f"about {models:,} models" + (f", most of them on up to {largest} outcomes," if largest else "")
    return Verdict(None, Evidence(None, f"{_lack(law, prover, obstacle)}\n{tried} gave no counterexample"))


def _lack(law: Law, prover: LawProver, obstacle: Exception | None) -> str:
    if not isinstance(obstacle, OpenCase):
        return f"no proof was found: {obstacle}"
    wording = Wording(law)
    if obstacle.divisor is not None:
        divisor = wording.polynomial(obstacle.divisor)
        return f"it divides by {divisor}, which may be 0. Multiply it out, or write ({divisor} != 0) implies (...)"
    case = [f"{'' if truth else 'not '}{law.names[f't{place}']}" for place, truth in obstacle.truths.items()]
    case += wording.facts([fact for fact in obstacle.facts if not law.masses or "m" not in fact.key])
    bets = f"bets whose payoffs have a degree of up to {prover.degree} in the previsions and parameters"
    if prover.is_cut_short:
        bets += ", as far as the limit on work let them be tried,"
    return f"no proof was found: {bets} did not rule out that {', and '.join(case[-8:]) or 'it fails'}"
