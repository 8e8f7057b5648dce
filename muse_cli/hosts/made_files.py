"""Whole files that muse makes in a project. A last line tells whether anyone has edited one."""

import zlib

from muse_cli.text.lines import split_lines

_STAMP = "Made by `muse install`, which leaves this file alone once it is edited"


def stamped(text: str, name: str) -> str:
    """Line ends do not count, since git may change them."""
    lines = split_lines(text)
    checksum = zlib.crc32("\n".join(lines).encode("utf-8", "replace"))
    stamp = f"{_STAMP} ({checksum:08x})."
    return "\n".join(
        [*lines, "", f"// {stamp}" if name.endswith(".js") else f"<!-- {stamp} -->", ""]
    )


def is_as_made(text: str, name: str) -> bool:
    """Made by any version of muse, and not edited since."""
    lines = split_lines(text)
    return lines == split_lines(stamped("".join(f"{line}\n" for line in lines[:-2]), name))
