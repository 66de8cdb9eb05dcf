"""Runs every entry once. One that does not show what it says raises ``EntryError``."""

import pytest

from proofs.entries import entries_in
from proofs.papers import PAPERS
from proofs.running import run_file, run_python

CLAIM_FILES = [path for paper in PAPERS for path in paper.files if path.suffix == ".claims"]
FUNCTIONS = [entry for paper in PAPERS for path in paper.files if path.suffix == ".py" for entry in entries_in(path)]
each_paper = pytest.mark.parametrize("paper", PAPERS, ids=lambda paper: paper.folder.name)


@pytest.mark.parametrize("path", CLAIM_FILES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_claim_file(path):
    assert [result.entry.name for result in run_file(path)] == [entry.name for entry in entries_in(path)] != []


@pytest.mark.parametrize("entry", FUNCTIONS, ids=lambda entry: f"{entry.path.parent.name}/{entry.name}")
def test_a_python_entry(entry):
    assert run_python(entry).refuted == tuple(entry.wrong)


@each_paper
def test_every_numbered_statement_has_an_entry(paper):
    assert paper.missing() == []


@each_paper
def test_no_two_entries_share_a_name(paper):
    names = [entry.name for entry in paper.entries()]
    assert [name for name in names if names.count(name) > 1] == []
