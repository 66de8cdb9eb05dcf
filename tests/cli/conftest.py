from pathlib import Path

import pytest

from exact.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Writes files, runs a command among them, and returns its status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(command, files=None):
        for name, text in (files or {}).items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")
        return main(command.split()), *capsys.readouterr()

    return run
