"""The generators of an updated model are all listed."""

from contextlib import suppress
from random import Random

import pytest

from exact import ExactError, Model, P, Space, desirable, verify
from tests.certificates import forged, rejected

space = Space("abcd")
a, b, c, d = (space.event([outcome]) for outcome in space)
# Outside {a, b} the two bets cancel, which leaves [1, -1].
updated = Model(space, [desirable([1, 0, 1, -1]), desirable([0, -1, -1, 1])]).given(a.union(b))
plain = Model(space, [desirable([1, -1, 0, 0])]).given(a.union(b))


def test_a_generator_cannot_be_left_out():
    nothing = {"proof.generators": [], "proof.spanned": []}
    assert rejected(forged(updated.generators(), nothing), "is missing")
    assert rejected(forged(plain.implies(updated), {"proof.generators": [], "proof.proofs": []}), "is missing")


def test_a_closed_generator_cannot_pass_for_an_open_one():
    changes = {"proof.generators.0.margin": ["1", "1", "0", "0"]}
    assert rejected(forged(plain.implies(updated), changes), "is missing")


@pytest.mark.parametrize("path", ["proof.restriction.layers", "proof.restriction.narrow.layers"])
def test_a_bet_cannot_be_ruled_out_by_a_measure_on_the_observed_event(path):
    assert rejected(forged(updated.generators(), {path: [{"0": "1"}]}), "expects a gain")


def test_a_closed_addend_cannot_be_left_out():
    model = Model(space, [P(a - b) >= 0, P(b) >= "1/4", desirable([2, -1, 0, 0])]).given(a.union(b))
    answer = model.is_weakly_desirable([1, -1, 0, 0])
    assert answer
    assert verify(answer.certificate)
    assert rejected(forged(answer, {"proof.limits": answer.certificate.proof["limits"][:2]}), "is missing")


def test_random_updates_have_whole_certificates():
    random = Random(0)

    def event():
        return space.event(random.sample("abcd", random.randint(2, 3)))

    def assessment():
        gamble = space.gamble([random.randint(-1, 2) for _ in space])
        return random.choice([desirable(gamble), P(gamble) >= 0, P(gamble, given=event()) >= 0])

    answers = []
    for _ in range(60):
        with suppress(ExactError):  # inconsistent, or with no list of generators
            answers.append(Model(space, [assessment() for _ in range(3)]).given(event()).generators())
    assert len(answers) > 40
    assert all(verify(answer.certificate) for answer in answers)
