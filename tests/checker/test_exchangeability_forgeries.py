"""Each forgery passes every condition of the checker but one."""

from functools import cache

import pytest

from exact import (
    Exchangeable,
    ImpreciseDirichlet,
    InfinitelyExchangeable,
    Invariant,
    Model,
    P,
    PartiallyExchangeable,
    Space,
    Variables,
    desirable,
    has_exchangeable_prevision,
    is_exchangeable,
    is_invariant,
    is_permutable,
)
from tests.certificates import accepted, document, forged, rejected, skips_nothing

coin, abc = Space("ht"), Space("abc")
heads, same, pairs = coin.event(["h"]), (coin**2).event(lambda x: x[0] == x[1]), coin**2
hh, ht, th, tt = (pairs.event([x]) for x in pairs)
X, Y, SWAP = Variables(coin, 3), Variables(coin, 2, "Y"), [{"a": "b", "b": "a"}]
fair = [P(heads) == "1/2"]
apart = Exchangeable(coin, 2, [P(same) <= "1/3"])
even = Model(pairs, [P(ht) == P(th)])
uniform = Model(pairs, [P(x) >= "1/4" for x in (hh, ht, th, tt)])

cubic = (coin**3).gamble(lambda x: (x == ("h", "h", "h")) - (x[0] == "h"))  # its lower prevision is irrational
ANSWERS = {
    "lower": lambda: Exchangeable(coin, 3, fair).lower(same),
    "vacuous": lambda: Exchangeable(coin, 3).lower(X.count("h"), given=heads),
    "observed": lambda: Exchangeable(coin, 3).observe("h").given(heads).lower(heads),
    "consistent": Exchangeable(coin, 3).observe("h").avoids_nonpositivity,
    "partial": lambda: PartiallyExchangeable([X, Y]).lower(X.at(heads, 1)),
    "two groups": lambda: PartiallyExchangeable([X, Y]).upper(X.at(heads, 1) - Y.at(heads, 1)),
    "orbits": lambda: Invariant(abc, SWAP).upper([1, 0, 0]),
    "fails": apart.is_extendable,
    "fails by": lambda: apart.is_extendable(5),
    "extends": lambda: apart.is_extendable(4),
    "endless": Exchangeable(coin, 2, [P(same) <= "1/2"]).is_extendable,
    "bounds": lambda: InfinitelyExchangeable(coin).lower(cubic + "9/10", width="1/5"),
    "dirichlet": lambda: ImpreciseDirichlet(abc, 2, [1, 2, 3]).upper([1, 0, 0], given=["a", "b"]),
    "prevision": lambda: has_exchangeable_prevision(even),
    "no prevision": lambda: has_exchangeable_prevision(Model(pairs)),
    "strong": lambda: is_exchangeable(uniform),
    "null": lambda: is_exchangeable(Model(pairs, [P(tt) >= 1, P(hh, ~tt) >= 1, P(ht, ~same) == "1/2"])),
    "not strong": lambda: is_exchangeable(even),
    "updated": lambda: is_exchangeable(Model(pairs, [*uniform.assessments, desirable(hh - tt)]).given(~hh)),
    "weak": lambda: is_permutable(even),
    "weak update": lambda: is_permutable(Model(pairs).given(~hh)),
    "draws": lambda: ImpreciseDirichlet(coin, 2, [1, 1]).lower(same),
    "not weak": lambda: is_invariant(Model(abc, [desirable([1, -1, 0])]), SWAP, "weak"),
}
GROUP, EMPTY = "problem.model.frame.groups.0", {"stakes": {}}


def gamble(*spans, values):
    return {"on": [{"name": "X", "spans": [list(span)]} for span in spans], "values": ["1"] * values}


