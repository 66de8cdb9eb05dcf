"""Problems whose numbers are formulas, written for a person."""

from fractions import Fraction
from typing import cast

from ...arithmetic.formulas import RATIONAL
from ...arithmetic.infix import infix
from ...printing import listed, named, show
from ...reading import Json, Space, array, literal, string
from ..desirability.stated import Model
from ..sequences.words import without_letters

_NUMBERS = {"gamble", "given", "event", "measure", "measures", "points", "rows", "values", "value", "images"}
_NUMBERS |= {"bound", "optimism", "strength", "radius", "target", "point", "letter", "insert", "lower", "upper"}
_NUMBERS |= {"factors", "closed"}
_NUMBERS |= {"weights", "open", "closed", "columns", "offset"}


def _shown_number(code: object) -> Fraction:
    """Text stands in for a formula here, since nothing is computed with it."""
    return literal(code) if RATIONAL.fullmatch(string(code)) else cast(Fraction, infix(code))


def shown_model(written: Json) -> Model:
    """A model that is only to be printed, with its formulas as text."""
    model = Model(written | {"assessments": []}, _shown_number)
    model.assessments = array(written["assessments"])
    return model


def _is_endless(frame: Json) -> bool:
    return any("length" not in group for group in frame.get("groups", ()))


def outline(part: Json, key: str = "") -> str:
    """Any part of a problem, key by key."""
    if key == "space":
        return str(Space(part))
    if isinstance(part, dict) and "assessments" in part and not _is_endless(part["frame"]):
        return f"the model {shown_model(part)}\n"
    if isinstance(part, dict) and "rules" in part and "letters" in part:
        return without_letters(part)[1]
    if isinstance(part, dict):
        # A sparse vector has positions as its keys, and holds what its own key says.
        shown = (f"{named(name)}: {outline(value, key if name.isdigit() else name)}" for name, value in part.items())
        return f"({', '.join(shown)})"
    if isinstance(part, list):
        return f"[{listed((outline(item, key) for item in part), len(part))}]"
    if isinstance(part, str):
        return infix(part) if key in _NUMBERS else named(part)
    return show(part)


def about_listing(name: str, question: Json) -> str:
    """A question of the kinds ``listings.*``."""
    subject = outline(question["model"]) if name == "generators" else f"the set {outline(question['set'])}"
    vectors = outline(question.get("vectors", []), "points")
    asked = {
        "items": "",
        "size": "the number of ",
        "some": f"that {vectors} are among ",
        "all": f"that {vectors} are all ",
    }
    rows = ", each followed by its margin or by zeros," if name == "generators" and question["asked"] == "items" else ""
    return f"{asked[string(question['asked'])]}the {name}{rows} of {subject}"
