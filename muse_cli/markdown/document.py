"""Reading a text into blocks, and adding to its end."""

from muse_cli.markdown.blocks import Document
from muse_cli.text.lines import Splice, splice, split_lines


def parse(text: str) -> Document:
    from muse_cli.markdown.parser import read_document  # loads markdown-it, which is slow

    return read_document(split_lines(text))


def append_lines(text: str, lines: list[str], *, gap: bool = True) -> str:
    """Add `lines` so that they read back as written. The old text is a prefix of the new."""
    old = split_lines(text)
    lead = []
    may_be_open = "```" in text or "~~~" in text or text.rfind("<!--") > text.rfind("-->")
    if may_be_open and (closer := parse(text).closer):
        lead.append(closer)
    if old and (lead or (gap and old[-1].strip())):
        lead.append("")
    return splice(text, [Splice(len(old), len(old), lead + lines)])
