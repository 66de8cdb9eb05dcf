"""Tables of lower and upper probabilities, masses, and other functions of events."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from exact.core.answers import Bounds, Value, Verdict
from exact.core.gambles import Event
from exact.core.tables import Table
from exact.core.terms import Constant, Named, Sort, Term
from exact.errors import ExactError, InputError
from exact.language import loops, rules
from exact.language.errors import placed
from exact.language.file import File
from exact.language.lines import Line
from exact.language.resolution import Function
from exact.language.scope import NameBinding, Scope
from exact.language.signatures import scalar
from exact.language.signatures import vocabulary as words
from exact.language.syntax import Node
from exact.language.values import describe, spelled_member
from exact.language.words.credal import BELIEFS, Beliefs, in_declared_order, own_gamble, unwrapped
from exact.language.words.models import prevision
from exact.language.world import World
from exact.models.credal import ProbabilityTable, SetFunction, lower_probabilities
from exact.models.desirability import Model


@dataclass(frozen=True, repr=False, eq=False)
class Masses:
    """Numbers for some events, and 0 for all others. The space may be too large for a whole table."""

    values: dict[Event, Fraction]

    def __repr__(self) -> str:
        return str(Table.abridged("Masses", (), map(list, self.values.items()), len(self.values)))


_FUNCTIONS = (SetFunction, ProbabilityTable, Masses)


def _rows(scope: Scope, line: Line, sides: tuple[str, ...], usage: str) -> dict[str, dict[Event, Fraction]]:
    """The number of each event, by the word around the event."""
    if line.block is None:
        raise InputError(f"write '{line.keyword} NAME:', and below it indented rows such as {usage}")
    found: dict[str, dict[Event, Fraction]] = {side: {} for side in sides}
    for row in line.block:
        try:
            for inner, node in (each for entry in row.entries for each in loops.unrolled(scope, entry)):
                side, written = _row(node, sides, usage)
                event = scope.world.event(inner.value(rules.as_event(inner, inner.term(written))))
                if event in found[side]:
                    raise InputError(f"{event} already has a value in this block")
                if side and _names_an_entry(inner, node.children[1], (side, event)):
                    raise InputError(
                        "a bare lower or upper has two readings here: an entry of this table, or a prevision of the "
                        "file's model. Write the entry's number, or model.lower(A)"
                    )
                found[side][event] = scalar(scope.file, inner.value(inner.term(node.children[1])))
        except ExactError as error:
            raise placed(error, scope.file.name, row.number) from None
    return found


def _names_an_entry(scope: Scope, value: Node, own: tuple[str, Event]) -> bool:
    """Whether a row's value has a bare ``lower(A)`` or ``upper(A)`` that could be the entry of another row."""
    for head, *arguments in (part.children for part in value.walk() if part.kind == "call"):
        side = head.word.casefold() if head.kind == "name" and not scope.binding(head.word) else ""
        if side in ("lower", "upper") and [each.kind == "conditional" for each in arguments] == [False]:
            try:
                gamble = scope.world.gamble(scope.value(scope.term(arguments[0])))
            except InputError:  # it is in a loop of its own
                return True
            if isinstance(gamble, Event) and (side, gamble) != own:
                return True
    return False


def _row(node: Node, sides: tuple[str, ...], usage: str) -> tuple[str, Node]:
    """The word around the event of a row, and that event."""
    if node.kind == "compare" and node.words == ("=",):
        side, event = "", node.children[0]
        if sides != ("",) and event.kind == "call" and len(event.children) == 2:
            side, event = event.children[0].text.casefold(), event.children[1]
        if side in sides and event.kind != "conditional":
            return side, event
    raise InputError(f"write each row as {usage}")


@words.statement("table masses", block="rows")
def _table(scope: Scope, line: Line) -> None:
    """``table`` names a block of lower and upper probabilities, as an author wrote them down.
    ``masses`` names a block of masses of events, in which the other events have 0.
    """
    value: object
    if line.keyword == "masses":
        value = Masses(_rows(scope, line, ("",), "{a, b} = 1/4")[""])
    else:
        rows = _rows(scope, line, ("lower", "upper"), "lower({a, b}) = 1/4 or upper({a}) = 1/2")
        value = ProbabilityTable(scope.world.space, lower=rows["lower"], upper=rows["upper"])
    name, index = scope.target(line.node)
    scope.file.use_outcomes()
    scope.value(term := Named(spelled_member(name, index), Constant(value, Sort.OBJECT)))
    scope.define(name, index, NameBinding(term, line.number))


