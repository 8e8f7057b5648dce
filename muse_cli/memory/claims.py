"""The half of the classifier that reads what a line states: a decision, a problem, a rule."""

from muse_cli.markdown.blocks import Block
from muse_cli.markdown.typed import is_label
from muse_cli.memory.cues import titled_kind, worded_kind
from muse_cli.memory.headings import Context, is_only_topic, topic_of
from muse_cli.memory.kinds import STATEMENT_KINDS, Kind
from muse_cli.memory.marks import LEADING_BOX, is_placeholder
from muse_cli.text.patterns import lazy
from muse_cli.text.words import words_key

_FAILURE = lazy(
    r"^(?:❌|🐛|⚠)|\b\w{2,40}(?:Error|Exception)\b|(?i:\b(?:failed"
    r"|fails|crashed|timed out|broke)\b)"
    r"|\b(?:ERROR|FATAL|EPERM|EACCES|ENOENT|ENOSPC|ECONN[A-Z]{4,7}|ETIMEDOUT|EADDRINUSE)\b"
    r"|报错|失败|崩溃|失敗|실패|(?i:\bсбой|\bупал)"
)
_MENDED = lazy(
    r"(?i)^\W*(?:\[[ x/]\]|fix|resolved|修复|修正|исправ)|✅|\b(?:0|no|none|never) fail"
    r"|(?:无|未|没有?|不再)(?:报错|失败|崩溃)"
)
_INLINE_LABEL = lazy(r"(.{2,30}?)(?:[:：]\*{0,2}|\]) ?(.{4,})")
_DECIDES = lazy(r"(?i)\W{0,6}(?:(?:we |i )?decided\b|决定)")


def read_claim(block: Block, context: Context, text: str) -> tuple[Kind, str]:
    """The kind of statement that a block makes, if any, and its words."""
    if block.kind not in ("item", "line") or context.ignored:
        return Kind.TEXT, ""
    is_listed = context.topic in STATEMENT_KINDS
    if is_listed and (box := LEADING_BOX.match(text)):
        text = text[box.end() :]
    # Under "Decisions", a bullet all in bold is a decision, not a label.
    if is_label(text) and not (is_listed and block.kind == "item" and not is_only_topic(text)):
        return Kind.TEXT, ""
    if is_listed:
        is_own = block.level == context.depth if block.kind == "item" else not block.level
        return (Kind(context.topic), text) if is_own else (Kind.TEXT, "")
    labelled = _INLINE_LABEL.match(text)
    if labelled and (topic := topic_of(labelled[1])) in STATEMENT_KINDS:
        words = labelled[2].strip("* ")
        says_none = is_placeholder(words_key(words[:80].partition(". ")[0]))
        return (Kind.TEXT, "") if says_none else (Kind(topic), words)
    if context.topic in ("", "notes"):
        if _DECIDES.match(text):
            return Kind.DECISION, text
        if _FAILURE.search(text) and not _MENDED.search(text):
            return Kind.ISSUE, text.lstrip("❌🐛⚠\ufe0f ")
    kind = _lasting_kind(block, context, text)
    return kind, text if kind else ""


def _lasting_kind(block: Block, context: Context, text: str) -> Kind:
    """A rule, a lesson or how things stand. Work stays work, however it is worded."""
    if context.topic in ("next", "done", "git") or LEADING_BOX.match(text):
        return Kind.TEXT
    title = context.label or (context.headings[-1] if context.headings else "")
    kind = worded_kind(text) or (titled_kind(title) if block.level <= context.depth else Kind.TEXT)
    return kind or (Kind.STATUS if context.topic == "state" else Kind.TEXT)
