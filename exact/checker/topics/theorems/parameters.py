"""The kinds ``parameters.*``: formulas and claims about every value of some parameters.

On each cell of a cover, the ordinary proofs are checked with formulas in place of numbers.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple, TypeAlias, cast

from ...allowance import released
from ...arithmetic.formulas import Field, Value, conjuncts
from ...arithmetic.infix import infix
from ...arithmetic.rational_functions import Cell, open_order
from ...dispatch import check
from ...kernel.cells import cells, closed_span, point_cell
from ...printing import listed, named, printable
from ...reading import (
    Json,
    Rejected,
    Verified,
    array,
    as_json,
    boolean,
    fields,
    formula_reader,
    integer,
    literal,
    rational,
    require,
    string,
    strings,
)
from ...sharing import not_remembering, remembering
from .. import listings
from ..desirability import model
from ..desirability.stated import Model
from ..exchangeability.polynomials import with_length
from . import always, convexity, forms
from .wording import about_listing, outline, shown_model

OUTSIDE, INCONSISTENT = "outside", "inconsistent"

# The questions that an inconsistent model answers too.
ABOUT_CONSISTENCY = (
    "model.avoids_sure_loss",
    "model.avoids_partial_loss",
    "model.avoids_nonpositivity",
    "model.coherent",
)


Rows: TypeAlias = tuple[list[Fraction], ...]


@dataclass(frozen=True)
class Written:
    """An ``answer`` of several formulas, which is compared only as it is written."""

    answer: Json


Outcome: TypeAlias = Value | Rows | Written | str


def _coherent(problem: Json, answer: Json, proof: Json) -> Verified:
    """One bound that is not tight refutes coherence. A proof about all of them would hold on far smaller pieces."""
    if "loose" not in proof:
        return model.coherent(problem, answer, proof)
    bound = problem["model"]["assessments"][integer(proof["loose"])]
    query = as_json({key: bound[key] for key in ("gamble", "given") if key in bound}) | problem | {"rule": "natural"}
    side = {"lower": "lower", "upper": "upper"}[string(bound["type"])]
    model.prevision(side, query, proof["value"], proof)
    is_updated = Model(problem["model"] | {"assessments": []}).frame.is_updated
    require(
        not boolean(answer) and not is_updated and rational(proof["value"]) != rational(bound["bound"]),
        "no bound is loose",
    )
    return Verified("")


# The keys of the kinds that are put in words, beside the kind, and those that they may have.
_KEYS = {
    **dict.fromkeys(ABOUT_CONSISTENCY, ("model", "")),
    **dict.fromkeys(("model.lower", "model.upper"), ("model gamble rule", "given")),
    **dict.fromkeys(("model.implies", "model.equals"), ("model other", "")),
    **{f"model.{how}desirable": ("model gamble", "") for how in ("", "marginally_", "almost_", "weakly_")},
    "always.claim": ("model arbitrary terms claim", ""),
    "form.process": ("space type side gamble rule", "measures set given"),
    "form.cluster": ("sequence gamble which", ""),
    **{f"listings.{name}": ("set asked", "vectors") for name in ("vertices", "facets", "equalities")},
    "listings.generators": ("model asked", "vectors"),
    "form.urn": ("frame gamble counts", ""),
}
_OWN_CHECKS: dict[str, Callable[..., Verified]] = {"model.coherent": _coherent, **forms.FORMS}

# The questions that an empty credal set answers too.
_ABOUT_MEMBERS = ("credal.empty", "credal.contains", "credal.includes", "credal.equals", "listings.vertices")
_NO_MODELS = frozenset(["assessments", "frame", "space"])  # a model that is put below these would not be printed
_WITHOUT_MODELS = ("axioms.", "estimation.", "sequences.")  # these state none, and may not print one that is put in
_RECURRENCE = "chains.by_step"
_BETWEEN_BOUNDS = ("exchangeability.lower", "exchangeability.upper")
# The kinds whose checks use nothing of a number but arithmetic and order.
_KINDS = {*_KEYS, *_ABOUT_MEMBERS, "credal.lower", "credal.upper", "unanswered"}
_KINDS |= {"credal.lower_variance", "credal.upper_variance"}
_KINDS |= {f"sequences.{name}" for name in ("letter", "equals", "average", "lowest", "highest", "stays", "crossing")}
_KINDS |= {f"sequences.{name}" for name in ("liminf", "limsup", "corner", "clusters_on", "capital")}
_KINDS |= {"sequences.distance", "sequences.attainable", "sequences.tube", "estimation.variation"}
_KINDS |= {f"setfunctions.{name}" for name in ("value", "equals", "choquet", "n_monotone", "axioms")}
_KINDS |= {f"exchangeability.{name}" for name in ("dirichlet_lower", "dirichlet_upper", "draws", "invariant")}
_KINDS |= {*_BETWEEN_BOUNDS, "exchangeability.extendable"}
_KINDS |= {
    "chains.value",
    "chains.eventually",
    "chains.hitting_time",
    "chains.limit",
    _RECURRENCE,
    "networks.value",
    "choices.by_previsions",
}


def _require_kind(question: Json) -> None:
    kind = string(question["kind"])
    if kind.startswith("previsions."):
        kind = string(question["lower"]["kind"])
    require(kind in _KINDS or kind.startswith(("decisions.", "axioms.")), "a question of this kind takes no parameters")


def _lists_items(question: Json) -> bool:
    return string(question["kind"]).startswith("listings.") and question["asked"] == "items"


def _answer(field: Field, question: Json, answer: Json, proof: Json) -> Value | Rows | Written:
    """The answer to a question, once it is proved all over the cell. A choice says whether it keeps each option."""
    kind = string(question["kind"])
    if kind == "choices.by_previsions":
        for part in (*proof.get("lower", ()), *proof.get("upper", ()), *proof.get("differences", ())):
            _require_kind(part["question"])
    if kind in ("model.lower", "model.upper") and "corners" in proof:
        verified = convexity.prevision(field, question, answer, proof)
    elif kind in _OWN_CHECKS:
        verified = _OWN_CHECKS[kind](question, answer, proof)
    else:
        verified = check(question, answer, proof)
    require(not verified.uncovered, lambda: f"a part of an answer has no proof: {verified.uncovered[0]}")
    if kind.startswith(("decisions.", "choices.")):
        return [option["name"] in answer for option in question["options"]]
    if _lists_items(question):
        return tuple(list(map(field.number, row)) for row in answer)
    if kind == _RECURRENCE:
        return Written(answer)
    if kind in _BETWEEN_BOUNDS:
        require(field.number(answer["lower"]) == field.number(answer["upper"]), "the bounds do not meet")
        return field.number(answer["lower"])
    return answer if isinstance(answer, bool) else field.number(answer)


def _require_inconsistent(question: Json, proof: Json) -> None:
    """A model in the question is inconsistent, or a credal set in it is empty, so that it has no answer."""
    kind, path = question["kind"], array(proof.get("at", ["other" if proof.get("other") else "model"]))
    require(not ("at" in proof and "other" in proof), "the inconsistent model is named twice")
    is_shown = path[0] in ("model", "other", "set") if kind in _KEYS else not string(kind).startswith(_WITHOUT_MODELS)
    require(is_shown and _NO_MODELS.isdisjoint(path), "the inconsistent model is no part of the question")
    written = question
    for key in path:
        written = written[key if isinstance(key, int) else string(key)]
    stated = Model(with_length(written, integer(proof["length"])) if "length" in proof else written)
    has_answer = kind in ABOUT_CONSISTENCY + _ABOUT_MEMBERS and not stated.frame.is_updated
    has_answer |= kind == "exchangeability.extendable"
    require(not has_answer, "the question has an answer without consistency")
    stated.cone.desirable(stated.cone.zero, proof)
    if ("set" in path or "sets" in path) and not stated.frame.is_updated:
        require("avoids" not in kind, "the question has an answer for an empty set")
        require(all(stated.cone.desirable_or_zero(stated.cone.zero, proof).entries), "the bets do not lose surely")


@contextmanager
def reading_formulas(field: Field) -> Iterator[None]:
    """A context in which each topic reads formulas on the field's cell, and remembers nothing from another."""
    token, order = formula_reader.set(field.number), open_order.set(field)
    try:
        with not_remembering(), remembering(), released():
            yield
    finally:
        formula_reader.reset(token)
        open_order.reset(order)


