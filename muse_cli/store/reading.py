"""Files as people save them, read so that writing them back changes no byte."""

import codecs
import os
import stat
from pathlib import Path
from typing import NamedTuple

from muse_cli.errors import MuseError
from muse_cli.text.patterns import lazy

MAX_FILE_BYTES = 8 * 1024 * 1024
MAX_FILE_LINES = 250_000  # parsing costs by the line, not by the byte

# UTF-32 first: its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_NOT_TEXT = lazy(r"[\x01-\x08\x0e-\x19\x1c-\x1f\udc80-\udcff]")
_SAMPLE_CHARACTERS = 8000
# Without O_NONBLOCK, opening a FIFO would wait for a writer.
_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class Decoded(NamedTuple):
    """In UTF-8, an invalid byte stands in `text` as a lone surrogate."""

    text: str
    encoding: str = "utf-8"
    bom: bytes = b""

    def encode(self, text: str) -> bytes:
        """`text`, saved the way that this file is."""
        return self.bom + text.encode(self.encoding, _errors(self.encoding))


def _errors(encoding: str) -> str:
    return "surrogateescape" if encoding == "utf-8" else "surrogatepass"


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
    bom, encoding = next((mark for mark in _MARKS if data.startswith(mark[0])), (b"", ""))
    encoding = encoding or _unmarked_encoding(data)
    try:
        text = data[len(bom) :].decode(encoding, _errors(encoding))
    except UnicodeDecodeError:
        raise unreadable(name, f"is broken {encoding.upper()}", "Save it as UTF-8.") from None
    if "\0" in text and _is_binary(text):
        raise unreadable(name, "is binary, not text", "Move it away, or save it as UTF-8.")
    if len(text) > MAX_FILE_LINES and max(text.count("\n"), text.count("\r")) > MAX_FILE_LINES:
        limit = f"is over the limit of {MAX_FILE_LINES:,} lines"
        raise unreadable(name, limit, "Split it into smaller files.")
    return Decoded(text, encoding, bom)


def _is_binary(text: str) -> bool:
    """NULs alone prove nothing: a crash leaves them, and so does PowerShell's `>>`."""
    inner = text.strip("\0")
    if inner.count("\0") * 1000 <= max(len(text), 2000):
        return False
    sample = inner.replace("\0", "")[:_SAMPLE_CHARACTERS]
    return "\n" not in sample or len(_NOT_TEXT.findall(sample)) * 20 > len(sample)


def _unmarked_encoding(data: bytes) -> str:
    head = data[:2000].rstrip(b"\0")
    newline = head.find(b"\n")
    # UTF-16 shows by the first line's end. NULs further on were added to a UTF-8 file.
    if b"\0" in (head[: newline + 2] if newline >= 0 else head) and len(data) % 2 == 0:
        even, odd = head[::2].count(0), head[1::2].count(0)
        if max(even, odd) > max(len(head) // 16, 1) + 8 * min(even, odd):
            return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8"


def read_text(path: str | Path, name: str) -> str | None:
    data = read_bytes(path, name)
    return None if data is None else decode(data, name).text


def first_invalid_line(text: str) -> int:
    """The first line (from 1) that holds a byte which is not UTF-8; 0 if none does."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        return text.count("\n", 0, error.start) + 1
    return 0
