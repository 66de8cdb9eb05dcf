"""From syntax to the typed term: every name is looked up, and every operator and word gets its sort."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar

from exact.core.arithmetic import is_rational
from exact.core.spaces import Space
from exact.core.tables import label
from exact.core.terms import Apply, Constant, Role, Sort, Term, free_symbols, number, walk
from exact.errors import InputError, suggestion
from exact.language import advice, comparisons, loops, relations, rules
from exact.language.errors import TooLong, WrongCount
from exact.language.rules import ORDERED, is_gamble_like, operate, operator_of
from exact.language.signatures import Word, vocabulary
from exact.language.syntax import Node
from exact.language.values import Index, InfiniteEnd, Run, declare, spelled_member, term_of
from exact.language.words import BARE
from exact.limits import MAX_ITEMS, MAX_NESTING
from exact.numbers.rationals import shorten

if TYPE_CHECKING:
    from exact.language.scope import NameBinding, Scope

Member = TypeVar("Member")

_UNCALLABLE = (Sort.NUMBER, Sort.LABEL, Sort.VARIABLE)
_LONG_CHAIN = 20  # operands, past which a difference is made a sum so that the term stays shallow


def resolve(scope: Scope, node: Node) -> Term:
    return _KINDS[node.kind](scope, node)


def statement(scope: Scope, node: Node) -> Term:
    """The term of a node that must be true or false, where ``f = g`` is about the gambles as wholes."""
    if node.kind == "compare":
        return relations.comparison(scope, node, is_statement=True)
    if node.kind == "for":
        return loops.for_all(scope, node)
    if node.kind == "prefix" and node.word == "not":
        return operate(scope, "not", statement(scope, node.children[0]))
    if node.kind == "chain" and node.words[0] in ("and", "or"):
        return operate(scope, node.words[0], *(statement(scope, child) for child in node.children))
    return resolve(scope, node)


def _number(scope: Scope, node: Node) -> Term:
    if "e" in node.word and scope.binding("e"):
        _require_no_exponent(node)
    return _literal(node.number)


_literal = lru_cache(1024, typed=True)(number)  # the turns of a loop share the term, so it is stated once


def _require_no_exponent(node: Node) -> None:
    mantissa, _, exponent = node.word.partition("e")
    if mantissa != "1" and not exponent[0].isdigit():
        raise InputError(
            f"{shorten(node.text)} has two readings, since e is declared. "
            f"Write {shorten(f'{mantissa}*e {exponent[0]} {exponent[1:]}')}, or {shorten(f'{mantissa}*10^{exponent}')}"
        )


def _name(scope: Scope, node: Node) -> Term:
    binding = scope.binding(node.word)
    return scope.lookup(binding) if binding else _built_in(scope, node, node.word, ())


# Operators


def _logical_operand(scope: Scope, node: Node, word: str, operand: Node) -> Term:
    term = resolve(scope, operand)
    if operand.is_arithmetic and is_gamble_like(scope, term):
        raise InputError(f"'{shorten(node.text)}' has two readings. Put parentheses around what '{word}' applies to")
    return term


def _prefix(scope: Scope, node: Node) -> Term:
    if node.word == "not":
        return operate(scope, "not", _logical_operand(scope, node, "not", node.children[0]))
    operand = resolve(scope, node.children[0])
    if node.word == "+":
        return operate(scope, "*", number(1), operand)
    known = bare.value if isinstance(bare := operand.bare, Constant) else None
    if isinstance(known, InfiniteEnd) or (is_rational(known) and operand is bare):
        return Constant(-known, Sort.NUMBER)
    return operate(scope, "neg", operand)


def _chain(scope: Scope, node: Node) -> Term:
    signs, children = node.words, node.children
    if signs[0] in ("and", "or"):
        return operate(scope, signs[0], *(_logical_operand(scope, node, signs[0], child) for child in children))
    terms = [resolve(scope, child) for child in children]
    if signs == ("/",) and children[0].kind == children[1].kind == "number" and children[1].number:
        return number(Fraction(children[0].number, children[1].number))
    if len(terms) > _LONG_CHAIN and signs[0] in "+-":
        signed = (term if sign == "+" else operate(scope, "neg", term) for sign, term in zip(signs, terms[1:]))
        return operate(scope, "+", terms[0], *signed)
    if len(set(signs)) == 1 and signs[0] in "+*":
        return operate(scope, signs[0], *terms, text=node.text)
    result = terms[0]
    for sign, term in zip(signs, terms[1:]):
        if sign == "-" and result.sort is term.sort is Sort.SET:
            _require_plain_difference(scope, result, term)
        result = operate(scope, sign, result, term, text=node.text)
    return result


def _require_plain_difference(scope: Scope, *sets: Term) -> None:
    first, second = (scope.world.event(scope.value(each)) for each in sets)
    if not (first & second).is_empty and not (second & ~first).is_empty:
        one, other = (shorten(scope.file.values.source(each.bare).text, 30) for each in sets)
        raise InputError(
            f"{one} - {other} has two readings. Write {one} and not {other} for the event, "
            f"or 1*{one} - {other} for the gamble"
        )


def _range(scope: Scope, node: Node) -> Term:
    if len(node.children) < 2:
        raise InputError("this range needs its last number, as in 1..9")
    term = Apply("..", [resolve(scope, end) for end in node.children], Sort.RANGE)
    scope.span(term)
    return term


# Functions


@dataclass(frozen=True, eq=False)
class Function:
    """``x -> body``, or ``let f(x) = body``. A call is resolved to the body's term. A word may call it with values."""

    parameters: tuple[str, ...]
    body: Node
    scope: Scope

    def __call__(self, *values: object) -> object:
        with self.scope.file.passing_values():
            result = self.applied(self.scope, list(map(term_of, values)))
            return self.scope.decided(result, self.body.text) if result.sort is Sort.TRUTH else self.scope.value(result)

    def __repr__(self) -> str:
        return f"({', '.join(self.parameters)}) -> {self.body.text}"

    def asked_from(self, caller: Scope) -> Function:
        """The same, with bare words about the caller's model."""
        scope = self.scope.inner({})
        scope.assumptions, scope.subject = caller.assumptions, caller.subject
        return Function(self.parameters, self.body, scope)

    def applied(self, caller: Scope, terms: Sequence[Term]) -> Term:
        if len(terms) != len(self.parameters):
            raise InputError(f"this function takes ({', '.join(self.parameters)}), but got {len(terms)} arguments")
        if caller.calls >= MAX_NESTING:
            raise TooLong(f"nesting may be at most {MAX_NESTING} deep")
        inner = caller.inner(dict(zip(self.parameters, terms)))
        inner.parent, inner.calls = self.scope, caller.calls + 1
        with caller.file.calling(self.body):
            result = resolve(inner, self.body)
        declared = caller.file.parameters
        if hidden := set(self.parameters).intersection(declared.symbols if declared else ()):
            models = [part for part in walk(result) if operator_of(part) == "natural_extension"]
            if hidden & (_parameters_in([result]) - _parameters_in(terms) | _parameters_in(models)):
                raise InputError(
                    f"the argument {min(hidden)} has two readings: it does not set the parameter of that name in "
                    "models and other names. Rename it"
                )
        return result


