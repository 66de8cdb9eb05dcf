"""The generated parts of the manual's site are complete. Its build, in CI, checks the links."""

import re

import exact
from docs.generate import DOCS, claim_words, main_names, navigation


def test_the_reference_leads_with_the_names_in_the_help():
    leading = [name for names in main_names().values() for name in names]
    assert leading[:2] == ["Space", "Gamble"]
    assert {"Model", "Adaptive", "check_file", "InconsistentError"} <= set(leading)


def test_each_public_name_has_a_docstring():
    assert [name for name in exact.__all__ if not getattr(exact, name).__doc__] == []


def test_each_claim_word_is_shown_on_a_page():
    rows = [row for topic in claim_words().values() for row in topic]
    assert ("x.n_monotone(n)", "set-functions.md") in [(usage, page and page.name) for usage, _, page in rows]
    assert [usage for usage, _, page in rows if page is None] == []


def test_ci_builds_the_site_as_the_manual_says():
    [command] = re.findall(r"```sh\n(.*)\n```", (DOCS / "contributing.md").read_text(encoding="utf-8"))
    assert command in (DOCS.parent / ".ci" / "run").read_text(encoding="utf-8")


def test_the_navigation_has_its_four_sections():
    assert list(navigation()) == ["Start here", "How to", "Reference", "For referees and contributors"]


def test_each_page_is_in_the_navigation():
    """The specifications in ``certificates`` come under their own page."""
    listed = {DOCS.parent / page for pages in navigation().values() for page in pages}
    assert {*DOCS.glob("*.md"), *DOCS.glob("how-to/*.md")} - listed == set()
