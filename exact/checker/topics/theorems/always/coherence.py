"""The proof of a law: a tree of cases, in each of which the claim is true or no coherent model exists.

A case fixes the signs of some polynomials in the numbers, and the truth of some terms. The one rule about models is
that of coherence. With ``G`` for ``B * (f - lower(f | B))``, these gambles are bets in a coherent set ``D``:

- Open, on ``B``: ``G + eps * B`` is in ``D`` for each ``eps > 0``. So is ``B * (f + eps)`` if ``f`` is almost desirable
  given ``B``. The ``G`` of a regular prevision is an open bet on the whole space. In a precise model ``-G`` is one too.
- Closed: a desirable gamble, and the positive part of a gamble whose supremum is positive.
- Weakly desirable: adding it to a member of ``D`` gives a member.

Take nonnegative stakes on bets, and a multiple ``s`` of a target, such that ``s * target - bets >= 0`` at each point.
Let that difference be at least a positive number on some nonempty events, among them all that the open bets are on.
If there is such an event, or a closed bet has a positive stake, then ``s * target`` is in ``D``, and stays there when a
small multiple of those events is taken off. That is impossible for each of these targets:

- Zero, or a gamble that is not desirable with ``s >= 0``.
- A gamble that is not weakly desirable, with ``s >= 0``. If ``s > 0``, no such event or closed bet is needed.
- The ``G`` of a natural prevision, with ``B`` among the events. For ``s > 0`` the prevision would be greater, and
  otherwise ``-s * G`` is an open bet.

Two targets have their own argument. If ``upper(B) > 0``, a measure of the model brings the conditional expectation of
the ``G`` of a regular prevision as near to 0 as we like, and gives no bet a negative expectation. So the difference
cannot be at least a positive number on ``B``. And with no bets, ``s * (f - inf f)`` cannot be that everywhere.

Upper previsions and suprema are the lower ones and infima of the negative. An inequality at each point is shown on
finitely many cells, by the rule of ``kernel/products.py``.
"""

from fractions import Fraction
from typing import NamedTuple

from ....allowance import spend
from ....kernel.products import Fact, derived, require_contradiction
from ....reading import Json, Number, array, fields, integer, is_array, require
from .laws import EXTREMES, NATURAL, QUALITIES, REGULAR, SIGNS, Law
from .partial import ANYWHERE, FALSE, TRUE, Case

_WHOLE_SPACE = "1"


class _Combination(NamedTuple):
    """The sum of factor times gamble is nonnegative, and at least a positive number on the ``events``."""

    parts: list[tuple[Number, str]]
    events: list[str]
    bounds: list[str]  # gambles that are nonnegative, by the meaning of an infimum or a supremum


def require_proved(
    law: Law, claim: str, tree: Json, case: Case = ANYWHERE, truths: dict[str, Fraction] | None = None
) -> None:
    """In each model that meets the assumptions, the claim has a value, and is true."""
    truths = truths or {}
    spend(50 + len(truths))
    if "split" in tree:
        for half, part in zip(case.halves(law.numbers.number(tree["split"])), array(tree["cases"], 2)):
            require_proved(law, claim, part, half, truths)
    elif "term" in tree:
        require(law.terms[place := integer(tree["term"])].word in QUALITIES, "a number is split as a truth value")
        for truth, part in zip((TRUE, FALSE), array(tree["cases"], 2)):
            require_proved(law, claim, part, case, truths | {f"t{place}": truth.top})
    elif "contradiction" in tree:
        require_contradiction(case.facts, tree["contradiction"], law.numbers.number)
    elif "bets" in tree:
        _require_incoherent(law, case, truths, tree)
    elif "unmet" in tree:
        value = law.value(law.assumptions[integer(tree["unmet"])], case, truths)
        require(value == FALSE, "an assumption is not shown to fail in a case")
    else:
        require(law.value(claim, case, truths) == TRUE, "the claim is not shown to be true in a case")


def _gamble(law: Law, place: int) -> str:
    """The gamble of a term, less its value if that is a number, and called off outside its condition."""
    word, code, given = law.terms[place]
    code = f"{code} t{place} - {SIGNS[word]} *" if word in SIGNS else code
    return code if given is None else f"{code} {given} *"


def _stake(law: Law, case: Case, written: Json, *, may_be_negative: bool) -> Fact:
    if may_be_negative and not is_array(written):
        return Fact(law.numbers.number(written), False)
    return derived(case.facts, written, law.numbers.number)