def _parameters_in(terms: Sequence[Term]) -> set[str]:
    return {symbol.name for term in terms for symbol in free_symbols(term) if symbol.role is Role.PARAMETER}


declare(Function, Sort.FUNCTION)


def function(scope: Scope, parameters: tuple[str, ...], body: Node) -> Term:
    return Constant(Function(parameters, body, scope), Sort.FUNCTION)


# Calls


def _call(scope: Scope, node: Node) -> Term:
    head, *entries = node.children
    if head.kind == "attribute":
        return _method(scope, node, head, entries)
    if head.kind == "name":
        binding = scope.binding(head.word)
        if binding is None or (_cannot_be_called(binding) and vocabulary.is_word(head.word.casefold())):
            return _built_in(scope, node, head.word, entries)
    target = resolve(scope, head)
    if target.sort is not Sort.FUNCTION and not is_gamble_like(scope, target):
        return _bracketed(scope, node, "()", target, "called")
    terms, keys = arguments(scope, entries)
    if keys:
        raise InputError(f"'{shorten(head.text)}' takes plain arguments, with no '|' or ':'")
    if isinstance(called := scope.value(target) if target.sort is Sort.FUNCTION else None, Function):
        return called.applied(scope, terms)
    where, gamble = terms[0] if len(terms) == 1 else Apply("tuple", terms, Sort.TUPLE), rules.as_gamble(scope, target)
    sort = gamble.sort if where.sort is Sort.VARIABLE else Sort.NUMBER
    return rules.quoted(scope, Apply("()", [gamble, where], sort), node.text + scope.remark)


def _cannot_be_called(binding: NameBinding) -> bool:
    term = binding.meaning
    return isinstance(term, Term) and (term.sort in _UNCALLABLE or rules.is_outcome(term))


