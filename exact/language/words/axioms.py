"""Sets of gambles as they are written down, and their axioms."""

from __future__ import annotations

from typing import Annotated

from exact.core.answers import Verdict
from exact.core.arithmetic import is_rational
from exact.core.gambles import Event, Gamble
from exact.core.measures import Measure
from exact.core.parameters.formulas import Formula
from exact.core.spaces import Space
from exact.core.terms import Binder, Binding, Role, Sort, Symbol, Term, walk
from exact.errors import InputError
from exact.language.file import File
from exact.language.operations import PYTHON, does_not_apply, in_python
from exact.language.resolution import Function, require_one_place
from exact.language.scope import Scope
from exact.language.signatures import items, whole
from exact.language.signatures import vocabulary as words
from exact.language.syntax import Node
from exact.language.values import Members, declare, describe
from exact.language.words.assumptions import Condition
from exact.language.world import World
from exact.models.desirability import Model
from exact.models.desirability.sets import GambleSet
from exact.models.desirability.sets.axioms import EVERYTHING, NAMES
from exact.models.desirability.sets.forms import Form
from exact.models.desirability.sets.unknown import UnknownGamble
from exact.numbers.relations import TERM_RELATIONS

declare(GambleSet, Sort.OBJECT, "a set of gambles")
declare(UnknownGamble, Sort.OBJECT, "the gamble of a set's condition")
declare(Form, Sort.OBJECT, "a value of the gamble of a set's condition")


def _is_scalar(value: object) -> bool:
    return is_rational(value) or isinstance(value, Formula)


def _gamble_set(file: File, value: object) -> GambleSet:
    if isinstance(value, Members):
        return GambleSet.of(file.world.space, map(file.world.gamble, value))
    if not isinstance(value, GambleSet):
        raise InputError(f"a set of gambles such as {{f : f(a) + f(b) > 0}} is needed here, not {describe(value)}")
    return value


def _gambles(file: File, several: object) -> list[Gamble]:
    if any(map(_is_scalar, found := items(file, several))):
        raise InputError("a list of gambles is needed here, such as [[1, -1]] or [f, g]")
    return list(map(file.world.gamble, found))


def _subspace(file: File, value: object) -> GambleSet | list[Gamble]:
    return value if isinstance(value, GambleSet) else _gambles(file, value)


def _beside(world: World, space: Space, value: object) -> Gamble:
    """A gamble on the space of a set or of an unknown. If that is not the file's space, a list is read on it."""
    if space == world.space or not (type(value) is list or _is_scalar(value)):
        return world.gamble(value)
    return space.gamble(value) if type(value) is list else space.everything * value


AsSet = Annotated[GambleSet, _gamble_set]
Gambles = Annotated[list[Gamble], _gambles]
Subspace = Annotated[GambleSet | list[Gamble], _subspace]


@words.function("<builder>")
def _builder(scope: Scope, name: Node, condition: Node) -> Term:
    """``{f : condition}``. The condition on an unknown gamble has the set as its value."""
    unknown = Symbol(name.word, Sort.OBJECT, Role.BOUND)
    scope.file.use_outcomes()
    scope.file.values.remember(unknown, GambleSet.unknown(scope.world.space))
    body = scope.inner({unknown.name: unknown}).term(condition)
    bound = {id(each) for part in walk(body) if isinstance(part, Binder) for each in part.symbols} | {id(unknown)}
    if any(isinstance(part, Symbol) and part.sort is Sort.OBJECT and id(part) not in bound for part in walk(body)):
        written = f"{{{name.text} : {condition.text}}}"
        raise InputError(f"{written} depends on the gamble of a set around it. Write that as one condition")
    _gamble_set(scope.file, scope.value(body))
    return Binder(Binding.SET, [unknown], None, body, Sort.OBJECT)


@words.definition("set")
def _set(gambles: AsSet) -> GambleSet:
    """Names a set of gambles, to which nothing is added."""
    return gambles


@words.function("generated")
def _generated(world: World, *, open: Gambles | None = None, closed: Gambles | None = None) -> GambleSet:
    """The combinations with positive coefficients of all open generators and any closed ones, but not of none."""
    return GambleSet.generated(world.space, open=open or (), closed=closed or ())


@words.function("lexicographic")
def _lexicographic(world: World, measures: list[Measure]) -> GambleSet:
    """The gambles whose first nonzero expectation under these measures is positive."""
    return GambleSet.lexicographic(world.space, measures)


@words.function("positive_gambles")
def _positive(world: World) -> GambleSet:
    """The set of the gambles that never lose and are not zero."""
    return GambleSet.positive(world.space)


@words.function("all_gambles")
def _all(world: World) -> GambleSet:
    """The set of all gambles on the outcomes."""
    return GambleSet(world.space, EVERYTHING)


@words.function("coni")
def _conical_hull(gambles: AsSet) -> GambleSet:
    """The combinations of one or more members of the set, with positive coefficients."""
    return gambles.conical_hull()


@words.method("desirable_gambles", Model)
def _of_model(model: Model) -> GambleSet:
    """The set of the gambles in the model's natural extension."""
    return GambleSet.desirable_in(model)


