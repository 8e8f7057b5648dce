"""muse's block near the top of a host's instruction file."""

from muse_cli.text.lines import front_matter_end, split_lines
from muse_cli.text.marked_blocks import set_block

BEGIN = "<!-- muse:begin -->"
END = "<!-- muse:end -->"
# Claude Code reads AGENTS.md only while there is no CLAUDE.md, so a new one must import it.
BRIDGE = "<!-- muse: without this import, CLAUDE.md would hide AGENTS.md. -->\n@AGENTS.md\n"


def has_block(text: str) -> bool:
    return BEGIN in text and BEGIN in map(str.strip, split_lines(text))


def is_bridge(text: str) -> bool:
    return split_lines(text) == split_lines(BRIDGE)


def with_block(text: str, name: str, body: str) -> str:
    """Under the title: a host that cuts a long file cuts its end."""
    lines = split_lines(text)
    at = front_matter_end(lines)
    if at < len(lines) and lines[at].startswith("# "):
        at += 1
    while at < len(lines) and not lines[at].strip():
        at += 1
    # Formatters put blank lines around a comment, and would otherwise rewrite it in turn with muse.
    return set_block(text, name, [BEGIN, "", *split_lines(body), "", END], at=at, gap=True)


def without_block(text: str, name: str) -> str:
    return set_block(text, name, [BEGIN, END], remove=True, gap=True)


def holds_only_block(text: str) -> bool:
    rest = text.partition(END)[2] if text.startswith(BEGIN) else text
    return bool(text) and rest.split() in ([], BRIDGE.split())