def _bracketed(scope: Scope, node: Node, brackets: str, target: Term, verb: str) -> Term:
    if (word := rules.method_of(scope, brackets, target)) is None:
        head = shorten(node.children[0].text)
        raise InputError(f"'{head}' is {scope.describe(target)}, which cannot be {verb}. For a product, write *")
    return _word(scope, node, word, brackets, [target], node.children[1:])


def _method(scope: Scope, node: Node, attribute: Node, entries: Sequence[Node] = ()) -> Term:
    name, [owner] = attribute.word.casefold(), attribute.children
    receiver = resolve(scope, owner)
    if receiver.sort in (Sort.LIST, Sort.TABLE, Sort.VARIABLE) and name in ("min", "max"):
        receiver = rules.as_gamble(scope, receiver)
    if (word := rules.method_of(scope, name, receiver)) is None:
        vocabulary.load_all()
        value = scope.value(rules.as_stated(receiver))
        known = [each for each in vocabulary.methods if each.isidentifier() and vocabulary.find_method(each, value)]
        raise InputError(
            f"'{shorten(owner.text)}' is {scope.describe(receiver)}, which has no {attribute.word!r}"
            + suggestion(name, known)
        )
    return _word(scope, node, word, name, [receiver], entries)


def _built_in(scope: Scope, node: Node, written: str, entries: Sequence[Node]) -> Term:
    """A function, or else a method of the current model."""
    name = written.casefold()
    if name == "p" and entries and scope.subject is not None and scope.file.family == "precise":
        name = "lower"
    is_question = name in BARE and not scope.assuming
    if name == "p" and not scope.assuming and entries:
        raise InputError("a bare P has two readings outside 'assume'. Write lower(..) or upper(..)")
    if name == "irrelevant" and not scope.assuming:
        raise InputError("irrelevance is an assumption, as in 'assume irrelevant(X, P(Y = h) >= 1/3)'")
    if not is_question and (word := vocabulary.find_function(name)):
        if not word.assumable or not scope.assuming:
            return _word(scope, node, word, name, [], entries)
        return rules.call(scope, "<assumed>", _word(scope.asking(), node, word, name, [], entries))
    if vocabulary.is_word(name) and scope.assuming:
        raise InputError(f"{written!r} cannot be assumed. Write P(f) >= c or desirable(f)")
    if is_question or (vocabulary.is_word(name) and (scope.world.is_declared or scope.subject is not None)):
        scope.file.trail.asks_bare |= scope.subject is None
        model = scope.subject or scope.assumptions.model(scope.file)
        if word := rules.method_of(scope, name, model):
            _require_one_model(scope, name)
            return _word(scope, node, word, name, [model], entries)
    raise _unknown(scope, node, written)


def _require_one_model(scope: Scope, name: str) -> None:
    named = scope.file.named_model
    if named and scope.subject is None and not (scope.assumptions.name or scope.assumptions.lines):
        raise InputError(
            f"a bare {name!r} has two readings, since the file assumes nothing outside {named}. "
            f"Write {named}.{name}, or model.{name} for the model with no assumptions"
        )


def _unknown(scope: Scope, node: Node, written: str) -> InputError:
    name, is_called = written.casefold(), node.kind == "call"
    declared = [known for outer in scope.scopes() for known in outer.names]
    if vocabulary.is_word(name) and (is_called or not suggestion(written, declared)):
        return InputError(f"{written!r} does not apply here" + (f". Ask it as NAME.{name}" if name not in BARE else ""))
    vocabulary.load_all()
    words = sorted({*BARE, *(word for word in vocabulary.functions if word.isidentifier())})
    pools = (words + declared,) if is_called else (declared, sorted({*BARE, "model", "prior", "outcomes", "subsets"}))
    hint = advice.on_name(shorten(written), declared, is_called=is_called)
    hint = hint or next(filter(None, (suggestion(shorten(written), pool) for pool in pools)), "")
    return InputError(f"unknown name {shorten(written)!r}{hint}")


def _word(scope: Scope, node: Node, word: Word, name: str, receivers: list[Term], entries: Sequence[Node]) -> Term:
    text = node.text + scope.remark
    if word.parameters and word.parameters[-1].classes == (Node,):
        return rules.applied(scope, word, name, [*receivers, *entries], {}, text)
    if name.endswith("desirable") and entries:
        advice.require_plain_gamble(entries[0])
    terms, keys = arguments(scope, entries)
    for place, term in enumerate(terms):
        if isinstance(called := scope.value(term) if term.sort is Sort.FUNCTION else None, Function):
            terms[place] = Constant(called.asked_from(scope), Sort.FUNCTION)
    try:
        word.fitted(name, len(receivers) + len(terms), sorted(keys))
    except WrongCount as error:
        if len(terms) > 1 and terms[-1].sort is Sort.EVENT:
            raise WrongCount(f"{error}. {advice.JOINED}") from None
        raise
    return rules.applied(scope, word, name, receivers + terms, keys, text)


