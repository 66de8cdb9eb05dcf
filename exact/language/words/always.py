"""``events``, ``gambles`` and ``models``, and claims about every model."""

from __future__ import annotations

from typing import Annotated, cast

from exact.core.gambles import Event, Gamble
from exact.core.parameters.formulas import formula
from exact.core.spaces import Space
from exact.core.terms import Apply, Binder, Binding, Role, Sort, Symbol, Term, walk
from exact.errors import InputError, UndecidedError
from exact.language import rules
from exact.language.derivations import step_by_step
from exact.language.errors import FailedAssumptions
from exact.language.file import File
from exact.language.lines import Line
from exact.language.operations import OPERATIONS, assumed, does_not_apply, in_python
from exact.language.scope import Scope
from exact.language.signatures import vocabulary as words
from exact.language.values import declare, describe, holds, sort_of
from exact.language.words.assumptions import AnyCondition, AnyGamble
from exact.language.words.models import PREVISIONS, QUALITIES
from exact.language.words.theorems import answered, bound_by, varying
from exact.language.world import World
from exact.models.desirability.assumptions import AssumedBounds
from exact.models.desirability.sets import GambleSet
from exact.numbers.rationals import shorten
from exact.theorems import Formula, Statement
from exact.theorems.always import Arbitrary, EveryModel, arbitrary_events, arbitrary_gambles
from exact.theorems.always.families import FAMILIES, Family
from exact.theorems.always.naming import question_text, text_of

declare(Arbitrary, Sort.GAMBLE, "an arbitrary gamble")
declare(EveryModel, Sort.MODEL, "every model")

_LONGEST_NAME = 200  # of a prevision in a report


@words.statement("events gambles", outcomes=True)
def _arbitrary(scope: Scope, line: Line) -> None:
    """``events`` names arbitrary events, and makes the file about any space.
    ``gambles`` names arbitrary bounded gambles, and makes the file about any space.
    """
    file, are_events = scope.file, line.keyword == "events"
    if not line.entries or any(entry.kind != "name" for entry in line.entries):
        raise InputError(f"'{line.keyword}' takes names, as in '{line.keyword} {'A, B' if are_events else 'f, g'}'")
    if are_events and ("events" in file.arbitrary or any(each.lines or each.asked_on for each in file.assumptions)):
        raise InputError("name all events on one line, before any assumption or claim")
    if scope.world.is_declared and not file.arbitrary:
        raise InputError(f"'{line.keyword}' is about any space, so it cannot follow a line that declares the outcomes")
    file.arbitrary.add(line.keyword)
    names = [entry.word for entry in line.entries]
    if are_events:
        events = arbitrary_events(names)
        file.symbols |= zip(names, events)
        file.world = World(events[0].space)
        file.values.forget()
    else:
        file.symbols |= zip(names, arbitrary_gambles(names))
        file.world = scope.world if scope.world.is_declared else World(Space(["any"]))
    for name in names:
        scope.declare(name, Symbol(name, Sort.EVENT if are_events else Sort.GAMBLE, Role.ARBITRARY))


@words.statement("models")
def _models(scope: Scope, line: Line) -> None:
    """Restricts the ``always`` claims after this line to a family, such as the precise models."""
    if [entry.kind for entry in line.entries] != ["name"] or (family := line.node.word.casefold()) not in FAMILIES:
        *others, last = FAMILIES
        raise InputError(f"'models' takes {', '.join(others)} or {last}. For one model, write 'model NAME'")
    if scope.assumptions.name:
        raise InputError("'models' holds for the rest of the file, so it cannot stand in a block")
    scope.file.family = family


# Gambles that vary with the model, or are arbitrary


def _operand(file: File, value: object) -> Arbitrary:
    if sort_of(value) not in (Sort.NUMBER, Sort.GAMBLE, Sort.EVENT):
        raise InputError(f"an arbitrary gamble goes with numbers, gambles and events, not with {describe(value)}")
    return Arbitrary.of(value)


Operand = Annotated[Arbitrary, _operand]


