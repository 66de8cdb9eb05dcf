"""Terms: reading one, putting one into another, and printing one."""

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import TypeAlias

from ....allowance import spend
from ....arithmetic.formulas import RATIONAL, fold
from ....printing import quoted
from ....reading import RELATIONS, Json, Rejected, array, integer, is_array, string

Term: TypeAlias = "str | list[Term]"  # a number or a name, or else an operator and its operands

UNDEFINED: Term = ["/", "1", "0"]

_INFIX = {*RELATIONS, "+", "-", "*", "/", "^", "and", "or", "implies"}
_OPERATORS = {sign: sign for sign in (*RELATIONS, *"+-*/^")} | {"&": "and", "|": "or", "=>": "implies", "!": "not"}
_OPERATORS |= {"@min": "min", "@max": "max", "@abs": "abs", "@cases": "if"}


def read_term(written: Json) -> Term:
    """A term as a certificate has it. Only the place of a question may be a JSON integer."""
    if not is_array(written):
        return string(written)
    operator, *operands = array(written)
    if operator == "ask":
        return ["ask", str(integer(operands[0])), *map(read_term, operands[1:])]
    return [string(operator), *map(read_term, operands)]


def read_terms(written: Json) -> list[Term]:
    return list(map(read_term, array(written)))


def from_formula(code: Json, names: Mapping[str, str]) -> Term:
    """The term of a formula in postfix notation, with other ``names`` for its parameters."""

    def operand(token: str) -> Term:
        return token if RATIONAL.fullmatch(token) else names[token]

    return fold(string(code), operand, lambda token, *parts: [_OPERATORS[token], *parts])


def taken_apart(term: Term) -> tuple[str, list[Term]]:
    """The operator of a term, and its operands."""
    if isinstance(term, str):
        raise Rejected("a list was expected")
    spend(20 + 4 * len(term))
    return string(term[0]), term[1:]


def substituted(term: Term, values: Mapping[str, Term]) -> Term:
    """The term with values for some names. An operator is no name."""
    spend(3)
    if isinstance(term, str):
        return values.get(term, term)
    return [term[0], *(substituted(part, values) for part in term[1:])]


def rewritten(term: Term, old: Term, new: Term) -> Term:
    """The term with one part for another, outside sums, products and recursions. So no name in either is bound."""
    spend(5)
    if term == old:
        return new
    if isinstance(term, str) or term[0] in ("sum", "product", "recursion"):
        return term
    return [term[0], *(rewritten(part, old, new) for part in term[1:])]


def leaves(term: Term) -> Iterator[str]:
    spend(3)
    if isinstance(term, str):
        yield term
    else:
        for part in term[1:]:
            yield from leaves(part)


def is_whole(term: Term) -> Term:
    return ["=", ["floor", term], term]


def are_nonnegative(terms: Sequence[Term]) -> list[Term]:
    return [[">=", term, "0"] for term in terms]


def weighted_sum(weights: Sequence[Term], terms: Sequence[Term]) -> Term:
    return ["+", *(["*", weight, term] for weight, term in zip(weights, terms, strict=True))]


def _word(leaf: str, parameters: Container[str]) -> str:
    """A bound name loses its ``$``, unless it would then pass for a parameter. What is no name or number is quoted."""
    bare = leaf.removeprefix("$")
    if not bare.rstrip("'").isidentifier():
        return leaf if RATIONAL.fullmatch(leaf) or leaf in _INFIX else quoted(leaf)
    return leaf if bare in parameters else bare


def words(term: Term, parameters: Container[str] = (), *, is_part: bool = False) -> str:
    """A term for a person, with parentheses around each part that is no single word or call."""
    if isinstance(term, str):
        text = _word(term, parameters)
        is_plain = "/" not in text and "-" not in text
    elif term[0] in _INFIX and len(term) > 2:
        text, is_plain = f" {term[0]} ".join(words(part, parameters, is_part=True) for part in term[1:]), False
    else:
        head, parts = _word(string(term[0]), ()), [words(part, parameters) for part in term[1:]]
        if head in ("sum", "product"):
            parts = [f"{parts[3]} for {parts[0]} from {parts[1]} to {parts[2]}"]
        head = f"#{parts.pop(0)}" if head == "ask" else {"neg": "-", "list": ""}.get(head, head)
        text, is_plain = f"{head}({', '.join(parts)})", head != "-"
    spend(len(text) // 20)
    return text if is_plain or not is_part else f"({text})"
