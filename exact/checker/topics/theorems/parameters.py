"""The kinds ``parameters.*``: formulas and claims about every value of some parameters.

On each cell of a cover, the ordinary proofs are checked with formulas in place of numbers.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from ...allowance import released
from ...kernel.cells import cells, spot
from ...kernel.formulas import Field, infix, shown_model
from ...kernel.rational_functions import Cell
from ...printing import listed, named, printable
from ...reading import Json, Rejected, Verified, array, boolean, fields, integer, require
from ..desirability import model
from ..desirability.stated import Model, Reader
from . import always, forms

OUTSIDE, INCONSISTENT = "outside", "inconsistent"

# The questions that an inconsistent model answers too.
ABOUT_CONSISTENCY = (
    "model.avoids_sure_loss",
    "model.avoids_partial_loss",
    "model.avoids_nonpositivity",
    "model.coherent",
)


def _coherent(problem: Json, answer: Json, proof: Json, number: Reader) -> Verified:
    """One bound that is not tight refutes coherence. A proof about all of them would hold on far smaller pieces."""
    if "loose" not in proof:
        return model.coherent(problem, answer, proof, number)
    bound = problem["model"]["assessments"][integer(proof["loose"])]
    query = {key: bound[key] for key in ("gamble", "given") if key in bound} | problem | {"rule": "natural"}
    side = {"lower": "lower", "upper": "upper"}[bound["type"]]
    model.prevision(side, query, proof["value"], proof, number)
    is_updated = Model(problem["model"] | {"assessments": []}).frame.is_updated
    require(
        answer is False and not is_updated and number(proof["value"]) != number(bound["bound"]), "no bound is loose"
    )
    return Verified("")


QUESTIONS: dict[str, Callable[..., Verified]] = {
    **{f"model.{name}": check for name, check in model.KINDS.items() if name != "generators"},
    "model.coherent": _coherent,
    "always.claim": always.claim,
    **forms.FORMS,
}


# The keys of each question, beside its kind, and those that it may have. A cell need not answer it, but it is printed.
_KEYS = {
    **dict.fromkeys(ABOUT_CONSISTENCY, ("model", "")),
    **dict.fromkeys(("model.lower", "model.upper"), ("model gamble rule", "given")),
    **dict.fromkeys(("model.implies", "model.equals"), ("model other", "")),
    **{f"model.{how}desirable": ("model gamble", "") for how in ("", "marginally_", "almost_", "weakly_")},
    "always.claim": ("model arbitrary terms claim", ""),
    "form.process": ("space type measures side gamble rule", "given"),
    "form.cluster": ("sequence gamble which", ""),
    "form.urn": ("frame gamble counts", ""),
}


def inside(field: Field, problem: Json) -> bool:
    return all(field.truth(condition) for condition in array(problem["range"]))


def answered(field: Field, question: Json, answer: Json, proof: Json) -> Any:
    """The answer to a question, once it is proved all over the cell."""
    verified = QUESTIONS[question["kind"]](question, answer, proof, field.number)
    require(not verified.uncovered, "a part of an answer has no proof")
    return answer if type(answer) is bool else field.number(answer)


def outcome(field: Field, problem: Json, proof: Json) -> Any:
    """The value of the problem's formula all over the cell, or else OUTSIDE or INCONSISTENT."""
    if not inside(field, problem):
        return OUTSIDE
    questions = array(problem["questions"])
    if INCONSISTENT in proof:
        question = questions[integer(proof[INCONSISTENT])]
        require(question["kind"] not in ABOUT_CONSISTENCY, "the question has an answer without consistency")
        cone = Model(question["other" if proof.get("other") else "model"], field.number).cone
        cone.desirable(cone.zero, proof)
        return INCONSISTENT
    found = zip(questions, array(proof["answers"], len(questions)), array(proof["proofs"], len(questions)))
    return field.value(problem["formula"], [answered(field, *each) for each in found])


def _outcomes(field: Field, problem: Json, pieces: Iterator[Cell], proofs: Json) -> Iterator[Any]:
    for field.cell, proof in zip(pieces, array(proofs), strict=True):
        try:
            with released():
                found = outcome(field, problem, proof)
        except Rejected as failure:
            raise Rejected(f"where {field.cell}: {failure}") from None
        yield found


def _field(problem: Json) -> Field:
    fields(problem, "kind parameters range questions formula")
    for question in array(problem["questions"]):
        required, optional = _KEYS[question["kind"]]
        fields(question, f"kind {required}", optional)
    return Field(problem["parameters"])


def _question(question: Json) -> str:
    kind = question["kind"].partition(".")[2]
    if kind == "claim":
        return f"always {always.described(question)}"
    if question["kind"] in forms.FORMS:
        return forms.described(question)
    stated = shown_model(question["model"])
    asked = f"{kind}({stated.show_query(question)})" if "gamble" in question else kind
    rule = f" by {named(question['rule'])} extension" if "rule" in question else ""
    other = f"\nand the other is {shown_model(question['other'])}" if "other" in question else ""
    return f"{asked}{rule}, {stated}{other}"


def _statement(opening: str, problem: Json) -> Verified:
    scope = ", ".join(map(infix, problem["range"])) or "no condition"
    lines = [opening, f"the range of {', '.join(problem['parameters'])} is given by {scope}"]
    lines += [f"#{place} is {_question(question)}" for place, question in enumerate(problem["questions"])]
    return Verified("\n".join(lines))


def quantified(every: bool, problem: Json, answer: Json, proof: Json) -> Verified:
    """The formula is true for every value in the range, or for some. It is not true where a model is inconsistent."""
    field, holds, claim = _field(problem), boolean(answer), infix(problem["formula"])
    whole = holds == every
    pieces = cells(field, proof["cover"]) if whole else iter([spot(field, proof["point"])])
    inconsistent = False
    for found in _outcomes(field, problem, pieces, proof["pieces"]):
        inconsistent |= found is INCONSISTENT
        expected = found is holds or found is (OUTSIDE if whole else None) or (found is INCONSISTENT and not holds)
        require(expected, lambda: f"where {field.cell}, the claim is {printable(str(found)).lower()}")  # noqa: B023
    scope = f"for {'every' if holds else 'no'} value in the range" if whole else f"where {field.cell}"
    if inconsistent:
        scope += " at which the models are consistent" if whole else ", since a model is inconsistent there"
    return _statement(f"{claim} {'holds' if holds or whole else 'fails'} {scope}", problem)


def piecewise(problem: Json, answer: Json, proof: Json) -> Verified:
    """The formula has the stated value on each cell of the stated cover."""
    field, lines = _field(problem), []
    fields(answer, "cover values")
    outcomes = _outcomes(field, problem, cells(field, answer["cover"]), proof["pieces"])
    for found, stated in zip(outcomes, array(answer["values"]), strict=True):
        plain = isinstance(found, bool | str)
        same = type(stated) is type(found) and stated == found if plain else field.number(stated) == found
        require(same, lambda: f"where {field.cell}, the value is not the one stated")
        if found is not OUTSIDE:
            lines.append(f"  {str(stated).lower() if plain else infix(stated)} where {field.cell}")
    values = listed(lines, len(lines), separator="\n")
    return _statement(f"{infix(problem['formula'])} is\n{values}", problem)


KINDS: dict[str, Callable[..., Verified]] = {
    "every": partial(quantified, True),
    "some": partial(quantified, False),
    "piecewise": piecewise,
}