@words.operator("+ - * / ^ neg abs", Arbitrary)
def _arithmetic(word: str, *operands: object) -> Gamble | Arbitrary:
    if not all(sort_of(each) in (Sort.NUMBER, Sort.GAMBLE, Sort.EVENT) for each in operands):
        raise does_not_apply(word, list(map(describe, operands)))
    exponent = operands[-1]
    if word == "^" and (sort_of(exponent) is not Sort.NUMBER or getattr(exponent, "denominator", 0) != 1):
        raise UndecidedError("an arbitrary gamble can be raised to a whole power only, and cannot be an exponent")
    return cast("Arbitrary", in_python(word, [Arbitrary.of(operands[0]), *operands[1:]]))


@words.operator("min max", Arbitrary)
def _extreme(word: str, first: Operand, *others: Operand) -> Arbitrary:
    return first.extreme(word, [first, *others])


@words.operator("= != < <= > >=", Arbitrary)
def _compared(word: str, left: Operand, right: Operand) -> Arbitrary:
    return left.compare("==" if word == "=" else word, right)


@words.operator("and or not", Arbitrary)
def _joined(word: str, first: Operand, *others: Operand) -> Arbitrary:
    for other in others:
        first = first & other if word == "and" else first.union(other)
    return ~first if word == "not" else first


@words.operator("event", Arbitrary)
def _event(gamble: Arbitrary) -> Arbitrary:
    return gamble.as_event()


@words.operator("gamble constant", Formula)
def _constant(file: File, term: Apply, number: Formula) -> object:
    return OPERATIONS[term.operator](file, term, [number]) if number.is_solvable else Arbitrary.of(number)


@words.operator("floor ceil", Arbitrary)
def _rounded(word: str, gamble: object) -> Gamble:
    raise UndecidedError(f"'{word}' of an arbitrary gamble is no polynomial on finitely many pieces")


@words.operator("()", Arbitrary)
def _value_at(gamble: object, place: object) -> Formula:
    raise InputError("an arbitrary gamble has no values to ask for. Write lower(f), upper(f), min(f) or max(f)")


# Questions


def _text(term: Term) -> str:
    """As it was written, with no model in front of a prevision."""

    def bare_question(node: Term) -> Term | None:
        is_question = isinstance(node, Apply) and node.parts and node.parts[0] == _EACH
        return Symbol(_question_text(cast("Apply", node)), node.sort, Role.BOUND) if is_question else None

    return text_of(term, bare_question)


def _question_text(term: Apply) -> str:
    given = _text(term.keys["given"]) if "given" in term.keys else None
    return shorten(question_text(term.operator, _text(term.arguments[-1]), given), _LONGEST_NAME)


_EACH = Symbol("each", Sort.MODEL, Role.BOUND)


@words.operator("infimum supremum", Arbitrary)
def _bound(file: File, word: str, term: Apply, gamble: Arbitrary) -> Formula:
    return _every_model(file, AssumedBounds(())).term(word, gamble, None, _question_text(term))


@words.operator("everywhere", Arbitrary)
def _everywhere(file: File, event: Arbitrary) -> Statement:
    return _every_model(file, AssumedBounds(())).everywhere(event)


@words.method(PREVISIONS, EveryModel)
def _prevision(
    word: str, term: Apply, every: EveryModel, gamble: AnyGamble, *, given: AnyCondition | None = None
) -> Formula:
    """Under ``always``, this is that prevision in each model in turn."""
    return every.term(word, gamble, given, _question_text(term))


@words.method(QUALITIES, EveryModel)
def _quality(word: str, term: Apply, every: EveryModel, gamble: AnyGamble) -> Statement:
    """Under ``always``, this asks each model in turn whether the gamble is desirable in that sense."""
    return every.quality(word, gamble, _question_text(term))


# Claims


def _every_model(file: File, found: AssumedBounds) -> EveryModel:
    world = file.world
    events = {name: world.restricted(x).as_event() for name, x in file.symbols.items() if type(x) is Event}
    return EveryModel(
        world.space if world.is_declared else None,
        found.assessments,
        parameters=file.parameters,
        family=cast("Family", file.family),
        events=events if "events" in file.arbitrary else None,
    )


