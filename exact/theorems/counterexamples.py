"""The proof or the counterexample of a claim about every model, written for a person."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from exact.core.answers import Evidence, Later, Verdict
from exact.core.certificates import Certificate, Json
from exact.core.gambles import Event, Gamble
from exact.core.parameters.expressions import Leaf, Workspace, parameter_name, workspace, written
from exact.core.tables import label, listed
from exact.models.desirability.model import Model
from exact.numbers.algebraic import sum_text
from exact.numbers.rational_functions import ordered_at
from exact.numbers.rationals import rational, text
from exact.theorems.arbitrary import EXTREMES, TruthValues
from exact.theorems.cases import CONSTANT, failures
from exact.theorems.envelopes import Search
from exact.theorems.unknowns import Claim, Copy, Unknown
from exact.theorems.values import value_at

World = tuple[Any, ...]  # the position of an outcome, and then the value of each arbitrary gamble


def _operand(value: Fraction) -> str:
    return text(value) if value >= 0 and value.denominator == 1 else f"({text(value)})"


class Counterexample:
    """The lower envelope of some measures. A world is an outcome together with values of the arbitrary gambles."""

    def __init__(self, model: Model, claim: Claim, copies: list[Copy], point: Workspace) -> None:
        self.model, self.space, self.claim, self.copies, self.point = model, model.space, claim, copies, point

    def number(self, value: object) -> Fraction:
        """A number or a formula, at the point."""
        with ordered_at(self.point):
            found: Fraction = value_at(rational(value), self.point.values)
        return found

    @cached_property
    def values(self) -> list[Fraction]:
        with ordered_at(self.point):
            found = self.claim.values([self.claim.candidates(copy) or [] for copy in self.copies])
        return list(map(self.number, found))

    def _world(self, copy: Copy, outcome: int) -> World:
        return outcome, *(self.number(gamble[outcome]) for gamble in copy.gambles)

    @cached_property
    def measures(self) -> list[dict[World, Fraction]]:
        return [
            {self._world(copy, x): mass for x, value in copy.masses.items() if (mass := self.number(value))}
            for copy in self.copies
            if copy.masses is not None
        ]

    @cached_property
    def worlds(self) -> dict[World, str]:
        """The names of the worlds. Those with no mass are left out, where that changes nothing."""
        is_plain = all(each.kind != "desirable" and each.given is None for each in self.model.assessments)
        if is_plain and isinstance(self.space, TruthValues):
            worlds = {world for measure in self.measures for world in measure}
            if any(term.side in EXTREMES for term in self.claim.unknowns):
                every = (self._world(copy, x) for copy in self.copies for x in range(len(self.space)))
                worlds.update({world[1:]: world for world in (*every, *worlds)}.values())
        else:
            worlds = {self._world(copy, x) for copy in self.copies for x in range(len(self.space))}
        taken, prefix = {*self.claim.arbitrary, *getattr(self.space, "event_names", ())}, "w"
        while any(name.startswith(prefix) for name in taken):
            prefix += "_"
        return {world: f"{prefix}{place}" for place, world in enumerate(sorted(worlds), 1)}

    def _gamble(self, gamble: Gamble, factors: Sequence[object] = ()) -> str:
        entries, scales = list(gamble), list(map(self.number, factors))
        values = [self.number(entries[x]) + sum(map(Fraction.__mul__, scales, rest)) for x, *rest in self.worlds]
        if set(values) <= {0, 1} and 1 in values:
            return f"{{{', '.join(name for name, value in zip(self.worlds.values(), values) if value)}}}"
        return f"[{', '.join(map(text, values))}]"

    def _query(self, gamble: Gamble, given: Event | None, factors: Sequence[object] = ()) -> str:
        return self._gamble(gamble, factors) + ("" if given is None else f" | {self._gamble(given)}")

    def _declarations(self) -> Iterator[str]:
        yield f"outcomes {', '.join(self.worlds.values())}"
        if isinstance(self.space, TruthValues):
            for name, event in zip(self.space.event_names, self.space.events()):
                members = self._gamble(event)
                yield f"let {name} = {members if members[0] == '{' else f'not {self._everything}'}"
        elif len(self.space) > 1:
            yield from (f"# {name} is {label(self.space.outcome(world[0]))}" for world, name in self.worlds.items())
        for place, name in enumerate(self.claim.arbitrary, 1):
            yield f"let {name} = [{', '.join(text(world[place]) for world in self.worlds)}]"

    @property
    def _everything(self) -> str:
        return f"{{{', '.join(self.worlds.values())}}}"

    def claim_file(self) -> str:
        """A file in which the same claim is refuted by natural extension."""
        lines = list(self._declarations())
        for measure in self.measures:
            lines.append(
                f"# a measure of the model: [{', '.join(text(measure.get(world, 0)) for world in self.worlds)}]"
            )
        for each in self.model.assessments:
            query = self._query(each.gamble, each.given)
            if each.kind == "desirable":
                lines.append(f"assume desirable({query})")
            else:
                relation = "<=" if each.kind == "upper" else ">="
                lines.append(f"assume P({query}) {relation} {text(self.number(each.bound))}")
        values = map(self.number, self.point.values)
        names: dict[Leaf | str, str] = dict(zip(self.point.names, map(_operand, values)))
        for unknown, value in zip(self.claim.unknowns, self.values):
            names[unknown] = own = self._name(unknown, value)
            if unknown.is_prevision:
                remark = "" if own == unknown.text else f"  # {label(unknown.text)}"
                lines.append(f"assume {own} = {text(value)}{remark}")
        return "\n".join([*lines, f"claim {written(self.claim.statement.term, names)}"])

    def _name(self, unknown: Unknown, value: Fraction) -> str:
        if self._can_name(unknown):
            return unknown.text
        if not unknown.is_prevision:
            return _operand(value)
        factors = [unknown.factors.get(name, 0) for name in self.claim.arbitrary]
        return f"{unknown.side}({self._query(unknown.known, unknown.given, factors)})"

    def _can_name(self, term: Unknown) -> bool:
        """Whether the text of a term means the same in the new file."""
        words = re.findall(r"[^\W\d]\w*|[\[\]{}\"]", term.text)
        names = {*self.claim.arbitrary, *getattr(self.space, "event_names", ())}
        return bool(names.intersection(words)) and names.union(
            ["lower", "upper", "min", "max", "and", "or", "not"]
        ).issuperset(words)

    def reason(self) -> str:
        values = [f"{term.text} is {text(value)}" for term, value in zip(self.claim.unknowns, self.values)]
        found = f"it fails in a model where {listed(values, len(values))}" if values else "it fails in every model"
        return "\n".join([f"{found}. As a claim file:", *(f"  {line}" for line in self.claim_file().split("\n"))])


def _proof(claim: Claim, proof: Json) -> Iterator[str]:
    names = [term.text for term in claim.unknowns]
    signs = [term.sign for term in claim.unknowns]

    def inequality(form: dict[int, Any], relation: str) -> str:
        terms = [(factor, names[place]) for place, factor in form.items() if place != CONSTANT]
        return f"{sum_text(sorted(terms, key=lambda term: term[0] < 0))} {relation} {text(-form.get(CONSTANT, 0))}"

    cases = failures(claim.statement.term, claim.places, Workspace([], []))
    yield f"The claim can fail in {len(cases)} way{'s' * (len(cases) != 1)}, and coherence rules out each."
    for case, refutation in zip(cases, proof["cases"]):
        yield "Suppose that these hold. With the weights shown, they and the facts below add up to a contradiction."
        for place, weight in refutation["weights"].items():
            form, strict = case[int(place)]
            yield f"  {inequality(form, '>' if strict else '>=')}   (weight {weight})"
        for fact in refutation["facts"]:
            form = {int(i): -Fraction(weight) * signs[int(i)] for i, weight in fact["others"].items()}
            if (own := fact["term"]) is not None:
                form[own] = form.get(own, 0) + Fraction(fact["scale"]) * signs[own]
            stakes = f" and {len(fact['stakes'])} of the assessments" * bool(fact["stakes"])
            form[CONSTANT] = -Fraction(fact["bound"])
            yield f"  {inequality(form, '>=')}   (by coherence{stakes}, since the gambles compare so)"


def evidence(certify: Callable[[], Certificate], model: Model, claim: Claim, found: Json | list[Copy]) -> Evidence:
    """For what the search found at the current point: a proof, or the copies of a counterexample."""
    if isinstance(found, dict):
        reason = "it follows from coherence" + (" and the assumptions" if model.assessments else "")
        return Evidence(certify, reason, lambda: "\n".join(_proof(claim, found)))
    example = Counterexample(model, claim, found, workspace())
    return Evidence(certify, example.reason, counterexample=Later(example.claim_file))


def added(verdict: Verdict, model: Model, claim: Claim) -> Verdict:
    """A verdict on parameters, with the model that fails at its point, if that is rational."""
    proof = verdict.certificate.proof if verdict.status != "undecided" else {}
    if "point" not in proof or "proofs" not in proof["pieces"][0]:
        return verdict
    values = dict(verdict.point.items())
    point = Workspace(list(map(parameter_name, values)), list(values.values()))
    if point.root:
        return verdict
    with ordered_at(point):
        copies = Search(model.subject, claim).solve()
    assert isinstance(copies, list)
    found = Counterexample(model, claim, copies, point)
    details: dict[str, Any] = {
        "point": verdict.point,
        "scope": verdict.scope,
        "counterexample": Later(found.claim_file),
    }
    evidence = Evidence(lambda: verdict.certificate, lambda: f"{verdict.reason}\n{found.reason()}", **details)
    return Verdict(bool(verdict), evidence)
