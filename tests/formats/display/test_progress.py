import io
import threading

import pytest

from exact import showing_progress
from exact.core.progress import listener, track


class Terminal(io.StringIO):
    def __init__(self):
        super().__init__()
        self.drawn = threading.Event()

    def isatty(self):
        return True

    def write(self, text):
        if "2 of 1,000" in text:
            self.drawn.set()
        return super().write(text)


def test_a_long_step_draws_a_bar_and_an_interrupt_takes_it_away(monkeypatch):
    monkeypatch.setattr("sys.stderr", terminal := Terminal())
    monkeypatch.setattr("exact.formats.display.progress._QUIET_SECONDS", 0)
    monkeypatch.setenv("TERM", "xterm")
    with pytest.raises(KeyboardInterrupt), showing_progress():
        for step in track(range(1000), "[red]Counting", 1000):
            if step == 2:
                assert terminal.drawn.wait(30)
                raise KeyboardInterrupt
    assert "[red]Counting" in terminal.getvalue()
    assert terminal.getvalue().endswith("\x1b[2K")  # the line is erased
    assert listener.get() is None


def test_a_pipe_gets_nothing(capsys):
    with showing_progress():
        assert track(items := [1, 2], "Counting") is items
    assert capsys.readouterr() == ("", "")
