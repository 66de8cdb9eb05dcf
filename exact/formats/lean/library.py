"""The Lean text that does not depend on the claims: the definitions, and the proofs that the rules are sound."""

import re
from functools import cache
from pathlib import Path

_WORD = re.compile(r"\w+")
_THEOREM = re.compile(r"^theorem (\w+)", re.MULTILINE)
_DEFINED = re.compile(r"^(?:def|structure|inductive|class) (\w+)", re.MULTILINE)
_COMMENT = re.compile(r"/-.*?-/", re.DOTALL)


@cache
def _source(name: str) -> str:
    return Path(__file__).with_name(f"{name}.lean").read_text(encoding="utf-8")


@cache
def reserved_names() -> frozenset[str]:
    """The words that a user's name must not hide."""
    return frozenset(_DEFINED.findall(_source("Definitions")))


def library_for(theorems: str) -> str:
    """The definitions, and only those proofs that the theorems need, since Lean takes seconds over the rest."""
    needed = set(re.findall(r"Proof\.(\w+)", theorems))
    kept = []
    for paragraph in reversed(_source("Soundness").split("\n\n")):
        stated = _THEOREM.findall(paragraph)
        if not stated or needed.intersection(stated) or stated[0].startswith("ofRat"):
            kept.append(paragraph)
            needed.update(_WORD.findall(_COMMENT.sub("", paragraph)))
    return _source("Definitions") + "\n" + "\n\n".join(reversed(kept))
