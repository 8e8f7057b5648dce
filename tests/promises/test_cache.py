"""A warm command reuses its cache, and a cache never outlives the code that filled it."""

import sys
import time

import pytest

from tests.project import TODAY

_COUNT_READS = """
import sys
from muse_cli.__main__ import main
sys.addaudithook(lambda event, values: event == "open" and print(values[0], file=sys.stderr))
main()
"""


@pytest.mark.parametrize("command", ["resume build", "todo --all", "search zebra", "ask zebra"])
def test_a_warm_command_reads_no_log(project, command):
    project.write(TODAY, "## Zoo\n- [ ] Feed the zebra\n")
    time.sleep(0.05)  # a file of this very moment is read again, in case it changes within a tick
    opened = [project.run([sys.executable, "-c", _COUNT_READS, *command.split()]) for _ in range(2)]
    assert [TODAY in run.stderr for run in opened] == [True, False]
    assert "zebra" in opened[1].stdout


def test_a_change_of_the_code_refills_the_cache(project, published):
    def open_items():
        return len(project.json("todo", "--all", PYTHONPATH=str(published.root))["items"])

    project.write(TODAY, "## Backlog\n- Feed the zebra\n")
    time.sleep(0.05)
    assert open_items() == 1
    (reader,) = published.root.rglob("topic_words.py")
    reader.write_text(reader.read_text("utf-8").replace("backlog", "backlogs"), "utf-8")
    assert open_items() == 0
