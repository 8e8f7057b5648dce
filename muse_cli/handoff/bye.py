"""`muse bye`: the handoff."""

from datetime import datetime
from functools import partial

from muse_cli.errors import MuseError
from muse_cli.handoff.closing import Closing, title_of
from muse_cli.handoff.commit import commit_session
from muse_cli.handoff.fields import Handoff
from muse_cli.handoff.hints import warn_of_another_open_role
from muse_cli.handoff.result import ClosedSession
from muse_cli.store import sessions
from muse_cli.store.drafts import Draft, edit
from muse_cli.store.git import Git
from muse_cli.store.host_session import host_session_id
from muse_cli.store.index.catalog import Catalog
from muse_cli.store.roles import choose_role
from muse_cli.store.workspace import Workspace
from muse_cli.store.written import forget_written
from muse_cli.work.aside import bring_in
from muse_cli.work.catching_up import must_defer
from muse_cli.work.writing import (
    new_text,
)

_FILE_FAULTS = ("too-large", "bad-encoding", "hard-link", "unreadable", "hidden")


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
    if not dry_run:
        bring_in(workspace, git)

    def plan(draft: Draft, *, log_alone: bool = False) -> ClosedSession:
        with Catalog(workspace) as catalog:
            closing = Closing(catalog, draft, git, role, now, handoff, session)
            return (
                closing.write_log_alone()
                if log_alone or must_defer(catalog, git)
                else closing.write()
            )

    save = partial(edit, workspace, dry_run=dry_run, closes=(role, host_id))
    try:
        closed, changes = save(plan)
    except MuseError as fault:
        if fault.code not in _FILE_FAULTS:
            raise
        # A file that cannot be changed must not cost the session its handoff.
        closed, changes = save(partial(plan, log_alone=True))
        workspace.warn(fault.code, f"{fault.message}, so only the log was written. {fault.hint}")
    closed = closed._replace(changes=changes)
    if not dry_run:
        try:
            if commit:
                closed = closed._replace(
                    commit=commit_session(workspace, git, role, title_of(handoff))
                )
                forget_written(workspace)
        finally:
            sessions.close_session(
                workspace, git, role, host_id, now, has_handoff=handoff.is_written
            )
    git.close()
    return closed
