"""Proofs that a statement is defined and true for all values of its parameters, the whole ones from 0 on.

A ``Goal`` says that its ``claim`` is true wherever its ``scope`` and then each thing ``assumed`` is. A proof names a
rule, which turns the goal into others that together imply it, and has their proofs as ``cases``:

``split``      A whole ``n`` is below ``start``, or else is ``start + r + period * n`` for a remainder ``r``.
``compare``    Of two whole ``m`` and ``n``, either the first is ``m + n``, or the second is ``n + m + 1``.
``induction``  The goal holds at ``n = 0``, and at ``n + 1`` if it is assumed at ``n``.
``lemma``      A statement is proved in the same scope, and may then be assumed.
``attained``   New parameters name a point at which a prevision is attained. See ``Draws``.
``mixture``    A prevision is bounded by the expectation under a mixture of points. See ``Draws``.
``telescoped`` A sum is replaced by a closed form, which is shown to grow by each of its items.
``binomial``   A sum is replaced by the binomial theorem, once its items are shown to have that form.
``block``      A question about a sequence is worked out in the block that holds its index. Closed forms for the
               length and the total of the blocks before it are shown to grow by those of each block.

A proof with none of these is a tree of branches. A node may first name some products whose signs follow from those
of their factors. Then it has the two cases ``term >= 0`` and ``term < 0``, or it shows that known signs contradict each
other, or else the goal has the value true by what is known.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from ....allowance import spend
from ....arithmetic.formulas import MAX_PARAMETERS
from ....arithmetic.rational_functions import stand_in
from ....kernel.products import Fact, derived, require_contradiction
from ....printing import show
from ....reading import Json, Rejected, array, fields, integer, is_array, require, string, strings
from .questions import Draws
from .sequences import Letters
from .signs import NEGATIVE, NONNEGATIVE, POSITIVE, Knowledge, Signs, Unknowns, Value, product_of
from .terms import (
    UNDEFINED,
    Term,
    are_nonnegative,
    is_whole,
    leaves,
    read_term,
    read_terms,
    rewritten,
    substituted,
    taken_apart,
    weighted_sum,
)
from .values import Branch, Question


class Goal(NamedTuple):
    parameters: Mapping[str, str]  # each is "whole" or "real"
    scope: Term
    assumed: Sequence[Term]
    claim: Term

    @property
    def statement(self) -> Term:
        return ["implies", ["and", self.scope, *self.assumed], self.claim]

    def at(self, name: str, value: Term) -> "Goal":
        require(self.parameters[name] == "whole", "a parameter is not whole")
        scope, claim, *assumed = (substituted(part, {name: value}) for part in (self.scope, self.claim, *self.assumed))
        return Goal(self.parameters, scope, assumed, claim)

    def assuming(self, statement: Term) -> "Goal":
        return self._replace(assumed=[*self.assumed, statement])

    def with_new(self, names: Sequence[str], kind: str, *older: Term) -> "Goal":
        """With more parameters, which neither the goal nor the ``older`` terms name."""
        parameters = {**self.parameters, **dict.fromkeys(names, kind)}
        require(len(self.parameters) + len(names) == len(parameters) <= MAX_PARAMETERS, "a name is taken")
        used = set(leaves(["list", self.statement, *older]))
        require(all(name.isidentifier() and name not in used for name in names), "a name is taken")
        return self._replace(parameters=parameters)

    def showing(self, *statements: Term) -> "Goal":
        """Something else in the same scope, with nothing assumed."""
        return self._replace(assumed=[], claim=["and", *statements])

    def rewritten(self, old: Term, new: Term) -> "Goal":
        """Wherever ``new`` is defined in the scope, ``old`` must have its value."""
        claim, *assumed = (rewritten(part, old, new) for part in (self.claim, *self.assumed))
        return self._replace(assumed=assumed, claim=claim)


def _split(goal: Goal, proof: Json, questions: Sequence[Question]) -> Iterator[Goal]:
    fields(proof, "split start period cases")
    name, start, period = string(proof["split"]), integer(proof["start"]), integer(proof["period"], 1)
    yield from (goal.at(name, show(value)) for value in range(start))
    yield from (goal.at(name, ["+", show(start + r), ["*", show(period), name]]) for r in range(period))


def _compare(goal: Goal, proof: Json, questions: Sequence[Question]) -> Iterator[Goal]:
    fields(proof, "compare cases")
    first, second = strings(proof["compare"])
    require(first != second, "a parameter is compared with itself")
    yield goal.at(first, ["+", first, second])
    yield goal.at(second, ["+", second, first, "1"])


def _induction(goal: Goal, proof: Json, questions: Sequence[Question]) -> Iterator[Goal]:
    fields(proof, "induction cases")
    name = string(proof["induction"])
    yield goal.at(name, "0")
    yield goal.at(name, ["+", name, "1"]).assuming(goal.statement)


def _lemma(goal: Goal, proof: Json, questions: Sequence[Question]) -> Iterator[Goal]:
    fields(proof, "lemma cases")
    lemma = read_term(proof["lemma"])
    yield goal.showing(lemma)
    yield goal.assuming(lemma)


def _asked(term: Term, questions: Sequence[Question]) -> tuple[Draws, list[Term], Term]:
    """The question of a term, its arguments, and the term times the sign of its side."""
    operator, (place, *arguments) = taken_apart(term)
    if operator != "ask" or not isinstance(question := questions[integer(place)], Draws):
        raise Rejected("a term is no prevision over urns")
    return question, arguments, ["*", show(question.sign), term]


def _is_point(question: Draws, arguments: Sequence[Term], shares: Sequence[Term]) -> Term:
    are_whole = map(is_whole, shares) if question.kind == "whole" else ()
    return ["and", *are_nonnegative(shares), *are_whole, ["=", ["+", *shares], question.total(arguments)]]


def _attained(goal: Goal, proof: Json, questions: Sequence[Question]) -> Iterator[Goal]:
    """The assumption reads the prevision first, so it is not made where there is none."""
    fields(proof, "attained names stakes cases")
    question, arguments, signed = _asked(read_term(proof["attained"]), questions)
    names, stakes = strings(proof["names"]), read_terms(proof["stakes"])
    goal = goal.with_new(names, question.kind, signed, *stakes)
    gamble, chance, *bets = question.expectations(arguments, names)
    assumed: list[Term] = [["=", signed, signed], _is_point(question, arguments, names)]
    if not bets:  # then it is the least quotient over the points where there is one
        assumed.append([">", chance, "0"])
    bound: Term = [">=", ["*", signed, chance], ["-", gamble, weighted_sum(stakes, bets)]]
    yield goal.assuming(["and", *assumed, ["implies", ["and", *are_nonnegative(stakes)], bound]])


def _mixture(goal: Goal, proof: Json, questions: Sequence[Question]) -> Iterator[Goal]:
    fields(proof, "mixture weights points cases")
    question, arguments, signed = _asked(read_term(proof["mixture"]), questions)
    weights = read_terms(proof["weights"])
    points = list(map(read_terms, array(proof["points"], len(weights))))
    columns = zip(*(question.expectations(arguments, point) for point in points))
    gamble, chance, *bets = (weighted_sum(weights, column) for column in columns)
    allowed = [_is_point(question, arguments, point) for point in points]
    allowed += [["=", ["+", *weights], "1"], *are_nonnegative([*weights, *bets])]
    yield goal.assuming(["implies", ["and", *allowed], ["<=", ["*", signed, chance], gamble]])


def _adds_up(closed: Term, name: str, item: Term) -> Term:
    """That ``closed`` is 0 where the name is, and grows by the item from the name to the next number."""
    first, following = substituted(closed, {name: "0"}), substituted(closed, {name: ["+", name, "1"]})
    return ["and", ["=", first, "0"], ["=", following, ["+", closed, item]]]


def _items(term: Term, name: str) -> tuple[Term, Term, Term]:
    """For a sum: that its ends are whole, how far apart they are, and its item that is ``name`` after the first."""
    operator, (index, first, last, item) = taken_apart(term)
    require(operator == "sum" and index[:1] == "$", "a term is no sum")
    return (
        ["and", is_whole(first), is_whole(last)],
        ["-", last, first],
        substituted(item, {string(index): ["+", first, name]}),
    )


def _telescoped(goal: Goal, proof: Json, questions: Sequence[Question]) -> Iterator[Goal]:
    fields(proof, "telescoped name closed cases")
    term, name, closed = read_term(proof["telescoped"]), string(proof["name"]), read_term(proof["closed"])
    are_whole, span, item = _items(term, name)
    yield goal.with_new([name], "whole", term).showing(
        are_whole, ["implies", ["<=", name, span], _adds_up(closed, name, item)]
    )
    yield goal.rewritten(term, ["if", [">=", span, "0"], substituted(closed, {name: ["+", span, "1"]}), "0"])


def _binomial(goal: Goal, proof: Json, questions: Sequence[Question]) -> Iterator[Goal]:
    """This is the binomial theorem, differentiated ``r`` times in ``x`` and then multiplied by ``x^r``."""
    fields(proof, "binomial name bases factors cases")
    term, name, factors = read_term(proof["binomial"]), string(proof["name"]), read_terms(proof["factors"])
    x, y = read_terms(proof["bases"])
    are_whole, span, item = _items(term, name)

    def falling(top: Term, r: int) -> list[Term]:
        spend(10 * r)
        return [["-", top, show(earlier)] for earlier in range(r)]

    polynomial: Term = ["+", *(["*", factor, *falling(name, r)] for r, factor in enumerate(factors))]
    stated: Term = ["*", ["binomial", span, name], ["^", x, name], ["^", y, ["-", span, name]], polynomial]
    yield goal.with_new([name], "whole", term, x, y, *factors).showing(
        are_whole, [">=", span, "0"], ["implies", ["<=", name, span], ["=", item, stated]]
    )
    total: list[Term] = ["+"]
    for r, factor in enumerate(factors):
        others: Term = ["^", ["+", x, y], ["max", ["-", span, show(r)], "0"]]
        total.append(["*", factor, *falling(span, r), ["^", x, show(r)], others])
    yield goal.rewritten(term, total)


def _block(goal: Goal, proof: Json, questions: Sequence[Question]) -> Iterator[Goal]:
    """If no block is empty, some block holds each index past the head. So ``passed`` may then be a new parameter."""
    fields(proof, "block name length total cases", "passed")
    term, name = read_term(proof["block"]), string(proof["name"])
    operator, (place, *arguments) = taken_apart(term)
    if operator != "ask" or not isinstance(question := questions[integer(place)], Letters):
        raise Rejected("a term is not about a sequence")
    is_new = "passed" not in proof
    passed = name if is_new else read_term(proof["passed"])
    wider = goal.with_new([name], "whole", term, "0" if is_new else passed)
    length, total = read_term(proof["length"]), read_term(proof["total"])
    each = question.block(arguments, ["+", name, "1"])
    needed = [each.is_valid, _adds_up(length, name, each.length), _adds_up(total, name, each.total)]
    if is_new:
        needed.append([">", each.length, "0"])
    yield wider.showing(*needed)

    head, own, index = question.head(arguments), question.block(arguments, ["+", passed, "1"]), arguments[0]
    length, total = substituted(length, {name: passed}), substituted(total, {name: passed})
    rest: Term = ["-", index, ["+", head.length, length]]
    is_inside: Term = ["and", is_whole(passed), [">=", passed, "0"], [">=", rest, "1"], ["<=", rest, own.length]]
    later: Term = ["if", is_inside, ["+", head.total, total, own.up_to(rest)], UNDEFINED]
    value: Term = ["if", head.is_valid, ["if", ["<=", index, head.length], head.up_to(index), later], UNDEFINED]
    if is_new:
        located: Term = ["implies", ["and", head.is_valid, [">", index, head.length]], is_inside]
        left = wider.rewritten(term, value)
        yield left._replace(assumed=[located, *left.assumed])
    else:
        yield goal.rewritten(term, value)


_RULES = {
    "split": _split,
    "compare": _compare,
    "induction": _induction,
    "lemma": _lemma,
    "attained": _attained,
    "mixture": _mixture,
    "telescoped": _telescoped,
    "binomial": _binomial,
    "block": _block,
}


def prove(goal: Goal, proof: Json, questions: Sequence[Question]) -> None:
    """Raise Rejected unless the proof shows the goal."""
    if rule := next((rule for name, rule in _RULES.items() if name in proof), None):
        for case, part in zip(rule(goal, proof, questions), array(proof["cases"]), strict=True):
            prove(case, part, questions)
    else:
        _on_branches(goal.statement, Branch(goal.parameters, questions, Knowledge(Unknowns())), proof)


def _on_branches(statement: Term, branch: Branch, proof: Json) -> None:
    fields(proof, "", "products sign cases facts lines")
    for term in read_terms(proof.get("products", [])):
        branch.known.learn(*_by_factors(branch, term))
    if "sign" in proof:
        value = branch.value(read_term(proof["sign"]), {})
        for signs, part in zip((NONNEGATIVE, NEGATIVE), array(proof["cases"]), strict=True):
            case = branch.copy()
            case.known.learn(value, signs)
            _on_branches(statement, case, part)
    elif "facts" in proof:
        _require_empty(branch, proof)
    else:
        require(branch.truth(statement, {}), "the statement is false in one of the cases")


def _by_factors(branch: Branch, term: Term) -> tuple[Value, Signs]:
    """The value of a term, with the signs that it may have as a product or quotient of its parts."""
    if isinstance(term, str) or term[0] not in ("*", "/"):
        value = branch.value(term, {})
        return value, branch.known.signs(value)
    factors = [_by_factors(branch, part) for part in term[1:]]
    for value, signs in factors:
        branch.known.learn(value, signs)
    return branch.value(term, {}), product_of(signs for _, signs in factors)


def _require_empty(branch: Branch, proof: Json) -> None:
    """Each line is a sum for ``kernel/products.py``, or the place of a fact to round. It becomes the next fact."""
    facts = []
    for term in read_terms(proof["facts"]):
        value, signs = _by_factors(branch, term)
        require(signs <= NONNEGATIVE, "a fact is not shown to be at least 0")
        facts.append(Fact(stand_in(value), signs <= POSITIVE))

    def squared(written: Json) -> Fraction:
        return stand_in(branch.value(read_term(written), {}))

    *lines, last = array(proof["lines"])
    for line in lines:
        if is_array(line):
            facts.append(derived(facts, line, squared))
        else:
            rounded = branch.unknowns.rounded(*facts[integer(line)])
            facts.append(Fact(stand_in(rounded), strict=False))
    require_contradiction(facts, last, squared)