class Lemma(NamedTuple):
    """The ``answers`` to some questions, as written and as proved, wherever the parameter is between two numbers."""

    low: Fraction
    high: Fraction
    answers: dict[int, tuple[Json, Value | Rows | Written]]


def _lemma(field: Field, questions: list[Json], written: Json) -> Lemma:
    low, high = map(literal, array(written["between"], 2))
    field.cell, field.answers, answers = closed_span(field, low, high), [], {}
    with reading_formulas(field):
        for key, part in written["proved"].items():
            place = integer(key)
            answers[place] = part["answer"], _answer(field, questions[place], part["answer"], part["proof"])
    return Lemma(low, high, answers)


def outcome(field: Field, problem: Json, proof: Json, lemmas: Sequence[Lemma] = ()) -> Outcome:
    """The value of the problem's formula all over the cell, or else OUTSIDE or INCONSISTENT."""

    @cache
    def recalled(place: int) -> dict[int, tuple[Json, Value | Rows | Written]]:
        low, high, answers = lemmas[place]
        require(low <= field.number(field.names[0]) <= high, "a lemma is about other values")
        return answers

    field.answers = []
    if not all(field.truth(condition) for condition in array(problem["range"])):
        return OUTSIDE
    questions = array(problem["questions"])
    count = integer(proof[INCONSISTENT]) if INCONSISTENT in proof else len(questions)
    answers = array(proof.get("answers", []) if INCONSISTENT in proof else proof["answers"])
    require(len(answers) == count or (INCONSISTENT in proof and not answers), "a question has no answer")
    with reading_formulas(field):
        for place, (answer, part) in enumerate(zip(answers, array(proof.get("proofs", []), len(answers)))):
            if "lemma" in part:
                stated, value = recalled(integer(part["lemma"]))[place]
                require(stated == answer, "a lemma has another answer")
            else:
                value = _answer(field, questions[place], answer, part)
            field.answers.append(cast(Value, value))  # a list is only ever the whole formula
        if INCONSISTENT in proof:
            _require_inconsistent(questions[count], proof)
            return INCONSISTENT
    if "conjuncts" in problem:
        return field.all_true(strings(problem["conjuncts"]))
    return field.value(problem["formula"])


