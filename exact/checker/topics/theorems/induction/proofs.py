"""Proofs that a statement is defined and true for all values of its parameters, the whole ones from 0 on.

A ``Goal`` says that its ``claim`` is true wherever its ``scope`` and then each thing ``assumed`` is. A proof names a
rule, which turns the goal into others that together imply it, and has their proofs as ``cases``:

``split``      A whole ``n`` is below ``start``, or else is ``start + r + period * n`` for a remainder ``r``.
``compare``    Of two whole ``m`` and ``n``, either the first is ``m + n``, or the second is ``n + m + 1``.
``induction``  The goal holds at ``n = 0``, and at ``n + 1`` if it is assumed at ``n``.
``lemma``      A statement is proved in the same scope, and may then be assumed.
``attained``   New parameters name a point at which a prevision is attained. See ``Draws``.
``mixture``    A prevision is bounded by the expectation under a mixture of points. See ``Draws``.

A proof with none of these is a tree of branches. A node may first name some products whose signs follow from those
of their factors. Then it has the two cases ``term >= 0`` and ``term < 0``, or it shows that known signs contradict each
other, or else the goal has the value true by what is known.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from ....allowance import spend
from ....arithmetic.formulas import MAX_PARAMETERS
from ....kernel.products import Fact, derived, require_contradiction
from ....printing import show
from ....reading import Json, Rejected, array, fields, integer, require
from .questions import Draws, Question
from .signs import NEGATIVE, NONNEGATIVE, POSITIVE, Knowledge, Signs, Unknowns, Value, product_of
from .values import Branch


def substituted(term: Json, name: str, value: Json) -> Json:
    """The term with a value for a parameter. An operator, and the place of a question, are no terms."""
    spend(3)
    if type(term) is not list:
        return value if term == name else term
    return [term[0], *(substituted(part, name, value) for part in term[1:])]


class Goal(NamedTuple):
    parameters: Mapping[str, str]  # each is "whole" or "real"
    scope: Json
    assumed: Sequence[Json]
    claim: Json

    @property
    def statement(self) -> Json:
        return ["implies", ["and", self.scope, *self.assumed], self.claim]

    def at(self, name: str, value: Json) -> "Goal":
        require(self.parameters[name] == "whole", "a parameter is not whole")
        _, (_, scope, *assumed), claim = substituted(self.statement, name, value)
        return Goal(self.parameters, scope, assumed, claim)

    def assuming(self, statement: Json) -> "Goal":
        return self._replace(assumed=[*self.assumed, statement])


def _split(goal: Goal, proof: Json, questions: Sequence[Question]) -> Iterator[Goal]:
    fields(proof, "split start period cases")
    name, start, period = proof["split"], integer(proof["start"]), integer(proof["period"], 1)
    yield from (goal.at(name, show(value)) for value in range(start))
    yield from (goal.at(name, ["+", show(start + r), ["*", show(period), name]]) for r in range(period))


def _compare(goal: Goal, proof: Json, questions: Sequence[Question]) -> Iterator[Goal]:
    fields(proof, "compare cases")
    first, second = array(proof["compare"], 2)
    require(first != second, "a parameter is compared with itself")
    yield goal.at(first, ["+", first, second])
    yield goal.at(second, ["+", second, first, "1"])


def _induction(goal: Goal, proof: Json, questions: Sequence[Question]) -> Iterator[Goal]:
    fields(proof, "induction cases")
    yield goal.at(name := proof["induction"], "0")
    yield goal.at(name, ["+", name, "1"]).assuming(goal.statement)


def _lemma(goal: Goal, proof: Json, questions: Sequence[Question]) -> Iterator[Goal]:
    fields(proof, "lemma cases")
    yield goal._replace(assumed=[], claim=proof["lemma"])
    yield goal.assuming(proof["lemma"])


def _asked(term: Json, questions: Sequence[Question]) -> tuple[Draws, list[Json], Json]:
    """The question of a term, its arguments, and the term times the sign of its side."""
    operator, place, *arguments = array(term)
    if operator != "ask" or not isinstance(question := questions[integer(place)], Draws):
        raise Rejected("a term is no prevision over urns")
    return question, arguments, ["*", show(question.sign), term]


def _is_point(question: Draws, arguments: Sequence[Json], shares: Sequence[Json]) -> Json:
    whole = (["=", ["floor", share], share] for share in shares if question.kind == "whole")
    return ["and", *([">=", share, "0"] for share in shares), *whole, ["=", ["+", *shares], question.total(arguments)]]


def _attained(goal: Goal, proof: Json, questions: Sequence[Question]) -> Iterator[Goal]:
    """The assumption reads the prevision first, so it is not made where there is none."""
    fields(proof, "attained names stakes cases")
    (question, arguments, signed), names = _asked(proof["attained"], questions), array(proof["names"])
    parameters = {**goal.parameters, **dict.fromkeys(names, question.kind)}
    require(len(goal.parameters) + len(names) == len(parameters) <= MAX_PARAMETERS, "a name is taken")
    older = ["list", goal.statement, signed, *array(proof["stakes"])]
    require(all(name.isidentifier() and substituted(older, name, "0") == older for name in names), "a name is taken")
    gamble, *bets = question.expectations(arguments, names)
    staked = ["+", *(["*", stake, bet] for stake, bet in zip(proof["stakes"], bets, strict=True))]
    allowed = ["and", *([">=", stake, "0"] for stake in proof["stakes"])]
    bound = ["implies", allowed, [">=", signed, ["-", gamble, staked]]]
    assumed = ["and", ["=", signed, signed], _is_point(question, arguments, names), bound]
    yield goal._replace(parameters=parameters).assuming(assumed)


def _mixture(goal: Goal, proof: Json, questions: Sequence[Question]) -> Iterator[Goal]:
    fields(proof, "mixture weights points cases")
    (question, arguments, signed), weights = _asked(proof["mixture"], questions), array(proof["weights"])
    points = array(proof["points"], len(weights))
    columns = zip(*(question.expectations(arguments, point) for point in points))
    gamble, *bets = (["+", *(["*", *pair] for pair in zip(weights, column))] for column in columns)
    allowed = [*(_is_point(question, arguments, point) for point in points), ["=", ["+", *weights], "1"]]
    allowed += [[">=", term, "0"] for term in (*weights, *bets)]
    yield goal.assuming(["implies", ["and", *allowed], ["<=", signed, gamble]])


_RULES = {
    "split": _split,
    "compare": _compare,
    "induction": _induction,
    "lemma": _lemma,
    "attained": _attained,
    "mixture": _mixture,
}


def prove(goal: Goal, proof: Json, questions: Sequence[Question]) -> None:
    """Raise Rejected unless the proof shows the goal."""
    if rule := next((rule for name, rule in _RULES.items() if name in proof), None):
        for case, part in zip(rule(goal, proof, questions), array(proof["cases"]), strict=True):
            prove(case, part, questions)
    else:
        _on_branches(goal.statement, Branch(goal.parameters, questions, Knowledge(Unknowns())), proof)


def _on_branches(statement: Json, branch: Branch, proof: Json) -> None:
    fields(proof, "", "products sign cases facts lines")
    for term in array(proof.get("products", [])):
        branch.known.learn(*_by_factors(branch, term))
    if "sign" in proof:
        value = branch.value(proof["sign"], {})
        for signs, part in zip((NONNEGATIVE, NEGATIVE), array(proof["cases"]), strict=True):
            (case := branch.copy()).known.learn(value, signs)
            _on_branches(statement, case, part)
    elif "facts" in proof:
        _require_empty(branch, proof)
    else:
        require(branch.truth(statement, {}), "the statement is false in one of the cases")


def _by_factors(branch: Branch, term: Json) -> tuple[Value, Signs]:
    """The value of a term, with the signs that it may have as a product or quotient of its parts."""
    if type(term) is not list or term[0] not in ("*", "/"):
        return (value := branch.value(term, {})), branch.known.signs(value)
    factors = [_by_factors(branch, part) for part in term[1:]]
    for value, signs in factors:
        branch.known.learn(value, signs)
    return branch.value(term, {}), product_of(signs for _, signs in factors)


def _require_empty(branch: Branch, proof: Json) -> None:
    """Each line is a sum for ``kernel/products.py``, or the place of a fact to round. It becomes the next fact."""
    facts = []
    for term in array(proof["facts"]):
        value, signs = _by_factors(branch, term)
        require(signs <= NONNEGATIVE, "a fact is not shown to be at least 0")
        facts.append(Fact(value, signs <= POSITIVE))

    squared = partial(branch.value, bound={})
    *lines, last = array(proof["lines"])
    for line in lines:
        is_sum = type(line) is list
        facts.append(
            derived(facts, line, squared) if is_sum else Fact(branch.unknowns.rounded(*facts[integer(line)]), False)
        )
    require_contradiction(facts, last, squared)
