"""The proof or the counterexample of a claim about every model, written for a person."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from typing import Any

from exact.checker.kernel.cases import CONSTANT, failures
from exact.checker.kernel.formulas import Field, infix
from exact.checker.topics.desirability.stated import Model as StatedModel
from exact.checker.topics.theorems import always as checker
from exact.core.answers import Evidence, Later, Verdict
from exact.core.certificates import Certificate, Json
from exact.core.spaces import Space
from exact.core.tables import label, listed
from exact.models.desirability.witnesses import written_out
from exact.numbers.algebraic import sum_text
from exact.numbers.rationals import text
from exact.theorems.arbitrary import EXTREMES, TruthValues
from exact.theorems.formulas import Statement
from exact.theorems.points import Workspace


def _operand(value: Fraction) -> str:
    return text(value) if value >= 0 and value.denominator == 1 else f"({text(value)})"


class Counterexample:
    """The lower envelope of some measures. A world is an outcome together with values of the arbitrary gambles."""

    def __init__(
        self, claim: Statement, problem: Json, copies: list[Json], space: Space, point: dict[str, Any]
    ) -> None:
        self.claim, self.problem, self.copies, self.space, self.point = claim, problem, copies, space, point
        self.field = Workspace(list(point))
        self.field.move_to(list(point.values()))
        model = StatedModel(problem["model"], self.number)
        self.values = checker.values(model, checker.read_terms(model, problem), copies)

    def number(self, code: str) -> Fraction:
        found: Fraction = self.field.cell.value(self.field.number(code))
        return found

    def _world(self, copy: Json, outcome: int) -> tuple[Any, ...]:
        return outcome, *(self.number(gamble[outcome]) for gamble in copy["gambles"])

    @cached_property
    def measures(self) -> list[dict[tuple[Any, ...], Fraction]]:
        found = (
            {self._world(copy, int(x)): mass for x, code in copy["masses"].items() if (mass := self.number(code))}
            for copy in self.copies
            if "masses" in copy
        )
        return list(found)

    @cached_property
    def worlds(self) -> dict[tuple[Any, ...], str]:
        """The names of the worlds. Those with no mass are left out, where that changes nothing."""
        is_plain = all(
            each["type"] != "desirable" and "given" not in each for each in self.problem["model"]["assessments"]
        )
        if is_plain and isinstance(self.space, TruthValues):
            worlds = {world for measure in self.measures for world in measure}
            if any(term.side in EXTREMES for term in self.claim.leaves):
                every = (self._world(copy, x) for copy in self.copies for x in range(len(self.space)))
                worlds.update({world[1:]: world for world in (*every, *worlds)}.values())
        else:
            worlds = {self._world(copy, x) for copy in self.copies for x in range(len(self.space))}
        taken, prefix = {*self.problem["arbitrary"], *getattr(self.space, "event_names", ())}, "w"
        while any(name.startswith(prefix) for name in taken):
            prefix += "_"
        return {world: f"{prefix}{place}" for place, world in enumerate(sorted(worlds), 1)}

    def _gamble(self, stated: list[str] | Json, factors: list[str] | None = None) -> str:
        codes = written_out(stated, len(self.space))
        scales = list(map(self.number, factors or ()))
        values = [self.number(codes[x]) + sum(map(Fraction.__mul__, scales, rest)) for x, *rest in self.worlds]
        if set(values) <= {0, 1} and 1 in values:
            return f"{{{', '.join(name for name, value in zip(self.worlds.values(), values) if value)}}}"
        return f"[{', '.join(map(text, values))}]"

    def _query(self, stated: Json) -> str:
        given = f" | {self._gamble(stated['given'])}" if "given" in stated else ""
        return self._gamble(stated["gamble"], stated.get("factors")) + given

    def _declarations(self) -> Iterator[str]:
        yield f"outcomes {', '.join(self.worlds.values())}"
        if isinstance(self.space, TruthValues):
            for name, event in zip(self.space.event_names, self.space.events()):
                members = self._gamble(event.to_json())
                yield f"let {name} = {members if members[0] == '{' else f'not {self._everything}'}"
        elif len(self.space) > 1:
            yield from (f"# {name} is {label(self.space.outcome(world[0]))}" for world, name in self.worlds.items())
        for place, name in enumerate(self.problem["arbitrary"], 1):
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
        for each in self.problem["model"]["assessments"]:
            if each["type"] == "desirable":
                lines.append(f"assume desirable({self._query(each)})")
            else:
                relation = "<=" if each["type"] == "upper" else ">="
                lines.append(f"assume P({self._query(each)}) {relation} {text(self.number(each['bound']))}")
        names = {name: _operand(value) for name, value in self.point.items()}
        for place, (term, stated, value) in enumerate(zip(self.claim.leaves, self.problem["terms"], self.values)):
            own = f"{term.side}({self._query(stated)})"
            own = term.text if self._can_name(term) else _operand(value) if term.side in EXTREMES else own
            if term.side not in EXTREMES:
                lines.append(f"assume {own} = {text(value)}" + f"  # {label(term.text)}" * (own != term.text))
            names[f"#{place}"] = own
        return "\n".join([*lines, f"claim {infix(self.problem['claim'], names)}"])

    def _can_name(self, term: Any) -> bool:
        """Whether the text of a term means the same in the new file."""
        words = re.findall(r"[^\W\d]\w*|[\[\]{}\"]", term.text)
        names = {*self.problem["arbitrary"], *getattr(self.space, "event_names", ())}
        return bool(names.intersection(words)) and names.union(
            ["lower", "upper", "min", "max", "and", "or", "not"]
        ).issuperset(words)

    def reason(self) -> str:
        values = [f"{term.text} is {text(value)}" for term, value in zip(self.claim.leaves, self.values)]
        found = f"it fails in a model where {listed(values, len(values))}" if values else "it fails in every model"
        return "\n".join([f"{found}. As a claim file:", *(f"  {line}" for line in self.claim_file().split("\n"))])


def _proof(claim: Statement, problem: Json, proof: Json) -> Iterator[str]:
    names = [term.text for term in claim.leaves]
    signs = [checker.SIDES[term.side] for term in claim.leaves]

    def inequality(form: dict[int, Any], relation: str) -> str:
        terms = [(factor, names[place]) for place, factor in form.items() if place != CONSTANT]
        return f"{sum_text(sorted(terms, key=lambda term: term[0] < 0))} {relation} {text(-form.get(CONSTANT, 0))}"

    cases = failures(problem["claim"], Field([]).number)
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


def evidence(certificate: Certificate, claim: Statement, space: Space) -> Evidence:
    problem, proof = certificate.problem, certificate.proof
    if certificate.answer:
        reason = "it follows from coherence" + " and the assumptions" * bool(problem["model"]["assessments"])
        return Evidence(lambda: certificate, reason, lambda: "\n".join(_proof(claim, problem, proof)))
    found = Counterexample(claim, problem, proof["copies"], space, {})
    return Evidence(lambda: certificate, found.reason, counterexample=Later(found.claim_file))


def added(verdict: Verdict, claim: Statement, problem: Json, space: Space) -> Verdict:
    """A verdict on parameters, with the model that fails at its point, if that is rational."""
    proof = verdict.certificate.proof if verdict.status != "undecided" else {}
    if (
        "point" not in proof
        or "proofs" not in proof["pieces"][0]
        or not all(isinstance(x, str) for x in proof["point"])
    ):
        return verdict
    assert isinstance(verdict.point, dict)
    point = dict(zip(verdict.certificate.problem["parameters"], verdict.point.values()))
    found = Counterexample(claim, problem, proof["pieces"][0]["proofs"][0]["copies"], space, point)
    details: dict[str, Any] = {**verdict.evidence.witnesses, "counterexample": Later(found.claim_file)}
    return Verdict(
        bool(verdict), Evidence(lambda: verdict.certificate, lambda: f"{verdict.reason}\n{found.reason()}", **details)
    )
