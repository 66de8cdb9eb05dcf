"""Plain text as LaTeX that stays text, and needs no package."""

import re
import unicodedata

_SYMBOLS = {
    **{letter: "\\" + letter for letter in "#$%&_{}"},
    **{letter: "{" + letter + "}" for letter in "[]*-'"},  # else part of a ligature, or an argument of \\
    **{letter: rf"\texttt{{\char{ord(letter)}}}" for letter in '"^~\\'},
    **{letter: f"${letter}$" for letter in "<>|"},
    "`": r"\`{}",
    "…": r"\ldots{}",
    "–": "{--}",
    "—": "{---}",
    "‘": "{`}",
    "’": "{'}",
    "“": "{``}",
    "”": "{''}",
    "−": "$-$",
    "ß": r"{\ss}",
    "ø": r"{\o}",
    "Ø": r"{\O}",
    "æ": r"{\ae}",
    "Æ": r"{\AE}",
    "ł": r"{\l}",
    "Ł": r"{\L}",
}
_SIGNS = r"""
>= \ge  <= \le  != \ne  ≤ \le  ≥ \ge  ≠ \ne  ≈ \approx  × \times  · \cdot  ± \pm  ∞ \infty  ∈ \in  ∉ \notin
⊆ \subseteq  ⊂ \subset  ∪ \cup  ∩ \cap  ∅ \emptyset  → \to  ¬ \neg  ∧ \wedge  ∨ \vee  ∑ \sum  √ \surd
α \alpha  β \beta  γ \gamma  δ \delta  ε \varepsilon  ζ \zeta  η \eta  θ \theta  ι \iota  κ \kappa  λ \lambda
μ \mu  ν \nu  ξ \xi  π \pi  ρ \rho  σ \sigma  τ \tau  υ \upsilon  φ \varphi  χ \chi  ψ \psi  ω \omega
Γ \Gamma  Δ \Delta  Θ \Theta  Λ \Lambda  Ξ \Xi  Π \Pi  Σ \Sigma  Φ \Phi  Ψ \Psi  Ω \Omega
"""
_MATHS = dict(re.findall(r"(\S+) (\S+)", _SIGNS))
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc"))

_RELATION = r"(?<= )[<>!]=(?= )"
_MINUS = r"(?<![^ (\[])-(?=[0-9 ])"
_TOKEN = re.compile(rf"{_RELATION}|(?P<minus>{_MINUS})|.", re.DOTALL)
_UNBROKEN = re.compile(r"\S{37,}")
_PIECE = 10
_NAME = re.compile(r"(.*?)_?([0-9]*)('*)", re.DOTALL)
_GREEK = {command for letter, command in _MATHS.items() if letter.isalpha()} | {r"\epsilon", r"\phi"}


def escaped(words: str) -> str:
    """LaTeX that prints the words. A letter that LaTeX's own fonts lack prints as its code point."""
    words, parts, start = unicodedata.normalize("NFC", words), [], 0
    for long in _UNBROKEN.finditer(words):
        pieces = (long[0][at : at + _PIECE] for at in range(0, len(long[0]), _PIECE))
        parts += [_tokens(words[start : long.start()]), "\\allowbreak\n".join(map(_tokens, pieces))]
        start = long.end()
    return "".join([*parts, _tokens(words[start:])])


def symbol(name: str) -> str:
    """A name for maths mode: a letter in italics, with any digits as its index, and a word upright."""
    stem, index, primes = _NAME.fullmatch(name).groups()  # type: ignore[union-attr]  # it fits any text
    if f"\\{stem}" in _GREEK or stem in _MATHS:
        stem = _MATHS.get(stem, f"\\{stem}") + " "
    elif not re.fullmatch("[A-Za-z]", stem):
        return rf"\text{{{escaped(name)}}}"
    if index:
        return f"{{{stem}_{{{index}}}{primes}}}"
    return f"{{{stem}{primes}}}" if primes else stem


def _tokens(words: str) -> str:
    return _TOKEN.sub(lambda token: "$-$" if token["minus"] else _token(token[0]), words).replace("$$", "${}$")


def _token(token: str) -> str:
    if token in _SYMBOLS:
        return _SYMBOLS[token]
    if token in _MATHS:
        return f"${_MATHS[token]}$"
    if " " <= token <= "~":
        return token
    base, *marks = list(unicodedata.normalize("NFD", token))
    if base.isascii() and base.isalpha() and all(mark in _ACCENTS for mark in marks):
        for mark in marks:
            base = f"\\{_ACCENTS[mark]}{{{base}}}"
        return base
    return f"{{[}}U+{ord(token):04X}{{]}}"
