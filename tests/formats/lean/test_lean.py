"""Lean accepts each exported theorem, and refuses one whose assessment, answer or stake is changed."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from exact import check_text, to_lean
from exact.cli import main
from exact.formats import lean
from exact.formats.lean.document import ClaimLine, lean_file

HERE = Path(__file__).parent
SAMPLES = sorted(HERE.glob("*.claims*"))
STANDARD = {"propext", "Classical.choice", "Quot.sound"}
HONEST = "outcomes a, b, c\nassume P(a) >= 1/5, P(b) >= 2/7\nclaim upper(c) = 18/35"
CHANGES = {
    "assessment": ('"2/7"', '"1/7"'),
    "answer": ('"18/35"', '"19/35"'),
    "stake": ('"stakes":{"0":"1"', '"stakes":{"0":"2"'),
    "verdict": ('"keyword":"claim"', '"keyword":"refute"'),
}
FORGERIES = [*CHANGES, "generator"]
AWKWARD = """outcomes K, ω, "»\\\\ -/", v1
let table = K + ω
let IsLower = 2
claim "-/ theorem x : False := by native_decide --": lower(IsLower*table + v1) = 0 and upper({"»\\\\ -/"}) = 1
"""


def lines_of(name, text):
    claims = check_text(text, name).claims
    return [
        ClaimLine(name, each.line, each.where, each.label, each.text, each.certificate.to_dict()) for each in claims
    ]


def without_generators():
    line = lines_of("generator", (HERE / "updates.claims").read_text(encoding="utf-8"))[1]
    [question] = line.certificate["proof"]["questions"]
    assert question["proof"]["generators"]
    question["proof"] |= {"generators": [], "proofs": []}
    return line


def forged(name):
    if name == "generator":
        return without_generators()
    [claim] = check_text(HONEST).claims
    honest = claim.certificate.to_json()
    changed = honest.replace(*CHANGES[name])
    assert changed != honest
    return ClaimLine(name, 1, "", name, "", json.loads(changed))


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    """The file, and the axioms of each theorem. One run serves all, since Lean goes on after an error."""
    if not shutil.which("lean"):
        pytest.skip("Lean is not installed")
    texts = {path.name: path.read_text(encoding="utf-8") for path in SAMPLES} | {"honest": HONEST, "names": AWKWARD}
    lines = [line for name, text in texts.items() for line in lines_of(name, text)]
    exported = lean_file([*lines, *map(forged, FORGERIES)])
    path = tmp_path_factory.mktemp("lean") / "claims.lean"
    exported.save(path)
    printed = subprocess.run(["lean", path], capture_output=True, encoding="utf-8", check=False).stdout
    found = re.findall(r"^'(.*)' depends on axioms: \[([^]]*)\]", printed, re.MULTILINE)
    return exported, {name: set(re.split(r",\s+", axioms)) for name, axioms in found}, printed


def test_lean_accepts_the_honest_theorems_and_no_others(judged):
    exported, axioms, printed = judged
    honest, changed = exported.theorems[: -len(FORGERIES)], exported.theorems[-len(FORGERIES) :]
    assert exported.left_out == ()
    assert [name for name in honest if not axioms[name] <= STANDARD] == [], printed
    assert all("sorryAx" in axioms[name] for name in changed)
    assert printed.count(": error") == len(FORGERIES), printed


def test_a_file_has_no_shortcut():
    text = to_lean(check_text(SAMPLES[-1].read_text(encoding="utf-8"))).text
    text += "".join(path.read_text(encoding="utf-8") for path in Path(lean.__file__).parent.rglob("*.lean"))
    assert not re.search(r"sorry|native_decide|^axiom|^import", text, re.MULTILINE)


def test_a_refuted_claim_is_its_negation_in_the_users_names():
    text = to_lean(check_text('outcomes win, loss\nlet f = 3*win\nclaim "Lemma 2": upper(f) = 2')).text
    assert "def «f» : Fin 2 → Rat := (fun ω => 3 * («win» ω))" in text
    assert "theorem «line 3: Lemma 2» (K : Type) [OrderedField K] :" in text
    assert "∃ v1 : Rat, IsUpper K «model» «f» everything v1 ∧\n    (¬ (v1 = 2))" in text


def test_numerals_are_never_read_as_natural_numbers():
    text = to_lean(check_text("refute 1/2 = 0")).text
    assert re.search(r"¬ \(\(1 ?/ ?2 : Rat\) = 0\)", text)


def test_the_command_lists_what_it_leaves_out(tmp_path, capsys):
    source, target = tmp_path / "roots.claims", tmp_path / "roots.lean"
    source.write_text("claim 1 < 2\nclaim sqrt(2) < 2")
    assert main(["check", str(source), "--lean", str(target)]) == 0
    assert f"not exported: {source}, line 2, since 'sqrt' is not defined in Lean" in capsys.readouterr().out
    assert target.read_text(encoding="utf-8").count("\n#print axioms") == 1


def test_a_file_with_an_error_leaves_the_earlier_export(tmp_path):
    source, target = tmp_path / "broken.claims", tmp_path / "kept.lean"
    source.write_text("claim 1 <")
    target.write_text("earlier")
    assert main(["check", str(source), "--lean", str(target)]) == 2
    assert target.read_text() == "earlier"