@words.method("() []", UnknownGamble)
def _value_at(world: World, word: str, unknown: UnknownGamble, *parts: object) -> Form:
    outcome = parts[0] if len(parts) == 1 else parts
    if word == "[]" and is_rational(outcome) and outcome in unknown.space:
        require_one_place(unknown.space, whole(outcome))
    return unknown[world.outcome(outcome) if unknown.space == world.space or isinstance(outcome, Event) else outcome]


@words.method("expectation", UnknownGamble)
def _expectation(unknown: UnknownGamble, measure: Measure) -> Form:
    """The expectation of the unknown gamble under a measure."""
    return unknown.expectation(measure)


@words.operator(f"+ - * / neg {' '.join(TERM_RELATIONS)}", Form, UnknownGamble)
def _affine(world: World, word: str, *operands: object) -> object:
    unknown = next((each for each in operands if isinstance(each, UnknownGamble)), None)
    if len({each.identity for each in operands if isinstance(each, UnknownGamble)}) > 1:
        raise InputError("this condition depends on the gamble of a set around it. Write that as one condition")
    if word == "/" and isinstance(operands[1], Form | UnknownGamble):
        raise InputError("the conditions of a set of gambles must be linear in its values")
    if unknown is None:
        if not all(isinstance(each, Form) or _is_scalar(each) for each in operands):
            raise does_not_apply(word, list(map(describe, operands)))
        return in_python(word, operands)
    values = [
        x if _is_scalar(x) or isinstance(x, UnknownGamble) else _beside(world, unknown.space, x) for x in operands
    ]
    return PYTHON[word](in_python("-", values), 0) if word in TERM_RELATIONS else in_python(word, values)


@words.operator("+", GambleSet)
def _sum(file: File, left: object, right: object) -> GambleSet:
    for side in (left, right):
        if isinstance(side, Members) and len(side) > 1 and all(isinstance(each, Event) for each in side):
            raise InputError("these braces could be one event or a set of gambles. Name them with 'set' first")
    return _gamble_set(file, left) + _gamble_set(file, right)


@words.operator("-", GambleSet)
def _difference(left: object, right: object) -> GambleSet:
    raise InputError("R - S has two readings. Write R + (-S) for differences, or 'R and not S' to leave members out")


@words.operator("neg not", GambleSet)
def _opposite(word: str, gambles: GambleSet) -> GambleSet:
    return -gambles if word == "neg" else ~gambles


@words.operator("and or", GambleSet)
def _joined(word: str, left: AsSet, right: AsSet) -> GambleSet:
    return left & right if word == "and" else left.union(right)


@words.operator("in", GambleSet)
def _member(world: World, gamble: object, gambles: GambleSet) -> Verdict | GambleSet:
    if isinstance(gamble, UnknownGamble):
        return gamble.within(gambles)
    return gambles.contains(_beside(world, gambles.space, gamble))


@words.operator("=", GambleSet)
def _same(left: AsSet, right: AsSet) -> Verdict:
    return left.equals(right)


@words.method("includes", GambleSet)
def _includes(gambles: GambleSet, other: AsSet) -> Verdict:
    """Says that every member of the other set of gambles is in this one."""
    return gambles.includes(other)


@words.method("weakly_desirable", GambleSet)
def _weakly(world: World, gambles: GambleSet, gamble: object) -> Verdict:
    """Says that the sum of the gamble and any member of the set is a member."""
    return gambles.is_weakly_desirable(_beside(world, gambles.space, gamble))


@words.method(f"coherent {' '.join(NAMES).lower()}", GambleSet)
def _axiom(word: str, gambles: GambleSet, *, relative_to: Subspace | None = None) -> Verdict:
    """``coherent`` says that the set satisfies the axioms D1 to D4.
    ``d1`` says that the zero gamble is no member.
    ``d2`` says that each gamble that never loses and is not zero is a member.
    ``d3`` says that the set is closed under positive factors.
    ``d4`` or ``wd4`` says that the set is closed under sums.
    ``d5`` says that every member gains somewhere.
    ``wd1`` says that every member but the zero gamble gains somewhere.
    ``wd2`` says that each gamble that never loses is a member.
    ``wd3`` says that the set is closed under nonnegative factors.
    """
    if word == "coherent":
        return gambles.is_coherent(relative_to)
    return gambles.satisfies(next(name for name in NAMES if name.lower() == word), relative_to=relative_to)


@words.method("exchangeable permutable", GambleSet)
def _symmetric(word: str, gambles: GambleSet) -> Verdict:
    """``exchangeable`` says that the set is coherent, and each gamble less a permutation of it is weakly desirable.
    ``permutable`` says that the set holds the permutations of its members.
    """
    return gambles.is_exchangeable() if word == "exchangeable" else gambles.is_permutable()


@words.method("weakly_desirable_gambles", GambleSet)
def _weakly_desirable(gambles: GambleSet) -> GambleSet:
    """The set of the gambles whose sum with each member is a member."""
    return gambles.weakly_desirable_gambles()


@words.method("image", GambleSet)
def _image(gambles: GambleSet, function: Function) -> GambleSet:
    """The image of the set under an affine map."""
    return gambles.image(function)


@words.method("restricted", GambleSet)
def _restricted(gambles: GambleSet, event: Condition) -> GambleSet:
    """The set updated on an event, as gambles on the outcomes of that event."""
    return gambles.restricted(event)
