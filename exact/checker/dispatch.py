"""From the text of a certificate to the module that checks its kind of problem."""

import json
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import Any, Literal, NamedTuple, NoReturn, TypeAlias

from .allowance import TooCostly, allowance, released
from .printing import is_worded, printable
from .reading import Json, Kind, Rejected, Verified, as_json, require, string
from .sharing import remembering

Document: TypeAlias = dict[str, Any]  # a whole certificate, as its writer or ``json.loads`` gives it

FORMATS = ("exact-certificate/1", "exact-certificate/2")

# The kind "topic.name" is checked by KINDS["name"](problem, answer, proof) in the module of that topic.
TOPICS = {
    "model": "desirability.model",
    "previsions": "previsions",
    "choices": "choices",
    "variances": "variances",
    "listings": "listings",
    "axioms": "desirability.axioms",
    "credal": "credal.sets",
    "setfunctions": "credal.setfunctions",
    "decisions": "credal.decisions",
    "exchangeability": "exchangeability.lengths",
    "sequences": "sequences.averages",
    "datamodels": "processes.previsions",
    "variables": "decomposed.kinds",
    "chains": "chains.kinds",
    "networks": "networks.kinds",
    "estimation": "processes.estimation",
    "parameters": "theorems.parameters",
    "always": "theorems.always",
    "induction": "theorems.induction",
    "claims": "claims",
}


class NotACertificate(Exception):
    """The text is not a certificate at all, so there is nothing to accept or reject."""


_HEADINGS = {"accepted": "accepted", "partial": "accepted in part", "unchecked": "not checked", "rejected": "REJECTED"}


class Result(NamedTuple):
    """What the checker found, with what was verified or the step that failed.

    Only ``accepted`` is a whole proof. A ``partial`` one has no fault, but leaves something ``uncovered``.
    An ``unchecked`` one asks for more work or memory than is allowed.
    """

    status: Literal["accepted", "partial", "unchecked", "rejected"]
    message: str
    uncovered: tuple[str, ...] = ()

    @property
    def accepted(self) -> bool:
        return self.status == "accepted"

    def text(self) -> str:
        lines = [
            *f"{_HEADINGS[self.status]}: {self.message}".split("\n"),
            *(f"not covered: {part}" for part in self.uncovered),
        ]
        return "\n  ".join(map(printable, lines))


def _no_float(written: str) -> NoReturn:
    raise ValueError(f"{written[:40]} is not exact")


def _unique(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise ValueError("an object has the same key twice")
    return found


def read(text: str | bytes) -> Document:
    """The JSON object of a certificate in this format."""
    try:
        document = json.loads(text, parse_float=_no_float, parse_constant=_no_float, object_pairs_hook=_unique)
    except (ValueError, TypeError, RecursionError) as error:
        raise NotACertificate(f"not a certificate: {error}") from None
    if not isinstance(document, dict) or set(document) != {"format", "problem", "answer", "proof"}:
        raise NotACertificate("not a certificate: it needs the keys format, problem, answer and proof, and no others")
    if document["format"] not in FORMATS:
        found = str(document["format"])[:40]
        raise NotACertificate(f"the format is {found!r}, but this checker reads {' and '.join(FORMATS)}")
    return document


@cache
def _kinds(topic: str) -> Mapping[str, Kind]:
    kinds: Mapping[str, Kind] = import_module(f".topics.{TOPICS[topic]}", __package__).KINDS
    return kinds


def check(problem: Json | Mapping[str, object], answer: object, proof: object) -> Verified:
    """What the proof shows, or else raise Rejected. A composite proof calls this for its parts."""
    kind = string(problem["kind"])
    topic, _, name = kind.partition(".")
    kinds = _kinds(topic) if topic in TOPICS else {}
    require(name in kinds, lambda: f"the kind of problem {kind[:40]!r} is unknown")
    with released():
        return kinds[name](as_json(problem), as_json(answer), as_json(proof))


def judge(document: Document, effort: float = 1, *, worded: bool = True, is_own: bool = False) -> Result:
    """Accept or reject a certificate that ``read`` returned. ``effort`` multiplies the work and memory allowed.

    Unless it is to be ``worded``, the message of an accepted one may be empty. Every step is checked all the same.
    One that ``is_own`` was just written by the caller's search, so a large object in it is allowed far more.
    """
    wording = is_worded.set(worded)
    try:
        with allowance(document, effort, is_own), remembering():
            verified = check(document["problem"], document["answer"], document["proof"])
            statement = verified.statement if worded or verified.uncovered else ""
            return Result("partial" if verified.uncovered else "accepted", statement, verified.uncovered)
    except Rejected as failure:
        return Result("rejected", printable(str(failure)))
    except TooCostly as lack:
        return Result("unchecked", f"it takes more {lack} than is allowed. A greater effort allows more")
    except MemoryError:
        return Result("unchecked", "it takes more memory than there is")
    except (
        LookupError,
        TypeError,
        ValueError,
        AttributeError,
        ArithmeticError,
        RecursionError,
    ) as error:
        cause = printable(f"{type(error).__name__}: {str(error)[:80]}")
        return Result("rejected", f"the certificate is malformed ({cause})")
    finally:
        is_worded.reset(wording)
