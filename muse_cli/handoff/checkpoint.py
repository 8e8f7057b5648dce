"""The checkpoint: what git knows of a session that has written no handoff."""

from datetime import datetime, timedelta

from muse_cli.errors import MuseError
from muse_cli.memory.checkpoints import (
    TITLE,
    drop_checkpoint,
    has_checkpoint,
    update_checkpoint,
)
from muse_cli.memory.entry_format import Marker, git_section
from muse_cli.store.drafts import Draft, edit
from muse_cli.store.git import Git
from muse_cli.store.sessions import Session
from muse_cli.store.workspace import Workspace
from muse_cli.text.secrets import mask_secrets
from muse_cli.work.writing import day_texts, log_entry, work_record

_LOCK_SECONDS = 0.5
_LONGEST_SESSION_DAYS = 60


def checkpoint(workspace: Workspace, git: Git, session: Session, now: datetime) -> None:
    """Write the session's one entry, or bring it up to date. It needs no catalog, so is quick."""
    if not (session.is_open or _log_with_checkpoint(workspace, Draft(workspace), session, now)):
        return
    git.prefetch(tags=False)
    since = git.commits_since(session.head, f"@{int(session.started)}")
    commits, files = work_record(workspace, git, session, since)
    title, facts = git_section(git.branch, git.head, commits, files)
    section = title, [mask_secrets(line)[0] for line in facts]
    git.close()
    for notice in workspace.notices:
        if notice.code == "git":  # half an answer must not replace a whole one
            raise MuseError("git", f"no checkpoint was written: {notice.message.rstrip('.')}")

    def plan(draft: Draft) -> None:
        path = _log_with_checkpoint(workspace, draft, session, now)
        if path and (commits or files):
            draft.write(
                path, update_checkpoint(draft.read(path), session.mark, commits, section[1])
            )
        elif path:  # the work was undone
            draft.write(path, drop_checkpoint(draft.read(path), session.mark, commits))
        elif commits or files:
            log_entry(
                workspace, draft, now, session.role, TITLE, Marker("auto", session.mark), [section]
            )

    edit(workspace, plan, patience=_LOCK_SECONDS, automatic=True)


def _log_with_checkpoint(
    workspace: Workspace, draft: Draft, session: Session, now: datetime
) -> str | None:
    """A session that runs past midnight keeps its entry where it began."""
    days = int(max(now.timestamp() - session.started, 0) // 86_400) + 2
    for age in range(min(days, _LONGEST_SESSION_DAYS)):
        for path, text in day_texts(workspace, draft, (now.date() - timedelta(age)).isoformat()):
            if has_checkpoint(text, session.mark):
                return path
    return None
