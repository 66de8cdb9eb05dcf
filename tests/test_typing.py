"""What a user's editor, type checker and ``help()`` see."""

import ast
import inspect
import os
import pickle
import re
import subprocess
import sys
from pathlib import Path
from types import UnionType
from typing import get_args, get_origin, get_type_hints, is_typeddict

import pytest

import exact
from exact import Model, P, Space, maximal
from exact.fixtures.kinds import KINDS
from exact.fixtures.shapes import FixtureAnswer, FixtureInput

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
X, Y = exact.Variables(space), exact.Variables(Space([0, 1]))
assert_type(model.lower(X[1]["a"] & ~X[2]["b"], given=(Y[1] + 2 * Y[2]).compare(">", 1)), Value)
assert_type(model.lower(X[1].compare("==", X[2])), Value)
assert_type(space.measure(exact.from_floats({"a": 0.25, "b": 0.75}))["a"] + exact.from_floats(0.5), Fraction)
assert_type(sum(exact.from_floats([[0.5, 1]])[0], Fraction(0)), Fraction | int)
n = exact.Parameters({"n": "1.."})["n"]
assert_type(exact.sum_over(lambda k: 2 * k - 1, 1, n), exact.Formula)
assert_type((exact.product_over(lambda k: k, 1, n) >= n).for_all(), Verdict)
assert_type(n.at(n=2) + n.at({"n": "3"}), Fraction)
assert_type((n > 1).at(n=2), bool)
case = exact.Fixtures("natural-extension")[0]
assert_type(case.input["assessments"][0]["gamble"], list[Fraction])
assert case.answer == Model(Space(case.input["outcomes"])).lower(case.input["gamble"])
network = exact.read_network("two.uai")
assert_type(network.lower(network.variables[0][1] & ~network.variables[1][0]), Value | Bounds)
assert_type(exact.ExchangeableOfLength(space, n).upper([1, 0]), exact.Formula)
assert_type(exact.from_floats((0.25, 0.75))[0] + Fraction(1), Fraction)
exact.SetFunction(space, {"a": "1/2", ("b",): 0, space.everything: n / n})
exact.ProbabilityTable(space, lower={"a": "1/4", "b": 0}, upper={("a",): Fraction(1, 2)})
ranges: dict[str, str] = {"e": "[0, 1]"}
e = exact.Parameters(ranges)["e"]
exact.belief_function(space, {"a": 0.5})  # dict-item
exact.names_of("coin.claims")["model"].lower  # attr-defined
e.solved().pieces[0][1].numerator  # union-attr
X[1]["a"].outcoms  # attr-defined
case.input["gambel"]  # typeddict-item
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
    found = re.findall(r"program.py:(\d+): error: .*\[([a-z-]+)\]$", output, re.MULTILINE)
    assert list(dict.fromkeys(found)) == expected, output


def words_of(annotation):
    return set(re.findall(r"\w+", str(annotation)))


def names_for_any():
    """``Any`` and each alias that holds it, but for JSON and the outcomes, which are the user's own values."""
    sources = (path.read_text(encoding="utf-8") for path in Path(exact.__file__).parent.rglob("*.py"))
    aliases = [each for source in sources for each in re.findall(r"(\w+): TypeAlias = (\([^)]*|.*)", source)]
    names = {"Any"}
    while more := {name for name, meaning in aliases if words_of(meaning) & names} - names - {"Json", "Outcome"}:
        names |= more
    return names


def public_annotations():
    """Of each public function, and of the bases, fields and methods of each public class. Overloads are included."""
    things = [getattr(exact, name) for name in exact.__all__]
    things += [base for thing in things for base in getattr(thing, "__mro__", ())]
    public = {
        (thing.__module__, thing.__name__) for thing in things if inspect.isclass(thing) or inspect.isfunction(thing)
    }
    for module in {module for module, _ in public if module.startswith("exact.")}:
        for node in ast.parse(inspect.getsource(sys.modules[module])).body:
            if (module, getattr(node, "name", "")) in public:
                yield from annotations_in(node, module)


def annotations_in(node, owner):
    name = ast.unparse(node.target) if isinstance(node, ast.AnnAssign) else getattr(node, "name", "")
    if re.match("_[^_]", name) and not isinstance(node, ast.ClassDef):
        return
    place, parts = f"{owner}.{name}" if name else owner, getattr(node, "bases", [])
    if isinstance(node, ast.FunctionDef):
        parts = [node.returns, *(each.annotation for each in ast.walk(node.args) if isinstance(each, ast.arg))]
    elif isinstance(node, ast.AnnAssign):
        parts = [node.annotation]
    elif isinstance(node, ast.ClassDef | ast.If):
        for member in node.body:
            yield from annotations_in(member, place)
    yield from ((place, ast.unparse(part)) for part in parts if part)


def test_no_public_signature_says_any():
    annotations, vague = list(public_annotations()), names_for_any()
    assert ("exact.core.interface.UncertaintyModel.lower", "GambleLike") in annotations
    assert {place for place, written in annotations if words_of(written) & vague} == {
        "exact.core.certificates.Certificate.answer",  # JSON
        "exact.core.certificates.Certificate.proof",
        "exact.models.exchangeability.any_length.ExchangeableOfLength",  # its base. Its own previsions are formulas
    }


def has_type(value, declared):
    parts = get_args(declared)
    if is_typeddict(declared):
        fields = get_type_hints(declared)
        return declared.__required_keys__ <= set(value) and all(has_type(value[key], fields[key]) for key in value)
    if isinstance(declared, UnionType):
        return any(has_type(value, part) for part in parts)
    if get_origin(declared) is list:
        return isinstance(value, list) and all(has_type(item, parts[0]) for item in value)
    return isinstance(value, get_origin(declared) or declared)


@pytest.mark.parametrize("kind", KINDS)
def test_a_fixture_has_its_declared_types(kind):
    for case in exact.Fixtures(kind, count=3):
        assert has_type(case.input, FixtureInput)
        assert has_type(case.answer, FixtureAnswer)


def test_breakpoints_and_points_compare_with_text_as_other_answers_do():
    e, n = exact.Parameters({"e": "[0, 1]"})["e"], exact.Parameters({"n": "1.."})["n"]
    assert abs(e - "1/3").solved().breakpoints == ("1/3",)
    assert (3 * e == 1).for_some().point == {"e": "1/3"}
    assert (n < 3).for_all().point == {"n": "3"}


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
