"""The edits of one `bye`."""

import json
from datetime import datetime, timedelta

from muse_cli.errors import MuseError
from muse_cli.handoff.commit import COMMIT_PREFIX
from muse_cli.handoff.fields import Handoff
from muse_cli.handoff.hints import name_likely_items
from muse_cli.handoff.result import ClosedSession
from muse_cli.memory.checkpoints import drop_checkpoint
from muse_cli.memory.entries import KEPT_MARK, Entry
from muse_cli.memory.entry_format import KEPT_TITLE, Marker, git_section, written_sections
from muse_cli.memory.escaping import prose_lines
from muse_cli.memory.headings import role_tag
from muse_cli.memory.item_states import open_item
from muse_cli.memory.items import item_id, item_key
from muse_cli.memory.l0 import fresh_l0, read_l0, write_l0
from muse_cli.memory.pending import pending_sections
from muse_cli.memory.pieces import DATED, HISTORY, ROLE_FILE_TOKENS
from muse_cli.memory.state import replace_state, state_mark
from muse_cli.store import sessions
from muse_cli.store.drafts import Draft
from muse_cli.store.git import Git
from muse_cli.store.index.catalog import Catalog
from muse_cli.text.lines import first_invalid_line
from muse_cli.text.safe import one_line
from muse_cli.text.tokens import estimate_tokens
from muse_cli.text.words import short_id
from muse_cli.work.catching_up import catch_up
from muse_cli.work.closing import close_everywhere, ids_to_log, reopen_in_role_files, resolve_done
from muse_cli.work.finding import own_id_for, threads_worded
from muse_cli.work.l0_refresh import refresh_l0
from muse_cli.work.old_logs import are_many_out_of_use
from muse_cli.work.outlook import refresh_status_lines, work_after
from muse_cli.work.state_age import state_age, state_stamp
from muse_cli.work.tidying import why_tidy
from muse_cli.work.waiting import children
from muse_cli.work.writing import (
    day_texts,
    keep_in_log,
    kept_l0_lines,
    log_entry,
    work_record,
)


def title_of(handoff: Handoff) -> str:
    if handoff.title:
        return one_line(handoff.title)
    return "Handoff" if handoff.is_written else "Session"


