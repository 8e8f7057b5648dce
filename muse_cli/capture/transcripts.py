"""From a transcript's file to its events, in little memory however large it is."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from muse_cli.capture.events import Event, Record
from muse_cli.capture.readers import Reader, claude, codex, copilot, cursor, gemini, opencode
from muse_cli.errors import MuseError
from muse_cli.store.index import opencode as opencode_database

READERS: dict[str, Reader] = {
    "claude": claude,
    "codex": codex,
    "gemini": gemini,
    "opencode": opencode,
    "copilot": copilot,
    "cursor": cursor,
}

_MOST_LINE_BYTES = 2 << 20  # a longer record is a tool's output or a picture
_MOST_DOCUMENT_BYTES = 8 << 20
_PICTURE = re.compile(rb'(?<=[",])[A-Za-z0-9+/]{1000,}+')
_TELLING_RECORDS = 200


def open_transcript(path: Path, most_bytes: int | None = None) -> tuple[str, Iterator[Event]]:
    """Its host, and its events. Of a file over `most_bytes`, only the two ends are read."""
    if path.parent.suffix == ".db":
        return "opencode", opencode.read(opencode_database.records(path.parent, path.name))
    if not path.is_file():
        raise MuseError("bad-input", f"there is no file {path}", "Check the path.")
    records, seen = _records(path, most_bytes), []
    for number, record in enumerate(islice(records, _TELLING_RECORDS)):
        seen += [record] if number < 3 else []
        if host := next((name for name, reader in READERS.items() if reader.knows(record)), None):
            return host, READERS[host].read(chain(seen[:number], [record], records))
    hint = f"muse reads those of: {', '.join(READERS)}."
    raise MuseError("bad-input", f"{path} is no transcript that muse knows", hint)


def _records(path: Path, most_bytes: int | None) -> Iterator[Record]:
    with open(path, "rb") as stream:
        size = os.fstat(stream.fileno()).st_size
        is_indented = stream.readline(100).removeprefix(b"\xef\xbb\xbf").strip() == b"{"
        stream.seek(0)
        if is_indented and size > _MOST_DOCUMENT_BYTES:
            limit = f"{_MOST_DOCUMENT_BYTES >> 20} MiB"
            raise MuseError(
                "too-large", f"{path} is one JSON document of over {limit}", "It was skipped."
            )
        if is_indented:
            yield from _objects(stream.read())
            return
        skips = most_bytes is not None and size > most_bytes
        for line in _lines(stream):
            yield from _objects(line)
            if skips and most_bytes and stream.tell() > most_bytes // 4:
                stream.seek(max(size - most_bytes * 3 // 4, stream.tell()))
                skips = False


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """A record that is too long is skipped, unless it is short enough without its pictures."""
    while line := stream.readline(_MOST_LINE_BYTES):
        part, has_picture = line, len(line) == _MOST_LINE_BYTES and b"base64" in line
        is_whole = has_picture or not _is_cut(line)
        while _is_cut(part):
            line = _PICTURE.sub(b"", line) if is_whole else b""
            part = stream.readline(_MOST_LINE_BYTES)
            is_whole = is_whole and len(line) < _MOST_LINE_BYTES // 2
            line += part
        if is_whole:
            yield line


def _is_cut(part: bytes) -> bool:
    return len(part) == _MOST_LINE_BYTES and not part.endswith(b"\n")


def _objects(data: bytes) -> Iterator[Record]:
    """A line may be half written, or hold two records."""
    text, position = data.decode("utf-8-sig", "replace").strip(), 0
    with suppress(ValueError, RecursionError):
        while text.startswith("{", position):
            record, position = _DECODER.raw_decode(text, position)
            yield record


_DECODER = json.JSONDecoder(strict=False)
