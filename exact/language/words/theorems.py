"""``parameter``, and claims about every value or some value."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from contextlib import suppress
from functools import reduce
from typing import Annotated, cast

from exact.core.answers import Bounds, Verdict
from exact.core.arithmetic import OPERATORS, is_rational
from exact.core.parameters.discrete import is_discrete
from exact.core.parameters.expressions import parameter
from exact.core.parameters.formulas import Symbolic, conjunction, formula, statement
from exact.core.parameters.gambles import ParametricGamble, ParametricMeasure
from exact.core.parameters.ranges import WholeNumbers
from exact.core.parameters.whole import binomial, factorial, is_varying_count
from exact.core.tables import label
from exact.core.terms import Apply, Binder, Binding, Role, Sort, Symbol, Term, number, walk
from exact.errors import ExactError, InputError, UndecidedError
from exact.language import comparisons, loops, rules
from exact.language.derivations import step_by_step
from exact.language.file import File
from exact.language.lines import Line
from exact.language.operations import MIRRORED, in_python, pointwise
from exact.language.scope import Scope
from exact.language.signatures import vocabulary as words
from exact.language.syntax import Node
from exact.language.values import Truth, describe, holds, is_settled
from exact.language.world import World
from exact.numbers.intervals import Interval
from exact.numbers.rationals import rational, shorten
from exact.theorems import Formula, Parameters, Statement, maximum, minimum
from exact.theorems.answers import NotDecided
from exact.theorems.verdicts import quantified

_VACUOUS = (
    "with no assumptions this would be about the vacuous model alone, where false theorems hold as 0 >= 0. "
    "Write 'claim always ...'"
)


# Parameters


@words.statement("parameter parameters")
def _parameter(scope: Scope, line: Line) -> None:
    """``parameter`` or ``parameters`` declares real or whole numbers, for all of whose values a claim must hold."""
    file = scope.file
    if asked := file.first_question:
        raise InputError(f"this parameter comes after line {asked}, which asks about a model. Move it up")
    entries, conditions = list(line.entries), list[Node]()
    while entries and entries[-1].kind == "chain" and entries[-1].words[-1] == "where":
        entries[-1], *found = entries[-1].children
        conditions += found
    for target, written in Line(line.number, line.text, line.keyword, tuple(entries)).declarations():
        if target.kind != "name":
            raise InputError(
                f"'{shorten(target.text)}' cannot be a parameter. Write a name, as in 'parameter e in [0, 1]'"
            )
        span = _range(scope, written)
        scope.declare(target.word, Symbol(target.word, Sort.NUMBER, Role.PARAMETER))
        file.ranges[target.word], file.symbols[target.word] = span, Formula(parameter(target.word))
    if conditions and any(isinstance(span, WholeNumbers) for span in file.ranges.values()):
        _give_ranges(scope, Parameters(file.ranges))  # so that a condition knows which parameters are whole
    file.conditions += [rules.require_statement(scope, scope.statement(node), node.text) for node in conditions]
    _give_ranges(scope, Parameters(file.ranges, [varying(file, scope.value(each)) for each in file.conditions]))


def _give_ranges(scope: Scope, parameters: Parameters) -> None:
    file = scope.file
    file.parameters = parameters
    if file.parameters.whole:
        from exact.language.words import whole

        file.whole = whole
    file.symbols |= {name: file.parameters[name] for name in file.ranges}  # from here on each carries its range
    for name in file.ranges:
        if isinstance(symbol := scope.scopes()[-1].names[name].meaning, Term):
            file.values.remember(symbol, file.symbols[name])


def _range(scope: Scope, written: Node) -> object:
    """An interval, or the whole numbers of ``2..`` or ``0..n``."""
    if written.kind == "range":
        ends = [scope.value(scope.term(end)) for end in written.children]
        span: object = WholeNumbers(*ends)
    else:
        span = scope.value(comparisons.as_interval(scope, scope.term(written)))
        assert isinstance(span, Interval)
        ends = [span.low, span.high]
    if not all(end is None or is_rational(end) or isinstance(end, Formula) for end in ends):
        raise InputError("the ends of a range are numbers, or formulas in earlier parameters")
    return span


@words.operator("where", object)
def _where(left: object, right: object) -> Verdict:
    """On a ``parameter`` line, adds a condition to the range."""
    raise InputError("'where' belongs on a 'parameter' line. In a claim, write (S) implies (T)")


@words.operator("min max", Formula)
def _extreme(word: str, *operands: object) -> object:
    if not all(is_rational(each) or isinstance(each, Formula) for each in operands):
        return pointwise(word, list(operands))
    return (minimum if word == "min" else maximum)(*operands)


@words.operator("floor ceil", Formula, ParametricGamble)
def _rounded(word: str, operand: object) -> object:
    if not is_varying_count(operand):
        raise UndecidedError(f"'{word}' of a parameter is no rational function on finitely many pieces")
    return in_python(word, [operand])


@words.operator("factorial binomial", Formula)
def _counting(word: str, *operands: object) -> Formula:
    if not any(map(is_varying_count, operands)):
        raise UndecidedError(f"'{word}' takes whole numbers. Declare the parameter as in 'parameter n in 0..'")
    return factorial(*operands) if word == "factorial" else binomial(*operands)


@words.operator("^", Formula)
def _power(base: object, exponent: object) -> object:
    if is_varying_count(exponent) and (is_rational(base) or isinstance(base, Formula)):
        return formula(base) ** exponent
    if not is_rational(exponent) or exponent.denominator != 1:
        raise UndecidedError("a formula must be a rational function, so an exponent must be a whole number")
    return in_python("^", [base, exponent])


@words.operator("=", ParametricMeasure)
def _same_masses(world: World, left: object, right: object) -> Statement:
    """The spelling of a formula says nothing, so the masses are compared."""
    pairs = zip(world.measure(left), world.measure(right))
    return conjunction(one == other for one, other in pairs)


def varying(file: File, value: object) -> Statement:
    if isinstance(value, Statement):
        return value
    if not is_settled(value):
        raise InputError(f"{describe(value)} is neither true nor false. Compare it with something")
    if (truth := holds(value)) is None:
        raise UndecidedError(
            "a part of this is undecided" + (f": {value.reason}" if isinstance(value, Verdict) else "")
        )
    return statement(truth)


Varying = Annotated[Statement, varying]


@words.operator("and or not implies", Statement)
def _logic(word: str, first: Varying, *others: Varying) -> Statement:
    if word in ("not", "implies"):
        return first.implies(others[0]) if others else ~first
    return conjunction([first, *others]) if word == "and" else reduce(operator.or_, others, first)


@words.operator("fixed", Statement)
def _fixed(file: File, condition: Statement) -> Truth:
    """A statement inside an expression, such as the filter of a loop, must not vary."""
    if not condition.is_solvable:
        raise UndecidedError(f"the condition {shorten(condition.text)} varies with the model. Write (S) implies (T)")
    for truth, asked in ((True, condition), (False, ~condition)):
        if (verdict := asked.for_all(file.parameters)).status == "undecided":
            raise UndecidedError(verdict.reason)
        if verdict:
            return Truth(truth)
    raise InputError(
        f"the condition {shorten(condition.text)} depends on a parameter. Use min and max, or (S) implies (T)"
    )


@words.operator("shown", Symbolic)
def shown(file: File, value: Symbolic) -> str:
    if isinstance(value, Formula) and is_discrete(value.term) and value.is_solvable:
        from exact.theorems.induction.closed_forms import closed_form

        closed, verdict = closed_form(value, file.parameters)
        file.trail.answers.append((value.text, verdict))
        file.about(f"every {verdict.scope}")
        return closed.text
    try:
        answer = value.solved(file.parameters)
    except NotDecided as obstacle:
        raise UndecidedError(str(obstacle)) from None
    file.trail.answers.append((value.text, answer))
    if answer.parameters.symbols:
        file.about(f"every {answer.parameters}")
    return str(answer.listing())


# Claims


def quantified_claim(scope: Scope, line: Line) -> Term:
    """The term of a claim, under the binder that its mode or the file's parameters put around it."""
    file, is_refutation = scope.file, line.keyword == "refute"
    if line.mode and file.parameters is None:
        raise InputError(
            "'sometimes' asks for a value of a parameter, and none is declared. "
            "To ask for a model, write 'refute always not ...'"
        )
    if file.arbitrary and not any(each.lines for each in file.assumptions):
        raise InputError(_VACUOUS)
    if line.mode and line.node.kind == "for" and not line.node.grouped:  # each turn has its own values
        body, *clauses = line.node.children
        turns = list(loops.instances(scope, clauses, may_repeat=True))
        parts = [(inner, _over_parameters(inner, body, is_refutation, every=False)) for inner in turns]
        return loops.conjunction(scope, parts, body)
    return _over_parameters(scope, line.node, is_refutation, every=not line.mode)


