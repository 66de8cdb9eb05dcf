"""Terms as they are written: putting one into another, and printing one."""

from collections.abc import Container, Iterator, Mapping

from ....allowance import spend
from ....arithmetic.formulas import RATIONAL
from ....printing import quoted
from ....reading import RELATIONS
from ....reading import Untyped as Json

UNDEFINED: Json = ["/", "1", "0"]

_INFIX = {*RELATIONS, "+", "-", "*", "/", "^", "and", "or", "implies"}


def substituted(term: Json, values: Mapping[str, Json]) -> Json:
    """The term with values for some names. An operator, and the place of a question, are no terms."""
    spend(3)
    if type(term) is not list:
        return values.get(term, term)
    return [term[0], *(substituted(part, values) for part in term[1:])]


def rewritten(term: Json, old: Json, new: Json) -> Json:
    """The term with one part for another, outside sums, products and recursions. So no name in either is bound."""
    spend(5)
    if term == old:
        return new
    if type(term) is not list or term[0] in ("sum", "product", "recursion"):
        return term
    return [term[0], *(rewritten(part, old, new) for part in term[1:])]


def leaves(term: Json) -> Iterator[Json]:
    spend(3)
    if type(term) is list:
        yield from (leaf for part in term[1:] for leaf in leaves(part))
    else:
        yield term


def is_whole(term: Json) -> Json:
    return ["=", ["floor", term], term]


def _word(leaf: str, parameters: Container[str]) -> str:
    """A bound name loses its ``$``, unless it would then pass for a parameter. What is no name or number is quoted."""
    bare = leaf.removeprefix("$")
    if not bare.rstrip("'").isidentifier():
        return leaf if RATIONAL.fullmatch(leaf) or leaf in _INFIX else quoted(leaf)
    return leaf if bare in parameters else bare


def words(term: Json, parameters: Container[str] = (), *, is_part: bool = False) -> str:
    """A term for a person, with parentheses around each part that is no single word or call."""
    if type(term) is not list:
        text = _word(str(term), parameters)
        is_plain = "/" not in text and "-" not in text
    elif term[0] in _INFIX and len(term) > 2:
        text, is_plain = f" {term[0]} ".join(words(part, parameters, is_part=True) for part in term[1:]), False
    else:
        head, parts = _word(term[0], ()), [words(part, parameters) for part in term[1:]]
        if head in ("sum", "product"):
            parts = [f"{parts[3]} for {parts[0]} from {parts[1]} to {parts[2]}"]
        head = f"#{parts.pop(0)}" if head == "ask" else {"neg": "-", "list": ""}.get(head, head)
        text, is_plain = f"{head}({', '.join(parts)})", head != "-"
    spend(len(text) // 20)
    return text if is_plain or not is_part else f"({text})"
