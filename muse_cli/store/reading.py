"""Files as people save them, read so that writing them back changes no byte."""

import json
import os
import stat
import zlib
from pathlib import Path
from typing import NamedTuple

from muse_cli.errors import MuseError
from muse_cli.text.lines import first_invalid_line

MAX_FILE_BYTES = 8 * 1024 * 1024
MAX_FILE_LINES = 250_000  # parsing costs by the line, not by the byte

# Without O_NONBLOCK, opening a FIFO would wait for a writer.
_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class Decoded(NamedTuple):
    """In UTF-8, an invalid byte stands in `text` as a lone surrogate."""

    text: str
    encoding: str
    bom: str

    def encode(self, text: str) -> bytes:
        """`text`, saved the way that this file is."""
        return (self.bom + text).encode(self.encoding, "surrogateescape")


def signature(status: os.stat_result) -> int:
    """ctime and the inode catch an edit that keeps the size and restores the mtime."""
    return hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino))


def unreadable(name: str, cause: str, hint: str) -> MuseError:
    return MuseError("unreadable", f"{name} {cause}", hint)


def read_bytes(path: str | Path, name: str) -> bytes | None:
    """The content of a regular file, or None if there is none. Errors call it `name`."""
    try:
        descriptor = os.open(path, _OPEN_FLAGS)
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                raise unreadable(name, "is not a regular file", "Move it away.")
            if status.st_size > MAX_FILE_BYTES:
                limit = f"is over the limit of {MAX_FILE_BYTES >> 20} MiB"
                raise unreadable(name, limit, "Split it into smaller files.")
            with open(descriptor, "rb", buffering=0, closefd=False) as stream:
                return stream.readall()
        finally:
            os.close(descriptor)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        cause = f"cannot be read: {error.strerror}"
        raise unreadable(name, cause, "Check the file and its permissions.") from None


def decode(data: bytes, name: str) -> Decoded:
    encoding = json.detect_encoding(data).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):  # name the byte order, so that a write keeps it
        encoding += "-le" if data[0] == 0xFF else "-be"
    try:
        whole = data.decode(encoding, "surrogateescape" if encoding == "utf-8" else "strict")
    except UnicodeDecodeError:
        raise unreadable(name, f"is broken {encoding.upper()}", "Save it as UTF-8.") from None
    text = whole.removeprefix("\ufeff")
    if "\0" in text and first_invalid_line(text):
        raise unreadable(name, "is binary, not text", "Move it away, or save it as UTF-8.")
    if len(text) > MAX_FILE_LINES and max(text.count("\n"), text.count("\r")) > MAX_FILE_LINES:
        limit = f"is over the limit of {MAX_FILE_LINES:,} lines"
        raise unreadable(name, limit, "Split it into smaller files.")
    return Decoded(text, encoding, whole[: len(whole) - len(text)])


def read_text(path: str | Path, name: str) -> str | None:
    data = read_bytes(path, name)
    return None if data is None else decode(data, name).text


def content_mark(data: bytes) -> str:
    """Tells one version of a file from another. hashlib is slow to import."""
    return f"{len(data)} {zlib.crc32(data)} {zlib.adler32(data)}"
