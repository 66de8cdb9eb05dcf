"""A proof about every whole number, written out for a person."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from exact.core.parameters.expressions import written
from exact.core.terms import Term
from exact.numbers.rationals import shorten, text
from exact.theorems.induction.emptiness import Addend, DerivedFact
from exact.theorems.induction.goals import Proof, ProofRule, SignTree
from exact.theorems.induction.problems import WholeProblem
from exact.theorems.induction.unknowns import Polynomial, Unknowns
from exact.theorems.induction.writing import in_order

_MOST_LINES = 200
_LONGEST = 160  # characters of one formula
_METHODS = {
    "induction": "induction",
    "lemma": "a lemma",
    "telescoped": "the closed form of a sum",
    "binomial": "the binomial theorem",
    "block": "the block that holds an index",
    "attained": "the urn that attains a prevision",
    "mixture": "a mixture of urns",
    "split": "cases",
    "compare": "cases",
}


def _shown(term: object) -> str:
    if isinstance(term, list | tuple):
        return f"({', '.join(map(_shown, term))})"
    assert isinstance(term, Term)
    return shorten(written(term), _LONGEST)


def _rules(proof: Proof) -> Iterator[str]:
    if isinstance(proof, ProofRule):
        yield proof.name
        yield from (name for case in proof.cases for name in _rules(case))


def method(proof: Proof) -> str:
    """How it is proved, in a few words."""
    used = set(_rules(proof))
    *others, last = list(dict.fromkeys(words for name, words in _METHODS.items() if name in used)) or ["algebra"]
    return f"by {', '.join(others)} and {last}" if others else f"by {last}"


def explained(problem: WholeProblem, proof: Proof, claim: Term) -> str:
    moved = [
        f"{name.name} + {_shown(first)} for {name.name}"
        for name, first in problem.whole.items()
        if _shown(first) != "0"
    ]
    opening = [f"To show, for every {problem.parameters}: {_shown(claim)}."]
    if moved:
        opening.append(f"Write {', and '.join(moved)}, so that every whole number starts at 0.")
    lines = list(islice(_lines(proof), _MOST_LINES + 1))
    if len(lines) > _MOST_LINES:
        lines[-1] = "The certificate has the rest."
    return "\n".join([*opening, *lines])


def _indented(heading: str, lines: Iterator[str]) -> Iterator[str]:
    first = list(islice(lines, 2))
    if len(first) == 1:
        yield f"{heading} {first[0][0].lower()}{first[0][1:]}"
    else:
        yield heading
        yield from (f"  {line}" for part in (first, lines) for line in part)


def _is_direct(proof: Proof) -> bool:
    """Whether no branch of it needs a contradiction."""
    return isinstance(proof, SignTree) and not proof.contradiction and all(map(_is_direct, proof.cases))


def _lines(proof: Proof) -> Iterator[str]:
    if isinstance(proof, SignTree):
        yield from _branches(proof)
        if _is_direct(proof):
            yield "Working out both sides shows it."
        return
    main, cases = _shown(proof.arguments[proof.name]), proof.cases
    if proof.name == "induction":
        yield f"By induction on {main}."
        yield from _indented(f"At {main} = 0:", _lines(cases[0]))
        yield from _indented(f"At {main} + 1, assuming it at {main}:", _lines(cases[1]))
    elif proof.name == "lemma":
        yield from _indented(f"Lemma, {main}:", _lines(cases[0]))
        yield from _indented("With that lemma:", _lines(cases[1]))
    elif proof.name in ("telescoped", "binomial", "block"):
        opening, closing = _rewriting(main, proof)
        yield from _indented(opening, _lines(cases[0]))
        yield from _indented(closing, _lines(cases[1]))
    elif proof.name == "split":
        yield from _split(main, proof)
    elif proof.name == "compare":
        first, second = main[1:-1].split(", ")
        yield from _indented(f"If {first} >= {second}, write {first} + {second} for {first}:", _lines(cases[0]))
        yield from _indented(f"If {first} < {second}, write {second} + {first} + 1 for {second}:", _lines(cases[1]))
    else:
        yield _bound(main, proof)
        yield from _lines(cases[0])


def _split(name: str, proof: ProofRule) -> Iterator[str]:
    start, period = proof.arguments["start"], proof.arguments["period"]
    assert isinstance(start, int) and isinstance(period, int)
    if start > 1 and all(map(_is_direct, proof.cases[:start])):
        yield f"At each {name} from 0 to {start - 1}: working out both sides shows it."
    else:
        for value, case in enumerate(proof.cases[:start]):
            yield from _indented(f"At {name} = {value}:", _lines(case))
    for rest, case in enumerate(proof.cases[start:], start):
        later = (f"{period}*" if period > 1 else "") + name + (f" + {rest}" if rest > 0 else "")
        yield from _indented(f"With {later} for {name}:", _lines(case))


def _rewriting(term: str, proof: ProofRule) -> tuple[str, str]:
    """What the first case shows, and what the second one then takes for the term."""
    shown = {key: _shown(value) for key, value in proof.arguments.items()}
    name = shown["name"]
    if proof.name == "telescoped":
        return f"The first {name} items of {term} add up to {shown['closed']}, item by item:", "With that for the sum:"
    if proof.name == "binomial":
        form = f"binomial terms in {shown['bases']}, times a polynomial with the differences {shown['factors']}"
        return f"The items of {term} are {form}:", "By the binomial theorem and its derivatives:"
    total = f", and add {shown['total']} to {term}" if shown["total"] != "0" else ""
    opening = f"The first {name} blocks have {shown['length']} letters{total}, block by block:"
    if "passed" in shown:
        return opening, f"The index of {term} is in the head, or in the block after the first {shown['passed']}:"
    return opening, f"Let {name} be the number of blocks that end before the index of {term}:"


def _bound(asked: str, proof: ProofRule) -> str:
    arguments = proof.arguments
    if proof.name == "mixture":
        urns = f"{_shown(arguments['points'])[1:-1]}, with the weights {_shown(arguments['weights'])}"
        return f"{asked} is bounded by the expectation under the urns {urns}."
    bets = f", less the assessed bets at the stakes {_shown(arguments['stakes'])}," if arguments["stakes"] else ""
    return f"For some urn {_shown(arguments['names'])}, the expectation of the gamble{bets} reaches {asked}."


def _branches(proof: SignTree) -> Iterator[str]:
    """Each contradiction. On the other branches the statement is plainly true."""
    if proof.contradiction:
        yield "It could fail only in a case like this, which is impossible:"
        yield from (f"  {line}" for line in _derivation(proof.unknowns, proof.contradiction))
    for case in proof.cases:
        yield from _branches(case)


def _inequality(unknowns: Unknowns, polynomial: Polynomial, *, strict: bool) -> str:
    """With what is subtracted on the right."""
    left = unknowns.ring.from_dict({powers: c for powers, c in polynomial.terms() if c > 0})
    sides = (_shown(unknowns.term(side)) for side in (left, left - polynomial))
    return (" > " if strict else " >= ").join(sides)


def _derivation(unknowns: Unknowns, contradiction: DerivedFact) -> Iterator[str]:
    """A fact that its coefficients show is written where it is used. Each other one gets a number."""
    known, derived = in_order(contradiction)
    labels: dict[DerivedFact, str] = {}

    def addend(part: Addend) -> str:
        factors = [labels[fact] for fact in part.factors if labels[fact] != "[1]"]
        square = [] if part.root is None else [f"({_shown(unknowns.term(part.root))})^2"]
        weight = [] if part.weight == 1 else [text(part.weight)]
        return "*".join(weight + factors + square) or "1"

    numbered = 0
    for fact in [*known, *derived]:
        if fact.known and not fact.is_case:
            labels[fact] = f"[{_shown(unknowns.term(fact.polynomial))}]"
            continue
        numbered += 1
        labels[fact] = f"({numbered})"
        why = f", by {' + '.join(map(addend, fact.addends))}" if fact.addends else ""
        why += f", by {labels[fact.rounded]} for whole numbers" if fact.rounded else ""
        if fact is contradiction:
            why += ". That is false"
        yield f"({numbered}) {_inequality(unknowns, fact.polynomial, strict=fact.strict)}{why}"
