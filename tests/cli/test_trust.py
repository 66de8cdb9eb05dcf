"""Only a whole proof passes, a crash is never a verdict, and a folder of certificates loses nothing."""

import json
import subprocess
from pathlib import Path

import pytest

from exact import InputError, InternalError, Model, check_text, verify
from exact.core.answers import Value
from tests.cli.test_check import MODEL

TRUE, FALSE = MODEL + "claim lower(a) = 1/3", MODEL + "claim lower(a) = 1/2"
PART = {
    "kind": "model.lower",
    "model": {"frame": {"type": "plain", "space": {"outcomes": ["a", "b"]}}, "assessments": []},
    "gamble": ["1", "0"],
    "rule": "natural",
}
PROOF = {"consistency": {"layers": []}, "stakes": {}, "layers": [{"1": "1"}]}


def first_version(*steps, title="claim 1 = 2"):
    problem = {"kind": "claims.claim", "keyword": "claim", "text": title, "steps": steps, "parts": [PART]}
    proof = [{"answer": "0", "proof": PROOF}]
    return json.dumps({"format": "exact-certificate/1", "problem": problem, "answer": True, "proof": proof})


def names(folder="out"):
    return sorted(path.name for path in Path(folder).iterdir())


ASSERTED = first_version({"computed": True, "text": "1 = 2"})


def test_a_certificate_that_is_accepted_in_part_is_undecided(run):
    verdict = verify(ASSERTED)
    assert (verdict.status, run("verify c.json", {"c.json": ASSERTED})[0]) == ("undecided", 3)
    with pytest.raises(InputError, match="undecided"):
        bool(verdict)


def test_a_false_comparison_cannot_hide_behind_a_last_step(run):
    steps = [{"part": 0, "text": ""}, {"number": "1/2"}, {"apply": "=", "to": [0, 1]}, {"computed": True, "text": ""}]
    assert run("verify c.json", {"c.json": first_version(*steps)})[0] == 1
    assert run("verify c.json d.json", {"d.json": ASSERTED})[0] == 1


def test_a_title_is_not_presented_as_verified():
    steps = [{"part": 0, "text": ""}, {"number": "0"}, {"apply": "=", "to": [0, 1]}]
    first, *_, last = verify(first_version(*steps)).reason.split("\n")
    assert (first, last) == ("accepted: ([1] = 0) is true, where", '  comment, not checked: "claim 1 = 2"')


def test_a_wrong_answer_of_the_search_is_no_verdict(run, monkeypatch):
    honest = Model.lower

    def wrong(*arguments, **options):
        found = honest(*arguments, **options)
        object.__setattr__(found.certificate, "answer", "1/2")
        return Value(found * 3 / 2, found.evidence)

    monkeypatch.setattr(Model, "lower", wrong)
    with pytest.raises(InternalError, match="<text>:3: internal error: the checker rejects"):
        check_text(FALSE)
    status, out, err = run("check f.claims g.claims --json", {"f.claims": FALSE, "g.claims": "claim x = 1"})
    found = json.loads(out)
    assert (status, found["status"], found["claims"]) == (4, "internal error", [])
    assert [error["internal"] for error in found["errors"]] == [True, False]
    assert err.startswith("f.claims:3: internal error")


@pytest.mark.parametrize("place", ["exact.Model.lower", "exact.cli.shares.Session", "exact.cli.report.summary"])
def test_a_crash_has_its_own_status(run, monkeypatch, place):
    monkeypatch.setattr(place, lambda *arguments, **options: {}["key"])
    status, _, err = run("check f.claims", {"f.claims": TRUE})
    assert (status, "internal error: KeyError" in err, "Traceback" in err) == (4, True, False)


def test_a_verdict_that_is_not_wholly_checked_is_marked(run, monkeypatch):
    monkeypatch.setattr("exact.checker.allowance.STEPS", -(10**9))
    status, out, _ = run("check f.claims", {"f.claims": TRUE})
    assert (status, "Not covered by the checker: the whole line" in out) == (0, True)
    assert out.endswith("1 claim: 1 holds. 1 is not wholly checked.\n")
    [claim] = json.loads(run("check f.claims --json")[1])["claims"]
    assert (claim["checked"], len(claim["uncovered"])) == (False, 1)


def test_no_stale_certificate_stays(run):
    run("check f.claims --certificates out", {"f.claims": TRUE})
    run("check f.claims --certificates out", {"f.claims": "\n" + TRUE})
    assert (names(), run("verify out")[0]) == (["f-4.json"], 0)
    run("check f.claims --certificates out", {"f.claims": TRUE + " ="})
    assert (names(), run("verify out")[0]) == (["f-4.json.stale"], 2)
    run("check f.claims --certificates out", {"f.claims": TRUE})
    assert names() == ["f-3.json"]
    run("check f.claims --certificates out", {"f.claims": "show 1"})
    assert names() == []


def test_files_with_like_names_lose_no_certificate(run):
    files = {"x/a.claims": TRUE, "x/a~2.claims": TRUE, "y/a.claims": TRUE}
    for _ in range(2):
        run("check x/a.claims x/a~2.claims y/a.claims --certificates out", files)
        assert names() == ["a-3.json", "a~2-3.json", "a~3-3.json"]
    run("check y/a.claims --certificates out")
    assert names() == ["a-3.json", "a-3~2.json", "a~2-3.json"]


def test_a_users_file_is_never_replaced(run):
    files = {"f.claims": TRUE, "out/f-3.json": "my notes", "out/f-9.json": ASSERTED}
    for _ in range(2):
        [claim] = json.loads(run("check f.claims --json --certificates out", files)[1])["claims"]
        assert names() == ["f-3.json", "f-3~2.json", "f-9.json"]
    assert (Path("out/f-3.json").read_text(), bool(verify(Path(claim["certificate"]).read_text()))) == (
        "my notes",
        True,
    )


def test_a_users_picture_is_never_replaced(run):
    from matplotlib.image import imread

    files = {"f.claims": "outcomes a, b, c\nplot credal_set", "out/f-2.png": "mine"}
    for _ in range(2):
        run("check f.claims --plots out", files)
        assert (names(), Path("out/f-2.png").read_text()) == (["f-2.png", "f-2~2.png"], "mine")
    assert imread("out/f-2~2.png").size


@pytest.mark.parametrize("ending", ["os._exit(1)", "1/0"])
def test_a_crash_of_the_process_under_a_timeout_is_no_verdict(run, monkeypatch, ending):
    start = subprocess.run

    def broken(command, **options):
        fault = f"; import os, exact; exact.Model.lower = lambda *given, **keys: {ending}; s._child()"
        return start([*command[:-1], command[-1].replace("; s._child()", fault)], **options)

    monkeypatch.setattr(subprocess, "run", broken)
    found, out, err = run("check f.claims --timeout 60", {"f.claims": TRUE})
    assert (found, out, "internal error" in err, "Traceback" in err) == (4, "", True, False)
