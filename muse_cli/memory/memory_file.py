"""A source's text, and all that it means. Each part is read when it is first wanted."""

from collections.abc import Collection
from functools import cached_property

from muse_cli.markdown.blocks import Document
from muse_cli.markdown.document import parse
from muse_cli.memory.directives import DirectiveCopy, read_copies
from muse_cli.memory.entries import Entry, is_journal, read_entries
from muse_cli.memory.item_states import with_steps_handed_over
from muse_cli.memory.items import Mention, read_mentions
from muse_cli.memory.l0 import L0, read_l0, without_comment
from muse_cli.memory.layouts.file_names import names_a_period
from muse_cli.memory.pieces import Piece, cut_into_pieces
from muse_cli.memory.quotes import Quote, read_quotes
from muse_cli.memory.source import Source, SourceKind
from muse_cli.memory.spans import Span, read_spans
from muse_cli.memory.statements import Statement, read_statements
from muse_cli.text.secrets import mask_in_place, mask_secrets


class MemoryFile:
    def __init__(self, source: Source, text: str, roles: Collection[str]) -> None:
        self.source = source
        self.text = text
        self.roles = roles

    @cached_property
    def masked_text(self) -> str:
        """All meaning is read from this, so that no secret reaches the index or a brief."""
        return mask_in_place(self.text)

    @cached_property
    def document(self) -> Document:
        return parse(self.masked_text)

    @cached_property
    def is_diary(self) -> bool:
        may_be_journal = self.source.is_foreign and self.source.kind != SourceKind.DECISIONS
        may_be_journal = may_be_journal or (
            self.source.holds_items and names_a_period(self.source.path)
        )
        return self.source.is_diary or (may_be_journal and is_journal(self.document, self.roles))

    @cached_property
    def spans(self) -> list[Span]:
        kind = self.source.kind
        has_steps = self.is_diary or kind in (SourceKind.STATE, SourceKind.TODO)
        is_list = kind == SourceKind.TODO and "[ ]" not in self.text and "[x]" not in self.text
        return read_spans(self.document, self.roles, is_diary=has_steps, is_list=is_list)

    @cached_property
    def l0(self) -> L0 | None:
        l0 = read_l0(self.text) if self.source.role else None
        return l0 and l0._replace(text=mask_secrets(l0.text)[0])

    @cached_property
    def entries(self) -> list[Entry]:
        if not self.is_diary:
            return []
        return read_entries(self.document, self.spans, self.source, self.roles)

    @cached_property
    def mentions(self) -> list[Mention]:
        mentions = read_mentions(self.spans, self.source, self.roles, self.entries)
        return with_steps_handed_over(mentions, self.directives, self.roles)

    @cached_property
    def statements(self) -> list[Statement]:
        if not (self.is_diary or self.source.is_foreign):
            return []
        return read_statements(self.spans, self.source, self.entries, self.document.lines)

    @cached_property
    def quotes(self) -> list[Quote]:
        return read_quotes(self.spans, self.entries, self.mentions, self.document.lines)

    @cached_property
    def directives(self) -> list[DirectiveCopy]:
        if self.source.kind not in (SourceKind.ROLE, SourceKind.STRATEGY):
            return []
        return read_copies(self.document, self.source.path, self.source.role, self.roles)

    @cached_property
    def pieces(self) -> list[Piece]:
        """Without the L0 line, which the brief shows with the other roles' lines."""
        lines = list(self.document.lines)
        if l0 := self.l0:
            lines[l0.line - 1 : l0.end_line] = without_comment(lines, l0)
        is_work = self.source.kind != SourceKind.CONSTITUTION
        document = self.document._replace(lines=lines)
        return cut_into_pieces(document, self.mentions if is_work else [], self.directives)
