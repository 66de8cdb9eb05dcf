"""The lines that declare outcomes, variables, names and models."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from math import prod

from exact.core.gambles import Gamble
from exact.core.spaces import Space
from exact.core.terms import Apply, Constant, Role, Sort, Symbol, Term, fold, walk
from exact.errors import InputError
from exact.language import rules
from exact.language.evaluation import FAILURES
from exact.language.file import Assumptions
from exact.language.lines import Line
from exact.language.operations import OPERATIONS
from exact.language.scope import NameBinding, Scope
from exact.language.signatures import vocabulary as words
from exact.language.syntax import Node
from exact.language.values import DeclaredVariable, Index, spelled_member, term_of
from exact.language.words.variables import declare_process
from exact.language.world import World

_DECLARED = "the outcomes are already declared. A file has one 'outcomes' line, or else 'variable' lines"


@words.statement("let", bindings=True)
def _let(scope: Scope, line: Line) -> None:
    """Names a value, an indexed family of values or a function."""
    scope.define_all(line)


@words.statement("outcomes", outcomes=True)
def _outcomes(scope: Scope, line: Line) -> None:
    """Lists the possible outcomes."""
    _declare_outcomes(scope, *line.entries)


def _declare_outcomes(scope: Scope, *entries: Node) -> None:
    if scope.world.is_declared:
        raise InputError(_DECLARED)
    names = scope.scopes()[-1].names
    known = set(names)
    scope.file.world = World(Space(scope.domain(*entries)))
    for name in names.keys() - known:
        names[name].meaning = Symbol(name, Sort.EVENT, Role.OUTCOME)


@words.statement("variable variables", outcomes=True)
def _variable(scope: Scope, line: Line) -> None:
    """``variable`` or ``variables`` declares variables, and the outcomes are all combinations of their values."""
    world = scope.world
    if world.listed is not None or type(world) is not World:
        raise InputError(_DECLARED)
    if any(_is_endless(target) for target, _ in line.declarations()):
        _declare_endless(scope, line)
        return
    variables = list(world.variables)
    for target, written in line.declarations():
        space, (name, indices) = Space(scope.domain(written)), scope.targets(target)
        for index in indices:
            variables.append(DeclaredVariable(spelled_member(name, index), space, len(variables)))
            _declare(scope, name, index, variables[-1])
    wider = World(variables=variables, lazily=True)
    if wider.could_be_listed and (world.kept is not None or _has_tables(scope)):
        wider = World(variables=variables)
    if not world.is_declared:
        scope.file.world = wider
        return
    copies = prod(variable.space.size for variable in variables[len(world.variables) :])
    if world.kept is not None:
        wider.require_listed("impossible")
        wider = World(None, variables, [old * copies + new for old in world.kept for new in range(copies)])
    _move(scope, wider, lambda: (old for old in range(world.space.size) for _ in range(copies)))


def _has_tables(scope: Scope) -> bool:
    """Whether some gamble has been given outcome by outcome."""
    terms = [binding.meaning for binding in scope.bindings() if isinstance(binding.meaning, Term)]
    terms += [term for assumptions in scope.file.assumptions for term in assumptions.terms]
    return any(_is_by_outcome(part) for term in terms for part in walk(term))


def _is_endless(target: Node) -> bool:
    return target.kind == "index" and any(each.kind == "range" and len(each.children) == 1 for each in target.children)


def _declare_endless(scope: Scope, line: Line) -> None:
    """``variable X[1..] in {a, b}`` has the outcomes of one step, and names the steps, as ``process X`` does."""
    (target, values), *others = line.declarations()
    name, *indices = target.children or [target]
    if others or scope.world.is_declared or len(indices) != 1 or name.kind != "name":
        raise InputError("endless variables are the only ones in their file, as in 'variable X[1..] in {a, b}'")
    if scope.whole(scope.term(indices[0].children[0])) != 1:
        raise InputError(f"number endless variables from 1, as in {name.word}[1..]")
    _declare_outcomes(scope, values)
    declare_process(scope, name.word)


def _declare(scope: Scope, name: str, index: Index, variable: DeclaredVariable) -> None:
    symbols = scope.file.symbols
    if not index:
        scope.declare(name, Symbol(name, Sort.VARIABLE, Role.VARIABLE))
        symbols[name] = variable
        return
    member = Apply("[]", [Symbol(name, Sort.TABLE, Role.VARIABLE), *map(term_of, index)], Sort.VARIABLE)
    scope.define(name, index, NameBinding(member, scope.file.line.number))
    family = symbols.setdefault(name, {})
    assert isinstance(family, dict)
    family[index[0] if len(index) == 1 else index] = variable


@words.statement("impossible", outcomes=True)
def _impossible(scope: Scope, line: Line) -> None:
    """Removes the outcomes of an event from the space."""
    world = scope.world
    if type(world) is not World or scope.assumptions is not scope.file.assumptions[0]:
        raise InputError("'impossible' changes the file's listed outcomes. Here, assume P(A) = 0 or update on 'not A'")
    events = [rules.as_event(scope, scope.term(entry)) for entry in line.entries or [line.node]]
    ruled_out = world.space.event(world.event(scope.value(rules.operate(scope, "or", *events))))
    if not (left := (~ruled_out).vector.support()):
        raise InputError("this leaves no possible outcome")
    kept = left if world.kept is None else [world.kept[index] for index in left]
    _move(scope, World(world.listed, world.variables, kept), lambda: left)


def _move(scope: Scope, world: World, positions: Callable[[], Iterable[int]]) -> None:
    """Change the outcomes. ``positions`` has the old position of each new one.

    Terms keep their meaning, but for the gambles that were given outcome by outcome. Those are carried over.
    """
    file, advice = scope.file, f"Put '{scope.file.line.keyword}' before it"
    if asked := min(filter(None, (file.first_use, file.first_question)), default=0):
        raise InputError(f"this changes the outcomes after line {asked} has used them. {advice}")

    def carried(term: Term, parts: Sequence[Term]) -> Term:
        if _is_by_outcome(term) and isinstance(gamble := scope.value(term), Gamble):
            return Constant(gamble.pulled_back(world.space, positions()), term.sort)
        return term if all(new is old for new, old in zip(parts, term.parts)) else term.with_parts(parts)

    for binding in scope.bindings():
        if isinstance(term := binding.meaning, Term):
            is_list = term.sort in (Sort.LIST, Sort.TABLE) and rules.is_gamble_like(scope, term) and term.bare.parts
            if is_list and file.line.keyword != "impossible":
                made = term.sort.value
                raise InputError(f"this changes the outcomes after line {binding.line} has made {made}. {advice}")
            binding.meaning = fold(term, carried)
    for assumptions in file.assumptions:
        assumptions.terms = [fold(term, carried) for term in assumptions.terms]
    file.world = world
    file.values.forget()
    for term in (term for assumptions in file.assumptions for term in assumptions.terms):
        try:
            scope.value(term)  # a condition may have become empty
        except FAILURES:
            continue


def _is_by_outcome(term: Term) -> bool:
    if term.sort not in (Sort.GAMBLE, Sort.EVENT) or not isinstance(term, Apply | Constant):
        return False
    if isinstance(term, Apply) and term.operator in ("gamble", "event"):
        return term.parts[0].sort in (Sort.LIST, Sort.TABLE, Sort.SET, Sort.LABEL)
    return isinstance(term, Constant) or term.operator not in OPERATIONS


@words.statement("model", bindings=True, block="lines")
def _model(scope: Scope, line: Line) -> Scope | None:
    """Names a model, which is given by an expression or by the assumptions in a block.

    Returns the scope of the block, if there is one.
    """
    if line.block is None:
        scope.define_all(line, "<model>")
        return None
    return open_block(scope, line, Assumptions)


def open_block(scope: Scope, line: Line, kind: type[Assumptions]) -> Scope:
    """The scope of the assumptions that are indented below a line, which names them."""
    name, index = scope.target(line.node)
    inner = scope.inner({})
    inner.assumptions = kind(spelled_member(name, index))
    scope.file.assumptions.append(inner.assumptions)
    scope.define(name, index, NameBinding(inner.assumptions, line.number))
    return inner


@words.function("<model>")
def _named_model(scope: Scope, model: Term) -> Term:
    if model.sort is not Sort.MODEL:
        raise InputError(f"a model is needed here, not {scope.describe(model)}")
    scope.world.require_own(scope.value(rules.as_stated(model)))
    trail, source = scope.file.trail, scope.file.line.text[len("model") :].strip()
    trail.about = {f"{source}, from {' and '.join(trail.about)}" if trail.about else source: None}
    return model
