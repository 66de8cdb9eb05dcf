from collections import Counter
from random import Random

import pytest

from exact import IID, Adaptive, CredalSet, IIDEnvelope, InputError, LocallyImprecise, LocallyPrecise, Space
from tests.models.processes.brute import bent, coin, p, q, same


def test_a_seed_fixes_the_sample_through_whole_random_bits():
    bits = Random(7).getrandbits
    points = [point for point in (bits(2) for _ in range(200)) if point < 3][:50]
    assert list(IID(p).sample(50, seed=7)) == ["h" if point < 1 else "t" for point in points]


def test_outcomes_of_mass_zero_never_occur():
    counts = Counter(IID(Space("abcd").measure([0, "1/5", 0, "4/5"])).sample(5000, seed=1))
    assert set(counts) == {"b", "d"} and abs(counts["b"] - 1000) < 120  # four standard deviations


def test_each_step_has_its_own_measure():
    assert "".join(LocallyPrecise(lambda i: bent(i % 3 == 0)).sample(6, 0)) == "tthtth"
    sure = [bent(0), bent(1)]
    assert "".join(LocallyImprecise(sure).sample(3, 0, coin.sequence(sure) * 9)) == "tht"
    assert "".join(Adaptive(sure).sample(4, 0, lambda past: bent(len(past) > 0 and past[-1] == "t"))) == "thth"


def test_an_answer_gives_its_choice():
    model = Adaptive([bent(0), bent(1)])
    assert len(set(model.sample(2, 0, model.lower(same).choice))) == 2


def test_the_choice_must_be_in_the_model():
    assert IIDEnvelope(CredalSet(coin, [p, q])).sample(3, 0, bent("1/2")).length == 3
    with pytest.raises(InputError, match="at step 1 is not one of the model's"):
        IIDEnvelope([p, q]).sample(3, 0, bent("1/2"))
    with pytest.raises(InputError, match="at step 2 is not one of the model's"):
        LocallyImprecise(CredalSet(coin, [p, q])).sample(3, 0, [p, bent(1), p])
    with pytest.raises(InputError, match="one measure for all steps"):
        IIDEnvelope([p, q]).sample(2, 0, [p, q])
    with pytest.raises(InputError, match="only 2 measures"):
        LocallyPrecise([p, q]).sample(3, 0)
