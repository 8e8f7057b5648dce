"""`muse note` and `muse remember`."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from muse_cli.errors import MuseError, UsageError
from muse_cli.memory.entries import KEPT_MARK
from muse_cli.memory.entry_format import SECTION_TITLES, Marker, Section, written_sections
from muse_cli.memory.escaping import list_text, prose_lines
from muse_cli.memory.headings import role_tag
from muse_cli.memory.item_states import open_item
from muse_cli.memory.items import item_id, item_key
from muse_cli.memory.kinds import STATEMENT_KINDS, Kind
from muse_cli.memory.layouts.native import BRANCH_LESSONS
from muse_cli.memory.lessons import LESSON_KINDS, Lesson, lesson_line
from muse_cli.memory.statements import same_words, statement_id, twin_id
from muse_cli.store.drafts import Change, Draft, edit
from muse_cli.store.git import Git
from muse_cli.store.index.catalog import Catalog
from muse_cli.store.roles import choose_role
from muse_cli.store.sources import lessons_path
from muse_cli.store.workspace import Workspace
from muse_cli.text.lines import split_lines
from muse_cli.text.safe import shorten
from muse_cli.text.words import short_id, similar, terms, words_key
from muse_cli.work.catching_up import must_defer
from muse_cli.work.closing import close_everywhere, ids_to_log, reopen_in_role_files, resolve_done
from muse_cli.work.finding import own_id_for, threads_worded
from muse_cli.work.lasting import add_lessons, all_lessons
from muse_cli.work.outlook import refresh_status_lines
from muse_cli.work.superseding import Superseded, statements_called
from muse_cli.work.writing import (
    branch_mark,
    day_texts,
    log_entry,
    new_text,
    refuse_in_rebase,
    required_text,
)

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
    supersedes: Sequence[str] = (),
    dry_run: bool = False,
) -> Saved:
    """Add to today's log. It never displaces the handoff, and a retry adds nothing."""
    section = _kind(kind, NOTE_KINDS) if kind else "decision" if supersedes else "notes"
    author = choose_role(workspace, role, now, writing=True)
    text = required_text(workspace, text, "note")
    heading = new_text(workspace, title or "") or "Note"
    mark = short_id(author, section, text) + short_id(heading, text[::-1], *supersedes)

    def save(draft: Draft, sections: list[Section], *, is_pending: bool = False) -> Saved:
        earlier = _earlier_try(workspace, draft, now, mark, sections)
        marker = Marker("note", mark, is_pending=is_pending)
        path, line = earlier or log_entry(workspace, draft, now, author, heading, marker, sections)
        return Saved(None, section.removesuffix("s"), path, line, bool(earlier), [])

    def plan_plain(draft: Draft) -> Saved:
        """It needs no catalog, and so costs the same however long the logs are."""
        if keeps_lines and "\n" in text:
            return save(draft, [(SECTION_TITLES[section], prose_lines(text))])
        return save(draft, written_sections({section: [text]}))

    def plan(draft: Draft) -> Saved:
        with Catalog(workspace) as catalog:
            old = Superseded(catalog, draft, supersedes, text)
            if section == "done":
                saved = _note_done(catalog, draft, now, author, text, save)
            elif section == "issue":
                saved = _note_issue(catalog, draft, now, author, text, save)
            else:
                saved = save(draft, written_sections({section: [text]}))
                saved = saved._replace(id=_logged_id(catalog, text))
            return saved._replace(superseded=old.strike(saved.id or f"{saved.path}:{saved.line}"))

    saved, changes = edit(workspace, plan_plain if section == "notes" else plan, dry_run=dry_run)
    return saved._replace(changes=changes)


def _earlier_try(
    workspace: Workspace, draft: Draft, now: datetime, mark: str, sections: list[Section]
) -> tuple[str, int] | None:
    """A retry has nothing written in between, and finds its words as it left them."""
    for path, log in day_texts(workspace, draft, now.date().isoformat()):
        before, found, after = log.rpartition(f"<!-- muse:note {mark}")
        later_entries = after.count("\n## ") - after.count(f"<!-- muse:auto {KEPT_MARK}")
        typed = [one for one in split_lines(after.partition("\n## ")[0])[1:] if one.strip()]
        is_as_left = len(typed) <= sum(1 + len(lines) for _, lines in sections)
        if (
            found
            and is_as_left
            and not (later_entries or "- [x]" in after or "~~ (superseded" in after)
        ):
            return path, len(split_lines(before))
    return None


