"""At 80 columns."""

import pytest

from tests.project import YESTERDAY
from tests.terminal import Terminal, without_escapes

pytestmark = pytest.mark.needs("posix")


@pytest.mark.parametrize("command", ["triage", "ask uploads", "todo --all", "log --kind issue"])
def test_lines_break_between_words(project, command):
    project.write(YESTERDAY, f"## Issues\n- Uploads failed {'unreproducibly ' * 9}again\n")
    shown = without_escapes(Terminal(project.root, *command.split()).finish())
    assert max(map(len, shown.splitlines())) <= 80
    assert shown.split() == project.muse(*command.split()).stdout.split()


def test_q_stops_watch(project):
    terminal = Terminal(project.root, "watch")
    terminal.read_until("watching")
    terminal.type("q")
    assert "Ctrl-C" in terminal.finish()