def _hypotheses(every: EveryModel, found: AssumedBounds) -> list[Statement]:
    """What the assumptions say beyond their assessments, which is that some lower previsions are not too high."""
    hypotheses = [every.term(bound.kind, bound.gamble, bound.given) == bound.bound for bound in found.tight]
    for constraint in found.constraints:
        previsions = constraint.excess.previsions
        if previsions[0].side == "weakly_desirable":
            hypotheses.append(every.is_weakly_desirable(previsions[0].gamble))
            continue
        if any(each.side == "P" for each in previsions):
            raise InputError(f"{constraint.name} mixes P with lower or upper. Write lower or upper throughout")
        parts = (each.factor * every.term(each.side, each.gamble, each.given) for each in previsions)
        hypotheses.append(sum(parts, formula(constraint.excess.constant)) >= 0)
    return hypotheses


def _is_own_model(term: Term) -> bool:
    return term == _EACH or rules.operator_of(term) == "natural_extension"


def _is_about_one_space(scope: Scope, body: Term) -> bool:
    """Whether a law asks what is made on the space with every combination, other than ``model`` beside each model."""
    file = scope.file
    terms = (body, *file.trail.premises)
    parts = (part for term in terms for part in walk(term, skip=lambda part: part.sort is Sort.MODEL))
    known = (part for part in parts if part.sort is Sort.OBJECT and file.values.is_known(part))
    if any(isinstance(scope.value(part), GambleSet) for part in known):
        return True
    ready_made = (part for part in walk(body, skip=_is_own_model) if part.sort in rules.READY_MADE)
    if any(not any(map(_is_own_model, walk(part))) for part in ready_made):
        return True
    asks_no_model = not any(part == _EACH for part in walk(body)) and varying(file, scope.value(body)).is_solvable
    return asks_no_model and any(part.sort in rules.READY_MADE for part in walk(body))


def always_claim(scope: Scope, line: Line) -> Term:
    """The term of a line that starts with ``claim always`` or ``refute always``."""
    file, assumptions, inner, node = scope.file, scope.assumptions, scope.inner({}), line.node
    is_refutation = line.keyword == "refute"
    if type(scope.world) is not World:
        raise InputError("'always' is about plain models: on 'outcomes', 'variable', 'events' or 'gambles'")
    assumptions.close(file)
    found = assumed(file, assumptions.terms)
    every = _every_model(file, found)
    inner.subject = each_model = Symbol(_EACH.name, _EACH.sort, _EACH.role)
    file.values.remember(each_model, every)
    body = rules.require_statement(scope, inner.statement(node), node.text)
    if varying(file, scope.value(body)).is_solvable and file.trail.about:
        raise InputError(
            f"'always' has two readings here, since this asks only about {shorten(next(iter(file.trail.about)))}. "
            "Leave it out, or for every model of a block's assumptions, put the claim in the block with a bare lower(f)"
        )

    def decided(part: Term, text: str) -> Term:
        verdict = every.verdict(varying(file, scope.value(part)), _hypotheses(every, found), every=not is_refutation)
        if "vacuous" in verdict.evidence.witnesses:
            raise FailedAssumptions(verdict.reason, verdict)
        meeting = f" that meets {assumptions.spelled_lines()}" if assumptions.lines else ""
        file.about(f"every {FAMILIES[file.family]}{meeting}")
        term: Term = Binder(Binding.ALWAYS, [each_model], Apply("list", assumptions.terms, Sort.LIST), part, Sort.TRUTH)
        if "scope" not in verdict.evidence.witnesses:
            if file.parameters and (names := varying(file, scope.value(part)).names):
                file.about(f"every {file.parameters.around(names)}")
            return answered(scope, term, verdict, text)
        file.about(f"every {verdict.evidence.witness('scope')}")
        if verdict.status == "refuted" and not is_refutation and not file.arbitrary:
            file.note("'always' means in every model. Without it, a claim is about natural extension at every value")
        return bound_by(scope, term, verdict, text, every=True, negated=is_refutation)

    term = step_by_step(scope, body, node.text, decided)
    needs_outcomes = file.trail.needs_outcomes or assumptions.needs_outcomes
    needs_outcomes = bool(file.arbitrary) and (needs_outcomes or _is_about_one_space(scope, body))
    if needs_outcomes and (truth := holds(scope.value(term))) is not None:
        parts = [varying(file, scope.value(body)), *_hypotheses(every, found)]
        if truth or not all(map(every.is_linear, parts)):  # other counterexamples may lack some combinations
            raise InputError(
                "this rests on every combination of the events being possible, but 'always' is about any space. "
                "To suppose that A lies inside B, add a line 'impossible A and not B'"
            )
    return term
