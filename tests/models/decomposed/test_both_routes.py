"""The tree gives the answers of the enumerated model, and the checker accepts each of them whole."""

import os
from random import Random

import pytest

from exact import InconsistentError, verify
from exact.models.decomposed import assessed, program
from exact.solver.growing import GrowingProgram
from tests.models.decomposed.random_models import event, gamble, random_model, table

SEEDS = int(os.environ.get("EXACT_SEEDS", "30"))


def same(found, expected):
    assert found == expected
    verdict = verify(found.certificate)
    assert verdict.status == "holds", verdict.reason
    assert found.reason and found.explain()


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_random_model_has_the_answers_of_its_enumeration(seed, monkeypatch):
    if seed % 2:  # running values for nearly every term
        monkeypatch.setattr(assessed, "WHOLE_ASSESSMENT", 2)
        monkeypatch.setattr(assessed, "WHOLE_QUERY", 1)
    if seed % 3:  # a pool that has to grow
        monkeypatch.setattr(program, "FEW_ENTRIES", 0)
        monkeypatch.setattr(program, "FEW_TO_A_BAG", 0)
        monkeypatch.setattr(program, "BLOCK", 2 + 2 * (seed % 4))
    if seed % 15 == 4:
        monkeypatch.setattr(program, "MANY_ROWS", 0)
    if seed % 15 == 7:  # no help from floats
        monkeypatch.setattr(GrowingProgram, "guess", lambda self: None)
    draw = Random(seed)
    X, model = random_model(draw)
    plain = model.enumerated()
    for question in ("avoids_sure_loss", "avoids_partial_loss", "avoids_nonpositivity", "is_coherent"):
        same(getattr(model, question)(), getattr(plain, question)())
    if not plain.avoids_nonpositivity():
        with pytest.raises(InconsistentError):
            model.lower(gamble(draw, X))
        return
    assert [each.bound for each in model.corrected().assessments] == [x.bound for x in plain.corrected().assessments]
    conditions = [each.given for each in model.assessments if each.given is not None]
    for _ in range(3):
        f, given = gamble(draw, X), draw.choice([None, event(draw, X), event(draw, X), *conditions])
        side, rule = draw.choice(["lower", "upper"]), draw.choice(["natural", "natural", "regular"])
        expected = getattr(plain, side)(table(model, f), None if given is None else table(model, given), rule=rule)
        same(getattr(model, side)(f, given, rule=rule), expected)
    if draw.random() < 0.5:
        observed = event(draw, X)
        model, plain = model.given(observed), plain.given(table(model, observed))
        same(model.is_coherent(), plain.is_coherent())
    f = draw.choice([gamble(draw, X), *(each.gamble for each in model.assessments)])
    f = f - plain.lower(table(model, f)) + draw.choice([0, 0, 0, 1, -1])
    for quality in ("is_desirable", "is_weakly_desirable", "is_almost_desirable", "is_marginally_desirable"):
        same(getattr(model, quality)(f), getattr(plain, quality)(table(model, f)))
