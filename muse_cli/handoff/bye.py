"""`muse bye`: the handoff."""

import json
from datetime import datetime, timedelta
from functools import partial
from typing import Any, NamedTuple

from muse_cli.errors import MuseError
from muse_cli.handoff.commit import COMMIT_PREFIX, commit_session
from muse_cli.handoff.fields import Handoff
from muse_cli.handoff.hints import name_likely_items, warn_of_another_open_role
from muse_cli.handoff.l0_refresh import Work, refresh_l0
from muse_cli.memory.checkpoints import drop_checkpoint
from muse_cli.memory.entries import KEPT_MARK, Entry
from muse_cli.memory.entry_format import KEPT_TITLE, git_section, written_sections
from muse_cli.memory.escaping import prose_lines
from muse_cli.memory.headings import priority_in, role_tag
from muse_cli.memory.items import item_key
from muse_cli.memory.l0 import fresh_l0, read_l0, write_l0
from muse_cli.memory.marks import strip_marks
from muse_cli.memory.pieces import DATED, HISTORY, ROLE_FILE_TOKENS
from muse_cli.memory.state import replace_state
from muse_cli.store import sessions
from muse_cli.store.drafts import Change, Draft, edit
from muse_cli.store.git import Git
from muse_cli.store.host_session import host_session_id
from muse_cli.store.index.catalog import Catalog
from muse_cli.store.roles import choose_role
from muse_cli.store.workspace import Workspace
from muse_cli.text.lines import first_invalid_line
from muse_cli.text.safe import one_line
from muse_cli.text.secrets import mask_secrets
from muse_cli.text.tokens import estimate_tokens
from muse_cli.text.words import short_id
from muse_cli.work.agenda import ranked, recent_days
from muse_cli.work.closing import close_everywhere, reopen_in_role_files, resolve_done
from muse_cli.work.old_logs import are_many_out_of_use
from muse_cli.work.writing import (
    day_texts,
    keep_in_log,
    kept_l0_lines,
    log_entry,
    new_text,
    work_record,
)

_FILE_FAULTS = ("too-large", "bad-encoding", "hard-link", "unreadable")


class ClosedSession(NamedTuple):
    role: str
    path: str | None  # of the entry; None if there was nothing to record
    line: int | None
    retry: bool
    closed: list[str]  # the words of the items that were ticked
    l0_before: str | None
    l0_after: str | None
    role_file_tokens: int
    state_replaced: bool = False
    archive_due: bool = False  # the role file is over budget, and has finished text
    old_logs_due: bool = False
    commit: str | None = None
    changes: tuple[Change, ...] = ()

    def public(self) -> dict[str, Any]:
        return {
            "role": self.role,
            "path": self.path,
            "line": self.line,
            "retry": self.retry,
            "closed": self.closed,
            "l0_before": self.l0_before,
            "l0_after": self.l0_after,
            "role_file_tokens": self.role_file_tokens,
            "state_replaced": self.state_replaced,
            "archive_due": self.archive_due,
            "old_logs_due": self.old_logs_due,
            "commit": self.commit,
            "changes": self.changes,
        }


def bye(
    workspace: Workspace,
    role: str | None,
    now: datetime,
    handoff: Handoff = Handoff(),  # noqa: B008 (immutable)
    *,
    commit: bool = False,
    dry_run: bool = False,
    host_id: str | None = None,
) -> ClosedSession:
    host_id = host_session_id() if host_id is None else host_id
    role = choose_role(workspace, role, now, writing=True, host_id=host_id)
    handoff = handoff.map_text(lambda text: new_text(workspace, text)).without_placeholders()
    handoff = handoff.with_state_boxes_as_work()
    warn_of_another_open_role(workspace, role, host_id, now)
    git = Git(workspace)
    git.prefetch()
    session = sessions.find_session(workspace, role, host_id)
    touched: set[str] = set()

    def plan(draft: Draft) -> ClosedSession:
        with Catalog(workspace) as catalog:
            closing = _Closing(catalog, draft, git, role, now, handoff, session)
            closed = closing.write()
            if commit and closed.retry:
                touched.update(closing.item_paths())
            return closed

    def plan_log_alone(draft: Draft) -> ClosedSession:
        with Catalog(workspace) as catalog:
            alone = handoff.for_log_alone()
            return _Closing(catalog, draft, git, role, now, alone, session).write_log_alone()

    save = partial(edit, workspace, dry_run=dry_run, closes=(role, host_id))
    try:
        closed, changes = save(plan)
    except MuseError as fault:
        if fault.code not in _FILE_FAULTS:
            raise
        # A file that cannot be changed must not cost the session its handoff.
        closed, changes = save(plan_log_alone)
        workspace.warn(fault.code, f"{fault.message}, so only the log was written. {fault.hint}")
    closed = closed._replace(changes=changes)
    if not dry_run:
        if commit:
            paths = {change.path for change in changes}
            # The first try may have died before committing.
            if closed.retry and closed.path and git.has_changes(workspace.locate(closed.path)):
                paths |= {closed.path, workspace.roles[role], *touched}
            closed = closed._replace(
                commit=commit_session(workspace, git, role, _title(handoff), paths)
            )
        sessions.close_session(workspace, git, role, host_id, now)
    git.close()
    return closed


