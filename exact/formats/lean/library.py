"""The Lean text that does not depend on the claims: the definitions, and the proofs that the rules are sound."""

import re
from functools import cache
from pathlib import Path

_SOUNDNESS = ("Numbers", "Combinations", "Layers", "Questions", "Updates", "Laws")  # each rests on earlier ones
_WORD = re.compile(r"\w+")
_DECLARED = re.compile(r"^(?:theorem|def|abbrev|structure|inductive|instance) (\w+)", re.MULTILINE)
_DEFINED = re.compile(r"^(?:def|structure|inductive|class) (\w+)", re.MULTILINE)
_COMMENT = re.compile(r"/-.*?-/", re.DOTALL)


@cache
def _source(name: str) -> str:
    return (Path(__file__).parent / f"{name}.lean").read_text(encoding="utf-8")


@cache
def reserved_names() -> frozenset[str]:
    """The words that a user's name must not hide."""
    return frozenset(_DEFINED.findall(_source("Definitions")))


def library_for(theorems: str) -> str:
    """The definitions, and only those proofs that the theorems need, since Lean takes seconds over the rest."""
    needed = set(re.findall(r"Proof\.(\w+)", theorems))
    kept = []
    soundness = "\n".join(_source(f"soundness/{name}") for name in _SOUNDNESS) + "\nend Proof\nend\n"
    for paragraph in reversed(soundness.split("\n\n")):
        stated = _DECLARED.findall(paragraph)
        if not stated or needed.intersection(stated) or stated[0].startswith("ofRat"):
            kept.append(paragraph)
            needed.update(_WORD.findall(_COMMENT.sub("", paragraph)))
    return _source("Definitions") + "\n" + "\n\n".join(reversed(kept))