def _note_done(
    catalog: Catalog, draft: Draft, now: datetime, role: str, text: str, save: Callable[..., Saved]
) -> Saved:
    done, is_pending = (
        resolve_done(catalog, role, text),
        must_defer(catalog, Git(catalog.workspace)),
    )
    sections = written_sections({"done": [done.words]}, ids_to_log([done]))
    saved = save(draft, sections, is_pending=is_pending)
    if done.thread and not is_pending:
        close_everywhere(draft, [done.thread])
        refresh_status_lines(catalog, draft, now, list(filter(None, [open_item(done.thread)])))
    return saved


def _note_issue(
    catalog: Catalog, draft: Draft, now: datetime, role: str, text: str, save: Callable[..., Saved]
) -> Saved:
    roles, is_pending = catalog.workspace.roles, must_defer(catalog, Git(catalog.workspace))
    owner = role_tag(text, roles, ())[0] or role
    own_id = own_id_for(catalog, owner, text)
    sections = written_sections({"issue": [text]}, {text: own_id} if own_id else {})
    saved = save(draft, sections, is_pending=is_pending)
    if not is_pending:
        reopen_in_role_files(
            draft, [(one, text) for one in threads_worded(catalog, owner, text)[:1]]
        )
        refresh_status_lines(catalog, draft, now, [], opened=[(owner, Kind.ISSUE, text)])
    return saved._replace(id=own_id or item_id(owner, item_key(text, roles)))


def _logged_id(catalog: Catalog, text: str) -> str:
    saved = list_text(text.removeprefix("- "))
    holders = catalog.logs.called(statement_id(saved))
    is_taken = holders and same_words(holders[0].text) != same_words(saved)
    return twin_id(saved) if is_taken else statement_id(saved)


def remember(
    workspace: Workspace,
    text: str | None,
    now: datetime,
    *,
    kind: str | None = None,
    source: str | None = None,
    supersedes: Sequence[str] = (),
    dry_run: bool = False,
) -> Saved:
    """Add to MEMORIES.md, unless it already says so. `source` names a statement to make last."""
    if (text is None) == (source is None):
        raise UsageError("usage", "give either the words to save or --from", "Use one of them.")
    chosen = _kind(kind or ("decision" if source else "fact"), LESSON_KINDS)
    typed = "" if text is None else required_text(workspace, text, "entry")
    git = Git(workspace)
    refuse_in_rebase(git)
    path = lessons_path(workspace)
    if workspace.config.branch_logs and not git.is_on_default_branch:
        path = f"{BRANCH_LESSONS}/{now.date()}-{branch_mark(workspace, git)}.md"

    def plan(draft: Draft) -> Saved:
        with Catalog(workspace) as catalog:
            words, identity = _lasting(catalog, source) if source else (typed, statement_id(typed))
            old = Superseded(catalog, draft, supersedes, words)
            lessons = all_lessons(workspace, draft.read)
            holding = [one for one in lessons if one.holds]
            alike = (one for one in holding if statement_id(one.text) == statement_id(words))
            same = next((one for one in alike if same_words(one.text) == same_words(words)), None)
            if same:
                return Saved(same.id, chosen, same.path, same.line, True, old.strike(same.id))
            if any(
                one.id == identity and same_words(one.text) != same_words(words) for one in lessons
            ):
                identity = twin_id(words)
            _warn_if_similar(workspace, words, [one for one in holding if one.id not in old.ids])
            add_lessons(draft, path, [lesson_line(words, chosen, now.date().isoformat(), identity)])
            line = len(split_lines(draft.read(path)))
            return Saved(identity, chosen, path, line, False, old.strike(identity))

    saved, changes = edit(workspace, plan, dry_run=dry_run)
    return saved._replace(changes=changes)


def _lasting(catalog: Catalog, identity: str) -> tuple[str, str]:
    """A statement's words, with what they need to stand alone, and its id."""
    wanted = identity.strip().strip("[]").lower()
    copies = statements_called(catalog, wanted)
    if not copies:
        hint = "Nothing was changed. See: muse log --kind decision"
        raise MuseError("unknown-id", f"no decision is called {shorten(identity, 60)!r}", hint)
    if not copies[0].holds:
        raise MuseError("superseded", f"{wanted} no longer holds", f"See: muse show {wanted}")
    one = copies[0]
    lead = "Rejected: " if one.kind == Kind.REJECTED else ""
    return lead + (f"{one.subject}: " if one.subject else "") + one.text, wanted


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
