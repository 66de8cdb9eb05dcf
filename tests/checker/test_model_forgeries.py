"""Each forgery passes every condition of the checker but one."""

import pytest

from exact import Model, P, Space, desirable, joint_certificate
from exact.checker.reading import Rejected, mass_function
from tests.certificates import accepted, forged, rejected, skips_nothing

space = Space("abc")
a, b, c = (space.event([outcome]) for outcome in space)
vacuous = Model(space)
third = Model(space, [P(a) >= "1/3"])
weak, strict = Model(space, [P(a - b) >= 0]), Model(space, [desirable(a - b)])
loose = Model(space, [P(a) >= "1/3", P(a) >= "1/4"])
conditional = Model(space, [P(a) >= "1/3", P(a, given=~c) >= "1/2"])
partial = Model(space, [desirable(-b)])
fair = Model(space, [P(a) == "1/2", P(c) <= 0, desirable(a - b)])
forty = Space(range(40))
wide = Model(forty, [P(forty.event([7, 9])) >= "1/3", P(forty.event([9]), given=forty.event([7, 9])) >= "1/2"])
ZERO, EVEN = {"stakes": {}}, {"0": "1", "1": "1", "2": "1"}
AT_A, AT_B, AT_C = ({str(x): "1"} for x in range(3))


class Joint:
    """Several answers as one."""

    def __init__(self, *answers):
        self.certificate, self.reason, self.explain = joint_certificate(answers), answers[0].reason, answers[0].explain


ANSWERS = {
    "lower": lambda: third.lower(a),
    "null": lambda: weak.lower(a, given=~c),
    "regular": lambda: weak.lower(a, given=~c, rule="regular"),
    "impossible": lambda: Model(space, [P(c) >= 1]).lower(a, given=~c, rule="regular"),
    "updated": lambda: weak.given(~c).lower(a),
    "sure": third.avoids_sure_loss,
    "not sure": partial.avoids_sure_loss,
    "partial": partial.avoids_partial_loss,
    "zero": Model(space, [desirable([0, 0, 0])]).avoids_partial_loss,
    "consistent": conditional.avoids_nonpositivity,
    "coherent": conditional.is_coherent,
    "nested": Model(space, [P(a) >= 1, P(b, given=~a) >= "1/2"]).is_coherent,
    "closed": strict.is_coherent,
    "half closed": Model(space, [P(a) >= 1, desirable(a - b)]).is_coherent,
    "joint": lambda: Joint(third.lower(a), third.lower(b), third.is_desirable(a - b)),
    "compact": lambda: wide.lower([f"{x}/2" for x in range(40)]),
    "loose": loose.is_coherent,
    "inconsistent": partial.is_coherent,
    "desirable": lambda: strict.is_desirable(a - b),
    "undesirable": lambda: weak.is_desirable(a - b),
    "almost": lambda: weak.is_almost_desirable(a - b),
    "marginally": lambda: third.is_marginally_desirable(a),
    "weakly": lambda: weak.is_weakly_desirable(a - b),
    "plainly weakly": lambda: vacuous.is_weakly_desirable(a),
    "not weakly": lambda: fair.is_weakly_desirable(b - a),
    "implies": lambda: strict.implies(weak),
    "does not imply": lambda: weak.implies(strict),
    "updates imply": lambda: vacuous.given(~c).implies(weak.given(~c)),
    "equals": lambda: loose.equals(third),
    "generators": loose.generators,
    "closed generators": strict.generators,
}

