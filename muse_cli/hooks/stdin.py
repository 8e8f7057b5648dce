"""Reading what a host writes to a hook's stdin."""

import json
import os
import sys
from typing import Any

from muse_cli.errors import MuseError

Payload = dict[str, Any]

_SILENCE_SECONDS = 0.5
_MOST_BYTES = 32 << 20


def read_payload() -> tuple[Payload, MuseError | None]:
    """Without a usable payload a hook still does what it can, and the fault is logged."""
    try:
        data = _read_stdin()
        payload = (
            json.loads(data.decode("utf-8", "replace").lstrip("\ufeff")) if data.strip() else {}
        )
    except (OSError, ValueError, RecursionError):
        payload = None
    if isinstance(payload, dict):
        return payload, None
    return {}, MuseError("bad-payload", "its input was not a JSON object")


def _read_stdin() -> bytes:
    """Until its end, or a silence: a caller may hold the pipe open."""
    if sys.stdin is None or sys.stdin.isatty():
        return b""
    if sys.platform == "win32":
        return _read_in_a_thread()
    from select import select

    data = bytearray()
    while len(data) < _MOST_BYTES and select([0], [], [], _SILENCE_SECONDS)[0]:
        if not (chunk := os.read(0, 1 << 16)):
            break
        data += chunk
    return bytes(data)


def _read_in_a_thread() -> bytes:
    """Windows has no `select` for pipes."""
    from threading import Thread

    data, size = bytearray(), -1

    def read() -> None:
        while len(data) < _MOST_BYTES and (chunk := os.read(0, 1 << 16)):
            data.extend(chunk)

    reader = Thread(target=read, daemon=True)
    reader.start()
    while reader.is_alive() and size < (size := len(data)):
        reader.join(_SILENCE_SECONDS)
    return bytes(data)
