"""The claim language as LaTeX mathematics. Every name and label is escaped, so a user's text stays text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from exact.errors import ExactError
from exact.formats.display.tex import escaped, symbol
from exact.language.lines import read_lines
from exact.language.syntax import Node

_SIGNS = {
    "<=": r"\le",
    ">=": r"\ge",
    "!=": r"\ne",
    "~": r"\approx",
    "in": r"\in",
    "not in": r"\notin",
    "implies": r"\Rightarrow",
    "and": r"\wedge",
    "or": r"\vee",
    "given": r"\mid",
}
_PREVISIONS = {
    "p": "P",
    "lower": r"\underline{P}",
    "upper": r"\overline{P}",
    "regular_lower": r"\underline{R}",
    "regular_upper": r"\overline{R}",
}
_OPERATORS = {
    "sum": r"\sum",
    "product": r"\prod",
    "min": r"\min",
    "max": r"\max",
    "all": r"\bigwedge",
    "any": r"\bigvee",
}
_FORMS = {
    ("abs", 1): r"\lvert {0} \rvert",
    ("floor", 1): r"\lfloor {0} \rfloor",
    ("ceil", 1): r"\lceil {0} \rceil",
    ("sqrt", 1): r"\sqrt{{{0}}}",
    ("factorial", 1): "({0})!",
    ("binomial", 2): r"\binom{{{0}}}{{{1}}}",
    ("cases", 3): r"\begin{{cases}} {{}}{1} & \text{{if }} {0} \\ {{}}{2} & \text{{otherwise}} \end{{cases}}",
}
_LONGEST_FRACTION = 70  # letters, since a fraction cannot break across lines
_LONGEST_FRAGMENT = 2000
_RATIO = re.compile(r"(-?)([0-9]{1,30})/([0-9]{1,30})")
_COMMA = r",\allowbreak "


def maths(node: Node) -> str:
    """An expression, for maths mode."""
    bare = _bare(node)
    return f"({bare})" if node.grouped and not _is_fraction(node) else bare


def entries(nodes: Sequence[Node]) -> str:
    return _COMMA.join(map(maths, nodes))


def _is_fraction(node: Node) -> bool:
    return node.kind == "chain" and node.words[-1] == "/" and len(node.text) <= _LONGEST_FRACTION


def _bare(node: Node) -> str:
    first, *rest = node.children or [node]
    match node.kind:
        case "name":
            return r"\infty" if node.word == "inf" else symbol(node.word)
        case "number":
            return re.sub(r"([0-9]{30})", r"\1\\allowbreak ", _numeral(node.text.strip("() ")))
        case "string":
            return rf"\text{{``{escaped(node.word)}''}}"
        case "prefix":
            return (r"\neg " if node.word == "not" else node.word) + _operand(first)
        case "chain" if node.words == ("^",):
            return f"{{{_operand(first, whole=True)}}}^{{{_bare(rest[0])}}}"
        case "chain" if node.words[0] in "*/":
            return _product(node)
        case "chain" | "compare":
            return maths(first) + "".join(f" {_sign(sign)} {maths(part)}" for sign, part in zip(node.words, rest))
        case "range":
            return rf"\{{{maths(first)}, \dots{''.join(f', {maths(end)}' for end in rest)}\}}"
        case "call":
            return _call(first, rest)
        case "index":
            return f"{{{maths(first)}}}_{{{', '.join(map(_index, rest))}}}"
        case "attribute":
            return _call(node, ())
        case "braces":
            return rf"\{{{entries(node.children)}\}}"
        case "list" | "tuple" | "interval":
            return f"{node.word[0]}{entries(node.children)}{node.word[1]}"
        case "pair" | "conditional" | "binding":
            between = {"pair": r"\colon", "conditional": r"\mid", "binding": "="}[node.kind]
            return f"{maths(first)} {between} {maths(rest[0])}"
        case "function":
            return rf"({', '.join(map(symbol, node.words))}) \mapsto {maths(first)}"
        case "for":
            return rf"{maths(first)} \ \text{{ for }} {entries(rest)}"
        case "loop":
            return rf"{', '.join(map(symbol, node.words))} \in {maths(first)}"
    return maths(first)


def _numeral(written: str) -> str:
    digits, _, exponent = written.casefold().replace("_", "").partition("e")
    scale = rf" \cdot 10^{{{exponent.rstrip('%')}}}" if exponent else ""
    return digits.rstrip("%") + scale + r"\%" * written.endswith("%")


def _sign(sign: str) -> str:
    return _SIGNS.get(sign, rf"\ \text{{{escaped(sign)}}}\ " if sign[0].isalpha() else sign)


def _operand(node: Node, *, whole: bool = False) -> str:
    """With the parentheses that a fraction needs under a power, and that a comparison needs after 'not'."""
    is_loose = node.kind == "compare" or (whole and node.grouped)
    return rf"\left({_bare(node)}\right)" if is_loose else maths(node)


def _index(node: Node) -> str:
    return ":".join(map(maths, node.children)) if node.kind == "range" and len(node.children) == 2 else maths(node)


def _product(node: Node) -> str:
    first, *rest = node.children
    if node.words == ("/",) and (ratio := _RATIO.fullmatch(node.text)):
        return rf"{ratio[1]}\tfrac{{{ratio[2]}}}{{{ratio[3]}}}"
    is_short = len(node.text) <= _LONGEST_FRACTION
    written = _bare(first) if is_short and node.words[0] == "/" else maths(first)
    for sign, part in zip(node.words, rest):
        if sign == "/":
            written = (
                rf"\frac{{{written}}}{{{_bare(part)}}}"
                if is_short
                else rf"{written} /\allowbreak {_operand(part, whole=True)}"
            )
        else:
            factor = maths(part)
            written += (r" \cdot " if re.match(r"\{*([-+0-9]|\\t?frac)", factor) else r"\,") + factor
    return written


def _call(head: Node, arguments: Sequence[Node]) -> str:
    word = head.word.casefold() if head.kind in ("name", "attribute") else ""
    listed = f"({entries(arguments)})" if arguments else ""
    if word in _PREVISIONS and arguments and (word != "p" or head.word == "P"):
        return _PREVISIONS[word] + "".join(f"_{{{maths(model)}}}" for model in head.children) + listed
    if head.kind == "attribute":
        return f"{maths(head.children[0])}.{symbol(head.word)}{listed}"
    if word in _OPERATORS and [argument.kind for argument in arguments] == ["for"]:
        body, *clauses = arguments[0].children
        is_tight = body.grouped or body.kind not in ("chain", "compare") or body.words[0] in "*/^"
        return f"{_OPERATORS[word]}_{{{entries(clauses)}}} " + (maths(body) if is_tight else f"({maths(body)})")
    if (word, len(arguments)) in _FORMS:
        return _FORMS[word, len(arguments)].format(*map(_bare, arguments))
    return (f"\\{word}" if word in ("min", "max", "exp", "log") else maths(head)) + (listed or "()")


def fragment(words: str) -> str:
    """Words that are one expression, for maths mode. Empty for any others."""
    if "#" in words or "\n" in words or len(words) > _LONGEST_FRAGMENT:
        return ""
    try:
        [line] = read_lines(f"show {words}", "")
        return "" if line.error or line.label or line.mode else maths(line.node)
    except ExactError:
        return ""


def prose(words: str) -> str:
    """A sentence of a report, with the expressions in it typeset."""
    return "".join(f"${found}$" if found else escaped(piece) for piece, found in _pieces(words)).replace("$$", "${}$")


def _pieces(words: str) -> Iterator[tuple[str, str]]:
    start = 0
    for match in _EXPRESSION.finditer(_masked(words)):
        piece = words[match.start() : match.end()]
        if _LOOKS_LIKE_MATHS.search(piece) and (found := fragment(piece)):
            yield words[start : match.start()], ""
            yield piece, found
            start = match.end()
    yield words[start:], ""


_OPERAND = r"\S*[^\s,.:;]"
_EXPRESSION = re.compile(rf"{_OPERAND}(?:(?: [-+*/=<>] | [<>!]= |(?<=\b\w) in (?=[(\[{{])){_OPERAND})*")
_LOOKS_LIKE_MATHS = re.compile(r"[/*^(\[{=<>+]| - |^[b-zB-HJ-Z]$")


def _masked(words: str) -> str:
    """With all that stands inside brackets hidden, so that an expression is cut only outside them."""
    depth, letters = 0, []
    for letter in words:
        letters.append("_" if depth and letter not in ")]}" else letter)
        if letter in "([{":
            depth += 1
        elif depth and letter in ")]}":
            depth -= 1
    return "".join(letters)
