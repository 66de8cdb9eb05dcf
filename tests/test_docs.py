"""Every claim file that the README, the docs or the examples show is checked, and so is each certificate."""

import re
from pathlib import Path

import pytest

from exact import check_file, check_text
from tests.certificates import faultless

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLES = sorted((ROOT / "examples").rglob("*.claims"))
BLOCK = re.compile(r"^ *```claims\b *(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)


def blocks():
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        for match in BLOCK.finditer(text):
            before = text.count("\n", 0, match.start(2))
            yield pytest.param(page, "\n" * before + match[2], match[1], id=f"{page.relative_to(ROOT)}:{before}")


def require_certified(report):
    for claim in report.claims:
        if claim.status != "undecided":
            faultless(claim.certificate)
    assert all(result.reason for result in report.results)


@pytest.mark.parametrize(("page", "text", "expected"), list(blocks()))
def test_a_block_in_the_docs(page, text, expected):
    """Paths in a block are relative to the examples."""
    report = check_text(text, page.name, ROOT / "examples")
    failures = [(claim.line, claim.reason) for claim in report.claims if claim.status != "holds"]
    assert report.status == (expected or "holds"), failures
    require_certified(report)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.name)
def test_an_example_fails_exactly_where_a_comment_says_so(path):
    lines, report = path.read_text(encoding="utf-8").split("\n"), check_file(path)
    for claim in report.claims:
        marked = re.search(r"# *(refuted|undecided)\b", lines[claim.line - 1])
        assert claim.status == (marked[1] if marked else "holds"), f"line {claim.line}: {claim.reason}"
    require_certified(report)