class Closing:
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
        name_likely_items(catalog, role, [one.words for one in self.done if not one.thread])
        self.opened = (*handoff.next, *handoff.issue)
        self.again = [
            (thread, text)
            for text in self.opened
            for thread in threads_worded(catalog, self.owner_of(text), text)[:1]
        ]
        staying = {thread.id for thread, _ in self.again}
        self.closing = [
            one.thread for one in self.done if one.thread and one.thread.id not in staying
        ]
        self.ticked = list(filter(None, map(open_item, self.closing)))
        ids = {text: own_id_for(catalog, self.owner_of(text), text) for text in self.opened}
        self.own_ids = {text: identity for text, identity in ids.items() if identity}

    def write(self) -> ClosedSession:
        draft, path = self.draft, self.role_path
        if line := first_invalid_line(draft.read(path)):  # before its words are copied
            raise MuseError(
                "bad-encoding", f"{path}:{line} is not valid UTF-8", "Save it as UTF-8."
            )
        before = draft.memory_file(path).l0
        catch_up(self.catalog, draft, self.now)
        words, kept_words = self.new_l0()
        kept = kept_l0_lines(kept_words)
        if old_state := self.with_state(draft.read(path))[1]:
            kept += ([""] if kept else []) + old_state
        # The log goes first: it holds the words that are about to leave the role file.
        closed = self.write_entry(kept)
        close_everywhere(draft, self.closing)
        reopen_in_role_files(draft, self.again)
        text = self.with_state(draft.read(path))[0]
        state_replaced = text != draft.read(path)
        draft.write(path, write_l0(text, words) if words else text)
        handed = [(self.owner_of(one), "issue", one) for one in self.handoff.issue]
        refresh_status_lines(
            self.catalog, draft, self.now, self.ticked, opened=handed, but_for=self.role
        )
        tokens = estimate_tokens(draft.read(path))
        return closed._replace(
            l0_before=before.text if before else None,
            l0_after=words or None,
            role_file_tokens=tokens,
            state_replaced=state_replaced,
            archive_due=self.is_archive_due(tokens),
            old_logs_due=are_many_out_of_use(self.catalog, self.now.date(), self.git.branch),
        )

    def write_log_alone(self) -> ClosedSession:
        return self.write_entry([], is_pending=True)

    def owner_of(self, text: str) -> str:
        return role_tag(text, self.workspace.roles, ())[0] or self.role

    def with_state(self, text: str) -> tuple[str, list[str]]:
        if self.handoff.state is None:
            return text, []
        file = self.workspace.memory_file(self.role_path, text)
        return replace_state(file, prose_lines(self.handoff.state))

    def new_l0(self) -> tuple[str, list[str]]:
        handoff, tag = self.handoff, self.git.latest_tag
        old = read_l0(self.draft.read(self.role_path))
        work = work_after(
            self.catalog,
            self.role,
            self.now.date().isoformat(),
            gone=self.ticked,
            done=[one.words for one in self.done],
            steps=handoff.next,
            issues=handoff.issue,
        )
        text = (old and old.text) or fresh_l0(tag)
        return refresh_l0(
            text, tag.version if tag else None, handoff.priority, handoff.status, work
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
            is_last = not any(one.kind == "written" for one in entries[:age])
            if entry.mark.endswith(mark) and is_last and (entry.date == today or not age):
                # Work that was closed or reopened since, and is named again, is news.
                logged = [
                    [one for one in thread.copies if not one.in_role_file]
                    for thread, _ in self.again
                ]
                is_as_left = all(copies[-1].is_open for copies in logged if copies)
                reopened = (
                    one
                    for one in self.ticked
                    if not one.in_role_file and one.rank > entry.moment + "~"
                )
                return entry if is_as_left and not any(reopened) else None
        return None

    def write_entry(self, kept: list[str], *, is_pending: bool = False) -> ClosedSession:
        mark = self.mark()
        if earlier := self.earlier_try(mark):
            place: tuple[str, int] | None = earlier.path, earlier.line
            if not all(line in self.draft.read(earlier.path) for line in kept):
                keep_in_log(self.workspace, self.draft, self.now, self.role, kept)
        else:
            place = self.new_entry(mark, kept, is_pending)
        path, line = place or (None, None)
        more = int(self.handoff.is_written and not earlier)
        age = state_age(self.catalog, self.git, self.role, self.now.date(), more=more)
        roles = self.workspace.roles
        return ClosedSession(
            role=self.role,
            path=path,
            line=line,
            retry=earlier is not None,
            closed=[one.text for one in self.ticked],
            l0_before=None,
            l0_after=None,
            role_file_tokens=0,
            tidy_due=why_tidy(self.catalog, self.role, self.now),
            old_state=age.words if age and self.handoff.state is None else "",
            is_pending=is_pending,
            opened=[
                (
                    self.own_ids.get(text) or item_id(self.owner_of(text), item_key(text, roles)),
                    text,
                )
                for text in self.handoff.issue
            ],
            children=children(self.catalog, self.ticked),
        )

    def new_entry(self, mark: str, kept: list[str], is_pending: bool) -> tuple[str, int] | None:
        handoff = self.handoff
        commits, files = session_work(self.catalog, self.git, self.role, self.session)
        waiting = (
            pending_sections(handoff.state, handoff.priority, handoff.status) if is_pending else []
        )
        has_work = handoff.is_written or commits or files
        if not (has_work or kept or handoff.state or any(lines for _, lines in waiting)):
            return None
        if self.session:  # this entry says all that the session's checkpoint did
            for log, text in day_texts(self.workspace, self.draft, self.now.date().isoformat()):
                self.draft.write(log, drop_checkpoint(text, self.session.mark, commits))
        texts = {**handoff._asdict(), "done": [one.words for one in self.done]}
        sections = [
            *written_sections(texts, self.own_ids | ids_to_log(self.done)),
            *waiting,
            git_section(self.git.branch, self.git.head, commits, files),
            (KEPT_TITLE, kept),
        ]
        state = handoff.state and state_mark(prose_lines(handoff.state))
        marker = Marker(
            "bye" if handoff.is_written else "auto",
            mark if has_work else f"{KEPT_MARK}-{mark}",
            state_stamp(state, self.git.latest_tag) if state else "",
            is_pending,
        )
        title = title_of(handoff)
        return log_entry(self.workspace, self.draft, self.now, self.role, title, marker, sections)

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
