"""The tables in docs/proofs.md. A row is only ever made from the result of a run."""

import re
from collections import Counter
from collections.abc import Iterable

from proofs.entries import KINDS, ROOT, Entry
from proofs.papers import PAPERS
from proofs.running import Result

PAGE = ROOT.parent / "docs" / "proofs.md"
MARK = "<!-- python -m proofs writes the rest of this page. -->\n"


def _link(entry: Entry) -> str:
    return f"[{entry.name}](../proofs/{entry.path.parent.name}/{entry.path.name})"


def _cell(text: str) -> str:
    """Text that Markdown shows as it is. Backticks still mark code."""
    parts = text.split("`")
    parts[::2] = [re.sub(r"([*_<\\])", r"\\\1", part) for part in parts[::2]]
    return "`".join(parts).replace("|", r"\|")


def row(result: Result) -> str:
    """The line of the table for a result."""
    entry, held = result.entry, result.held
    outcome = "Nothing to run." if not held else "1 check holds." if held == 1 else f"{held:,} checks hold."
    outcome += f" Refuted: {'; '.join(result.refuted)}." * bool(result.refuted)
    cells = [entry.says, entry.kind, entry.scope[0].upper() + entry.scope[1:], outcome]
    return f"| {' | '.join([_link(entry), *map(_cell, cells)])} |"


def updated(page: str, results: Iterable[Result]) -> str:
    """The page with the rows of these results. Other entries keep the row that they have."""
    introduction, tables = page.split(MARK)
    rows = {line[2:].split(" | ")[0]: line for line in [*tables.split("\n"), *map(row, results)]}
    lines = []
    for paper in PAPERS:
        entries = [entry for entry in paper.entries() if _link(entry) in rows]
        kinds = Counter(entry.kind for entry in entries)
        totals = ", ".join(f"{kind} ({kinds[kind]})" for kind in KINDS if kinds[kind])
        lines += ["", f"## {paper.title}", "", f"By {paper.authors}. Entries by kind: {totals}.", ""]
        lines += ["| Statement | Says | Kind | Scope | Result |", "|---|---|---|---|---|"]
        lines += [rows[_link(entry)] for entry in entries]
    return introduction + MARK + "\n".join(lines) + "\n"
