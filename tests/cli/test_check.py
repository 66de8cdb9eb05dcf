import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
MODEL = "outcomes a, b\nassume P(a) >= 1/3\n"
SLOW = f"({' + '.join(['sum(1/k for k in 1..200000)'] * 100)})"  # minutes, so past each timeout on any machine


def test_the_report(run):
    text = MODEL + 'claim lower(a) = 1/3\nclaim "slip": upper(b) = 1/2\nshow upper(a)\n'
    assert run("check f.claims", {"f.claims": text}) == (
        1,
        "f.claims\n"
        "  About the natural extension of line 2:\n"
        "    3  holds    claim lower(a) = 1/3\n"
        '    4  refuted  claim "slip": upper(b) = 1/2\n'
        "                  upper(b) is 2/3 ≈ 0.666667, attained by the measure (a: 1/3, b: 2/3)\n"
        "    5  shown    show upper(a)\n"
        "                  1\n\n"
        "2 claims: 1 holds, 1 refuted.\n",
        "",
    )


def test_headings_are_printed_once_before_the_results_below_them(run):
    text = "## Lemma 1\n## Proved\n# aside\nfor k in 1..2:\n  claim k > 0\n######\n## Lemma 2\nclaim 1 = 1"
    lines = [line.split("  holds")[0].strip() for line in run("check f", {"f": text})[1].split("\n")]
    assert lines[1:9] == ["", "Lemma 1", "Proved", "5", "5", "", "Lemma 2", "8"]


def test_the_lines_that_a_reason_names_are_quoted(run):
    _, out, _ = run("check f.claims", {"f.claims": MODEL + "assume P(b) = 1\nclaim consistent"})
    assert "line 2: assume P(a) >= 1/3\n" in out
    assert "line 3: assume P(b) = 1\n" in out


def test_json_lists_every_claim_and_goes_on_after_a_bad_file(run):
    files = {"d/1.claims": MODEL + "claim x = 1", "d/2.CLAIMS": MODEL + "refute lower(a) = 0\nshow 1", "d/3.txt": "?"}
    status, out, err = run("check --json --explain d gone.claims", files)
    found = json.loads(out)
    [claim] = found["claims"]
    assert (status, found["status"], len(found["shown"])) == (2, "error", 1)
    assert (Path(claim["file"]).name, claim["line"], claim["status"]) == ("2.CLAIMS", 3, "holds")
    assert claim["values"] == [{"text": "lower(a)", "value": "1/3"}]
    assert "stake 1 on line 2" in claim["explanation"]
    assert [(error["line"], error["cause"][:12]) for error in found["errors"]] == [
        (3, "unknown name"),
        (None, "No such file"),
    ]
    assert "1.claims:3: unknown name 'x'" in err


def test_no_verdict_is_printed_for_a_file_that_is_refused_later(run):
    status, out, err = run("check f.claims", {"f.claims": MODEL + "claim upper(a) = 1\nassume P(b) >= 1/2"})
    assert (status, out) == (2, "")
    assert err.startswith("f.claims:4: ")


@pytest.mark.parametrize(
    "command",
    [
        "",
        "check",
        "chek f",
        "check .",
        "check f --jobs 0",
        "check f --timeout nan",
        "check f --certificates f",
        "verify f",
    ],
)
def test_bad_usage(run, command):
    status, out, err = run(command, {"f": "claim 1 = 1"})
    assert (status, out, bool(err)) == (2, "", True)


def test_certificates_have_names_of_their_own_and_are_accepted(run):
    text = MODEL + "for k in 1..2:\n  claim lower(k*a) = 1/3"
    assert run("check x/f.claims y/f.claims --certificates out", {"x/f.claims": text, "y/f.claims": text})[0] == 1
    assert sorted(path.name for path in Path("out").iterdir()) == [
        "f-4.1.json",
        "f-4.2.json",
        "f~2-4.1.json",
        "f~2-4.2.json",
    ]
    assert run("verify out")[0] == 0
    forged = Path("out/f-4.2.json").read_text().replace('"answer":false', '"answer":true')
    assert run("verify forged.json", {"forged.json": forged})[0] == 1


def test_a_label_cannot_steer_the_terminal(run):
    _, out, _ = run("check f.claims", {"f.claims": 'outcomes "\x1b[2J", b\nclaim "\x1b[0m": upper(b) = 0\nshow "\x07"'})
    assert out.replace("\n", "").isprintable()


def test_jobs_give_the_same_report(run):
    files = {f"d/{n}.claims": MODEL + f"for k in 1..{n}:\n  claim lower(k*a) = 2/3" for n in (3, 5)}
    files["d/4.claims"] = MODEL + "claim 1 = 1\nclaim lower(a) = 1/0\nclaim x = 1"
    assert run("check d --jobs 2", files) == run("check d")


def test_a_slow_line_is_undecided_and_the_rest_go_on(run):
    text = f"{MODEL}claim lower(a) = 1/3\nclaim {SLOW} > 1\nlet s = {SLOW}\nrefute s = 1\nclaim upper(a) = 1"
    status, out, _ = run("check f.claims --json --timeout 1.5", {"f.claims": text})
    claims = json.loads(out)["claims"]
    assert (status, [claim["status"] for claim in claims]) == (3, ["holds", "undecided", "undecided", "holds"])
    assert [claim["reason"] for claim in claims[1:3]] == [
        "this line took more than 1.5 s",
        "line 5 took more than 1.5 s",
    ]


def test_a_late_assumption_is_refused_after_a_slow_claim_too(run):
    text = f"{MODEL}claim {SLOW} > lower(a)\nassume P(b) >= 0"
    status, _, err = run("check f.claims --timeout 0.2", {"f.claims": text})
    assert (status, "f.claims:4: this assumption comes after line 3" in err) == (2, True)


@pytest.mark.parametrize(
    "line", [f"assume P(b) <= {SLOW}", f"for k in 1..{SLOW}:\n  claim k = 0"], ids=["assume", "for"]
)
def test_a_slow_line_that_others_need_ends_the_file(run, line):
    status, out, err = run("check f.claims --timeout 0.5", {"f.claims": f"{MODEL}{line}\nclaim coherent"})
    assert (status, out, err) == (2, "", "f.claims:3: this line took more than 2 s, and later ones need it\n")


def test_workers_report_what_one_process_does(run):
    """The first claim brings the name X, which the second needs. Every line at fault is named."""
    steps = "outcomes h, t\nclaim iid([1/2, 1/2]).lower(X[1] = h) = 1/2\nclaim somewhere(X[2] = h)"
    files = {"f.claims": steps, "g.claims": "claim z = 1\nclaim 1 = 1\nclaim 1 = = 1"}
    status, out, err = run("check f.claims g.claims", files)
    assert (status, "2 claims: 2 hold. 1 file could not" in out) == (2, True)
    assert [line[:10] for line in err.splitlines()] == ["g.claims:1", "g.claims:3"]
    assert run("check f.claims g.claims --jobs 2", files) == (status, out, err)


def test_a_small_file_loads_no_heavy_library(tmp_path):
    (path := tmp_path / "f.claims").write_text(MODEL + "claim coherent and lower(a | a or b) = 1/3")
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "exact", "check", path], cwd=ROOT, capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, "lark" in loaded) == (0, True)
    assert loaded.isdisjoint({"sympy", "numpy", "flint", "highspy", "rich", "networkx", "exact.models.credal"})