def arguments(scope: Scope, entries: Sequence[Node]) -> tuple[list[Term], dict[str, Term]]:
    """The plain and the named arguments of a call. ``f | B`` names ``B`` as ``given``, and a loop makes a list."""
    terms: list[Term] = []
    keys: dict[str, Term] = {}
    for entry in entries:
        key, named = "", entry
        if entry.kind == "conditional" and not entry.grouped:
            terms.append(resolve(scope, entry.children[0]))
            key, named = "given", entry.children[1]
        elif entry.kind == "pair" and entry.children[0].kind == "name":
            key, named = entry.children[0].word.casefold(), entry.children[1]
        if key in keys:
            raise InputError(f"the argument {key!r} is given twice")
        if key:
            keys[key] = resolve(scope, named)
        else:
            terms.append(
                Apply("each", spliced(scope, entry), Sort.LIST) if entry.kind == "for" else resolve(scope, entry)
            )
    return terms, keys


# Indices


def _index(scope: Scope, node: Node) -> Term:
    head, *entries = node.children
    binding = scope.binding(head.word) if head.kind == "name" else None
    if binding is not None and (family := binding.family) is not None:
        return _member(scope, family.name, family.members, scope.lookup, entries)
    target = resolve(scope, head)
    if operator_of(target) == "indexed":
        parts = target.bare.parts
        members = {scope.key(index): member for index, member in zip(parts[::2], parts[1::2])}
        return _member(scope, shorten(head.text), members, lambda member: member, entries)
    if target.sort is Sort.SET:
        raise InputError("a set has no order, so it cannot be indexed. Write a list, [..]")
    if not rules.is_listing(scope, target) and target.sort not in (*ORDERED, Sort.TABLE):
        return _bracketed(scope, node, "[]", target, "indexed")
    if len(entries) != 1:
        raise WrongCount(f"'{shorten(head.text)}' takes one index, not {len(entries)}")
    if scope.file.whole and (varying := scope.file.whole.indexed(scope, target, entries[0])):
        return varying
    index = resolve(scope, entries[0])
    if target.sort is Sort.TABLE:
        return rules.entry(scope, target, index)
    if comparisons.is_run(scope, target) and isinstance(run := scope.value(target), Run):
        if run.stop is not None and run.name != scope.file.process:
            raise InputError(f"index {run.name} itself, and not a part of it")
        if index.sort is Sort.RANGE:
            return Apply("[]", [target, index], Sort.TUPLE)
    _require_no_other_outcome(scope, target, place := scope.whole(index))
    return rules.item(scope, target, place)


def _member(
    scope: Scope, name: str, members: dict[Index, Member], term: Callable[[Member], Term], entries: Sequence[Node]
) -> Term:
    def at(index: Index) -> Term:
        if index not in members:
            first, last, meant = (
                spelled_member(name, x) for x in (next(iter(members)), next(reversed(members)), index)
            )
            raise InputError(f"{shorten(meant)} is not declared, only {first} to {last}")
        return term(members[index])

    indices = [resolve(scope, entry) for entry in entries]
    if len(indices) == 1 and indices[0].sort is Sort.RANGE:
        scope.repeated((span := scope.span(indices[0])).size)
        return Apply("each", [at((place,)) for place in span], Sort.LIST)
    return at(tuple(map(scope.key, indices)))


def _require_no_other_outcome(scope: Scope, items: Term, place: int) -> None:
    world = scope.world
    if len(world.variables) > 1 or not world.is_declared or items.sort is not Sort.LIST or place not in world.declared:
        return
    if comparisons.fits_the_outcomes(scope, items) and 1 <= place <= (size := len(rules.items(scope, items))):
        require_one_place(world.declared if size == world.size else world.space, place)


def require_one_place(outcomes: Space, place: int) -> None:
    """Refuse ``f[place]`` if that number is an outcome, and another outcome stands in that place."""
    if place in outcomes and 1 <= place <= outcomes.size and (meant := outcomes.outcome(place - 1)) != place:
        raise InputError(
            f"the outcomes are numbers, so [{label(place)}] after a gamble has two readings. "
            f"Write f({label(place)}) for that outcome, or f({label(meant)}) for the one in that place"
        )


# Lists, sets and tables


