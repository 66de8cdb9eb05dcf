"""The counterexample to a law is an ordinary model, and each term is an ordinary question with its own proof.

A point of its space is an outcome of the law, with a value of each arbitrary gamble.
"""

from fractions import Fraction

from ....dispatch import check
from ....printing import show
from ....reading import Json, array, as_json, boolean, fields, integer, literal, require, vector
from ....sharing import remembering
from .families import SET_FUNCTIONS, belief_assessments, precise_assessments
from .laws import EXTREMES, NATURAL, QUALITIES, REGULAR, Law, Term
from .partial import ANYWHERE, FALSE, TRUE


def require_counterexample(law: Law, proof: Json) -> None:
    """The model meets the assumptions, and a claim is false in it."""
    fields(proof, "parameters points assessments answers", "layers")
    values = dict(zip(law.parameters, vector(proof["parameters"], len(law.parameters), literal)))
    outcomes = [integer(point[0], below=law.space.size) for point in array(proof["points"])]
    require(not law.has_every_outcome or len(set(outcomes)) == law.space.size, "an outcome is missing")
    points = [
        law.known_at(outcome) | dict(zip(law.arbitrary, map(literal, point[1:]), strict=True))
        for outcome, point in zip(outcomes, proof["points"])
    ]
    frame = {"type": "plain", "space": {"outcomes": list(map(str, range(len(points))))}}
    model = {"frame": frame, "assessments": _assessments(law, proof, values, outcomes)}
    with remembering():
        for place, (term, answer) in enumerate(zip(law.terms, array(proof["answers"], len(law.terms)))):
            codes = {key: code for key, code in zip(("gamble", "given"), term[1:]) if code is not None}
            tables = {key: [_number(law, code, values | point) for point in points] for key, code in codes.items()}
            values[f"t{place}"] = _value(as_json(model), term, tables, answer)
    require(
        all(law.value(code, ANYWHERE, values) == TRUE for code in law.assumptions),
        "an assumption fails",
    )
    require(any(law.value(code, ANYWHERE, values) == FALSE for code in law.claims), "no claim is false")


def _assessments(law: Law, proof: Json, values: dict[str, Fraction], outcomes: list[int]) -> list[Json]:
    """A precise model stays precise under more assessments. A set function has no others than its own."""
    more = array(proof["assessments"])
    if law.family in SET_FUNCTIONS:
        require(not more and outcomes == list(range(law.space.size)), "the model is more than a set function")
        return list(belief_assessments([mass for name, mass in values.items() if name[0] == "m"], len(outcomes)))
    return [*precise_assessments(array(proof["layers"]), len(outcomes)), *more] if law.family == "precise" else more


def _number(law: Law, code: str, values: dict[str, Fraction]) -> Fraction:
    value = law.value(code, ANYWHERE, values)
    assert value is not None  # all names have numbers, and a gamble divides by constants alone
    return Fraction(value.top)


def _value(model: Json, term: Term, tables: dict[str, list[Fraction]], written: Json) -> Fraction:
    if term.word in EXTREMES:
        return (min if term.word == "infimum" else max)(tables["gamble"])
    question = {"kind": f"model.{term.word}", "model": model} | {key: list(map(show, x)) for key, x in tables.items()}
    if term.word == "almost_desirable":
        question |= {"kind": "model.lower", "rule": "natural"}
    elif term.word in NATURAL | REGULAR:
        rule = "regular" if term.word in REGULAR else "natural"
        question |= {"kind": f"model.{term.word.removeprefix('regular_')}", "rule": rule}
    answer, proof = array(written, 2)
    require(not check(question, answer, proof).uncovered, "an answer of the model has no whole proof")
    if term.word == "almost_desirable":
        return Fraction(literal(answer) >= 0)
    return Fraction(boolean(answer)) if term.word in QUALITIES else literal(answer)
