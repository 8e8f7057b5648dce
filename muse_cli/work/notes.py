"""`muse note` and `muse remember`, and striking through what they supersede."""

from datetime import datetime
from typing import Any, NamedTuple

from muse_cli.errors import MuseError, UsageError
from muse_cli.markdown.document import append_lines
from muse_cli.memory.entry_format import written_sections
from muse_cli.memory.escaping import prose_lines
from muse_cli.memory.item_edits import strike
from muse_cli.memory.kinds import STATEMENT_KINDS
from muse_cli.memory.lessons import LESSON_KINDS, Lesson, lesson_line, read_lessons
from muse_cli.memory.statements import Statement, statement_id
from muse_cli.store.drafts import Change, Draft, edit
from muse_cli.store.index.catalog import Catalog
from muse_cli.store.roles import choose_role
from muse_cli.store.sources import lessons_path
from muse_cli.store.workspace import Workspace
from muse_cli.text.lines import Splice, splice, split_lines
from muse_cli.text.safe import shorten
from muse_cli.text.words import short_id, similar, terms, words_key
from muse_cli.work.closing import close_everywhere, resolve_done
from muse_cli.work.history import archived_statements
from muse_cli.work.writing import log_entry, new_text, required_text

NOTE_KINDS = ("done", *STATEMENT_KINDS)


class Saved(NamedTuple):
    id: str | None  # for a decision, rejected option, issue or lasting entry
    kind: str
    path: str
    line: int
    duplicate: bool
    superseded: list[str]  # each place that was struck through
    changes: tuple[Change, ...] = ()

    def public(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "kind": self.kind,
            "path": self.path,
            "line": self.line,
            "duplicate": self.duplicate,
            "superseded": self.superseded,
            "changes": self.changes,
        }


def note(
    workspace: Workspace,
    text: str,
    now: datetime,
    *,
    role: str | None = None,
    kind: str | None = None,
    title: str | None = None,
    keeps_lines: bool = False,
    supersedes: str | None = None,
    dry_run: bool = False,
) -> Saved:
    """Add to today's log. It never displaces the handoff, and a retry adds nothing."""
    section = _kind(kind, NOTE_KINDS) if kind else "decision" if supersedes else "notes"
    author = choose_role(workspace, role, now, writing=True)
    text = required_text(workspace, text, "note")
    heading = new_text(workspace, title or "") or "Note"
    identity = statement_id(text) if section in STATEMENT_KINDS else None
    mark = short_id(section, text) + short_id(heading, text[::-1], supersedes or "")

    def plan(draft: Draft) -> Saved:
        with Catalog(workspace) as catalog:
            old = _Superseded(catalog, draft, supersedes, identity)
            done = resolve_done(catalog, author, text) if section == "done" else None
            today = now.date().isoformat()
            same = catalog.logs.entries(author=author, since=today, until=today, mark=mark, limit=1)
            is_struck = identity and not all(
                one.holds for one in catalog.logs.statements(identity=identity, limit=1)
            )
            if is_repeat := bool(same and not is_struck):
                path, line = same[0].path, same[0].line
            else:
                sections = written_sections({section: [done.words if done else text]})
                if keeps_lines and section == "notes" and "\n" in text:
                    sections = [(sections[0][0], prose_lines(text))]
                path, line = log_entry(
                    workspace, draft, now, author, heading, f"note {mark}", sections
                )
            if done and done.item:
                close_everywhere(catalog, draft, [done.item])
            struck = old.strike(identity or f"{path}:{line}")
        return Saved(identity, section.removesuffix("s"), path, line, is_repeat, struck)

    saved, changes = edit(workspace, plan, dry_run=dry_run)
    return saved._replace(changes=changes)


