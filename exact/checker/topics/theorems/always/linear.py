"""The kind ``always.claim``: a linear statement about every coherent model that meets some assessments."""

from fractions import Fraction
from typing import NamedTuple

from ....allowance import spend
from ....arithmetic.formulas import fold, operate
from ....arithmetic.infix import infix
from ....arithmetic.vectors import Vector, combine, uncleared
from ....printing import named, quoted
from ....reading import (
    Json,
    Verified,
    array,
    as_json,
    boolean,
    fields,
    integer,
    rational,
    require,
    sparse,
    string,
    strings,
    vector,
    weights,
)
from ...desirability.stated import Model, consistent_model
from ..wording import shown_model
from .cases import CONSTANT, Case, Form, failures, mixed

SIDES = {"lower": 1, "upper": -1, "infimum": 1, "supremum": -1}


class Term(NamedTuple):
    """A prevision or a bound of a gamble that is ``gain`` plus the arbitrary gambles times ``factors``."""

    sign: int
    is_prevision: bool
    is_conditional: bool
    gain: Vector
    weight: Vector
    factors: list[Fraction]


def _term(model: Model, written: Json, arbitrary: int) -> Term:
    is_prevision = written["side"] in ("lower", "upper")
    fields(written, "side gamble factors", "given" if is_prevision else "")
    factors = vector(written["factors"], arbitrary)
    return Term(SIDES[string(written["side"])], is_prevision, "given" in written, *model.frame.embed(written), factors)


def read_terms(model: Model, problem: Json) -> list[Term]:
    return [_term(model, term, len(array(problem["arbitrary"]))) for term in array(problem["terms"])]


def _fact(model: Model, terms: list[Term], written: Json) -> Form:
    """What coherence says: if ``scale * f >= sum of weight * g + bound``, their lower previsions compare so too."""
    own = {} if written["term"] is None else {integer(written["term"]): rational(written["scale"])}
    others, stakes = weights(written["others"], len(terms)), model.cone.stakes(written["stakes"])
    require(all(scale >= 0 for scale in own.values()), "a scale is negative")
    require(not any(terms[i].is_conditional for i in own | others), "a conditional prevision is used as a plain one")
    if stakes or any(terms[i].is_prevision for i in others):
        require(all(terms[i].is_prevision for i in own), "a prevision is used to bound an infimum")
    form = {i: terms[i].sign * factor for i, factor in mixed((1, own), (-1, others)).items()}
    spend(sum(len(terms[i].factors) for i in form))
    left = mixed(*((factor, dict(enumerate(terms[i].factors))) for i, factor in form.items()))
    require(not any(left.values()), "the arbitrary gambles do not cancel")
    bound, gains = rational(written["bound"]), [(factor, terms[i].gain) for i, factor in form.items()]
    model.cone.slack(combine([*gains, (-bound, model.frame.embed(as_json({}))[1])]), stakes)
    return form | {CONSTANT: -bound}


def _impossible(model: Model, terms: list[Term], case: Case, proof: Json) -> None:
    """The inequalities of a case and some facts add up to ``0 > 0`` or worse."""
    used = weights(proof["weights"], len(case))
    facts = [(1, _fact(model, terms, fact)) for fact in array(proof["facts"])]
    total = mixed(*facts, *((weight, case[i][0]) for i, weight in used.items()))
    constant = total.pop(CONSTANT, 0)
    require(not any(total.values()), "the previsions do not cancel")
    require(constant <= 0 if any(case[i][1] for i in used) else constant < 0, "the sum is no contradiction")


def values(model: Model, terms: list[Term], copies: Json) -> list[Fraction]:
    """The terms in the lower envelope of some measures. Each copy of the space has its own arbitrary gambles."""
    size = model.frame.space.size
    candidates: list[list[Fraction]] = [[] for _ in terms]
    require(any("masses" in copy for copy in array(copies)), "a model needs a measure")
    for copy in copies:
        gambles = [uncleared(vector(gamble, size)) for gamble in array(copy["gambles"])]
        mass = sparse(copy["masses"], size) if "masses" in copy else None
        if mass is not None:
            spend(60 * len(mass) * len(model.cone.bets))
            require(all(m >= 0 for m in mass.values()) and sum(mass.values()) == 1, "a measure is not one")
            require(all(bet.payoff.signed(mass) >= 0 for bet in model.cone.bets), "a measure breaks an assessment")
        for term, found in zip(terms, candidates):
            gamble = combine([(1, term.gain), *zip(term.factors, gambles, strict=True)])
            spend(60 * size, gamble.bits, gamble.bits)
            if not term.is_prevision:
                found += map(gamble.at, range(size))
            elif mass is not None:
                inside = {x: m for x, m in mass.items() if term.weight.entries[x]}
                require(sum(inside.values()) > 0, "a measure gives a condition probability zero")
                gain = sum((gamble.at(x) * m for x, m in inside.items()), Fraction(0))
                found.append(gain / sum(inside.values()))
    return [(min if term.sign > 0 else max)(found) for term, found in zip(terms, candidates)]


def truth(model: Model, terms: list[Term], code: Json, copies: Json) -> object:
    found = values(model, terms, copies)
    return fold(string(code), lambda token: found[integer(token[1:])] if token[0] == "#" else rational(token), operate)


def described(problem: Json) -> str:
    model, names = shown_model(problem["model"]), {}
    arbitrary = [name if name.isidentifier() else quoted(name) for name in strings(problem["arbitrary"])]
    require(len(set(arbitrary)) == len(arbitrary), "two arbitrary gambles have the same name")
    for place, term in enumerate(problem["terms"]):
        parts = [
            name if factor == "1" else f"({infix(factor)})*{name}"
            for factor, name in zip(term["factors"], arbitrary)
            if factor != "0"
        ]
        if not parts or "given" in term or set(term["gamble"]) != {"0"}:
            parts.append(model.show_query(term))
        names[f"#{place}"] = f"{named(string(term['side']))}({' + '.join(parts)})"
    return f"{infix(problem['claim'], names)}\nfor every coherent model {model}"


def claim(problem: Json, answer: Json, proof: Json) -> Verified:
    fields(problem, "kind model arbitrary terms claim")
    model = consistent_model(problem["model"], proof["consistency"])
    require(problem["model"]["frame"]["type"] == "plain" and not model.frame.is_updated, "the model is not a plain one")
    terms = read_terms(model, problem)
    if boolean(answer):
        cases = failures(problem["claim"], rational)
        for case, refutation in zip(cases, array(proof["cases"], len(cases))):
            _impossible(model, terms, case, refutation)
    else:
        require(truth(model, terms, problem["claim"], proof["copies"]) is False, "the claim is not false in the model")
    return Verified(f"it is {'true' if answer else 'false'} that {described(problem)}")
