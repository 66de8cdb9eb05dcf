"""Whatever is changed in a certificate, the checker accepts only true statements, and never crashes."""

import json
import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from exact import InputError, Model, P, Space, checker, verify
from tests.certificates import document, forged, places
from tests.models.desirability import brute_force
from tests.models.desirability.campaign import random_assessments, random_event, random_gamble


def true_answer(problem):
    size, bets = len(problem["gamble"]), []
    for each in problem["model"]["assessments"]:
        where = [int(inside) for inside in each.get("given", "1" * size)]
        sign, bound = -1 if each["type"] == "upper" else 1, Fraction(each.get("bound", 0))
        payoff = [sign * (Fraction(value) - bound) * inside for value, inside in zip(each["gamble"], where)]
        bets.append((payoff, {x for x in range(size) if where[x] and each["type"] != "desirable"}))
    assert not brute_force.desirable(bets, [0] * size)
    gamble = list(map(Fraction, problem["gamble"]))
    if problem["kind"] == "model.desirable":
        return bool(brute_force.desirable(bets, gamble))
    return brute_force.lower(bets, gamble, [int(inside) for inside in problem.get("given", "1" * size)])


@settings(max_examples=150)
@given(st.integers(0, 10**6))
def test_what_is_accepted_after_forging_is_true(seed):
    random, space = Random(seed), Space(range(3))
    model = Model(space, random_assessments(random, space, 2, scaled=False)[0])
    assume(model.avoids_nonpositivity())
    gamble, condition = random_gamble(random, 3, scaled=False), space.gamble(random_event(random, 3))
    answer = (
        model.lower(gamble, condition) if seed % 2 else model.is_desirable(space.gamble(gamble) - model.lower(gamble))
    )
    for _ in range(20):
        root = document(answer)
        for _ in range(random.randint(1, 2)):
            node, key = random.choice(list(places(root))[1:])
            node[key] = random.choice(["0", "1", "-1", "1/2", "2", "upper", "desirable", True, False, [], {}, None, 1])
        if verify(json.dumps(root)):
            claimed = root["answer"] if isinstance(root["answer"], bool) else Fraction(root["answer"])
            assert claimed == true_answer(root["problem"])


VALUE = Model(Space("ab"), [P([1, 0]) >= "1/3"]).lower([2, 0])
TEXT = VALUE.certificate.to_json()


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        "[" * 100_000,
        b"\xff\xfe{",
        TEXT.replace('"2/3"', "0.6667", 1),
        TEXT.replace('"2/3"', "NaN", 1),
        TEXT.replace('"answer"', '"answer":"1","answer"'),
        TEXT.replace("certificate/2", "certificate/3"),
    ],
    ids=range(8),
)
def test_text_that_is_no_certificate_raises(text):
    with pytest.raises(InputError):
        verify(text)


def test_a_copy_of_the_folder_runs_on_bare_python(tmp_path):
    shutil.copytree(Path(checker.__file__).parent, tmp_path / "checker")
    files = {"true": TEXT, "false": json.dumps(forged(VALUE, {"answer": "1"})), "broken": TEXT[:-1]}
    for status, (name, text) in enumerate(files.items()):
        (tmp_path / name).write_text(text)
        run = subprocess.run(
            [sys.executable, "-S", "-m", "checker", name], cwd=tmp_path, capture_output=True, text=True
        )
        assert run.returncode == status
        assert ["accepted: lower([2, 0]) = 2/3", "REJECTED", "not a certificate"][status] in run.stdout + run.stderr
