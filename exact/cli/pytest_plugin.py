"""Collects ``.claims`` files under pytest, with one test for each line that asks something."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from exact.language import Report


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> ClaimFile | None:
    return ClaimFile.from_parent(parent, path=file_path) if file_path.suffix.casefold() == ".claims" else None


class ClaimFile(pytest.File):
    """Collecting reads the declarations. The first test checks the whole file, since any line may void it."""

    def collect(self) -> Iterator[ClaimItem]:
        from exact.errors import ExactError
        from exact.formats.text import read_text
        from exact.language.session import Session

        place = 0
        try:
            for step in Session(read_text(self.path), self.nodeid, self.path.parent).steps():
                if not step.reports:
                    step.run()
                else:
                    line, where = step.line, step.scope.where
                    name = " ".join(filter(None, [f"line {line.number}", line.label, where and f"[{where}]"]))
                    yield ClaimItem.from_parent(self, name=ascii(name)[1:-1], place=place, line=line.number)
                    place += 1
        except ExactError as error:
            raise self.CollectError(str(error)) from None

    @cached_property
    def report(self) -> Report | str:
        """The results, or the error that the file has."""
        from exact.errors import ExactError
        from exact.language import check_file

        try:
            return check_file(self.path)
        except ExactError as error:
            return str(error)


class ClaimItem(pytest.Item):
    """Passes if its claim holds, or its value is shown. An undecided line fails."""

    def __init__(self, *, place: int, line: int, **options: Any) -> None:
        super().__init__(**options)
        self.place, self.line = place, line

    def runtest(self) -> None:
        from exact.cli.report import details
        from exact.core.tables import label

        assert isinstance(self.parent, ClaimFile)
        report = self.parent.report
        if isinstance(report, str):
            pytest.fail(report, pytrace=False)
        result = report.results[self.place]
        self.user_properties += [("not covered by the checker", label(gap)) for gap in result.uncovered]
        if result.status not in ("holds", "shown"):
            lines = details(result.to_dict()) + ([label(f"About {result.about}.")] if result.about else [])
            heading = label(f"{result.status}: {self.parent.nodeid}:{result.line}: {result.text}")
            pytest.fail("\n  ".join([heading, *lines]), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.line - 1, self.name