def _over_parameters(scope: Scope, node: Node, is_refutation: bool, *, every: bool) -> Term:
    """Whether the statement is true for every value, or for some. A refutation is about its negation."""
    file, own = scope.file, scope.file.assumptions[0]
    body = rules.require_statement(scope, scope.statement(node), node.text)
    if file.arbitrary and not own.lines and own.is_in(file.trail):
        raise InputError(_VACUOUS)

    def decided(part: Term, text: str) -> Term:
        if not isinstance(claim := scope.value(part), Statement):
            return part
        verdict = quantified(claim, file.parameters, every=every != is_refutation, negated=is_refutation)
        if scope_of := verdict.evidence.witnesses.get("scope"):
            file.about(f"{'every' if every else 'some'} {scope_of}")
        if every and rules.operator_of(part) == "implies" and "point" in verdict.evidence.witnesses:
            _note_both_sides(scope, part.bare.parts[1], verdict)
        return bound_by(scope, part, verdict, text, every=every, negated=is_refutation)

    is_derivation = every and isinstance(scope.value(body), Statement)
    return step_by_step(scope, body, node.text, decided) if is_derivation else decided(body, node.text)


def _note_both_sides(scope: Scope, conclusion: Term, verdict: Verdict) -> None:
    """The values of a comparison at the point at which it fails."""

    def at_point(side: Formula) -> object:
        solved = side.solved(scope.file.parameters)
        return solved.at({name: x for name, x in verdict.point.items() if str(name) in solved.parameters.symbols})

    if rules.operator_of(conclusion) in MIRRORED and conclusion.bare.parts[0].sort is Sort.NUMBER:
        with suppress(ExactError):  # a side may have no value there, since the assumptions are inconsistent
            left, right = (label(at_point(formula(scope.value(side)))) for side in conclusion.bare.parts)
            scope.file.note(f"there the left side is {left} and the right side is {right}")


