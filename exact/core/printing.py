"""A term as a claim file would write it."""

from __future__ import annotations

from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

from exact.core.terms import Apply, Binder, Binding, Constant, Named, Sort, Symbol, Term, walk
from exact.numbers.rationals import text

MAX_LENGTH = 100_000  # shared parts can make the full text exponentially long
_HIGHEST_POWER = 12  # that is recognised in a table of values

_LOOP, _RELATION, _RANGE, _LOGIC, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(9)
_LEVELS = {
    **dict.fromkeys(["=", "!=", "<", "<=", ">", ">=", "in", "implies"], _RELATION),
    **dict.fromkeys(["and", "or"], _LOGIC),
    **dict.fromkeys("+-", _SUM),
    **dict.fromkeys("*/", _PRODUCT),
    "^": _POWER,
}
_BRACKETS = {"list": "[]", "each": "[]", "tuple": "()", "set": "{}"}


class _Text(NamedTuple):
    words: str
    level: int = _ATOM  # how tightly its outermost operator binds

    def within(self, level: int) -> str:
        return self.words if self.level >= level else f"({self.words})"


def spelled(term: Term, *, names: bool = True) -> str:
    """The text of a term, in the user's ``names`` or with each one replaced by what it stands for.

    >>> from exact.core.terms import Role, number
    >>> e = Symbol("e", Sort.NUMBER, Role.PARAMETER)
    >>> rest = Named("rest", Apply("-", [number(1), e], Sort.NUMBER))
    >>> square = Apply("^", [rest, number(2)], Sort.NUMBER)
    >>> spelled(square), spelled(square, names=False)
    ('rest^2', '(1 - e)^2')
    """

    texts: dict[int, _Text] = {}

    def text_of(node: Term) -> _Text:
        found = _Text(node.name) if names and isinstance(node, Named) else texts[id(node)]
        return found if len(found.words) <= MAX_LENGTH else _Text(found.words[:MAX_LENGTH] + "…", found.level)

    for node in walk(term, skip=lambda node: names and isinstance(node, Named)):  # a name may stand for a long model
        texts[id(node)] = _node(node, list(map(text_of, node.parts)))
    return text_of(term).words


def _node(node: Term, parts: list[_Text]) -> _Text:
    if isinstance(node, Constant):
        return _constant(node.value)
    if isinstance(node, Symbol):
        return _Text(node.name)
    if isinstance(node, Binder):
        return _binder(node, parts)
    return _application(node, parts) if isinstance(node, Apply) else parts[0]


def _constant(value: object) -> _Text:
    if isinstance(value, bool):
        return _Text(str(value).lower())
    if isinstance(value, int | Fraction):
        if value.denominator > 1:
            return _Text(text(value), _PRODUCT)
        return _Text(text(Fraction(value)), _SIGN if value < 0 else _ATOM)
    if isinstance(value, str):
        return _Text(value if value.isidentifier() else f'"{value}"')
    return _Text(str(value).partition("\n")[0])


def _binder(node: Binder, parts: list[_Text]) -> _Text:
    body, names = parts[0].within(_RELATION), ", ".join(symbol.name for symbol in node.symbols)
    if node.binding is Binding.FUNCTION:
        return _Text(f"{names if len(node.symbols) == 1 else f'({names})'} -> {body}", _LOOP)
    if node.binding is Binding.SET:
        return _Text(f"{{{names} : {body}}}")
    if node.binding is Binding.ALWAYS:
        return _Text(f"always {parts[0].words}", _LOOP)
    loop = f"{body} for {names}" + "".join(f" in {domain.within(_RANGE)}" for domain in parts[1:])
    return _Text(f"[{loop}]" if node.binding is Binding.LIST else f"{node.binding.value}({loop})")


def _application(node: Apply, parts: list[_Text]) -> _Text:
    operator, words = node.operator, [part.within(_RELATION) for part in parts]
    if operator in _LEVELS and parts:
        return _infix(operator, parts)
    if operator == "neg":
        return _Text(f"-{parts[0].within(_POWER)}", _SIGN)
    if operator == "not":
        return _Text(f"not {parts[0].within(_POWER)}", _LOGIC)
    if operator in _BRACKETS:
        return _Text(", ".join(words).join(_BRACKETS[operator]))
    if operator == "table":
        return _Text(", ".join(f"{key}: {value}" for key, value in zip(words[::2], words[1::2])).join("{}"))
    if operator == "..":
        return _Text(f"{parts[0].within(_SUM)}..{''.join(end.within(_SUM) for end in parts[1:])}", _RANGE)
    if operator == "interval":
        return _Text(f"{'[' if words[2] == 'true' else '('}{words[0]}, {words[1]}{']' if words[3] == 'true' else ')'}")
    if operator in ("[]", "()"):
        return _Text(parts[0].within(_ATOM) + ", ".join(words[1:]).join(operator))
    if operator == "map" and isinstance(images := node.parts[-1], Constant) and isinstance(images.value, tuple):
        return _mapped(parts[0], dict(images.value))
    if operator in ("gamble", "event") and len(parts) == 1:
        return parts[0]
    return _word(node, parts)


def _mapped(gamble: _Text, images: dict[Fraction, object]) -> _Text:
    """A function of a gamble, which is kept as a table of its values: by name if it is a usual one."""
    if all(isinstance(image, int | Fraction) for image in images.values()):
        for function in (abs, floor, ceil):
            if all(function(value) == image for value, image in images.items()):
                return _Text(f"{function.__name__}({gamble.words})")
        for exponent in range(2, _HIGHEST_POWER + 1):
            if all(value**exponent == image for value, image in images.items()):
                return _Text(f"{gamble.within(_ATOM)}^{exponent}", _POWER)
    pairs = (f"{_constant(value).words}: {_constant(image).words}" for value, image in images.items())
    return _Text(f"map({gamble.words}, {{{', '.join(pairs)}}})")


def _infix(operator: str, parts: list[_Text]) -> _Text:
    level = _LEVELS[operator]
    if len(parts) == 1:
        return parts[0]
    if level in (_RELATION, _LOGIC):  # a file must set these apart from each other, and logic from arithmetic
        least = _POWER if level == _LOGIC else {"implies": _POWER, "in": _RANGE}.get(operator, _SUM)
        return _Text(f" {operator} ".join(part.within(least) for part in parts), level)
    first = parts[0].within(_ATOM if operator == "^" else level)
    rest = [part.within(_POWER if level > _SUM else _PRODUCT) for part in parts[1:]]
    return _Text((f" {operator} " if level == _SUM else operator).join([first, *rest]), level)


def _word(node: Apply, parts: list[_Text]) -> _Text:
    count = len(node.arguments)
    is_question = count > 0 and node.arguments[0].sort in (Sort.MODEL, Sort.SEQUENCE)
    word = node.operator.strip("<>")  # the brackets mark a word that only the resolver writes
    head = f"{parts[0].within(_ATOM)}.{word}" if is_question else word
    entries = [part.within(_RELATION) for part in parts[is_question:count]]
    keys = {key: part.within(_RELATION) for key, part in zip(node.keys, parts[count:])}
    if entries and "given" in keys:
        entries[-1] += f" | {keys.pop('given')}"
    entries += [f"{key}: {value}" for key, value in keys.items()]
    return _Text(f"{head}({', '.join(entries)})" if entries else head)
