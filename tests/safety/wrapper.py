"""Runs muse in real processes, with a fault at a chosen write step.

The server loads muse once and forks for each run. Python's audit events show every step that
changes the disk, whichever module takes it, so a new kind of write cannot slip past.
"""

import builtins
import errno
import gc
import json
import os
import pkgutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

HAND_EDIT = "Typedbyhand"
_EVENTS = ("os.rename", "os.link", "os.remove", "os.mkdir", "os.rmdir", "os.chmod", "os.chown")
_NEEDS_SPACE = ("open", "write", "fsync", "os.mkdir", "sqlite")


class Run(NamedTuple):
    code: int  # minus the signal, after a kill
    output: str
    steps: list[str]


class Forker:
    """The client. `run` takes the keys that `_child` reads."""

    def __enter__(self):
        self._server = subprocess.Popen(
            [sys.executable, "-m", __name__],
            cwd=Path(__file__).parents[2],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        return self

    def __exit__(self, *_):
        self._server.communicate()

    def run(self, folder, arguments, **options):
        return self.run_together([(folder, arguments)], **options)[0]

    def run_together(self, commands, **options):
        """All are forked first, and then let go at one moment."""
        jobs = [
            {"folder": str(folder), "arguments": list(words), "env": dict(os.environ), **options}
            for folder, words in commands
        ]
        print(json.dumps(jobs), file=self._server.stdin, flush=True)
        return [Run(*fields) for fields in json.loads(self._server.stdout.readline())]


class _Injector:
    def __init__(self, job, journal):
        self.fault, self.at = job.get("fault"), job.get("at")
        self.victims = job.get("victims", {})
        self.system = job.get("system", "")
        self.journal = journal
        self.count = 0
        self.is_busy = False
        self.open, self.write = builtins.open, os.write

    def step(self, name, path=""):
        if self.is_busy:
            return
        self.write(self.journal, f"{name} {path!a}\n".encode())
        number, self.count = self.count, self.count + 1
        if self.fault == "full" and number > self.at and name in _NEEDS_SPACE:
            self.fail(name, errno.ENOSPC)  # a disk stays full
        if number != self.at:
            return
        if self.fault == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        elif self.fault == "interrupt":
            raise KeyboardInterrupt
        elif self.fault in ("edit", "save"):
            self.edit_by_hand()
        else:
            self.fail(name, errno.ENOSPC if self.fault == "full" else errno.EACCES)

    def fail(self, name, number):
        if name == "sqlite":
            error = sqlite3.OperationalError(os.strerror(number))
            error.sqlite_errorname = "SQLITE_FULL" if number == errno.ENOSPC else "SQLITE_READONLY"
            raise error
        raise OSError(number, os.strerror(number))

    def edit_by_hand(self):
        """In the next file that muse will change: in place, or by a rename as many editors do."""
        self.is_busy = True
        now = {
            path: Path(path).read_bytes() if os.path.exists(path) else b"" for path in self.victims
        }
        pending = [path for path, old in self.victims.items() if now[path].hex() == old]
        path = pending[0] if pending else next(path for path in now if now[path])
        os.makedirs(os.path.dirname(path), exist_ok=True)
        line = f"\n{HAND_EDIT}\n".encode()
        if self.fault == "edit":
            with self.open(path, "ab") as stream:
                stream.write(line)
        else:
            Path(path + "~").write_bytes(now[path] + line)
            os.replace(path + "~", path)
        self.is_busy = False

    def audit(self, event, values):
        if event == "open" and values[2] & (os.O_WRONLY | os.O_RDWR):
            if not isinstance(values[0], int) and values[0] != os.devnull:
                self.step("open", str(values[0]))
        elif event in _EVENTS:
            is_move = event in ("os.rename", "os.link")
            if (
                is_move
                and self.system == "mounts"
                and len({Path(one).parent for one in values[:2]}) > 1
            ):
                raise OSError(errno.EXDEV, os.strerror(errno.EXDEV))
            if event == "os.link" and self.system == "plain":
                raise OSError(errno.EPERM, os.strerror(errno.EPERM))
            self.step(event, str(values[is_move]))
        elif event == "subprocess.Popen" and {"add", "commit", "config"} & set(values[1]):
            self.step("git", " ".join(values[1][1:3]))
        elif event == "fcntl.flock" and self.system == "plain" and os.path.isdir(values[0]):
            raise OSError(errno.EBADF, os.strerror(errno.EBADF))

    def install(self):
        injector, fsync, connect = self, os.fsync, sqlite3.connect

        class Stream:
            """A fault lands when half of the bytes are written."""

            def __init__(self, stream):
                self.stream = stream

            def __getattr__(self, name):
                return getattr(self.stream, name)

            def __enter__(self):
                return self

            def __exit__(self, *_):
                self.stream.close()

            def write(self, data):
                self.stream.write(data[: len(data) // 2])
                self.stream.flush()
                injector.step("write", str(self.stream.name))
                self.stream.write(data[len(data) // 2 :])
                return len(data)

        class Connection(sqlite3.Connection):
            def execute(self, sql, *values):
                if sql == "COMMIT" and super().execute("PRAGMA database_list").fetchone()[2]:
                    injector.step("sqlite")
                return super().execute(sql, *values)

        def open_file(file, mode="r", *more, **options):
            stream = self.open(file, mode, *more, **options)
            return Stream(stream) if set(mode) & set("wxa+") and file != 1 else stream

        def sync(descriptor):
            self.step("fsync")
            fsync(descriptor)

        def write(descriptor, data):
            half = self.write(descriptor, data[: len(data) // 2])
            self.step("write")
            return half + self.write(descriptor, data[half:])

        builtins.open, os.fsync, os.write = open_file, sync, write
        sqlite3.connect = lambda *values, **options: connect(*values, **options, factory=Connection)
        if self.system == "plain":  # as on Windows, FAT or NFS
            del os.chown
            os.supports_fd = set()
        sys.addaudithook(self.audit)


def _child(job, streams, gate):
    import resource

    from muse_cli.__main__ import main

    for number, stream in enumerate(streams[:2] + streams[1:2]):
        os.dup2(stream.fileno(), number)
    os.chdir(job["folder"])
    os.environ.clear()
    os.environ.update(job["env"])
    sys.argv = ["muse", *job["arguments"]]
    if "uid" in job:
        os.setuid(job["uid"])
    if "largest_file" in job:
        resource.setrlimit(resource.RLIMIT_FSIZE, (job["largest_file"],) * 2)
    os.close(gate[1])
    os.read(gate[0], 1)
    signal.alarm(280)  # a hang fails the test
    _Injector(job, streams[2].fileno()).install()
    try:
        main()
    except SystemExit as ending:
        return ending.code or 0
    except BaseException:
        traceback.print_exc()
    return 70


def _start(job, gate):
    streams = [tempfile.TemporaryFile() for _ in range(3)]  # noqa: SIM115 (closed by _finish)
    streams[0].write(job.get("stdin", "").encode())
    streams[0].seek(0)
    if process := os.fork():
        return process, streams
    code = 70
    try:
        code = _child(job, streams, gate)
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        os._exit(code)


def _finish(process, streams):
    code = os.waitstatus_to_exitcode(os.waitpid(process, 0)[1])
    texts = []
    for stream in streams:
        with stream:
            stream.seek(0)
            texts.append(stream.read().decode("utf-8", "replace"))
    return code, texts[1], texts[2].splitlines()


def _serve():
    import muse_cli
    from muse_cli.markdown.document import parse
    from muse_cli.text.patterns import lazy

    sys.dont_write_bytecode = True
    for module in pkgutil.walk_packages(muse_cli.__path__, "muse_cli."):
        if not module.name.startswith(("muse_cli.mcp_server.", "muse_cli.watcher.")):
            with suppress(ImportError):
                import_module(module.name)
    for name in ("git", "filelock", "tomllib", "difflib", "hashlib", "fcntl", "resource"):
        import_module(name)
    parse("# Builds the parser\n")
    for pattern in gc.get_objects():  # compiling would be most of each run's time
        if type(pattern) is type(lazy("")):
            _ = pattern.match, pattern.search, pattern.sub, pattern.fullmatch, pattern.finditer
    # Not sys.stdin: a child must find that unread.
    with open(os.dup(0)) as requests:
        for request in requests:
            gate = os.pipe()
            started = [_start(job, gate) for job in json.loads(request)]
            for descriptor in gate:
                os.close(descriptor)
            print(json.dumps([_finish(*one) for one in started]), flush=True)


if __name__ == "__main__":
    _serve()