FORGERIES = [
    ("lower", {"answer": "1/2"}, "should pay at most"),
    ("lower", {"answer": "1/4"}, "expects a gain"),
    ("lower", {"answer": "1/4", "proof.layers": [{"0": "1", "1": "3"}]}, "does not respect"),
    ("lower", {"answer": "1/4", "proof.layers": [AT_B, {"0": "1", "1": "3"}]}, "does not respect"),
    ("lower", {"answer": "1/4", "proof.layers": [{}]}, "probability zero"),
    ("lower", {"proof.layers": [{"0": "1", "1": "3", "2": "-1"}]}, "negative"),
    ("lower", {"proof.stakes": {"0": "0"}}, "not positive"),
    ("consistent", {"proof.layers": [AT_A], "problem.model.assessments.1.given": ["0", "1", "1"]}, "rules out"),
    ("lower", {"proof.consistency.layers": []}, "rules out"),
    ("null", {"answer": "1/2", "proof.stakes": {"0": "1/2"}, "proof.layers": [{"0": "1", "1": "1"}]}, "no slack"),
    ("null", {"problem.given": ["2", "1", "0"]}, "not an event"),
    ("null", {"problem.given": ["0", "0", "0"]}, "condition is empty"),
    ("regular", {"answer": "2/3"}, "should pay at most"),
    ("regular", {"answer": "1/3"}, "expects a gain"),
    ("regular", {"answer": "0", "proof.stakes": {}, "proof.layers": [AT_C, AT_B]}, "one measure"),
    ("null", {"problem.rule": "regular", "proof.null": ZERO}, "may be possible"),
    ("impossible", {"problem.model.assessments.0": {"type": "upper", "gamble": ["1", "0", "0"], "bound": "0"}}, "may"),
    ("impossible", {"answer": "1"}, "should pay at most"),
    ("sure", {"proof.layers": [{"0": "0"}]}, "measure is zero"),
    ("not sure", {"answer": False, "proof": {"stakes": AT_A}}, "do not incur"),
    ("zero", {"answer": False, "proof": {"stakes": AT_A}}, "do not incur"),
    ("partial", {"answer": True, "proof": {"layers": [{"0": "1", "1": "0", "2": "1"}]}}, "misses an outcome"),
    ("partial", {"answer": True, "proof": {"layers": [{"0": "1", "2": "1"}]}}, "misses an outcome"),
    ("consistent", {"answer": False, "proof": ZERO}, "combination is empty"),
    ("consistent", {"answer": 1}, "true or false"),
    ("sure", {"problem.model.frame.observed": ["1", "1", "0"]}, "updated"),
    ("inconsistent", {"problem.model.frame.observed": ["1", "1", "0"]}, "updated"),
    ("coherent", {"problem.model.frame.observed": ["1", "1", "0"]}, "updated"),
    ("inconsistent", {"answer": True}, "proof of consistency"),
    ("loose", {"answer": True}, "not the one"),
    ("loose", {"problem.model.assessments.1.type": "comparison"}, "malformed"),
    (
        "loose",
        {"answer": True, "proof.raised": {}, "proof.tight": [{"layers": [EVEN], "assessments": [0, 1]}]},
        "expects a gain",
    ),
    ("loose", {"answer": True, "proof.raised": {}}, "not accounted for"),
    ("loose", {"proof.raised.1.value": "1/2"}, "should pay at most"),
    ("loose", {"problem.model.assessments.1.bound": "1/3"}, "is not raised"),
    (
        "loose",
        {"answer": True, "proof.raised": {}, "proof.tight": [{"layers": [EVEN], "assessments": [0, 1]}]},
        "expects a gain",
    ),
    ("nested", {"proof.tight": [{"layers": [AT_A], "assessments": [0, 1]}]}, "probability zero"),
    ("nested", {"proof.tight": [{"layers": [AT_A, AT_B], "assessments": [0, 1]}]}, "measure 2 expects a gain"),
    ("nested", {"proof.tight": [{"layers": [AT_A, AT_C], "assessments": [0, 1]}]}, "measure 2 does not respect"),
    ("half closed", {"proof.tight": [{"layers": [AT_A], "assessments": [0, 1]}]}, "no price to attain"),
    ("closed", {"proof.tight": [{"layers": [AT_A], "assessments": [0]}]}, "no price to attain"),
    ("joint", {"answer.1": "1/2"}, "should pay at most"),
    ("joint", {"answer": ["1/3"]}, "entries instead of"),
    ("joint", {"proof.proofs.2": ...}, "entries instead of"),
    ("joint", {"proof.consistency.layers": []}, "rules out"),
    ("joint", {"proof.proofs.1.consistency": {"layers": []}}, "rules out"),
    ("joint", {"problem.questions.0.kind": "credal.lower"}, "not about the one model"),
    ("joint", {"problem.questions.0.model": {}}, "not about the one model"),
    ("compact", {"problem.gamble.denominator": 0}, "whole number"),
    ("compact", {"problem.gamble.denominator": "4"}, "should pay at most"),
    ("compact", {"problem.gamble.numerators.0": True}, "JSON integers"),
    ("compact", {"problem.gamble.numerators.0": ...}, "entries instead of"),
    ("compact", {"problem.model.assessments.0.gamble.at": [7, 7]}, "do not ascend"),
    ("compact", {"problem.model.assessments.0.gamble.at": [-1, 7]}, "do not ascend"),
    ("compact", {"problem.model.assessments.0.gamble.at": [7, 40]}, "do not ascend"),
    ("compact", {"problem.model.assessments.0.gamble.at": [7]}, "entries instead of"),
    ("compact", {"problem.model.assessments.0.gamble.numerators": [0, 1]}, "lists a zero"),
    ("compact", {"problem.model.assessments.1.given.denominator": 2}, "not an event"),
    ("undesirable", {"answer": True, "proof.stakes": AT_A}, "no slack"),
    ("desirable", {"answer": False, "proof.layers": [EVEN]}, "expects no loss"),
    ("desirable", {"answer": False, "proof.layers": [AT_B]}, "does not respect"),
    ("almost", {"answer": False}, "lower prevision is 0"),
    ("marginally", {"answer": True, "proof.value": "0"}, "expects a gain"),
    ("plainly weakly", {"problem.gamble": ["-1", "0", "0"]}, "should pay at most"),
    ("plainly weakly", {"problem.gamble": ["-1", "0", "0"], "proof.limits": [ZERO] * 3}, "should pay at most"),
    ("plainly weakly", {"proof.limits": [ZERO] * 2}, "instead of 3"),
    ("not weakly", {"proof.addend": ["0", "0", "0"], "proof.stakes": {}}, "combination is empty"),
    ("not weakly", {"proof.addend": ["2", "2", "2"], "proof.stakes": {}}, "expects a gain"),
    ("implies", {"problem.other.assessments.0.gamble": ["1", "-1", "-1"]}, "should pay at most"),
    ("implies", {"problem.other.frame.observed": ["1", "1", "0"]}, "same outcomes"),
    ("does not imply", {"answer": True, "proof.proofs": [{"stakes": AT_A}]}, "no slack"),
    ("does not imply", {"proof.stakes": {}}, "should pay at most"),
    ("does not imply", {"proof.gamble": ["1", "0", "0"], "proof.stakes": {}}, "expects a gain"),
    ("updates imply", {"proof.generators": [{"gamble": ["0", "0", "1"]}], "proof.proofs": [ZERO]}, "outside"),
    ("updates imply", {"proof.generators": [{"gamble": ["-1", "0", "0"]}], "proof.proofs": [ZERO]}, "at most"),
    ("equals", {"proof.backward": ...}, "both ways"),
    ("generators", {"answer.generators.0.margin": ["1", "1", "-1"]}, "not a gain"),
    ("generators", {"answer.generators.0.margin": ["0", "0", "0"]}, "not a gain"),
    ("generators", {"answer.generators.0.unless": "1"}, "unknown keys"),
    ("generators", {"answer.unless": "1"}, "unknown keys"),
    ("generators", {"proof.held.0": ZERO}, "should pay at most"),
    ("generators", {"proof.spanned.1": ZERO}, "should pay at most"),
    ("generators", {"proof.needed.0.epsilon": "0"}, "positive margin"),
    ("generators", {"proof.needed.0.epsilon": "1"}, "expects a gain"),
    ("closed generators", {"answer.units": [0, 1, 2]}, "not those shown"),
    ("closed generators", {"answer.units": [0, 1, 2], "proof.units.0": {"layers": []}}, "rules out"),
    ("closed generators", {"answer.units": [2], "proof.units.1": ZERO}, "combination is empty"),
    ("closed generators", {"answer.units": [2], "proof.units.1": {"stakes": AT_A}}, "should pay at most"),
    ("lower", {"problem.model.frame.space": {"outcomes": []}}, "space is empty"),
    ("lower", {"problem.model.frame.space": {"product": [{"outcomes": ["h", "t"]}] * 24}}, "too large"),
    ("lower", {"problem.model.frame.space": {"counts": {"outcomes": ["x"] * 1001}, "total": 1000}}, "too many"),
    ("lower", {"problem.model.frame.space": {"product": [{"outcomes": ["a", "b", "c"]}], "and": 1}}, "unknown keys"),
    ("lower", {"problem.model.frame.space": {"counts": {"outcomes": ["h", "t"]}, "total": 2, "and": 1}}, "unknown"),
    ("lower", {"problem.model.assessments": "none"}, "list was expected"),
    ("lower", {"problem.model": ["frame", "assessments"]}, "object was expected"),
    ("lower", {"problem.kind": "os.system"}, "unknown"),
    ("lower", {"proof.stakes": {"-1": "1"}}, "range"),
    ("lower", {"answer": "0.5"}, "not a rational"),
]


@pytest.mark.parametrize("name", ANSWERS)
def test_honest_certificates_are_read_whole(name):
    assert skips_nothing(accepted(ANSWERS[name]()))


@pytest.mark.parametrize(("name", "changes", "because"), FORGERIES)
def test_forgery(name, changes, because):
    assert rejected(forged(ANSWERS[name](), changes), because)


@pytest.mark.parametrize("masses", [["-1", "2"], ["1/2", "1/3"]])
def test_a_mass_function_is_nonnegative_and_sums_to_one(masses):
    with pytest.raises(Rejected):
        mass_function(masses, 2)
