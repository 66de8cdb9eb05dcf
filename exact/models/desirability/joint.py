"""One certificate for many answers about one model."""

from collections.abc import Iterable

from exact.core.answers import Answer
from exact.core.certificates import Certificate
from exact.errors import InputError


def joint_certificate(answers: Iterable[Answer]) -> Certificate:
    """One certificate for some answers about one model, which it states once.

    It is shorter than their own certificates together, and faster to check. Its ``answer`` lists theirs in order.

    >>> from exact import Model, P, Space, joint_certificate, verify
    >>> model = Model(Space("ab"), [P([1, 0]) >= "1/3"])
    >>> print(verify(joint_certificate([model.lower([2, 0]), model.is_desirable([3, -1])])).reason)
    accepted: lower([2, 0]) = 2/3 by natural extension
      [3, -1] is desirable
      on outcomes {a, b}, with the assessments
        P({a}) >= 1/3
    """
    certificates = []
    for answer in answers:
        if not isinstance(answer, Answer):
            raise InputError(f"a joint certificate is made of answers, not of a {type(answer).__name__}")
        certificates.append(answer.certificate)
    if not certificates:
        raise InputError("a joint certificate needs at least one answer")
    model = certificates[0].problem.get("model")
    shared, questions, proofs = {}, [], []
    for certificate in certificates:
        question = dict(certificate.problem)
        about = question.pop("model", None)
        if not question["kind"].startswith("model.") or (about is not model and about != model):
            raise InputError("the answers in a joint certificate must all come from one Model without parameters")
        proof = dict(certificate.proof)
        if "consistency" in proof:
            shared["consistency"] = proof.pop("consistency")
        questions.append(question)
        proofs.append(proof)
    problem = {"kind": "model.answers", "model": model, "questions": questions}
    return Certificate(problem, [certificate.answer for certificate in certificates], shared | {"proofs": proofs})
