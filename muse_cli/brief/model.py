"""The brief as data. Hooks, MCP, JSON and `context` read this, and text is made from it last."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from muse_cli.memory.directive_states import Assignment
from muse_cli.memory.item_states import Item
from muse_cli.memory.l0 import StatusLine


class Alert(NamedTuple):
    code: str
    message: str

    def public(self) -> dict[str, Any]:
        return {"code": self.code, "message": self.message}


class Omission(NamedTuple):
    ref: str
    title: str
    tokens: int
    path: str = ""  # if it is a part of one file

    def public(self) -> dict[str, Any]:
        return {"ref": self.ref, "title": self.title, "tokens": self.tokens}


class Line(NamedTuple):
    """One or more printed lines. Those that quote the memory say from where."""

    text: str
    path: str = ""
    line: int = 0
    end_line: int = 0
    quoted: str = ""  # the source's own words, if they are shown whole


class Section(NamedTuple):
    title: str
    lines: list[Line]
    path: str = ""  # of the one file that it shows
    is_stable: bool = False  # it holds no clock or git state, so a prompt cache can keep it

    @property
    def text(self) -> str:
        body = "".join(line.text for line in self.lines)
        return f"\n== {self.title} ==\n{body}" if self.title else body


class Tokens(NamedTuple):
    budget: int | None
    used: int
    full_load: int

    def public(self) -> dict[str, Any]:
        return {"budget": self.budget, "used": self.used, "full_load": self.full_load}


class Brief(NamedTuple):
    role: str
    latest_tag: str | None
    sections: list[Section]
    l0: list[StatusLine]
    open_items: list[Item]
    directives: list[Assignment]
    warnings: list[Alert]
    omitted: list[Omission]
    tokens: Tokens

    @property
    def text(self) -> str:
        return render(self.sections)

    @property
    def quotations(self) -> list[Line]:
        return [line for section in self.sections for line in section.lines if line.quoted]

    def public(self) -> dict[str, Any]:
        from hashlib import sha256

        prefix = render(section for section in self.sections if section.is_stable)
        return {
            "role": self.role,
            "latest_tag": self.latest_tag,
            "text": self.text,
            "l0": self.l0,
            "open_items": self.open_items,
            "directives": self.directives,
            "warnings": self.warnings,
            "omitted": self.omitted,
            "tokens": self.tokens,
            "prefix_sha256": sha256(prefix.encode()).hexdigest(),
        }


def render(sections: Iterable[Section]) -> str:
    return "".join(section.text for section in sections)
