"""A checked claim file as an appendix: its assessments, claims and proofs in LaTeX."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from exact.errors import ExactError
from exact.formats.display.blocks import read_explanation
from exact.formats.display.latex import paragraphs
from exact.formats.display.tex import escaped
from exact.language.lines import CLAIMS, Line, read_lines
from exact.language.typesetting import entries, fragment, prose

if TYPE_CHECKING:
    from exact.language.results import Record

_HEADING = re.compile(r"\s*##\s+(.*)")
_MOST_PROVED_TURNS = 12  # of one line in a loop. The later ones have their verdict alone
_MODES = {"always": "In every coherent model, ", "sometimes": "For some value of the parameters, "}
_OPENINGS = {
    "assume": "Assume",
    "let": "Let",
    "outcomes": "The outcomes are",
    "variable": "The variables are",
    "parameter": "The parameters are",
    "exchangeable": "The exchangeable variables are",
    "impossible": "It is impossible that",
    "events": "Take any events",
    "gambles": "Take any gambles",
    "": "",
}
_REGULAR = r"Regular extension is written $\underline{R}$ and $\overline{R}$."


def appendix(source: str, records: Iterable[Record]) -> str:
    """The lines of a file in order, each claim with its records as ``ClaimResult.to_dict`` gives them.

    A record that has an ``explanation`` gets it as its proof.
    """
    by_line = defaultdict(list)
    for record in records:
        by_line[record["line"]].append(record)
    headings = [
        (number, found[1]) for number, text in enumerate(source.split("\n"), 1) if (found := _HEADING.match(text))
    ]

    def written(lines: Iterable[Line]) -> Iterator[str]:
        for line in lines:
            while headings and headings[0][0] < line.number:
                yield rf"\subsection*{{{escaped(headings.pop(0)[1].strip())}}}"
            yield from _results(line, by_line[line.number]) if line.number in by_line else [_declaration(line)]
            if line.block:
                yield from (r"{\advance\leftskip by 2em", *written(line.block), "}")

    legend = [_REGULAR] if "regular_" in source else []
    return "\n\n".join([*legend, *written(read_lines(source, ""))])


def result(record: Record) -> str:
    """One claim by itself."""
    [line] = read_lines(record["text"], "")
    line.number = record["line"]
    return "\n\n".join(_results(line, [record]))


def _declaration(line: Line) -> str:
    opening = _OPENINGS.get(line.keyword, escaped(line.keyword.capitalize()))
    written = rf" $\displaystyle {entries(line.entries)}$" if line.entries else ""
    ending = "." if line.block is None else ":"
    place = rf"\hfill(line {line.number})" if line.keyword == "assume" else ""
    name = f" ({escaped(line.label)})" if line.label else ""
    return rf"\noindent {opening}{name}{written}{ending}{place}"


def _results(line: Line, records: Sequence[Record]) -> Iterator[str]:
    for turn, record in enumerate(records):
        is_false = (record["status"] == "holds") != (line.keyword == "claim")
        if line.keyword not in CLAIMS:
            title, opening = "Value", ""
        elif record["status"] == "undecided":
            title, opening = "Undecided", "It is not known whether this is true: "
        elif is_false:
            title, opening = "Refutation", "This is false: "
        else:
            title, opening = "Claim", ""
        place = ", ".join(filter(None, [escaped(line.label), f"line {line.number}", prose(record["where"])]))
        about = f"About {prose(record['about'])}. " if record["about"] else ""
        yield rf"\medskip\noindent\textbf{{{title}}} ({place}). {about}{opening}"
        value = _value(line, record)
        yield _displayed(_MODES.get(line.mode, "") + rf"$\displaystyle {entries(line.entries)}{value}$")
        if value:
            record = record | {"reason": ""}
        if turn < _MOST_PROVED_TURNS:
            yield from _argument(record, {"Refutation": "Counterexample", "Claim": "Proof"}.get(title, ""))


def _displayed(written: str) -> str:
    return rf"\begin{{quote}}\raggedright {written}\end{{quote}}"


def _value(line: Line, record: Record) -> str:
    """What a line shows, as the right side of an equation, if that is one formula or several pieces."""
    if record["status"] != "shown" or line.node.kind == "compare":
        return ""
    if found := fragment(record["reason"]):
        return f" = {found}"
    pieces = [piece.partition(" for ") for piece in re.split("; |\n", record["reason"])]
    if not 1 < len(pieces) <= _MOST_PROVED_TURNS or not all(fragment(value) and where for value, _, where in pieces):
        return ""
    rows = (rf"{{}}{fragment(value)} & \text{{if {prose(where)}}}" for value, _, where in pieces)
    return r" = \begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"


def _argument(record: Record, title: str) -> Iterator[str]:
    reason, explanation = record["reason"], record.get("explanation", "")
    remarks = [f"Note: {note}" for note in record["notes"]]
    remarks += [f"Not covered by the checker: {gap}" for gap in record["uncovered"]]
    is_repeated = bool(reason) and explanation.endswith(reason)
    written = "\n".join([reason, "" if is_repeated else explanation, *remarks])
    parts = [part for table in read_explanation(written) for part in paragraphs(table, _sentence)]
    if title and parts:
        yield rf"\noindent\emph{{{title}.}}\nopagebreak"
    yield from parts


def _sentence(words: str) -> str:
    """A line of a proof, which may be one of the claim file that is its counterexample."""
    if words.partition(" ")[0] in ("outcomes", "assume", "let", *CLAIMS):
        try:
            [line] = read_lines(words, "")
            if not line.error:
                return rf"{line.keyword} ${entries(line.entries)}$"
        except ExactError:
            pass
    return prose(words)
