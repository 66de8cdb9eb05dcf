"""The kinds ``claims.claim`` and ``claims.unfounded`` of ``exact-certificate/1``: steps over numbered parts."""

import json
import re
from collections.abc import Sequence

from ...dispatch import check
from ...printing import listed, printable, quoted, show
from ...reading import RELATIONS, Json, Verified, array, boolean, fields, integer, rational, require, string
from ..desirability.stated import Model
from .numbers import ENCLOSURES, calculate, compare, connect, read_bounds, read_number

_QUERY = ("kind", "gamble", "given", "rule")


def _value(written: object) -> object:
    """True, False, None for undecided, a number or bounds on one."""
    return written if written is None or type(written) is bool else read_bounds(written)


def _item(written: object, kind: str) -> object:
    """A member of a listed answer: an option's name, or else numbers, however they are spelled."""
    if kind.startswith("decisions."):
        return str(written)
    if type(written) is list:
        return tuple(map(rational, written))
    return None if written is None else rational(written)


def _applied(operation: str, operands: list[object]) -> object:
    if operation in ("and", "or", "not"):
        return connect(operation, operands)
    return compare(operation, *operands) if operation in RELATIONS else calculate(operation, operands)


class _Statement:
    """The value of each step, and how it reads."""

    def __init__(self, kinds: list[str], answers: Sequence[object]) -> None:
        self.kinds, self.answers = kinds, answers
        self.values: list[object] = []
        self.readings: list[str] = []
        self.uncovered: list[str] = []

    def add(self, step: Json) -> None:
        if "apply" in step:
            fields(step, "apply to")
            places = [integer(place, below=len(self.values)) for place in array(step["to"])]
            value = _applied(string(step["apply"]), [self.values[place] for place in places])
            reading = _reading(string(step["apply"]), [self.readings[place] for place in places])
        elif "part" in step:
            fields(step, "part text", "members")
            place = integer(step["part"], below=len(self.answers))
            kind, answer, reading = self.kinds[place], self.answers[place], f"[{place + 1}]"
            if "members" in step:
                actual, claimed = ({_item(item, kind) for item in array(side)} for side in (answer, step["members"]))
                shown = listed(map(json.dumps, step["members"]), len(step["members"]))
                answer, reading = actual == claimed, f"(items({reading}) = {{{shown}}})"
            require(type(answer) in (bool, str) or kind in ENCLOSURES, "an answer is no truth value, number or bounds")
            value = _value(answer)
        elif "computed" in step:
            fields(step, "computed text")
            value, reading = _value(step["computed"]), f"<unproved {quoted(string(step['text']))}>"
            self.uncovered.append(printable(f"that {step['text'] or 'a comparison'} is {json.dumps(step['computed'])}"))
        else:
            fields(step, "number")
            value, reading = read_number(step["number"]), string(step["number"])
        self.values.append(value)
        self.readings.append(reading if len(reading) < 300 else f"{reading[:200]} ...")


def _reading(operation: str, operands: list[str]) -> str:
    if len(operands) == 1 and operation in ("and", "or"):
        return operands[0]
    if operation in ("/", "^"):
        operands = [f"({each})" if re.match("-|[0-9]+/", each) else each for each in operands]
    if len(operands) > 1 and (operation in ("and", "or") or not operation.isalpha()):
        return f"({listed(operands, len(operands), separator=f' {operation} ')})"
    return f"{operation}({listed(operands, len(operands))})"


def _parts(problem: Json, proof: Json) -> tuple[str, list[str]]:
    """Check each part. Returns what they show, and what they do not cover."""
    parts = array(problem["parts"])
    require(not any(string(part["kind"]).startswith("claims.") for part in parts), "a line is a part of another")
    found = [check(part, given["answer"], given["proof"]) for part, given in zip(parts, array(proof, len(parts)))]
    shown, context, before = [], "", dict[str, Json]()
    for place, (part, each) in enumerate(zip(parts[:12], found), 1):
        fact, _, about = each.statement.partition("\n")
        subject = {key: value for key, value in part.items() if key not in _QUERY}
        if about != context:
            fact += f"\n{about}" if about else ""
        elif subject != before and "..." in about:
            fact += f"\n{about}\n(this prints like [{place - 1}], but is stated differently)"
        elif about:
            fact += ", likewise"
        shown.append(f"\n[{place}] {fact}")
        context, before = about, subject
    if len(found) > 12:
        shown.append(f"\nand {len(found) - 12} more")
    return "".join(shown), [gap for each in found for gap in each.uncovered]


def _title(problem: Json) -> str:
    return f"\ncomment, not checked: {quoted(string(problem['text']))}"


def claim(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind keyword text steps parts")
    shown, uncovered = _parts(problem, proof)
    answers = [given["answer"] for given in proof]
    kinds = [string(part["kind"]) for part in problem["parts"]]
    statement = _Statement(kinds, answers)
    for step in array(problem["steps"]):
        statement.add(step)
    used = {integer(place) for step in problem["steps"] for place in step.get("to", ())}
    require(len(used) == len(problem["steps"]) - 1, "a step has no bearing on the last one")
    is_true = boolean(answer) == {"claim": True, "refute": False}[string(problem["keyword"])]
    reading = f"{printable(statement.readings[-1])} is {'true' if is_true else 'false'}"
    require(statement.values[-1] is is_true, f"the parts do not show that {reading}")
    gaps = list(dict.fromkeys(uncovered + statement.uncovered))
    if len(gaps) > 12:
        gaps[12:] = [f"{len(gaps) - 12} more steps"]
    return Verified(f"{reading}{', where' if shown else ''}{shown}{_title(problem)}", tuple(gaps))


def unfounded(problem: Json, answer: Json, proof: Json) -> Verified:
    """The line fails because its assumptions are inconsistent, or because a bound said to be tight is not."""
    fields(problem, "kind keyword text parts", "tight")
    require(not boolean(answer), "a line whose assumptions do not stand cannot hold")
    shown, uncovered = _parts(problem, proof)
    [part], [given] = problem["parts"], proof
    if "tight" in problem:
        bound = part["model"]["assessments"][integer(problem["tight"])]
        asked = {"kind": f"model.{bound['type']}", "model": part["model"], "rule": "natural"}
        asked |= {key: bound[key] for key in ("gamble", "given") if key in bound}
        require(part == asked and not Model(part["model"]).frame.is_updated, "the part is not about that bound")
        require(rational(given["answer"]) != rational(bound["bound"]), "the bound is tight")
        cause = f"the bound {show(rational(bound['bound']))} is not tight"
    elif part["kind"] == "model.avoids_nonpositivity":
        require(not given["answer"], "the assumptions are consistent")
        cause = "the assumptions are inconsistent"
    else:
        cause = "the assumptions do not stand"
        uncovered.append("that [1] voids the assumptions")
    return Verified(f"{cause}:{shown}{_title(problem)}", tuple(uncovered))
