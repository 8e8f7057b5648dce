"""A copy of a file, line for line, in which what people write reads as they meant it."""

from itertools import accumulate, takewhile

from muse_cli.markdown.blocks import MAX_LINE_CHARACTERS
from muse_cli.markdown.typed import TYPED_BULLET, TYPED_HEADING, visible
from muse_cli.text.lines import front_matter_end
from muse_cli.text.patterns import lazy

# A block of one line. Unlike an empty comment, it does not end a comment that it stands in.
OPAQUE = "<??>"
# Without this, one <details> line would swallow the list under it, and ======= make a heading.
_TAG_OR_CONFLICT = lazy(
    r"( *+)(?:</?[A-Za-z][A-Za-z0-9-]*+(?:[\s>/]|$)|<\?|<!(?!--))|(?:<{7}|>{7}|\|{7})(?: |$)"
)
_TYPED_BULLET = lazy(rf"([ \t]*+){TYPED_BULLET} ?")
_TYPED_HEADING = lazy(TYPED_HEADING)
_ODD_SPACES = lazy("[\u00a0\u2002-\u200a\u202f\u3000]")
_HEADER_FIELD = lazy(r"\s*<!--\s*\w\w?\s*[:：]")
_MOST_WRAPPED_LINES = 5
_COLOUR = lazy(r"\x1b\[[0-9;]{0,20}m")
_SUMMARY = lazy(r"(?i)\s*+(?:<details[^<>]*+>\s*+)?<summary[^<>]*+>(.{1,200}?)</summary>")
_CALLOUT = lazy(r"( *+> ?)\[!(\w{1,20})\][+-]? *(.{0,78})")
_HTML_HEADING = lazy(r"(?i)<h([1-6])[^<>]*+>(.{1,200}?)</h\1>\s*")
_ADMONITION = lazy(r"(?::::+|!!!) ?(\w{1,20})(?:[ \[\"]+([^\]\"*]{1,78})[\]\"]?)?\s*")
_DATED_TITLE = lazy(r"(?:\[|={3,} ?)(?=.{0,150}20\d\d-\d\d-\d\d)([^\[\]=]{10,160})(?:\]|=+)\s*")
_COMMENT_MARK = lazy(r"%%(?: (?!.*%%).*)?|(?!.*%%.*%%).* %%\s*")
_MARKUP = lazy(r"<[^<>]*+>|\*\*")


def as_meant(lines: list[str]) -> list[str]:
    skipped = front_matter_end(lines)
    source = [OPAQUE] * skipped
    in_conflict = False
    for written in lines[skipped:]:
        line = written[:MAX_LINE_CHARACTERS]
        if not line.isprintable():
            line = _ODD_SPACES.sub(" ", visible(line))
            line = plain if (plain := _COLOUR.sub("", line)).startswith("#") else line
        if "<" in line or "[" in line[:4] or line.startswith(("===", ":::", "!!!")):
            line = _as_title(line)
        if found := _TAG_OR_CONFLICT.match(line):
            in_conflict = line.startswith("<<<<<<<") or (in_conflict and line[0] != ">")
            line = (found[1] or "") + OPAQUE
        elif in_conflict and line.rstrip() == "=======":
            line = OPAQUE
        elif found := _TYPED_HEADING.match(line):
            line = f"{'#' * found.end()} {line[found.end() :]}"
        elif found := _TYPED_BULLET.match(line):
            line = f"{found[1]}- {line[found.end() :]}"
        if "-->" in written and "-->" not in line:
            line += " -->"
        source.append(line)
    top = next((index for index in range(skipped, len(lines)) if source[index].strip()), 0)
    if _is_open_field(source[top : top + _MOST_WRAPPED_LINES]):  # or it would hide the whole file
        source[top] = OPAQUE
    if any(line.startswith("%%") for line in source):
        _hide_comments(source)
    return source


def _as_title(line: str) -> str:
    """A fold's summary and a callout's title are labels. Plain text sets its titles in brackets."""
    if found := _SUMMARY.match(line):
        return f"**{_MARKUP.sub('', found[1]).strip()}**"
    if found := _HTML_HEADING.fullmatch(line):
        return f"{'#' * int(found[1])} {_MARKUP.sub('', found[2])}"
    if found := _ADMONITION.fullmatch(line):
        return f"**{found[2] or found[1]}**"
    if found := _CALLOUT.fullmatch(line):
        return f"{found[1]}**{_MARKUP.sub('', found[3]).strip() or found[2]}**"
    if found := _DATED_TITLE.fullmatch(line):
        return f"## {found[1]}"
    return "***" if line.rstrip() == "</details>" else line


def _hide_comments(source: list[str]) -> None:
    """Obsidian's, from one line with `%%` to the next."""
    fences = accumulate(line.startswith("```") for line in source)  # Mermaid has `%%` too
    marks = [
        index
        for index, (line, above) in enumerate(zip(source, fences, strict=True))
        if "%%" in line and above % 2 == 0 and _COMMENT_MARK.fullmatch(line)
    ]
    for start, last in zip(marks[::2], marks[1::2], strict=False):
        if source[start].startswith("%%") and source[last].rstrip().endswith("%%"):
            source[start : last + 1] = [OPAQUE] * (last + 1 - start)


def _is_open_field(lines: list[str]) -> bool:
    """A one-line header such as `<!-- K: value`, whose end is missing or was autocorrected."""
    if not (lines and _HEADER_FIELD.match(lines[0])):
        return False
    wrapped = takewhile(
        lambda line: line.strip() and line[0] != "#" and "<!" not in line, lines[1:]
    )
    return not any("-->" in line for line in (lines[0], *wrapped))