def spliced(scope: Scope, entry: Node, *, may_repeat: bool = False) -> Sequence[Term]:
    """The items that an entry of a list stands for: one, or all of a range or a loop."""
    if entry.kind != "for":
        term = resolve(scope, entry)
        return rules.items(scope, term) if entry.kind == "range" and not entry.grouped else [term]
    found = []
    for inner in loops.instances(scope, entry.children[1:], may_repeat=may_repeat):
        inner.remark = f"{scope.remark} at {inner.turn_within(scope)}"
        found.append(resolve(inner, entry.children[0]))
    return found


def _require_few_items(items: Sequence[Term]) -> None:
    """Count the items of inner lists as often as they occur, since a list that is doubled by name takes no room."""
    total, level = 0, [(items, 1)]
    for _ in range(MAX_NESTING):
        total += sum(len(parts) * times for parts, times in level)
        if total > MAX_ITEMS:
            raise TooLong(f"a list may have at most {MAX_ITEMS:,} items, with those of the lists inside it")
        inner: dict[int, tuple[Sequence[Term], int]] = {}
        for parts, times in level:
            for below in (part.bare.parts for part in parts if part.sort in (Sort.LIST, Sort.TUPLE)):
                inner[id(below)] = below, times + inner.get(id(below), (below, 0))[1]
        if not (level := list(inner.values())):
            return


def _list(scope: Scope, node: Node) -> Term:
    found = [item for entry in node.children for item in spliced(scope, entry)]
    _require_few_items(found)
    is_made = any(entry.kind in ("for", "range") for entry in node.children)
    if node.kind == "tuple":
        return Apply("tuple", found, Sort.TUPLE)
    return Apply("each" if is_made else "list", found, Sort.LIST)


def _braces(scope: Scope, node: Node) -> Term:
    bodies = [entry.children[0] if entry.kind == "for" else entry for entry in node.children]
    if not any(body.kind == "pair" for body in bodies):
        found = [item for entry in node.children for item in spliced(scope, entry, may_repeat=True)]
        return rules.quoted(scope, Apply("set", found, Sort.SET), node.text)
    if len(node.children) == 1 and node.children[0].kind == "pair":
        name, condition = node.children[0].children
        binding = scope.binding(name.word) if name.kind == "name" else None
        if name.kind == "name" and condition.mentions(name.word) and not (binding and _cannot_be_called(binding)):
            return rules.applied(scope, vocabulary.function_named("<builder>"), "<builder>", [name, condition], {})
    return _table(scope, node)


def _table(scope: Scope, node: Node) -> Term:
    table: dict[object, Term] = {}
    for entry in node.children:
        pair = entry.children[0] if entry.kind == "for" else entry
        if pair.kind != "pair":
            raise InputError(f"'{shorten(pair.text)}' needs a value, as in {{a: 1, b: 2}}")
        for inner in loops.instances(scope, entry.children[1:]) if entry.kind == "for" else [scope]:
            key = inner.key(resolve(inner, pair.children[0]))
            if key in table:
                raise InputError(f"{shorten(label(key))} is given twice")
            table[key] = resolve(inner, pair.children[1])
    return Apply("table", (part for key, entry in table.items() for part in (term_of(key), entry)), Sort.TABLE)


def _interval(scope: Scope, node: Node) -> Term:
    low, high = (resolve(scope, end) for end in node.children)
    return comparisons.interval(scope, low, high, low_closed=node.word[0] == "[", high_closed=node.word[1] == "]")


def _misplaced(cause: str) -> Callable[[Scope, Node], Term]:
    def refuse(scope: Scope, node: Node) -> Term:
        raise InputError(cause)

    return refuse


_KINDS: dict[str, Callable[[Scope, Node], Term]] = {
    "number": _number,
    "string": lambda scope, node: Constant(node.word, Sort.LABEL),
    "name": _name,
    "prefix": _prefix,
    "chain": _chain,
    "compare": relations.comparison,
    "range": _range,
    "call": lambda scope, node: scope.shared.term(scope, node, _call) if scope.shared else _call(scope, node),
    "index": _index,
    "attribute": lambda scope, node: _method(scope, node, node),
    "list": _list,
    "tuple": _list,
    "braces": _braces,
    "interval": _interval,
    "function": lambda scope, node: function(scope, node.words, node.children[0]),
    "for": lambda scope, node: operate(scope, "and", *spliced(scope, node, may_repeat=True)),
    "pair": _misplaced('a colon has no meaning here. A label goes in quotes, as in claim "Lemma 3": ...'),
    "conditional": _misplaced("'|' means \"given\" and nothing else, as in lower(f | B). Write 'A or B' for a union"),
}
