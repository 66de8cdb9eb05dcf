"""Each command in the manual prints what its page shows, with ``...`` for any text."""

import doctest
import io
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from exact.cli import main

DOCS = Path(__file__).parent.parent / "docs"
PAGES = [page for page in sorted(DOCS.rglob("*.md")) if "```console" in page.read_text(encoding="utf-8")]
SAVED = re.compile(r"Save\s\w+\sas\s`(.*?)`:\n\n```.*?\n(.*?)```", re.DOTALL)
COMMAND = re.compile(r"^\$ (exact|python) (.*?)\n(.*?)(?=^\$ |^```)", re.MULTILINE | re.DOTALL)
TYPED = re.compile(r"^In \[\d+\]: (.*\n)", re.MULTILINE)


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)
def test_the_commands_print_what_the_page_shows(path, tmp_path, monkeypatch, capsys):
    page = path.read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    shutil.copytree(DOCS.parent / "examples", "examples")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    for name, text in SAVED.findall(page):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
    commands = COMMAND.findall(page)
    assert len(commands) == page.count("\n$ ")
    for program, arguments, shown in commands:
        if program == "python":
            printed = subprocess.run([sys.executable, *arguments.split()], capture_output=True, text=True).stdout
        else:
            monkeypatch.setattr("sys.stdin", io.StringIO("".join(TYPED.findall(shown))))
            status, (printed, errors) = main(arguments.split()), capsys.readouterr()
            assert status in (0, 1), errors
        expected = re.sub(r"Out\[\d+\]: ", "", TYPED.sub("", shown)) or "..."  # a page need not show the output
        assert doctest.OutputChecker().check_output(expected, printed, doctest.ELLIPSIS), printed
