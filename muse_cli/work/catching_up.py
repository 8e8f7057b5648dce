"""Role files that lag behind the logs: on a team's branches, and while git is stopped.

Two branches that each rewrote a role file would conflict. So there an entry is marked `pending`
and keeps what was meant for the role file. Readers take that into account, and a later command on
the default branch writes it in.
"""

from collections.abc import Sequence
from datetime import datetime

from muse_cli.memory.entries import Entry
from muse_cli.memory.entry_format import TO_DO_TITLE
from muse_cli.memory.item_edits import add_to_do, close_items, reopen_items
from muse_cli.memory.item_states import open_item
from muse_cli.memory.l0 import fresh_l0, write_l0
from muse_cli.memory.pending import without_flags
from muse_cli.memory.state import replace_state
from muse_cli.store.drafts import Draft
from muse_cli.store.git import Git
from muse_cli.store.index.catalog import Catalog
from muse_cli.text.lines import split_lines
from muse_cli.work.aside import is_at_risk
from muse_cli.work.closing import edit_copies, reopen_in_role_files
from muse_cli.work.lagging import caught_up_l0, pending_for
from muse_cli.work.lasting import gather_lessons
from muse_cli.work.writing import keep_in_log, kept_l0_lines


def must_defer(catalog: Catalog, git: Git) -> bool:
    """Even on the default branch others may be pushing, unless a merge has just come in."""
    if is_at_risk(git):
        return True
    if not catalog.workspace.config.branch_logs:
        return False
    merged = (
        one for one in catalog.logs.entries(is_pending=True) if one.branch not in ("", git.branch)
    )
    return not git.is_on_default_branch or (git.has_remote and not any(merged))


def catch_up(catalog: Catalog, draft: Draft, now: datetime) -> None:
    workspace = catalog.workspace
    entries: Sequence[Entry] = catalog.logs.entries(is_pending=True)
    for role in sorted({one.role for one in entries} & workspace.roles.keys()):
        path = workspace.roles[role]
        l0 = draft.memory_file(path).l0
        words, lost = caught_up_l0(
            catalog, role, now.date().isoformat(), l0.text if l0 else fresh_l0(None)
        )
        text, old_state = draft.read(path), list[str]()
        if (state := pending_for(catalog, role).state) is not None:
            text, old_state = replace_state(draft.memory_file(path), state)
        keep_in_log(workspace, draft, now, role, kept_l0_lines(lost) + old_state)
        draft.write(path, write_l0(text, words))
    _agree_on_items(catalog, draft)
    gather_lessons(workspace, draft, now.date())
    for entry in (one for one in reversed(entries) if one.title == f"{TO_DO_TITLE} ({one.time})"):
        _file_items_of(entry, catalog, draft)
    for path in sorted({one.path for one in entries}):
        draft.write(path, without_flags(draft.read(path)))


def _agree_on_items(catalog: Catalog, draft: Draft) -> None:
    ticks, unticks, raised = [], [], []
    for key in {one.key for one in catalog.items.mentions(is_pending=True)}:
        for thread in catalog.items.threads(key):
            filed = [one for one in thread.copies if one.in_role_file]
            if not (item := open_item(thread)):
                ticks += [one for one in filed if one.is_open]
            elif filed and not any(one.is_open for one in filed):
                unticks.append(filed[-1])
            elif item.priority is not None:
                raised.append((thread, f"P{item.priority}"))
    edit_copies(draft, ticks, close_items)
    edit_copies(draft, unticks, reopen_items)
    reopen_in_role_files(draft, raised)


def _file_items_of(entry: Entry, catalog: Catalog, draft: Draft) -> None:
    """Their lines go as they are, with any id or wait."""
    for item in catalog.items.open(mentioned_in=entry):
        path = catalog.workspace.roles.get(item.role)
        if path and all(one.key != item.key for one in draft.memory_file(path).mentions):
            line = split_lines(draft.read(item.path))[item.line - 1]
            draft.write(path, add_to_do(draft.read(path), [line]))
