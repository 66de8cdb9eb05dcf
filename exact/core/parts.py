"""Previsions as the parts of a certificate that draws a verdict, a choice or a variance from them."""

from __future__ import annotations

from exact.core.answers import Bounds, Value
from exact.core.certificates import Certificate, Json

_QUESTION = ("kind", "side", "gamble", "size")  # the keys of a prevision's problem that do not state the model


def as_part(prevision: Value | Bounds) -> Json:
    """A prevision as a part of a proof whose problem states the model."""
    certificate = prevision.certificate
    question = {key: part for key, part in certificate.problem.items() if key in _QUESTION}
    return {"question": question, "answer": certificate.answer, "proof": certificate.proof}


def stated_once(*previsions: Value | Bounds) -> Json:
    """The keys of a problem that state the model of some previsions."""
    problems = (prevision.certificate.problem for prevision in previsions)
    models = ({key: part for key, part in problem.items() if key not in _QUESTION} for problem in problems)
    model = max(models, key=lambda stated: len(str(stated)))  # a process is stated only as far as it is asked
    return {"of": model} | ({"updated": True} if "given" in model else {})


def resting_on(question: str, holds: bool, lower: Value | Bounds, **proof: object) -> Certificate:
    """The certificate of a verdict about a gamble with this lower prevision."""
    part = lower.certificate
    problem: Json = {"kind": f"previsions.{question}", "lower": part.problem}
    problem |= {"updated": True} if "given" in part.problem else {}
    return Certificate(problem, holds, {"answer": part.answer, "proof": part.proof, **proof})
