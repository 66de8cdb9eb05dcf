"""A statement holds for every value in a range that has whole-number parameters, or for some.

``whole`` lists those parameters in order, each with its first value: a sum of whole numbers and earlier ones. Putting
``first + n`` for each ``n``, the last one first, makes all of them start at 0. A single value is checked as the
goal in which each parameter is replaced by it.
"""

from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from math import floor

from ....arithmetic.formulas import MAX_PARAMETERS
from ....printing import printable, show
from ....reading import Json, Kind, Verified, array, boolean, fields, formula_reader, literal, require, string, strings
from .. import parameters as over_reals
from .proofs import Goal, prove
from .questions import QUESTIONS
from .terms import Term, read_term, read_terms, substituted, words


def _is_whole(term: Term, earlier: Mapping[str, str]) -> bool:
    if isinstance(term, str):
        return term in earlier or literal(term).denominator == 1
    return term[0] in ("+", "-", "*", "neg") and all(_is_whole(part, earlier) for part in term[1:])


def _parameters(whole: list[tuple[str, Term]], real: list[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for name, first in whole:
        require(_is_whole(first, found), "a first value is not whole")
        found[name] = "whole"
    found |= dict.fromkeys(real, "real")
    is_distinct = len(found) == len(whole) + len(real) <= MAX_PARAMETERS
    require(is_distinct and all(name.isidentifier() for name in found), "the parameters are not a short list of names")
    return found


def _at_point(whole: list[tuple[str, Term]], conditions: list[Term], point: Mapping[str, Fraction]) -> Goal:
    """That the whole parameters are in their ranges at the point, and that the conditions hold there."""
    require(all(point[name].denominator == 1 for name, _ in whole), "a value is not a whole number")
    statement: Term = ["and", *([">=", name, first] for name, first in whole), *conditions]
    return Goal({}, ["and"], [], substituted(statement, {name: show(value) for name, value in point.items()}))


def quantified(every: bool, problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind whole real range questions statement")
    require(formula_reader.get() is None, "parameters are declared inside a cell of others")
    whole = [(string(name), read_term(first)) for name, first in map(array, array(problem["whole"]))]
    real, conditions = strings(problem["real"]), read_terms(problem["range"])
    parameters, statement, holds = _parameters(whole, real), read_term(problem["statement"]), boolean(answer)
    pairs = zip(array(problem["questions"]), array(proof["questions"]), strict=True)
    questions = [QUESTIONS[string(question["kind"])](question, part) for question, part in pairs]
    claim: Term = statement if holds else ["not", statement]
    if holds == every:
        goal = Goal(parameters, ["and", *conditions], [], claim)
        for name, first in reversed(whole):
            goal = goal.at(name, ["+", first, name])
        scope = f"holds for {'every' if holds else 'no'} value in the range"
    else:
        point = dict(zip(parameters, map(literal, array(proof["point"])), strict=True))
        goal = _at_point(whole, [*conditions, claim], point)
        values = ", ".join(f"{name} = {show(value)}" for name, value in point.items())
        scope = f"{'holds' if holds else 'fails'} where {values}"
    prove(goal, proof["goal"], questions)

    ranges = [f"{name} is a whole number from {words(first)} on" for name, first in whole]
    ranges += [f"{name} is real" for name in real]
    ranges += [words(each, parameters) for each in conditions]
    lines = [printable(f"{words(statement, parameters)} {scope}"), printable(f"the range: {', '.join(ranges)}")]
    lines += [f"#{place}(a1, ...) is {question.words}" for place, question in enumerate(questions)]
    return Verified("\n".join(lines))


def between(problem: Json, answer: Json, proof: Json) -> Verified:
    """A problem of ``parameters.*`` in which some parameters are whole.

    No whole number lies strictly between ``j`` and ``j + 1``. So what is shown for all real values outside some such
    ``gaps`` holds for all whole ones. A single value must be whole.
    """
    fields(problem, "kind whole over")
    over, names, gaps = problem["over"], strings(problem["whole"]), list[str]()
    every = {"parameters.every": True, "parameters.some": False}[string(over["kind"])]
    for name, below in array(proof["gaps"]):
        require(name in names and name in over["parameters"], "a parameter is not whole")
        low = floor(literal(below))
        gaps.append(f"{name} {show(low)} <= {name} {show(low + 1)} >= |")
    if boolean(answer) != every:
        point = dict(zip(strings(over["parameters"]), array(proof["proof"]["point"]), strict=True))
        require(all(literal(point[name]).denominator == 1 for name in names), "a value is not a whole number")
    verified = over_reals.quantified(every, over | {"range": [*array(over["range"]), *gaps]}, answer, proof["proof"])
    whole = printable(f"{', '.join(names)} in whole numbers only")
    return Verified(f"{verified.statement}\n{whole}", verified.uncovered)


KINDS: dict[str, Kind] = {
    "every": partial(quantified, True),
    "some": partial(quantified, False),
    "between": between,
}