@words.method("dominated coherent axioms p1 p2 p3 p4", ProbabilityTable)
def _property(word: str, table: ProbabilityTable) -> Verdict:
    """``p1`` says that the empty event has 0 and the sure event 1.
    ``p2`` says that a larger event has no smaller value.
    ``p3`` says that the upper probabilities are subadditive.
    ``p4`` says that the lower probabilities are superadditive on disjoint events.
    ``axioms`` says that the table satisfies P1 to P4.
    ``dominated`` says that some measure lies within all bounds of the table.
    ``coherent`` says that each entry is attained by a measure within all bounds of the table.
    """
    questions = {"dominated": table.is_dominated, "coherent": table.is_coherent, "axioms": table.satisfies}
    return questions[word]() if word in questions else table.satisfies(word)


@words.method("undominated", ProbabilityTable)
def _undominated(scope: Scope, table: Term) -> Term:
    """Says that no measure lies within all bounds of the table."""
    return rules.negation(rules.ask(scope, "dominated", table, text="the table is dominated"))


@words.method("model", ProbabilityTable)
def _model(table: ProbabilityTable) -> Model:
    """The natural extension of the table."""
    return table.model()


@words.method("lower upper", ProbabilityTable)
def _entry_or_extension(table: ProbabilityTable, *events: object, given: object = None) -> Value:
    """``lower`` or ``upper`` of a table is refused, since it could mean the entry or the natural extension."""
    raise InputError(
        "this has two readings. Write T.model.lower(f) for the natural extension of a table T, "
        "or T.lower_probabilities(A) for the entry of a whole one"
    )


def _function(file: File, value: object) -> SetFunction:
    if isinstance(value, Masses):
        return SetFunction(file.world.space, value.values, default=0)
    if not isinstance(value, ProbabilityTable | SetFunction):
        raise InputError(f"a set function is needed here, not {describe(value)}")
    return value.lower_probabilities() if isinstance(value, ProbabilityTable) else value


AsFunction = Annotated[SetFunction, _function]


@words.function("set_function")
def _set_function(file: File, rule: object) -> SetFunction:
    """The set function that gives each event the number that the rule computes."""
    if not isinstance(rule, Function):
        raise InputError("write set_function(A -> ..), with a number for each event A")
    space = file.world.space
    file.repeated(2 ** min(space.size, 64))
    return SetFunction(space, lambda outcomes: scalar(file, rule(space.event(outcomes))))


@words.method("lower_probabilities upper_probabilities", ProbabilityTable, *BELIEFS)
def _probabilities(
    file: File, word: str, of: Beliefs | ProbabilityTable, event: Event | None = None
) -> SetFunction | Value | Bounds:
    """``lower_probabilities`` or ``upper_probabilities`` is the set function of those, or its value at one event."""
    if isinstance(of, ProbabilityTable):
        lower = of.lower_probabilities()
    elif event is not None:  # one entry needs no table
        return prevision(file, word.partition("_")[0], unwrapped(of), own_gamble(file.world, of, event))
    else:
        lower = lower_probabilities(in_declared_order(file, of))
    function = lower if word == "lower_probabilities" else lower.conjugate()
    return function if event is None else function.value(event)


@words.method("moebius moebius_inverse conjugate", *_FUNCTIONS)
def _derived(word: str, of: AsFunction, event: Event | None = None) -> SetFunction | Value:
    """``moebius`` is the Möbius transform, which turns a belief function into its masses.
    ``moebius_inverse`` gives each event the sum of the values of its subsets.
    ``conjugate`` gives each event one minus the value of its complement.
    """
    function = {"moebius": of.moebius, "moebius_inverse": of.moebius_inverse, "conjugate": of.conjugate}[word]()
    return function if event is None else function.value(event)


@words.method("completely_monotone", *_FUNCTIONS)
def _completely_monotone(function: AsFunction) -> Verdict:
    """Says that the set function is n-monotone for every n."""
    return function.is_completely_monotone()


@words.method("n_monotone", *_FUNCTIONS)
def _n_monotone(function: AsFunction, n: int) -> Verdict:
    """Says that the function is monotone, and meets the inequalities of inclusion and exclusion up to order n."""
    return function.is_n_monotone(n)


@words.method("choquet", *_FUNCTIONS)
def _choquet(world: World, function: AsFunction, gamble: object) -> Value:
    """The Choquet integral of a gamble with respect to the set function."""
    is_own = type(gamble) is list and function.space != world.space
    return function.choquet((World(function.space) if is_own else world).gamble(gamble))


@words.method("()", SetFunction, Masses)
def _value(file: File, function: AsFunction, event: Event) -> Value:
    return file.values.once(function, event, lambda: function.value(event))


@words.operator("=", SetFunction, Masses)
def _equals(left: AsFunction, right: AsFunction) -> Verdict:
    return left.equals(right)
