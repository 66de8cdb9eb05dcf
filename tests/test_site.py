"""The generated parts of the manual's site are complete. Its build, in CI, checks the links."""

import re

from docs.generate import DOCS, as_text, catalogue, claim_words, main_names, navigation
from proofs.papers import PAPERS


def test_the_reference_leads_with_the_names_in_the_help():
    leading = [name for names in main_names().values() for name in names]
    assert leading[:2] == ["Space", "Gamble"]
    assert {"Model", "Adaptive", "check_file", "InconsistentError"} <= set(leading)


def test_each_claim_word_has_a_meaning_of_its_own():
    rows = [row for topic in claim_words().values() for row in topic]
    assert ("floor", "floor(value)", "`floor` rounds down to a whole number.") in rows
    assert [usage for _, usage, meaning in rows if not meaning.endswith(".")] == []


def test_the_catalogue_has_every_entry_of_the_papers():
    page = catalogue()
    assert "[Lemma 18](../proofs/exchangeability/3-exchangeability.claims)\n: No gamble in the kernel" in page
    assert page.count("](../proofs/") == sum(len(paper.entries()) for paper in PAPERS)
    assert as_text("2*x_1 and `2*x_1`") == r"2\*x\_1 and `2*x_1`"


def test_ci_builds_the_site_as_the_manual_says():
    [command] = re.findall(r"```sh\n(.*)\n```", (DOCS / "contributing.md").read_text(encoding="utf-8"))
    assert command in (DOCS.parent / ".ci" / "run").read_text(encoding="utf-8")


def test_the_navigation_has_its_four_sections():
    assert list(navigation()) == ["Start here", "How to", "Reference", "For referees and contributors"]


def test_each_page_is_in_the_navigation():
    """The specifications in ``certificates`` come under their own page."""
    listed = {DOCS.parent / page for pages in navigation().values() for page in pages}
    assert {*DOCS.glob("*.md"), *DOCS.glob("how-to/*.md")} - listed == set()
