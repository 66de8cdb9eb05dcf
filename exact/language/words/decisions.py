"""Options, and the criteria that choose among them. An option is known by its gamble, and its name is for reports."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations

from exact.core.gambles import Gamble
from exact.core.measures import Measure
from exact.core.parameters.formulas import Statement, together
from exact.core.parameters.selections import Selection
from exact.core.printing import spelled
from exact.core.tables import label, listed
from exact.core.terms import Apply, Named, Sort, Term, number
from exact.errors import InputError, UndecidedError, suggestion
from exact.language import rules
from exact.language.file import File
from exact.language.lines import Line
from exact.language.scope import Scope
from exact.language.signatures import Scalar
from exact.language.signatures import vocabulary as words
from exact.language.values import Members, Truth, form
from exact.language.words.credal import BELIEFS, Beliefs, note_mixtures, own_gamble, unwrapped
from exact.models import credal
from exact.models.credal.options import Choice
from exact.numbers.rationals import shorten

Options = dict[str, Term]

_MOST_GROUPED = 6  # options, each group of which is a question


@words.statement("options option", bindings=True)
def _options(scope: Scope, line: Line) -> None:
    """``options`` or ``option`` names the gambles among which a criterion chooses."""
    file = scope.file
    if file.first_choice:
        raise InputError(
            f"these options come after line {file.first_choice}, which chooses among all, so they could count there "
            "or not. Move them up, or name the options in question, as in maximal({stay, switch})"
        )
    for name, binding in scope.define_all(line, "<option>").items():
        if file.options.setdefault(name, binding) is not binding:
            raise InputError(f"there is already an option {name}. In a loop, give it an index: {name}[k]")


@words.function("<option>")
def _option(scope: Scope, gamble: Term) -> Term:
    return rules.as_gamble(scope, gamble)


def declared_options(scope: Scope) -> Options:
    """All that are declared. No more may follow."""
    if not scope.file.options:
        raise InputError("declare the options first, as in 'options stay = [1, 0], switch = [0, 1]'")
    scope.file.first_choice = scope.file.first_choice or scope.file.line.number
    return {name: scope.lookup(binding) for name, binding in scope.file.options.items()}


def _name_of(scope: Scope, item: Term, options: Options) -> str | None:
    """The option that an item stands for: the one that has it as its name or key, or else as its value."""
    if item.sort is Sort.LABEL:
        return str(scope.value(item))
    is_key = rules.is_outcome(item) or (item.sort in (Sort.NUMBER, Sort.TUPLE) and form(scope.value(item)) is not None)
    if is_key and (key := label(scope.key(item))) in options:
        return key
    names = {id(term): name for name, term in options.items()}
    wrapped = item
    while isinstance(wrapped, Named) and id(wrapped) not in names:
        wrapped = wrapped.term
    if id(wrapped) in names:
        return names[id(wrapped)]
    same = [name for name, term in options.items() if _is_same(scope, item, term)]
    if len(same) > 1:
        raise InputError(
            f"{shorten(spelled(item))} has two readings, since {same[0]} and {same[1]} pay the same. Name one"
        )
    return same[0] if same else None


def _is_same(scope: Scope, one: Term, other: Term) -> bool:
    if one.sort is not Sort.LIST or other.sort is not Sort.LIST:  # lists may be gambles on some variables only
        one, other = rules.as_gamble(scope, one), rules.as_gamble(scope, other)
    return one == other or bool(scope.value(one) == scope.value(other))


def _among(scope: Scope, term: Term) -> Options:
    """The options in a set, a table, an indexed name or an earlier choice."""
    operator, parts = rules.operator_of(term), term.bare.parts
    if operator == "indexed":
        return {spelled(each): each for each in parts[1::2]}
    if term.sort is Sort.TABLE:
        return {label(scope.value(key)): rules.entry(scope, term, key) for key in rules.items(scope, term)}
    if rules.is_listing(scope, term) and isinstance(choice := scope.value(term), Choice):
        return {name: option for name, option in _options_of(scope, term).items() if name in choice}
    if term.sort is not Sort.SET:
        raise InputError(f"name the options in braces, as in {{stay, switch}}, not as {scope.describe(term)}")
    declared = {name: scope.lookup(binding) for name, binding in scope.file.options.items()}
    found: Options = {}
    for item in parts:
        if (name := _name_of(scope, item, declared)) in declared:
            found[name] = declared[name]
        elif item.sort is Sort.LABEL or _name_of(scope, item, found) is None:
            name = written = shorten(spelled(item), 200)
            while name in found or name in declared:
                name = f"{written} ({len(found) + 1})" if name == written else f"{name}'"
            found[name] = item
    return found


def _options_of(scope: Scope, choice: Term) -> Options:
    parts = choice.bare.parts[1].parts
    return {str(scope.value(name)): option for name, option in zip(parts[::2], parts[1::2])}


_CRITERIA = {
    "gamma_maximin": credal.gamma_maximin,
    "gamma_maximax": credal.gamma_maximax,
    "interval_dominance": credal.interval_dominance,
    "e_admissible": credal.e_admissible,
}


@words.method("e_admissible", Members)
@words.method(f"hurwicz maximal {' '.join(_CRITERIA)}", *BELIEFS)
def _choose(
    scope: Scope,
    word: str,
    text: str,
    beliefs: Term,
    among: Term | None = None,
    *,
    optimism: Term | None = None,
    dominance: Term | None = None,
) -> Term:
    """``gamma_maximin`` chooses the options with the greatest lower prevision.
    ``gamma_maximax`` chooses the options with the greatest upper prevision.
    ``hurwicz`` chooses the options with the greatest mean of the two previsions, weighted by the optimism.
    ``interval_dominance`` chooses the options whose upper prevision is below no option's lower prevision.
    ``maximal`` chooses the options from which no swap to another is desirable.
    ``e_admissible`` chooses the options that are best under at least one of the measures.
    """
    keys = {key: term for key, term in (("optimism", optimism), ("dominance", dominance)) if term is not None}
    if isinstance(scope.value(rules.as_stated(beliefs)), Members):
        word = "e_admissible_at_points"

    def choose(options: Options, text: str = "") -> Term:
        return rules.call(scope, f"<{word}>", beliefs, _table(options), text=text, **keys)

    if among is not None and among.sort is Sort.OBJECT and isinstance(scope.value(among), Selection):
        return _among_varying(scope, among, choose, is_pairwise=not word.startswith("e_admissible"))
    return choose(declared_options(scope) if among is None else _among(scope, among), text)


def _table(options: Options) -> Term:
    parts = (part for name, term in options.items() for part in (rules.label_term(name), term))
    return Apply("table", parts, Sort.TABLE)


def _among_varying(scope: Scope, earlier: Term, choose: Callable[[Options], Term], *, is_pairwise: bool) -> Term:
    """The choice among an earlier one that depends on parameters.

    More rivals never help an option. So it is chosen if it is kept, and is chosen from each group that is kept.
    """
    options = _options_of(scope, earlier)
    if not is_pairwise and len(options) > _MOST_GROUPED:
        raise UndecidedError(f"among a choice with parameters, E-admissibility takes up to {_MOST_GROUPED} options")

    def keeps(choice: Term, name: str) -> Term:
        return rules.call(scope, "<keeps>", choice, rules.label_term(name))

    conditions = {name: [keeps(earlier, name)] for name in options}
    sizes = [2] if is_pairwise else range(2, len(options) + 1)
    scope.repeated(len(options) ** 2)
    for group in (group for size in sizes for group in combinations(options, size)):
        is_kept = rules.operate(scope, "and", *(conditions[name][0] for name in group))
        choice = choose({name: options[name] for name in group})
        for name in group:
            conditions[name].append(Apply("implies", [is_kept, keeps(choice, name)], Sort.TRUTH))
    chosen = Apply("list", [rules.operate(scope, "and", *each) for each in conditions.values()], Sort.LIST)
    return rules.call(scope, "<narrowed>", earlier, _table(options), chosen)


class _Narrowed(Selection):
    """A choice that is known by one statement for each option."""

    def __init__(self, options: Iterable[str], statements: list[Statement]) -> None:
        joined = together(statements)
        super().__init__(joined.term, joined.parameters)
        self.options, self._statements = tuple(options), statements

    def keeps(self, place: int) -> Statement:
        return self._statements[place]


@words.function("<narrowed>")
def _narrowed(earlier: Selection, options: dict[str, object], chosen: list[Statement]) -> Selection:
    return _Narrowed(options, chosen)


@words.operator("shown", _Narrowed)
def _shown(file: File, choice: _Narrowed) -> str:
    from exact.language.words.theorems import shown

    return "\n".join(f"{name}: {shown(file, choice.contains(name))}" for name in choice.options)


def _gambles(file: File, beliefs: Beliefs, options: dict[str, object]) -> dict[str, Gamble]:
    return {name: own_gamble(file.world, beliefs, value) for name, value in options.items()}


@words.function(" ".join(f"<{name}>" for name in _CRITERIA))
def _criterion(file: File, word: str, beliefs: Beliefs, options: dict[str, object]) -> Choice:
    if word == "<e_admissible>":
        note_mixtures(file, beliefs)
    return _CRITERIA[word.strip("<>")](unwrapped(beliefs), _gambles(file, beliefs, options))


@words.function("<e_admissible_at_points>")
def _at_points(file: File, measures: list[Measure], options: dict[str, object]) -> Choice:
    return credal.e_admissible(measures, {name: file.world.gamble(value) for name, value in options.items()})


@words.function("<hurwicz>")
def _hurwicz(file: File, beliefs: Beliefs, options: dict[str, object], *, optimism: Scalar) -> Choice:
    return credal.hurwicz(unwrapped(beliefs), _gambles(file, beliefs, options), optimism=optimism)


@words.function("<maximal>")
def _maximal(file: File, beliefs: Beliefs, options: dict[str, object], *, dominance: str = "desirable") -> Choice:
    return credal.maximal(unwrapped(beliefs), _gambles(file, beliefs, options), dominance=dominance)


def _is_choice(scope: Scope, term: Term) -> bool:
    return term.sort is Sort.OBJECT and isinstance(scope.value(term), Choice | Selection)


def _names(scope: Scope, choice: Term, others: Term | Sequence[Term]) -> list[str]:
    """The options of a choice that some items stand for, or that another choice has."""
    options = _options_of(scope, choice)
    if isinstance(others, Term):
        others = list(_among(scope, others).values())
    names = []
    for item in others:
        if (name := _name_of(scope, item, options)) not in options:
            shown = shorten(name or spelled(item))
            raise InputError(f"{shown} is not one of the options{suggestion(shown, options)}")
        names.append(str(name))
    return names


def _chosen(scope: Scope, choice: Term) -> list[str]:
    found = scope.value(choice)
    assert isinstance(found, Choice)
    return list(map(str, found))


def _is(scope: Scope, choice: Term, names: Sequence[str], text: str = "") -> Term:
    """The statement that exactly these are chosen."""
    claimed = Apply("set", map(rules.label_term, dict.fromkeys(names)), Sort.SET)
    return rules.quoted(scope, Apply("same_members", [choice, claimed], Sort.TRUTH), text)


@words.operator("same_members", Choice)
def _same(choice: Choice, names: Members) -> Truth:
    wrong = [f"{name} is not chosen, since {choice.rejected[name]}" for name in names if name not in choice]
    missing = [str(name) for name in choice if name not in names]
    remarks = listed(wrong, len(wrong), most=3), f"also chosen: {listed(missing, len(missing))}" if missing else ""
    return Truth(not wrong and not missing, "; ".join(filter(None, remarks)), choice, names)


@words.operator("= <= >=", Choice, Selection)
def _compared(scope: Scope, word: str, left: Term, right: Term) -> Term:
    if word == "<=" or not _is_choice(scope, left):
        left, right = right, left
    if _is_choice(scope, left) and _is_choice(scope, right):
        if any(isinstance(scope.value(side), Selection) for side in (left, right)):
            ways = [(left, right), (right, left)] if word == "=" else [(left, right)]
            return rules.operate(scope, "and", *(_includes(scope, *way) for way in ways))
        included = _chosen(scope, left) if word != "=" else []
        known = _is(scope, right, _chosen(scope, right))
        return rules.operate(scope, "and", known, _is(scope, left, included + _names(scope, left, right)))
    if word != "=" or right.sort is not Sort.SET:
        other = scope.describe(right if _is_choice(scope, left) else left)
        raise InputError(f"a choice is a set of options, such as {{stay, switch}}, and '{word}' with {other} is not")
    return _is(scope, left, _names(scope, left, rules.items(scope, right)))


@words.operator("in", Choice)
def _is_chosen(scope: Scope, item: Term, choice: Term) -> Term:
    return _is(scope, choice, _chosen(scope, choice) + _names(scope, choice, [item]))


@words.operator("same_members", Selection)
def _same_selection(selection: Selection, names: Members) -> Statement:
    return selection.equals(names)


@words.function("<keeps>")
def _keeps(choice: Choice | Selection, name: str) -> Statement | bool:
    return choice.contains(name) if isinstance(choice, Selection) else name in choice


@words.operator("in", Selection)
def _is_selected(scope: Scope, item: Term, choice: Term) -> Term:
    return rules.call(scope, "<keeps>", choice, rules.label_term(*_names(scope, choice, [item])))


@words.operator("<size>", Selection)
def _number_selected(scope: Scope, choice: Term) -> Term:
    tests = (rules.call(scope, "<keeps>", choice, rules.label_term(name)) for name in _options_of(scope, choice))
    return rules.operate(scope, "+", *(rules.call(scope, "<cases>", test, number(1), number(0)) for test in tests))


def _includes(scope: Scope, choice: Term, other: Term) -> Term:
    """That one choice has all of another, where either may depend on parameters."""
    links = (
        Apply("implies", [_is_selected(scope, option, each) for each in (other, choice)], Sort.TRUTH)
        for option in _options_of(scope, other).values()
    )
    return rules.operate(scope, "and", *links)
