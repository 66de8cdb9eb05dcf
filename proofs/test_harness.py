"""The harness refuses an entry that shows less than it says."""

import pytest

from exact import Model, Space
from proofs import entry
from proofs.running import EntryError, run_file, run_python

HEADING = "## Lemma 1: One and one\n## make two.\n## Instances: for *these*\n## numbers | only.\n"
RIGHT, WRONG = "claim 1 + 1 = 2\n", 'refute "wrong: three": 1 + 1 = 3\n'


def run_text(text, folder):
    (folder / "lemma.claims").write_text(text, encoding="utf-8")
    return run_file(folder / "lemma.claims")


def test_each_entry_gets_its_own_claims(tmp_path):
    first, second = run_text(HEADING + RIGHT + WRONG + HEADING + RIGHT * 2 + WRONG, tmp_path)
    assert (first.held, second.held) == (1, 2)
    assert second.is_whole == (True, True, True)
    assert (first.entry.says, first.entry.kind, first.refuted) == ("One and one make two.", "instances", ("three",))
    assert first.entry.scope == "for *these* numbers | only."


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADING + RIGHT, "no wrong version"),
        (HEADING + WRONG, "checks nothing"),
        (HEADING + "claim 1 = 2\n" + WRONG, "refuted"),
        (HEADING + RIGHT + 'refute "wrong: two": 1 + 1 = 2\n', "refuted"),
        (HEADING + RIGHT + 'claim "wrong: two": 1 + 1 = 2\n', "refute line"),
        (RIGHT + HEADING + RIGHT + WRONG, "no entry"),
        (HEADING.replace("Instances", "Refuted as it reads") + RIGHT + WRONG, "go together"),
        (HEADING + RIGHT + WRONG.replace("wrong: three", "as it reads"), "go together"),
        (HEADING.replace("Instances", "Proved") + RIGHT + WRONG, "Kind: scope"),
    ],
)
def test_a_faulty_claim_entry(text, cause, tmp_path):
    with pytest.raises((EntryError, ValueError), match=cause):
        run_text(text, tmp_path)


@pytest.mark.parametrize(
    ("check", "wrong", "cause"),
    [
        (lambda total: total == 2, {}, "no wrong version"),
        (lambda total: total == 3, {"three": {"total": 3}}, "is false"),
        (lambda total: total >= 2, {"three": {"total": 3}}, "passes every check"),
        (lambda total: Model(Space("ab")).lower([total, total]), {"zero": {"total": 0}}, "a bool or a Verdict"),
    ],
)
def test_a_faulty_python_entry(check, wrong, cause):
    @entry("Lemma 1", "One and one make two.", instances="for these numbers.", wrong=wrong)
    def lemma(total=2):
        yield check(total)

    with pytest.raises(EntryError, match=cause):
        run_python(lemma)