def remember(
    workspace: Workspace,
    text: str,
    now: datetime,
    *,
    kind: str = "fact",
    supersedes: str | None = None,
    dry_run: bool = False,
) -> Saved:
    """Add to MEMORIES.md, unless it already says so."""
    kind = _kind(kind, LESSON_KINDS)
    text = required_text(workspace, text, "entry")
    identity, path = statement_id(text), lessons_path(workspace)

    def plan(draft: Draft) -> Saved:
        with Catalog(workspace) as catalog:
            old = _Superseded(catalog, draft, supersedes, identity)
            content = draft.read(path)
            holding = [one for one in read_lessons(content) if one.holds]
            same = next((one for one in holding if statement_id(one.text) == identity), None)
            if not same:
                _warn_if_similar(workspace, text, [one for one in holding if one.id != old.id])
                lines = [lesson_line(text, kind, now.date().isoformat())]
                ends_in_list = content.rstrip().rpartition("\n")[2].startswith("- ")
                new = lines if content.strip() else ["# Memories", "", *lines]
                draft.write(path, append_lines(content, new, gap=not ends_in_list))
            line = same.line if same else len(split_lines(draft.read(path)))
            identity_now = same.id if same else identity
            return Saved(identity_now, kind, path, line, bool(same), old.strike(identity_now))

    saved, changes = edit(workspace, plan, dry_run=dry_run)
    return saved._replace(changes=changes)


def _kind(kind: str, kinds: tuple[str, ...]) -> str:
    if kind.strip().lower() not in kinds:
        raise UsageError(
            "usage", f"there is no kind {kind[:40]!r}", f"Use one of: {', '.join(kinds)}."
        )
    return kind.strip().lower()


def _warn_if_similar(workspace: Workspace, text: str, lessons: list[Lesson]) -> None:
    new = terms(words_key(text))
    for lesson in [one for one in lessons if similar(new, terms(words_key(one.text)))][-1:]:
        hint = f"If it no longer holds, run this again with --supersedes {lesson.id}"
        workspace.warn("similar", f"{lesson.id} is similar: {shorten(lesson.text, 80)}. {hint}")


class _Superseded:
    """Every copy of one decision or lasting entry, named by its id or its exact words."""

    def __init__(
        self, catalog: Catalog, draft: Draft, name: str | None, successor: str | None
    ) -> None:
        self.workspace = catalog.workspace
        self.draft = draft
        self.lessons_path = lessons_path(self.workspace)
        self.id = ""
        self.logs: list[str] = []
        if name is None:
            return
        wanted = (name.strip().strip("[]").lower(), statement_id(name))
        lessons = [one for one in read_lessons(draft.read(self.lessons_path)) if one.id in wanted]
        logged = [one for name in set(wanted) for one in catalog.logs.statements(identity=name)]
        statements = logged or ([] if lessons else self._archived(wanted))
        found: list[Lesson | Statement] = [*lessons, *statements]
        if not found:
            hint = "Nothing was changed. The brief shows each id; exact words do too."
            raise MuseError(
                "unknown-id", f"no decision or entry is called {shorten(name, 60)!r}", hint
            )
        if (
            len({words_key(one.text) for one in statements}) > 1
            or len({one.id for one in found}) > 1
        ):
            raise MuseError(
                "ambiguous-id",
                f"{name!r} names several entries",
                "Strike the old one through by hand.",
            )
        self.id = found[0].id
        if self.id == successor:
            raise MuseError("same-entry", "an entry cannot supersede itself", "Change the words.")
        self.logs = sorted({one.path for one in statements})

    def strike(self, successor: str) -> list[str]:
        if not self.id:
            return []
        places = []
        for path in (*self.logs, self.lessons_path):
            text = self.draft.read(path)
            entries = (
                read_lessons(text)
                if path == self.lessons_path
                else self.draft.memory_file(path).statements
            )
            old = [one for one in entries if one.id == self.id and one.holds]
            lines, remark = split_lines(text), f"(superseded by {successor})"
            edits = [
                Splice(
                    one.line - 1, one.end_line, strike(lines[one.line - 1 : one.end_line], remark)
                )
                for one in old
            ]
            if edits:
                self.draft.write(path, splice(text, edits))
            places += [f"{path}:{one.line}" for one in old]
        return places

    def _archived(self, wanted: tuple[str, str]) -> list[Statement]:
        return [one for one in archived_statements(self.workspace) if one.id in wanted]