def _conjuncts(formula: str, pieces: list[Json]) -> list[str]:
    """Those of a formula, in which questions that have the same number on every piece count as one."""
    columns = zip(*(array(piece["answers"]) for piece in pieces if "answers" in piece and INCONSISTENT not in piece))
    numbers = ((place, column) for place, column in enumerate(columns) if set(map(type, column)) == {str})
    first: dict[tuple[Json, ...], int] = {}
    same = {f"#{place}": f"#{first.setdefault(column, place)}" for place, column in numbers}
    return conjuncts(formula, same)


def is_stated(field: Field, found: Outcome, stated: Json) -> bool:
    """Whether an outcome is the one that is written, all over the cell."""
    if isinstance(found, Written):
        return json.dumps(stated) == json.dumps(found.answer)
    if isinstance(found, tuple):
        with reading_formulas(field):
            return listings.are_same(found, stated)
    if isinstance(found, bool | str | list):
        return json.dumps(stated) == json.dumps(found)
    return bool(field.number(stated) == found)


def _outcomes(field: Field, problem: Json, pieces: Iterator[Cell], proof: Json) -> Iterator[Outcome]:
    problem = problem | {"questions": _sharing_models(array(problem["questions"]))}
    lemmas = [_lemma(field, array(problem["questions"]), each) for each in array(proof.get("lemmas", []))]
    formula = string(problem["formula"])
    if lemmas and formula.endswith(" &"):
        problem = problem | {"conjuncts": _conjuncts(formula, array(proof["pieces"]))}
    for field.cell, piece in zip(pieces, array(proof["pieces"]), strict=True):
        try:
            found = outcome(field, problem, piece, lemmas)
        except Rejected as failure:
            raise Rejected(f"where {field.cell}: {failure}") from None
        yield found


