"""muse in a pseudo-terminal."""

import os
import re
import struct
import subprocess
from contextlib import suppress

from tests.project import MUSE

_ESCAPE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


class Terminal:
    """POSIX only."""

    def __init__(self, root, *arguments, columns=80, rows=24, **environment):
        import fcntl
        import pty
        import termios

        self._screen, keyboard = pty.openpty()
        fcntl.ioctl(keyboard, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
        inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
        self.process = subprocess.Popen(
            [*MUSE, *arguments],
            cwd=root,
            env={**inherited, "TERM": "xterm-256color", **environment},
            stdin=keyboard,
            stdout=keyboard,
            stderr=keyboard,
        )
        os.close(keyboard)
        self._data = b""

    @property
    def output(self):
        return self._data.decode(errors="replace").replace("\r\n", "\n")

    def type(self, keys):
        os.write(self._screen, keys.encode())

    def read_until(self, text):
        while text not in without_escapes(self.output):
            assert self._read(), self.output

    def finish(self):
        """Everything that was written, once the process has ended well."""
        while self._read():
            pass
        os.close(self._screen)
        assert self.process.wait(120) == 0, self.output
        return self.output

    def _read(self):
        import select

        assert select.select([self._screen], [], [], 120)[0], self.output
        with suppress(OSError):  # how Linux says that the other end has closed
            chunk = os.read(self._screen, 65536)
            self._data += chunk
            return bool(chunk)
        return False


def without_escapes(text):
    return _ESCAPE.sub("", text)
