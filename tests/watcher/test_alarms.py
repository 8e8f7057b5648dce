import errno
import threading
from contextlib import closing

from watchdog.observers import Observer

from muse_cli.watcher.alarms import Alarms, folders_of


def test_with_no_watches_left_it_polls(project, monkeypatch):
    def refuse(*arguments, **options):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")

    monkeypatch.setattr(Observer, "schedule", refuse)
    rang = threading.Event()
    with closing(Alarms(rang.set)) as alarms:
        alarms.cover(folders_of(project.open(), {}))
        project.role("ops")
        assert rang.wait(60) and alarms.is_polling
