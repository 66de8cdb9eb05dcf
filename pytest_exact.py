"""The entry point through which pytest collects ``.claims`` files.

pytest loads this in every project that it runs. So it stands outside the package, whose name a project may use for a
module of its own, and it imports the package only once it meets a claim file.
"""

from __future__ import annotations

from pathlib import Path

import pytest

if hasattr(pytest, "version_tuple"):  # pytest 7 or later. An earlier one stops at a hook with this signature

    def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        if file_path.suffix.casefold() != ".claims":
            return None
        try:
            from exact.cli import pytest_plugin
        except ImportError as error:
            raise pytest.UsageError(
                f"{file_path} cannot be checked, perhaps since another module is named exact: {error}. "
                "Rename that module, or skip claim files with -p no:exact"
            ) from None
        return pytest_plugin.pytest_collect_file(file_path, parent)

    def pytest_report_teststatus(report: pytest.TestReport) -> tuple[str, str, str] | None:
        """Marks a claim that holds with a step that the checker does not cover."""
        gaps = [name for name, _ in getattr(report, "user_properties", ()) if name == "not covered by the checker"]
        return (
            ("passed", "p", "PASSED, not wholly checked") if gaps and report.when == "call" and report.passed else None
        )
