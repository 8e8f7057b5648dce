"""Text to a stream: plain and unwrapped for a pipe, styled for a terminal, or as JSON."""

import io
import json
import re
import sys
from typing import TYPE_CHECKING, Any, TextIO

from muse_cli.text.safe import printable

if TYPE_CHECKING:
    from rich.text import Text

SCHEMA = 1
_CLOSING_COMMAND = r"(?:^|(?<=: ))(?:muse|git) [a-z](?:(?!, muse |: muse ).)*$"

# Styles go on by pattern, after the text is final, so users' text is never read as markup.
_STYLES = (
    (r"(?m)^#{1,6} .*", "bold cyan"),
    (r"(?m)^(?:⚠️|warning:).*", "yellow"),
    (r"(?m)^error:", "bold red"),
    (r"(?<![\w.])muse (?:[a-z][\w-]+|-C)[^`\n]*?(?=`|$|\n|\. |, |\))", "green"),
    (r"\bP0\b", "bold red"),
    (r"(?m)^\[…\]$|<!--.*?-->", "dim"),
)
_DIFF_STYLES = ((r"(?m)^\+.*", "green"), (r"(?m)^-.*", "red"), (r"(?m)^@@.*", "cyan"))


def use_utf8() -> None:
    """Whatever the locale says. Line ends stay as written, so byte limits hold on Windows."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")


def print_text(text: str, stream: TextIO | None = None, *, is_diff: bool = False) -> None:
    stream = stream or sys.stdout
    if not text:
        return
    text = printable(text).removesuffix("\n")
    if not stream.isatty():
        stream.write(text + "\n")
        return
    from rich.text import Text

    styled = Text(text)
    for pattern, style in _DIFF_STYLES if is_diff else _STYLES:
        styled.highlight_regex(pattern, style)
    print_styled(styled, stream, wraps=not is_diff)


def print_styled(text: "Text", stream: TextIO, *, wraps: bool = True) -> None:
    """Lines break between words. A command or a long ref stays on one, to be copied whole."""
    from rich.console import Console

    console = Console(file=stream, highlight=False)
    with console:  # one write
        for line in text.split("\n", allow_blank=True):
            if not wraps or line.cell_len <= console.width:
                console.print(line, soft_wrap=True)
                continue
            whole = re.finditer(rf"{_CLOSING_COMMAND}|[!-~]{{{console.width},}}", line.plain)
            parts = line.divide(edge for found in whole for edge in found.span())
            for number, part in enumerate(parts):
                if part.plain.strip():
                    console.print(part, soft_wrap=bool(number % 2))


def to_json(value: Any) -> Any:
    """A record's `public()` names its keys, so that no field's name is ever a promise."""
    if hasattr(value, "_fields"):
        value = value.public()
    if isinstance(value, dict):
        return {key: to_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_json(item) for item in value]
    return printable(value) if isinstance(value, str) else value


def print_json(fields: dict[str, Any]) -> None:
    sys.stdout.write(json.dumps({"schema": SCHEMA, **to_json(fields)}, ensure_ascii=False) + "\n")
