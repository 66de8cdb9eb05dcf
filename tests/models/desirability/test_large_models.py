"""Models with many assessments, whose answers are known by hand."""

import random
from fractions import Fraction

import pytest

from exact import Exchangeable, InputError, LimitError, Model, P, Space, Variables, check_text, joint_certificate
from tests.certificates import wholly_accepted


def test_one_interval_for_each_outcome():
    space, low, high = Space(range(300)), Fraction(1, 600), Fraction(1, 100)
    model = Model(space, [P(space.event([x])).between(low, high) for x in space])
    one, two = space.event([1]), space.event([1, 2])
    assert wholly_accepted(model.lower(one)) == low
    assert wholly_accepted(model.upper(one, given=two)) == high / (high + low)
    assert wholly_accepted(model.lower(~two)) == 1 - 2 * high
    assert wholly_accepted(model.is_coherent())
    assert len(model.lower(one).certificate.to_json()) < 300 * len(space)
    assert not wholly_accepted(Model(space, [P(space.event([x])) >= "1/299" for x in space]).avoids_sure_loss())


@pytest.mark.parametrize("last", [1, Fraction(1, 2)])
def test_a_chain_of_null_conditions(last):
    space = Space(range(30))
    tails = [space.event(range(x, 30)) for x in space]
    stated = [P(space.event([x]), given=tails[x]) == 1 for x in range(28)]
    loose = P(space.event([28]), given=tails[28]) >= "1/4"
    model = Model(space, [*stated, P(space.event([28]), given=tails[28]) >= last])
    assert wholly_accepted(model.is_coherent())
    assert wholly_accepted(model.lower(list(space), given=tails[20])) == 20
    assert wholly_accepted(model.upper(space.event([29]), given=tails[28])) == 1 - last
    assert wholly_accepted(Model(space, [*model.assessments, loose]).is_coherent()).raised == {loose: last}
    clash = P(space.event([15]), given=space.event([15, 29])) <= "1/2"
    assert not wholly_accepted(Model(space, [*stated, clash]).avoids_nonpositivity())


def test_a_refutation_of_coherence_names_a_few_bounds_and_finds_the_others_on_request():
    space = Space("ab")
    stated = [P(space.event(["a"])) >= Fraction(1, n) for n in range(2, 152)]
    verdict = wholly_accepted(Model(space, stated).is_coherent())
    assert not verdict and verdict.reason.endswith("and perhaps more")
    assert verdict.raised == dict.fromkeys(stated[1:], Fraction(1, 2))


def test_too_many_entries_are_refused_before_any_is_made():
    wide, coin = Space(range(10**6)), Space("ht")
    with pytest.raises(LimitError, match="assessments of a model times its outcomes"):
        Model(wide, [P(lambda x: pytest.fail("a gamble was made")) >= 0] * 201)
    heads = Variables(coin, 10**6).at(coin.event(["h"]), 1)
    with pytest.raises(LimitError, match="assessments of a model times its outcomes"):
        Exchangeable(coin, 10**6, [P(heads) >= 0] * 200)


def test_a_joint_certificate_is_about_one_model():
    first, second = (Model(Space("ab"), [P([1, 0]) >= bound]) for bound in ("1/3", "1/4"))
    for answers in ([], [1], [first.lower([1, 0]), second.lower([1, 0])], [first.credal_set().lower([1, 0])]):
        with pytest.raises(InputError, match="joint certificate"):
            joint_certificate(answers)


def test_coherence_with_many_facets():
    """Each bound is 1 below the mean of its gamble, but for the last, which a tighter one about that gamble implies."""
    rng, space = random.Random(0), Space(range(40))
    gambles = [space.gamble([rng.randint(-100, 100) for _ in space]) for _ in range(130)]
    stated = [P(gamble) >= Fraction(sum(gamble), 40) - 1 for gamble in gambles]
    loose = P(gambles[0]) >= stated[0].bound - 1
    assert wholly_accepted(Model(space, [*stated, loose]).is_coherent()).raised == {loose: stated[0].bound}


def test_a_long_loop_of_wide_assumptions_is_refused_from_its_first_turns():
    with pytest.raises(InputError, match=r":2: the assessments of a model times its outcomes"):
        check_text("outcomes 1..20000\nassume P(outcome >= k) >= 0 for k in 2..20000\nclaim coherent")
