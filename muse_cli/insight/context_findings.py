"""What is wrong with the text that a host sends: cut off, sent twice, buried, or ever changing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from muse_cli.brief.model import Line
from muse_cli.hosts.instruction_files import kept_part
from muse_cli.markdown.blocks import Document
from muse_cli.markdown.document import parse
from muse_cli.memory.findings import Finding
from muse_cli.memory.markers import has_marker
from muse_cli.text.lines import split_lines
from muse_cli.text.patterns import lazy
from muse_cli.text.safe import count, one_line, shorten
from muse_cli.text.tokens import token_weight

LONG_LINES, LONG_TOKENS = 200, 2000  # either makes a file long
DEEP_LINES, DEEP_TOKENS = 100, 1000  # and either, above a rule, makes it deep

_SHORTEST_REPEAT_BYTES = 30
_COMMENT_BLOCK = lazy(r"(?s)<!--.*?(?:-->|\Z)")
_RULE = lazy(
    r"(?i)\bmust\b|(?<!was )(?<!were )(?<!has )(?<!have )(?<!had )\bnever\b"
    r"|必须|必須|禁止|严禁|不得|绝不|永远不|絶対に|반드시|절대|никогда|нельзя"
)
_DAY = r"\d{4}[-/.年] ?\d\d?[-/.月] ?\d\d?|[a-z]{3,9}\.? \d\d?,? \d{4}|\d\d? [a-z]{3,9} \d{4}"
_VOLATILE = lazy(
    r"(?i)(?:\b(?:last[ -](?:updated?|modified|run|sync(?:ed)?|build|session)|generated|today"
    r"|current (?:date|time)|timestamp)\b|^\W*(?:updated|date|now)\b|更新(?:时间|日期|于)?|今天)"
    rf"(?:'s date)?(?: (?:on|at|is))?\W{{0,6}}(?:{_DAY})"
    r"|\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d"
    r"|\b(?:(?:current|last|latest) commit|head|session[ _]id)[*`]*[:=]\W{0,4}[0-9a-f]{7}"
    r"|\bcurrent branch[*`]*:"
)


class Sent(NamedTuple):
    """A file as the model gets it, line for line. A line that is not sent is empty."""

    name: str
    lines: list[str]
    document: Document
    by_host: bool  # or else in the brief

    @property
    def tokens(self) -> int:
        return self.tokens_above(len(self.lines) + 1)

    def tokens_above(self, line: int) -> int:
        return round(token_weight("\n".join(self.lines[: line - 1]).strip()))

    def prose(self) -> Iterator[tuple[int, str]]:
        """The lines outside code blocks, from 1."""
        blocks = (block for block in self.document.blocks if block.kind == "code")
        code = {number for block in blocks for number in range(block.start, block.end)}
        return ((n + 1, line) for n, line in enumerate(self.lines) if line and n not in code)


def sent_by_host(name: str, text: str, cut_bytes: int, *, strips_comments: bool) -> Sent:
    document = parse(text)
    lines = split_lines(kept_part(text, cut_bytes))
    for block in document.blocks if strips_comments else ():
        if block.kind == "html" and block.end <= len(lines):
            whole = "\n".join(lines[block.start : block.end])
            rest = _COMMENT_BLOCK.sub(lambda found: "\n" * found[0].count("\n"), whole)
            lines[block.start : block.end] = rest.split("\n")
    return Sent(name, lines, document, by_host=True)


def sent_in_brief(name: str, text: str, shown: Sequence[Line]) -> Sent:
    document = parse(text)
    sent = {number for one in shown if one.quoted for number in range(one.line, one.end_line + 1)}
    lines = [line if number in sent else "" for number, line in enumerate(document.lines, 1)]
    return Sent(name, lines, document, by_host=False)


def cut_off(name: str, text: str, cut_bytes: int, limit: str) -> Finding:
    kept = kept_part(text, cut_bytes)
    line = len(split_lines(kept + "x"))
    lost = f"the last {cut_bytes:,} bytes are" if kept else "the whole file is"
    fix = "Shorten the files, or move what is seldom needed to memory/."
    return Finding("cut-off", "error", name, line, f"{lost} never sent: {limit}", fix)


def duplicates(files: Sequence[Sent], same_file_fix: str) -> Iterator[Finding]:
    """One finding for each pair of files, at the first line that the later one repeats.

    `same_file_fix` is for a file that both the host and the brief send.
    """
    first_seen: dict[str, tuple[Sent, int]] = {}
    for file in files:
        places: dict[str, tuple[int, int]] = {}
        lines: Counter[str] = Counter()
        tokens: dict[str, float] = {}
        for number, line in file.prose():
            words = " ".join(line.lstrip(" \t>#*+-").casefold().split())
            if len(words.encode("utf-8", "replace")) < _SHORTEST_REPEAT_BYTES or not any(
                map(str.isalnum, words)
            ):
                continue
            other, at = first_seen.setdefault(words, (file, number))
            # The brief drops its own repeats, and a table may well repeat its head.
            if other.by_host and (other is not file or (at != number and words[0] != "|")):
                places.setdefault(other.name, (number, at))
                lines[other.name] += 1
                tokens[other.name] = tokens.get(other.name, 0) + token_weight(line)
        for name, (number, at) in places.items():
            what = f"{count(lines[name], 'line')} ({tokens[name]:,.0f} tokens) loaded twice"
            where, fix = f"also at {name}:{at}", "Keep one copy."
            if name == file.name and not file.by_host:
                where, fix = "by the host, and in the brief", same_file_fix
            yield Finding("duplicate", "warning", file.name, number, f"{what}: {where}", fix)


def buried_rules(file: Sent) -> Iterator[Finding]:
    if len(file.lines) <= LONG_LINES and file.tokens <= LONG_TOKENS:
        return
    repeated = _repeated_lines(file.document)
    above, counted = 0.0, 0
    for number, line in file.prose():
        above += token_weight("".join(one + "\n" for one in file.lines[counted : number - 1]))
        counted = number - 1
        is_deep = number > DEEP_LINES or above > DEEP_TOKENS
        if is_deep and number not in repeated and _RULE.search(_outside_code(line)):
            message = f"a rule {above:,.0f} tokens deep: {_quote(line)}"
            fix = "Move it to the top, or mark it <!-- muse:repeat --> for the reminder."
            yield Finding("buried-rule", "warning", file.name, number, message, fix)


def _repeated_lines(document: Document) -> set[int]:
    """A marker on a line of its own belongs to the heading or item above."""
    lines: set[int] = set()
    for index, block in enumerate(document.blocks):
        if has_marker(block.text, "repeat"):
            is_alone = block.kind == "html" and block.parent == index - 1 >= 0
            marked = document.blocks[block.parent] if is_alone else block
            lines.update(range(marked.start + 1, marked.end + 1))
    return lines


def volatile_lines(file: Sent) -> Iterator[Finding]:
    for number, line in file.prose():
        if _VOLATILE.search(_outside_code(line)[:500]):
            message = f"each change here ends the cached prefix: {_quote(line)}"
            fix = "Remove it, or keep it in a log."
            yield Finding("volatile", "warning", file.name, number, message, fix)


def _outside_code(line: str) -> str:
    return " ".join(line.split("`")[::2])


def _quote(line: str) -> str:
    return shorten(one_line(line).lstrip("->*+# "), 60)
