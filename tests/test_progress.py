import io
import sys
import time

from partition_grader import progress as module
from partition_grader.cli.printing.lists import table
from partition_grader.progress import counted, progress


def test_a_log_gets_each_change_once(monkeypatch):
    monkeypatch.setattr(sys, "stderr", log := io.StringIO())
    monkeypatch.setattr(module, "_FIRST", 0.001)
    monkeypatch.setattr(module, "_THEN", 0.001)

    def wait_for(lines):
        deadline = time.monotonic() + 30
        while log.getvalue().count("\n") < lines and time.monotonic() < deadline:
            time.sleep(0.001)
        time.sleep(0.02)  # long enough for a line to be repeated

    with progress("Collecting"):
        wait_for(1)
        for lines in counted("Placing", [2, 3]):
            wait_for(lines)
    assert log.getvalue() == "Collecting ...\nPlacing ... 0%\nPlacing ... 50%\n"


def test_a_terminal_gets_a_bar_and_the_output_stays_apart(monkeypatch, capsys):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with progress("Collecting", animated=False):
        print(*counted("Placing", "abcd"))
    out, err = capsys.readouterr()
    assert out == "a b c d\n" and "Placing" in err and "75%" in err


def test_a_table_cuts_nothing(capsys):
    table(["file", "points"], [[name := "[b]" + "long_name_" * 12, "1 / 2"]])
    assert f"{name}  1 / 2" in capsys.readouterr().out