def _title(handoff: Handoff) -> str:
    if handoff.title:
        return one_line(handoff.title)
    return "Handoff" if handoff.is_written else "Session"


class _Closing:
    """One try at the edits. Each step is safe to repeat, which is how a retry finishes the job."""

    def __init__(
        self,
        catalog: Catalog,
        draft: Draft,
        git: Git,
        role: str,
        now: datetime,
        handoff: Handoff,
        session: sessions.Session | None,
    ) -> None:
        self.catalog = catalog
        self.workspace = catalog.workspace
        self.draft = draft
        self.git = git
        self.role = role
        self.now = now
        self.handoff = handoff
        self.session = session
        self.role_path = self.workspace.roles[role]
        self.done = [resolve_done(catalog, role, text) for text in handoff.done]
        name_likely_items(catalog, role, [one.words for one in self.done if not one.item])
        self.next_keys = {item_key(text, self.workspace.roles): text for text in handoff.next}
        self.closing = [
            one.item for one in self.done if one.item and one.item[1] not in self.next_keys
        ]

    def item_paths(self) -> set[str]:
        """Where an earlier try may have ticked or reopened something."""
        keys = {item_key(one.words, self.workspace.roles) for one in self.done}
        copies = (self.catalog.items.mentions(key=key) for key in {*keys, *self.next_keys})
        return {one.path for found in copies for one in found}

    def write(self) -> ClosedSession:
        draft, path = self.draft, self.role_path
        if line := first_invalid_line(draft.read(path)):  # before its words are copied
            raise MuseError(
                "bad-encoding", f"{path}:{line} is not valid UTF-8", "Save it as UTF-8."
            )
        before = read_l0(draft.read(path))
        words, kept_words = self.new_l0(before.text if before else None)
        kept = kept_l0_lines(kept_words)
        if old_state := self.with_state(draft.read(path))[1]:
            kept += ([""] if kept else []) + old_state
        mark = self.mark()
        earlier = self.earlier_try(mark)
        # The log goes first: it holds the words that are about to leave the role file.
        if earlier:
            place: tuple[str, int] | None = (earlier.path, earlier.line)
            logged = draft.read(earlier.path)
            if not all(line in logged for line in kept):
                keep_in_log(self.workspace, draft, self.now, self.role, kept)
        else:
            place = self.write_entry(mark, kept)
        ticked = [
            one.words for one in self.done if one.item in self.closing and self.is_open(*one.item)
        ]
        close_everywhere(self.catalog, draft, self.closing)
        for key, text in self.next_keys.items():
            reopen_in_role_files(self.catalog, draft, self.owner_of(text), key)
        text = self.with_state(draft.read(path))[0]
        state_replaced = text != draft.read(path)
        draft.write(path, write_l0(text, words) if words else text)
        tokens = estimate_tokens(draft.read(path))
        return ClosedSession(
            role=self.role,
            path=place[0] if place else None,
            line=place[1] if place else None,
            retry=earlier is not None,
            closed=ticked,
            l0_before=before.text if before else None,
            l0_after=words or None,
            role_file_tokens=tokens,
            state_replaced=state_replaced,
            archive_due=self.is_archive_due(tokens),
            old_logs_due=are_many_out_of_use(self.catalog, self.now.date(), self.git.branch),
        )

    def write_log_alone(self) -> ClosedSession:
        mark = self.mark()
        earlier = self.earlier_try(mark)
        place = (earlier.path, earlier.line) if earlier else self.write_entry(mark, [])
        path, line = place or (None, None)
        return ClosedSession(self.role, path, line, earlier is not None, [], None, None, 0)

    def owner_of(self, text: str) -> str:
        return role_tag(text, self.workspace.roles)[0] or self.role

    def is_open(self, role: str, key: str) -> bool:
        return bool(self.catalog.items.open(key=key, role=role))

    def with_state(self, text: str) -> tuple[str, list[str]]:
        if self.handoff.state is None:
            return text, []
        file = self.workspace.memory_file(self.role_path, text)
        return replace_state(file, prose_lines(self.handoff.state))

    def new_l0(self, old: str | None) -> tuple[str, list[str]]:
        handoff, tag = self.handoff, self.git.latest_tag
        work = Work(
            open_items=self.work_left(),
            just_done=[
                one.words for one in self.done if item_key(one.words, ()) not in self.next_keys
            ],
            is_closed=self.was_closed,
            issues=handoff.issue,
        )
        return refresh_l0(
            old or fresh_l0(tag),
            tag.version if tag else None,
            handoff.priority,
            handoff.status,
            work,
        )

    def work_left(self) -> list[tuple[int | None, str]]:
        """The role's open items once this handoff is written, the most pressing first."""
        gone = {key for _, key in self.closing} | self.next_keys.keys()
        since = min(recent_days(self.catalog, self.role, self.now.date().isoformat()), default="")
        of_role = partial(self.catalog.items.open, role=self.role)
        in_files = [item for path in self.workspace.roles.values() for item in of_role(path=path)]
        live = {*in_files, *of_role(priority=1), *of_role(since=since)}
        # Words that could not be decoded must not be copied into the L0 line.
        items = ranked(
            [one for one in live if not (one.checklist or one.maybe_done or "\ufffd" in one.text)]
        )
        filed = {item.key: item.priority for item in items}
        steps = []
        for key, text in self.next_keys.items():
            level = 0 if strip_marks(text).startswith(("🔴", "🚨")) else priority_in(text)
            if self.owner_of(text) == self.role:
                steps.append(
                    (filed.get(key) if level is None else level, one_line(strip_marks(text)))
                )
        older = [
            (item.priority, mask_secrets(item.text)[0]) for item in items if item.key not in gone
        ]
        return sorted(steps + older, key=lambda work: 4 if work[0] is None else work[0])

    def was_closed(self, key: str) -> bool:
        of_role = partial(self.catalog.items.mentions, role=self.role)
        copies = of_role(key_prefix=key[:-1]) if key.endswith("…") else of_role(key=key)
        return bool(copies) and not any(
            one.key in self.next_keys or self.is_open(self.role, one.key) for one in copies
        )

    def mark(self) -> str:
        """The same for the same role, input and commit, with no `resume` between."""
        session, git = self.session, self.git
        head = git.head_before(COMMIT_PREFIX) if git.head else ""
        dirty = None if self.handoff.is_written else sessions.dirty_signatures(self.workspace, git)
        facts = json.dumps(
            [self.role, self.handoff, head, git.branch, (session and session.nonce) or "", dirty]
        )
        return short_id(facts) + short_id(facts[::-1])

    def earlier_try(self, mark: str) -> Entry | None:
        yesterday, today = ((self.now.date() - timedelta(days)).isoformat() for days in (1, 0))
        entries = self.catalog.logs.entries(author=self.role, since=yesterday, until=today)
        for age, entry in enumerate(entries):
            if entry.mark.endswith(mark) and (entry.date == today or not age):
                # A step that was closed since and is asked for again is news, not a retry.
                logged = [
                    self.catalog.items.mentions(key=key, in_role_file=False)
                    for key in self.next_keys
                ]
                return entry if all(copies[-1].is_open for copies in logged if copies) else None
        return None

    def write_entry(self, mark: str, kept: list[str]) -> tuple[str, int] | None:
        handoff = self.handoff
        commits, files = session_work(self.catalog, self.git, self.role, self.session)
        if not (handoff.is_written or commits or files or kept):
            return None
        if self.session:  # this entry says all that the session's checkpoint did
            for log, text in day_texts(self.workspace, self.draft, self.now.date().isoformat()):
                self.draft.write(log, drop_checkpoint(text, self.session.mark, commits))
        texts = {**handoff._asdict(), "done": [one.words for one in self.done]}
        sections = [
            *written_sections(texts),
            git_section(self.git.branch, self.git.head, commits, files),
            (KEPT_TITLE, kept),
        ]
        marker = f"{'bye' if handoff.is_written else 'auto'} {mark}"
        if not (handoff.is_written or commits or files):
            marker = f"auto {KEPT_MARK}-{mark}"
        return log_entry(
            self.workspace, self.draft, self.now, self.role, _title(handoff), marker, sections
        )

    def is_archive_due(self, tokens: int) -> bool:
        """The cached grades settle most cases, and spare parsing the file again."""
        pieces = self.catalog.pieces(self.role_path) if tokens > ROLE_FILE_TOKENS else []
        finished = {
            grade: sum(one.tokens for one in pieces if one.grade == grade)
            for grade in (DATED, HISTORY)
        }
        if finished[HISTORY] > ROLE_FILE_TOKENS or not any(finished.values()):
            return any(finished.values())
        from muse_cli.work.archive import archivable

        return bool(archivable(self.catalog, self.role, self.draft.read(self.role_path)))


def session_work(
    catalog: Catalog, git: Git, role: str, session: sessions.Session | None
) -> tuple[list[tuple[str, str]], list[str]]:
    """The commits and the changed files since `resume`; with no session, since the last entry."""
    if session:
        commits = git.commits_since(session.head, f"@{int(session.started)}")
    else:
        last = catalog.logs.entries(author=role, names_commit=True, branches=[git.branch], limit=1)
        commits = git.commits_since(last[0].head, f"{last[0].date} {last[0].time}") if last else []
    return work_record(catalog.workspace, git, session, commits)