def _sharing_models(questions: list[Json]) -> list[Json]:
    """The questions, with one object for the same model in a row, so that it is read once on each cell."""
    shared: list[Json] = []
    for question in questions:
        is_same = (
            shared and "model" in question and json.dumps(question["model"]) == json.dumps(shared[-1].get("model"))
        )
        shared.append(question | {"model": shared[-1]["model"]} if is_same else question)
    return shared


def _field(problem: Json) -> Field:
    """A cell need not answer a question, but it is printed. So one that is put in words has no further keys."""
    fields(problem, "kind parameters range questions formula")
    require(formula_reader.get() is None, "parameters are declared inside a cell of others")
    for place, question in enumerate(array(problem["questions"])):
        _require_kind(question)
        if _lists_items(question) or question["kind"] == _RECURRENCE:
            is_shown = problem["formula"] == f"#{place}" and place + 1 == len(problem["questions"])
            require(is_shown, "a list is no part of a formula")
        if question["kind"] in _KEYS:
            required, optional = _KEYS[string(question["kind"])]
            fields(question, f"kind {required}", optional)
    return Field(problem["parameters"])


def _question(question: Json) -> str:
    if question["kind"] not in _KEYS:
        return outline(question)
    kind = string(question["kind"]).partition(".")[2]
    if kind == "claim":
        return f"always {always.described(question)}"
    if string(question["kind"]).startswith("listings."):
        return about_listing(kind, question)
    if question["kind"] in forms.FORMS:
        return forms.described(question)
    stated = shown_model(question["model"])
    asked = f"{kind}({stated.show_query(question)})" if "gamble" in question else kind
    rule = f" by {named(string(question['rule']))} extension" if "rule" in question else ""
    other = f"\nand the other is {shown_model(question['other'])}" if "other" in question else ""
    return f"{asked}{rule}, {stated}{other}"


def _statement(opening: Callable[[], str], problem: Json) -> Verified:
    scope = ", ".join(map(infix, problem["range"])) or "no condition"
    lines = [f"the range of {', '.join(strings(problem['parameters']))} is given by {scope}"]
    lines += [f"#{place} is {_question(question)}" for place, question in enumerate(problem["questions"])]
    return Verified(lambda: "\n".join([opening(), *lines]))


def quantified(every: bool, problem: Json, answer: Json, proof: Json) -> Verified:
    """The formula is true for every value in the range, or for some. It is not true where a model is inconsistent."""
    field, holds = _field(problem), boolean(answer)
    whole = holds == every
    pieces = cells(field, proof["cover"]) if whole else iter([point_cell(field, proof["point"])])
    inconsistent = False
    for found in _outcomes(field, problem, pieces, proof):
        inconsistent |= found is INCONSISTENT
        expected = found is holds or found is (OUTSIDE if whole else None) or (found is INCONSISTENT and not holds)
        require(expected, lambda: f"where {field.cell}, the claim is {printable(str(found)).lower()}")  # noqa: B023
    scope = f"for {'every' if holds else 'no'} value in the range" if whole else f"where {field.cell}"
    if inconsistent:
        scope += " at which the models are consistent" if whole else ", since a model is inconsistent there"
    return _statement(lambda: f"{infix(problem['formula'])} {'holds' if holds or whole else 'fails'} {scope}", problem)


def _shown(found: Outcome, stated: Json) -> str:
    if isinstance(found, Written):
        return outline(stated)
    if isinstance(found, tuple):
        return outline(stated, "points")
    return str(stated).lower() if isinstance(found, bool | str | list) else infix(stated)


def piecewise(problem: Json, answer: Json, proof: Json) -> Verified:
    """The formula has the stated value on each cell of the stated cover."""
    field, lines = _field(problem), []
    fields(answer, "cover values")
    outcomes = _outcomes(field, problem, cells(field, answer["cover"]), proof)
    for found, stated in zip(outcomes, array(answer["values"]), strict=True):
        require(is_stated(field, found, stated), lambda: f"where {field.cell}, the value is not the one stated")
        if found is not OUTSIDE:
            lines.append(f"  {_shown(found, stated)} where {field.cell}")
    values = listed(lines, len(lines), separator="\n")
    return _statement(lambda: f"{infix(problem['formula'])} is\n{values}", problem)


KINDS: dict[str, Callable[..., Verified]] = {
    "every": partial(quantified, True),
    "some": partial(quantified, False),
    "piecewise": piecewise,
}
