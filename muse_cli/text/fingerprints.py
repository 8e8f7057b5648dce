"""Recognising a line after its file was edited, without keeping its words."""

import zlib

_LETTERS = 40


def fingerprint(line: str) -> int:
    """Of the first letters and digits, so that marks and comments may change. 0 if it has none."""
    letters = "".join(filter(str.isalnum, line[:200].partition("<!--")[0]))
    return zlib.crc32(letters[:_LETTERS].encode())


def end_prints(text: str) -> tuple[int, int]:
    """The fingerprints of the first and the last line that have one."""
    lines = text.split("\n")
    first = next(filter(None, map(fingerprint, lines)), 0)
    return first, next(filter(None, map(fingerprint, reversed(lines))), 0)
