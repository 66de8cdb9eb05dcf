"""Which kind of theorem a claim becomes."""

from __future__ import annotations

from exact.core.certificates import Json
from exact.formats.lean.counterexamples import LeanCounterexample
from exact.formats.lean.laws import LeanLaw
from exact.formats.lean.outcomes import LeanOutcomes
from exact.formats.lean.syntax import NotExported
from exact.formats.lean.theorems import Theorem


def theorem_of(certificate: Json, outcomes: LeanOutcomes) -> Theorem | LeanLaw:
    """A true law is stated for every model, a false one by its counterexample, and any other claim as it stands."""
    terms = certificate["problem"]["terms"]
    if not any("always." in term.get("ask", "") for term in terms if isinstance(term, dict)):
        return Theorem(outcomes).certified(certificate)
    *parts, law = terms
    if isinstance(law, list) or not all("data" in part for part in parts):
        raise NotExported("a law is part of a larger statement")
    problem = {key: terms[place]["data"] for key, place in law["with"].items()}
    given = certificate["proof"]["questions"][0]
    if law["ask"] == "always.claim" and given["answer"]:
        return LeanLaw(problem, given["proof"], outcomes.definitions)
    if law["ask"] == "always.law" and not given["answer"]:
        return LeanCounterexample(problem, given["proof"], outcomes.definitions)
    raise NotExported("Lean has the laws that are linear in unconditional previsions")
