"""The claim language at the prompt and in a notebook."""

from __future__ import annotations

import re
from pathlib import Path
from typing import ClassVar

from exact.core.tables import label
from exact.errors import InputError
from exact.formats.text import PathLike, read_text, replacing

_QUESTIONS = "claim|refute|show"
_DECLARATIONS = "outcomes|variable|exchangeable|impossible|parameter|events|gambles|assume|let|options"
_TYPED = re.compile(rf"({_QUESTIONS}|{_DECLARATIONS}) +(?![-+*/]=)[^\s=.,:].*\s*")


class TypedFile:
    """A claim file, if there is one, followed by the declarations and then the questions that were typed."""

    current: ClassVar[TypedFile]

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._declarations: list[str] = []
        self._questions: list[str] = []
        TypedFile.current = self

    def as_python(self, source: str) -> str:
        """The call that enters a line of the claim language. Any other source stays as it is."""
        if not _TYPED.fullmatch(source):
            return source
        return f"__import__('exact.cli.typed_claims').cli.typed_claims.TypedFile.current.enter({source.strip()!r})\n"

    def _text(self, *lines: str) -> str:
        start = [read_text(self._path).removesuffix("\n")] if self._path else []
        return "\n".join([*start, *self._declarations, *lines])

    def enter(self, line: str) -> None:
        """Print the result that the line has after all declarations. A line with an error is not kept."""
        from exact.cli.report import details
        from exact.language.errors import ClaimFileError
        from exact.language.session import Session

        text = self._text(line)
        last = len(re.split(r"\r\n?|\n", text))
        session = Session(text, str(self._path or "<typed>"), self._path.parent if self._path else Path())
        try:
            steps = session.steps(need_claims=False)
            results = [step.run() for step in steps if not step.reports or step.line.number == last]
        except ClaimFileError as error:
            raise InputError(error.cause) if error.line == last else error from None
        (self._questions if re.match(_QUESTIONS, line) else self._declarations).append(line)
        for result in filter(None, results):
            lines = details(result.to_dict())
            if result.status != "shown":
                about = label(f", about {result.about}") if result.about else ""
                lines = [result.status + about, *lines]
            print("\n".join(lines))

    def save(self, path: PathLike) -> None:
        """Write a new claim file, with the declarations that were typed and then the questions."""
        if Path(path).exists():
            raise InputError(f"{label(path)} exists already. Name a new file")
        with replacing(path) as file:
            file.write(self._text(*self._questions) + "\n")


def claims_cell(options: str, cell: str) -> None:
    """Check the cell as a claim file, and show its report and its plots. ``%%claims --explain`` adds the proofs."""
    from IPython.display import display

    from exact.cli import report
    from exact.language import check_text

    if options.strip() not in ("", "--explain"):
        raise InputError("write %%claims or %%claims --explain, and the claim file on the lines below")
    checked, explain = check_text(cell, "Claims"), bool(options.strip())
    records = [result.to_dict(with_explanation=explain) for result in checked.results]
    for result, record in zip(checked.results, records):
        if result.plot:
            record["reason"] = "drawn below"
    print("\n".join(report.file_report("Claims", cell, records, explain=explain)))
    unchecked = sum(bool(claim.uncovered) for claim in checked.claims)
    print(report.summary((claim.status for claim in checked.claims), unchecked, 0, 0))
    for result in checked.results:
        if result.plot:
            display(result.plot)  # type: ignore[no-untyped-call]
