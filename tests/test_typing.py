"""What a user's editor, type checker and ``help()`` see."""

import inspect
import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest

import exact
from exact import Model, P, Space, maximal

MODEL = Model(Space("ab"), [P([1, 0]) >= "1/3"])
# A comment gives what mypy says of its line. The other lines pass.
PROGRAM = """
from fractions import Fraction
from typing import assert_type

import exact
from exact import Bounds, CredalSet, InfinitelyExchangeable, Measure, Model, P, Rejection, Space, Value, Verdict
from exact import Modle  # attr-defined

space = Space("ab")
model = Model(space, [P([1, 0]) >= "1/3"])
assert_type(model.lower([1, 0]), Value)
assert_type(model.lower([1, 0]).measure, Measure)
assert_type(model.given(["a"]), Model)
assert_type(model.credal_set(), CredalSet)
assert_type(model.credal_set().is_desirable([1, 0]), Verdict)
assert_type(InfinitelyExchangeable(space).lower_many([[1, 0]]), list[Bounds])
assert_type(max(model.is_coherent().raised.values()), Fraction)
assert_type(exact.maximal(model, {"bet": [1, 0]}).rejected["bet"], Rejection)
assert_type(model.assessments[0].gamble, exact.Gamble)
assert_type(model.assessments[0].given, exact.Event | None)
assert_type(model.assessments[0].bound, Fraction | int)
tosses = space.sequence("ab") * 5
assert_type(exact.select(tosses, exact.periodic(exact.selection_rule([1, 0]))), exact.FiniteSequence)
assert_type(exact.interleave(exact.geometric([tosses], 2), ["a"]).liminf([1, 0]), Value)
tosses.cluster_set()  # attr-defined
exact.Variables(space).at([1, 0], 2).outcomes  # attr-defined
model.lower([1, 0]).mesure  # attr-defined
model.lower([1, 0], rules="regular")  # call-arg
Model(space, [1 / 3])  # list-item
exact.plot_cones  # attr-defined
"""


def test_mypy_sees_real_types_and_catches_slips(tmp_path):
    pytest.importorskip("mypy")
    (tmp_path / "program.py").write_text(PROGRAM, encoding="utf-8")
    options = ["--strict", "--follow-imports=silent", "--no-site-packages", "--ignore-missing-imports"]
    environment = os.environ | {"MYPYPATH": str(Path(exact.__file__).parent.parent)}
    command = [sys.executable, "-m", "mypy", *options, f"--cache-dir={os.devnull}", "program.py"]
    output = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False).stdout
    lines = enumerate(PROGRAM.split("\n"), 1)
    expected = [(str(number), line.split("# ")[1]) for number, line in lines if "# " in line]
    assert re.findall(r"program.py:(\d+): error: .*\[([a-z-]+)\]$", output, re.MULTILINE) == expected, output


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        (Model, "space assessments parameters"),
        (exact.IID, "measure parameters"),
        (exact.Adaptive, "measures parameters"),
    ],
)
def test_help_shows_the_real_signature(kind, names):
    assert list(inspect.signature(kind).parameters) == names.split()


def answers():
    credal = MODEL.credal_set()
    values = [MODEL.lower([1, 0]), credal.lower([1, 0], given=["a"]), MODEL.is_coherent(), credal.contains([0, 1])]
    return [*values, MODEL.is_desirable([1, -1]), credal.is_desirable([1, 0]), maximal(MODEL, [[1, 0], [0, 0]])]


@pytest.mark.parametrize("answer", answers())
def test_each_witness_is_listed_and_has_a_declared_type(answer):
    declared = {name for base in type(answer).__mro__ for name in vars(base).get("__annotations__", ())}
    witnesses = set(answer.evidence.witnesses)
    assert witnesses
    assert witnesses <= declared & set(dir(answer)) & set(dir(pickle.loads(pickle.dumps(answer))))


def test_a_missing_witness_is_not_listed_and_the_error_names_the_others():
    verdict = MODEL.is_desirable([1, 0])
    assert "measure" not in dir(verdict)
    with pytest.raises(AttributeError, match=r"no 'measure'\. It has stakes"):
        _ = verdict.measure


def test_the_names_that_lead_are_public_and_the_topics_hold_each_name_once():
    table = "\n".join(line[19:] for line in exact.__doc__.split("\n") if line.startswith("    "))
    leading = set(re.findall(r"\w+", table)) - {"Each", "is", "an"}
    assert 30 <= len(leading) <= 40
    assert leading <= set(exact.__all__)
    assert len(set(exact.__all__)) == sum(map(len, exact.topics().values()))
