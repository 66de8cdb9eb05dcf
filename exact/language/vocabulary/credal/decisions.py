"""Options, and the criteria that choose among them."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial
from typing import Any

from exact.core.answers import Listing
from exact.core.tables import listed
from exact.errors import InputError, suggestion
from exact.language.lines import Line
from exact.language.scope import Scope
from exact.language.truths import Truth, negation
from exact.language.values import Binding, Family, Members, describe
from exact.language.vocabulary.credal.sets import SETS, MarginalModel, own_gamble, unwrapped
from exact.language.words import Words, checked_call
from exact.numbers.rationals import shorten

words = Words()


@dataclass
class _Declared:
    """The options of a file, and the first line that chooses among them all."""

    options: dict[str, Binding] = field(default_factory=dict)
    asked_on: int = 0


class Choice(Listing[str]):
    """The names of the chosen ones among ``options``."""

    options: dict[str, Any]


def _declared(scope: Scope) -> _Declared:
    declared: _Declared = scope.file.topics.setdefault("options", _Declared())
    return declared


def _named(name: str, binding: Binding) -> dict[str, Binding]:
    family = binding.value
    return {family.spelled(i): b for i, b in family.members.items()} if isinstance(family, Family) else {name: binding}


@words.statement("options option", bindings=True)
def _options(scope: Scope, line: Line) -> None:
    declared = _declared(scope)
    if declared.asked_on:
        raise InputError(
            f"these options come after line {declared.asked_on}, which chooses among all, so they could count there "
            "or not. Move them up, or name the options in question, as in maximal({stay, switch})"
        )
    scope.define_all(line, Scope.gamble)
    for entry in line.entries:
        target = (entry.children[0] if entry.kind == "for" else entry).children[0]
        name = (target if target.kind == "name" else target.children[0]).value
        for spelled, binding in _named(name, scope.binding(name) or Binding(None)).items():
            if binding.line == line.number and declared.options.setdefault(spelled, binding) is not binding:
                raise InputError(f"there is already an option {spelled}. In a loop, give it an index: {name}[k]")


def _name_of(item: Any, written: str, options: dict[str, Any]) -> str | None:
    """The option that an item of a set stands for, however it is spelled."""
    if isinstance(item, str) or written in options:
        return item if isinstance(item, str) else written
    return next((name for name, gamble in options.items() if gamble is item), None)


def options_of(scope: Scope, value: Any) -> dict[str, Any]:
    """The options in a set, an indexed name or an earlier choice, by name. None stands for all that are declared."""
    declared = _declared(scope)
    options = {name: scope.resolve(binding) for name, binding in declared.options.items()}
    if value is None:
        if not options:
            raise InputError("declare the options first, as in 'options stay = [1, 0], switch = [0, 1]'")
        declared.asked_on = declared.asked_on or scope.file.line.number
        return options
    if isinstance(value, Family):
        return {name: scope.resolve(binding) for name, binding in _named("", Binding(value)).items()}
    if isinstance(value, Choice):
        return {name: value.options[name] for name in value}
    if isinstance(value, dict):
        return {str(name): gamble for name, gamble in value.items()}
    if not isinstance(value, Members):
        raise InputError(f"name the options in braces, as in {{stay, switch}}, not as {describe(value)}")
    return {_name_of(item, written, options) or written: item for item, written in zip(value, value.names)}


def _choose(criterion: str, scope: Scope, target: Any, among: Any = None, **keys: Any) -> Choice:
    from exact.models import credal

    options = options_of(scope, among)
    convert = partial(own_gamble, scope, target) if isinstance(target, MarginalModel) else scope.gamble
    gambles = {name: convert(value) for name, value in options.items()}
    if "optimism" in keys:
        keys["optimism"] = scope.number(keys["optimism"])
    found = checked_call(criterion, getattr(credal, criterion), [unwrapped(target), gambles], keys)
    choice = Choice(found, found.evidence, found.title)
    choice.options = options
    return choice


for _name in ("gamma_maximin", "gamma_maximax", "hurwicz", "interval_dominance", "maximal", "e_admissible"):
    words.method(f"Model {SETS}", _name)(partial(_choose, _name))


def _option(choice: Choice, item: Any, written: str = "") -> str:
    name = _name_of(item, written, choice.options)
    if name not in choice.options:
        shown = shorten(name or written or describe(item))
        raise InputError(f"{shown} is not one of the options{suggestion(shown, choice.options)}")
    return name


def _same(choice: Choice, names: list[str], note: str) -> Truth:
    return Truth(set(choice) == set(names), "same", (choice, names), note=note)


def _why_not(choice: Choice, names: list[str]) -> str:
    reasons = [f"{name} is not chosen, since {choice.rejected[name]}" for name in names if name not in choice]
    return listed(reasons, len(reasons), most=3)


@words.operator("= !=", "Choice Members")
def _equals(scope: Scope, sign: str, left: Any, right: Any) -> Any:
    choice, written = (left, right) if isinstance(left, Choice) else (right, left)
    if not isinstance(choice, Choice):
        return NotImplemented
    if isinstance(written, Choice):
        known = scope.operate("=", written, Members(written))
        same = scope.operate("and", known, _same(choice, list(written), ""))
    elif isinstance(written, Members):
        names = [_option(choice, item, name) for item, name in zip(written, written.names)]
        missing = [name for name in choice if name not in names]
        notes = [_why_not(choice, names), missing and f"also chosen: {listed(missing, len(missing))}"]
        same = _same(choice, names, "; ".join(filter(None, notes)))  # type: ignore[arg-type]
    else:
        raise InputError(f"a choice is a set of options, such as {{stay, switch}}, not {describe(written)}")
    return same if sign == "=" else negation(same)


@words.operator("<= >=", "Choice")
def _included(scope: Scope, sign: str, left: Any, right: Any) -> Any:
    part, whole = (left, right) if sign == "<=" else (right, left)
    if not isinstance(part, Choice) or not isinstance(whole, Choice):
        return NotImplemented
    names = [_option(whole, name) for name in part]
    known = scope.operate("=", part, Members(part))
    return scope.operate("and", known, _same(whole, list(dict.fromkeys([*whole, *names])), _why_not(whole, names)))


@words.operator("in", "Choice")
def _chosen(scope: Scope, sign: str, item: Any, choice: Any) -> Any:
    if not isinstance(choice, Choice):
        return NotImplemented
    name = _option(choice, item)
    return _same(choice, list(dict.fromkeys([*choice, name])), _why_not(choice, [name]))