FORGERIES = [
    ("lower", {"answer": "1/2"}, "should pay at most"),
    ("lower", {f"{GROUP}.length": 6}, ""),
    ("lower", {"problem.gamble.on.1.spans": [[1, 1]]}, "named twice"),
    ("lower", {"problem.gamble.on.1.spans": [[4, 4]]}, "does not exist"),
    ("lower", {"problem.gamble.on.1.spans": [[3, 2], [2, 2]]}, "does not exist"),
    ("observed", {"problem.gamble.on.0.spans": [[1, 1]]}, "is observed"),
    ("consistent", {f"{GROUP}.observed": [2, 1]}, "left to predict"),
    ("vacuous", {"problem.given.values": ["2", "0"]}, "not an event"),
    ("vacuous", {"problem.given.values": ["0", "0"]}, "condition is empty"),
    (
        "observed",
        {"problem.given": gamble((3, 3), values=2), "problem.model.frame.given.values.1": "2"},
        "not an event",
    ),
    ("partial", {"problem.model.frame.groups.1.name": "X"}, "same name"),
    ("lower", {f"{GROUP}.length": 30, f"{GROUP}.space.outcomes": ["x"] * 31}, "far too many"),
    ("vacuous", {"problem.gamble.on.0.spans": [[1, 1]] * 1001}, "many spans"),
    ("two groups", {"answer": "0"}, "should pay at most"),
    ("orbits", {"answer": "1/3"}, "should pay at most"),
    ("orbits", {"problem.model.frame.generators": [[1, 0, 2], [1, 1, 2]]}, "not a permutation"),
    ("fails", {"proof.length": 4, "proof.consistency": ...}, "no slack"),
    ("fails", {"proof.length": 6}, "does not respect"),
    ("fails", {f"{GROUP}.length": 2}, "states a length"),
    ("fails by", {"problem.length": "4"}, "range"),
    ("extends", {"problem.length": "5"}, "does not respect"),
    ("endless", {"proof.points": [["1/3", "2/3"]]}, "does not respect"),
    ("endless", {"problem.length": "1"}, "too short"),
    ("endless", {"problem.model.frame.type": "invariant"}, "not exchangeable"),
    ("bounds", {"answer.lower": "1/2"}, "should pay at most"),
    ("bounds", {"answer.upper": "49/100"}, "expects a gain"),
    ("bounds", {"answer.middle": "0"}, "unknown keys"),
    ("dirichlet", {"answer": "3/8"}, "the value is 3/5"),
    ("dirichlet", {"problem.strength": "0", "answer": "1/3"}, "not positive"),
    ("prevision", {"proof.differences.1": EMPTY}, "should pay at most"),
    ("prevision", {"problem.sense": "strong", "proof.addends": [{"floor": "0", **EMPTY}] * 3}, "not positive"),
    ("prevision", {"problem.sense": "strong", "proof.addends": [{"floor": "1/9", **EMPTY}] * 3}, "should pay at most"),
    ("prevision", {"problem.model.frame.space.product.1.outcomes": ["a", "b"]}, "variables differ"),
    (
        "prevision",
        {"problem.model.frame.space.product": [{"outcomes": ["h", "t"]}] * 2 + [{"outcomes": ["x"]}]}
        | {"problem.variables": [1, 2, 3]},
        "variables differ",
    ),
    ("no prevision", {"proof.epsilon": "-1", "proof.gamble": ["0"] * 4}, "should pay at most"),
    ("no prevision", {"proof.epsilon": "2"}, "expects a gain"),
    ("no prevision", {"problem.model.frame.type": "invariant", "problem.model.frame.generators": []}, "not a plain"),
    ("not strong", {"problem.sense": "prevision"}, "malformed"),
    ("null", {"proof.addends.1.limits.0": EMPTY}, "should pay at most"),
    ("strong", {"proof.addends.2": ...}, "entries instead of"),
    ("weak", {"proof.images.0.proofs.0": EMPTY}, "should pay at most"),
    ("weak update", {"problem.model.frame.observed": ["1", "1", "0", "1"]}, "moves what was observed"),
    (
        "draws",
        {"problem.model.assessments": [{"type": "desirable", "gamble": gamble((1, 1), values=2)}]},
        "no assessments",
    ),
    ("draws", {"problem.model.frame.type": "plain"}, "unknown keys"),
    ("not weak", {"problem.generators": [[0, 1, 2]]}, "expects a gain"),
]

# With each limit lowered, a small honest certificate is past it.
LIMITS = [
    ("urns.MAX_OUTCOMES", 3, "lower", "too many count vectors"),
    ("urns.MAX_COUNTS", 7, "lower", "too many count vectors"),
    ("urns.MAX_OUTCOMES", 5, "vacuous", "depend on too much"),
    ("urns.MAX_STEPS", 1, "lower", "too long"),
    ("urns.MAX_STEPS", 3, "lower", "MuHy takes too many steps"),
    ("lengths.MAX_STEPS", 1, "endless", "polynomials take too many steps"),
]


@cache
def answer(name):
    return ANSWERS[name]()


@pytest.mark.parametrize(("name", "changes", "because"), FORGERIES, ids=range(len(FORGERIES)))
def test_forgery(name, changes, because):
    assert rejected(forged(answer(name), changes), because)


@pytest.mark.parametrize("name", ANSWERS)
def test_honest_certificates_are_read_whole(name):
    assert skips_nothing(accepted(answer(name)))


@pytest.mark.parametrize(("limit", "value", "name", "because"), LIMITS)
def test_limits(monkeypatch, limit, value, name, because):
    monkeypatch.setattr(f"exact.checker.topics.exchangeability.{limit}", value)
    assert rejected(document(answer(name)), because)


@pytest.mark.parametrize("prize", [2**63 // 6, 2**63 // 6 + 1])
def test_sums_over_urns_on_both_sides_of_a_machine_word(prize):
    """The urn of six heads gives a head in six ways, so its sum is six times the prize."""
    answer = accepted(Exchangeable(coin, 6).upper(prize * heads))
    assert answer == prize
    assert rejected(forged(answer, {"answer": str(prize - 1)}), "should pay at most")