def bound_by(scope: Scope, body: Term, verdict: Verdict, text: str, *, every: bool, negated: bool) -> Term:
    """The statement for every value or for some, from the verdict on it, or on its negation."""
    symbols = [Symbol(name, Sort.NUMBER, Role.PARAMETER) for name in scope.file.ranges]
    binding = Binding.ALL if every != negated else Binding.SOME
    term = answered(
        scope, Binder(binding, symbols, None, rules.negation(body) if negated else body, Sort.TRUTH), verdict, text
    )
    return rules.negation(term) if negated else term


@words.function("<throughout>")
def _throughout(relation: str, left: object, right: object) -> Statement:
    """That the relation holds at each outcome, where a side holds a parameter."""
    zero = pointwise("*", [pointwise("-", [left, right]), 0])  # on the outcomes that either side tells apart
    sides = (cast("Iterable[Formula]", pointwise("+", [zero, side])) for side in (left, right))
    return conjunction(in_python(relation, [formula(first), second]) for first, second in zip(*sides, strict=True))


def answered(scope: Scope, term: Term, verdict: Verdict, text: str) -> Term:
    _tie_constants(scope, term)
    scope.file.values.remember(term, verdict)
    scope.file.trail.answers.append((text, verdict))
    return rules.quoted(scope, term, text)


def _tie_constants(scope: Scope, quantified: Term) -> None:
    """The verdict takes the parts that do not vary by value, so that each has its value is a premise."""
    values, waiting, seen = scope.file.values, [quantified], set[int]()
    while waiting:
        if id(term := waiting.pop()) in seen or term.sort is Sort.MODEL:
            continue
        seen.add(id(term))
        value = (
            scope.value(term) if term.sort in (Sort.NUMBER, Sort.TRUTH) and values.is_known(term) else NotImplemented
        )
        if is_rational(value) or (isinstance(value, Bounds) and not value.width):
            is_made = any(rules.operator_of(part) not in ("", *OPERATORS) for part in walk(term))
            if is_made:
                scope.file.trail.premises.append(Apply("=", [term, number(rational(value))], Sort.TRUTH))
        elif is_settled(value) and holds(value) is not None:
            scope.decided(term)
        else:
            waiting += term.parts[:1] if isinstance(term, Binder) else term.parts