def _require_incoherent(law: Law, case: Case, truths: dict[str, Fraction], leaf: Json) -> None:
    fields(leaf, "bets bounds cells", "target everywhere class")
    bounds = list(map(integer, array(leaf["bounds"])))
    require(all(law.terms[place].word in EXTREMES for place in bounds), "a prevision is used as a bound")
    found = _Combination([], [_WHOLE_SPACE] if "everywhere" in leaf else [], [_gamble(law, place) for place in bounds])
    gains = [_add_bet(law, case, truths, found, integer(place), stake) for place, stake in array(leaf["bets"])]
    if "target" in leaf:
        place, stake = leaf["target"]
        gains.append(_add_target(law, case, truths, found, integer(place), stake))
    own_class = integer(leaf["class"], below=len(law.classes)) if "class" in leaf else None
    require(own_class is None or law.has_every_outcome, "an outcome may be impossible")
    require(any(gains) or bool(found.events) or own_class is not None, "the bets need not gain anything")
    for own_place, (known, tree) in enumerate(zip(law.classes, array(leaf["cells"], len(law.classes)))):
        own = found._replace(events=[_WHOLE_SPACE]) if own_place == own_class else found
        _require_on_cells(law, own, case.facts, known, ANYWHERE, tree)


def _add_bet(law: Law, case: Case, truths: dict[str, Fraction], found: _Combination, place: int, written: Json) -> bool:
    """Whether it is a closed bet with a positive stake."""
    term, name, gamble = law.terms[place], f"t{place}", _gamble(law, place)
    stake = _stake(law, case, written, may_be_negative=law.family == "precise" and term.word in NATURAL)
    if term.word in QUALITIES:
        require(truths.get(name) == 1, "a bet is not known to be acceptable")
    elif term.word in EXTREMES:
        require(case.signs_of(law.numbers.number(name)) == {-SIGNS[term.word]}, "a gamble is not known to gain")
        gamble = f"{term.gamble} {-SIGNS[term.word]} * 0 @max"
    if term.word in (*NATURAL, *REGULAR, "almost_desirable"):
        found.events.append(_WHOLE_SPACE if term.given is None or term.word in REGULAR else term.given)
    found.parts.append((-stake.polynomial, gamble))
    return stake.strict and term.word in ("desirable", *EXTREMES)


def _add_target(
    law: Law, case: Case, truths: dict[str, Fraction], found: _Combination, place: int, written: Json
) -> bool:
    """Whether it is a gamble that is not weakly desirable, with a positive factor."""
    term = law.terms[place]
    factor = _stake(law, case, written, may_be_negative=term.word in SIGNS)
    if term.word in QUALITIES:
        require(term.word != "almost_desirable" and truths.get(f"t{place}") == 0, "the target may be desirable")
    elif term.word in EXTREMES:
        require(not found.parts, "a bet is used to bound an infimum")
    elif term.word in REGULAR:
        chance = law.numbers.number(f"t{law.terms.index(term.stand_ins[0])}")
        require(case.signs_of(chance) == {1}, "the condition of a regular prevision may have upper probability 0")
        found.events.clear()
    if term.word in SIGNS:
        found.events.append(term.given or _WHOLE_SPACE)
    found.parts.append((factor.polynomial, _gamble(law, place)))
    return factor.strict and term.word == "weakly_desirable"


def _require_on_cells(
    law: Law, found: _Combination, numbers: tuple[Fact, ...], known: dict[str, Fraction], cell: Case, tree: Json
) -> None:
    """The facts on a cell are those on the ``numbers``, then its own, and then the bounds."""
    read = law.pointwise.number
    if "split" in tree:
        for half, part in zip(cell.halves(read(tree["split"])), array(tree["cases"], 2)):
            _require_on_cells(law, found, numbers, known, half, part)
        return
    spend(50 + len(numbers))
    bounds = (law.value(code, cell, known) or FALSE for code in found.bounds)
    facts = [*numbers, *cell.facts, *(Fact(bound.top, False) for bound in bounds)]
    if "empty" in tree:
        require_contradiction(facts, tree["empty"], read)
        return
    margin = derived(numbers, tree["margin"], law.numbers.number)
    is_inside = not all(law.value(code, cell, known) == FALSE for code in found.events)
    require(margin.strict or not is_inside, "the bets have no margin on a condition")
    left = -margin.polynomial - derived(facts, tree["slack"], read).polynomial
    for factor, code in found.parts:
        value = law.value(code, cell, known)
        require(value is not None, "a gamble is not a polynomial on a cell")
        left += factor * (value or FALSE).top
    require(type(left) is Fraction and left == 0, "the bets do not add up as stated")
