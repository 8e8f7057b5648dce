"""`muse todo add` and `reopen`."""

from collections.abc import Sequence
from datetime import datetime

from muse_cli.errors import MuseError
from muse_cli.memory.entry_format import TO_DO_TITLE, Marker, written_sections
from muse_cli.memory.headings import role_tag
from muse_cli.memory.item_edits import add_to_do, open_box, reopen_items, set_remark
from muse_cli.memory.item_states import Item, open_item
from muse_cli.memory.items import Mention, item_words
from muse_cli.memory.kinds import Kind
from muse_cli.memory.markers import id_marker
from muse_cli.memory.marks import strip_marks
from muse_cli.memory.threads import Thread
from muse_cli.memory.waits import Wait
from muse_cli.store.drafts import Draft, edit
from muse_cli.store.git import Git
from muse_cli.store.index.catalog import Catalog
from muse_cli.store.roles import choose_role, known_role
from muse_cli.store.workspace import Workspace
from muse_cli.text.safe import one_line, shorten
from muse_cli.text.words import exact_key
from muse_cli.work.catching_up import must_defer
from muse_cli.work.closing import edit_copies, reopen_in_role_files
from muse_cli.work.finding import one_thread, own_id_for, threads_worded
from muse_cli.work.outlook import refresh_status_lines
from muse_cli.work.todo import Added, Changed
from muse_cli.work.todo_closing import require_ids
from muse_cli.work.writing import log_entry, required_text


def add_todo(
    workspace: Workspace, text: str, role: str | None, now: datetime, *, dry_run: bool = False
) -> Added:
    """An item that the role file already has is opened where it stands, not written twice."""
    role = choose_role(workspace, role, now, writing=True)
    text = one_line(strip_marks(required_text(workspace, text, "item")))
    git = Git(workspace)

    def plan(draft: Draft) -> Added:
        with Catalog(workspace) as catalog:
            add = _log_item if must_defer(catalog, git) else file_item
            one = add(catalog, draft, now, role, text)
        return Added(one.id, one.text, one.role, one.path, one.line)

    added, changes = edit(workspace, plan, dry_run=dry_run)
    return added._replace(changes=changes)


def _log_item(catalog: Catalog, draft: Draft, now: datetime, role: str, text: str) -> Mention:
    """It reaches the role file when that catches up."""
    workspace = catalog.workspace
    own_id = own_id_for(catalog, role_tag(text, workspace.roles, ())[0] or role, text)
    sections = written_sections({"next": [text]}, {text: own_id} if own_id else {})
    marker = Marker("note", is_pending=True)
    path, line = log_entry(workspace, draft, now, role, TO_DO_TITLE, marker, sections)
    return _read_back([one for one in draft.memory_file(path).mentions if one.line > line], text)


def _read_back(found: Sequence[Mention], text: str) -> Mention:
    if not found:
        message = f"{shorten(text, 60)!r} would not read back as an item"
        raise MuseError("empty", message, "Say what is to be done, in words.")
    return found[0]


def file_item(catalog: Catalog, draft: Draft, now: datetime, role: str, text: str) -> Mention:
    """Have `text` open in the file of `role`, or of the role that its tag names."""
    workspace = catalog.workspace
    owner = role_tag(text, workspace.roles, ())[0] or role
    if role_tag(text, workspace.roles)[0] not in ("", owner):  # it names a role that is not here
        text = text.replace("[", "(", 1).replace("]", ")", 1)
    path = workspace.roles[owner]
    worded = threads_worded(catalog, owner, text)
    same = [one for one in worded if not all(copy.parent for copy in one.copies)] or worded
    thread = next((one for one in same if open_item(one)), same[-1]) if same else None
    own_id = own_id_for(catalog, owner, text)
    if thread and (workspace.config.branch_logs or needs_a_new_mention(thread, now)):
        sections = written_sections({"next": [text]}, {text: own_id} if own_id else {})
        log_entry(workspace, draft, now, role, "Reopened", Marker("note"), sections)
    if thread:
        reopen_in_role_files(draft, [(thread, text)])
    words = exact_key(item_words(open_box(text), workspace.roles))

    def find() -> list[Mention]:
        own = (one for one in draft.memory_file(path).mentions if one.is_open and one.role == owner)
        return [one for one in own if exact_key(one.words) == words]

    if not find():
        line = open_box(text) + (f" {id_marker(own_id)}" if own_id else "")
        draft.write(path, add_to_do(draft.read(path), [line]))
    mention = _read_back(find(), text)
    return (
        mention._replace(id=thread.id) if thread and thread.role and open_item(thread) else mention
    )


def needs_a_new_mention(thread: Thread, now: datetime) -> bool:
    """Or a tick would mark it "maybe done", and an old date would make it idle."""
    logged = [one for one in thread.copies if not one.in_role_file]
    dates = [one.date for one in thread.copies if one.date]
    return (
        bool(logged and not logged[-1].is_open) or "" < max(dates, default="") < f"{now:%Y-%m-%d}"
    )


def reopen_todo(
    workspace: Workspace,
    ids: Sequence[str],
    now: datetime,
    *,
    role: str | None = None,
    dry_run: bool = False,
) -> Changed:
    """Open an item that was closed, or end its wait."""
    require_ids(ids)
    chosen = role and known_role(workspace, role)

    def plan(draft: Draft) -> Changed:
        with Catalog(workspace) as catalog:
            named = {one.id: one for one in (one_thread(catalog, name, chosen) for name in ids)}
            items = [_reopen(workspace, draft, now, thread, role) for thread in named.values()]
            opened = [(one.role, one.kind, one.text) for one in items]
            refresh_status_lines(catalog, draft, now, [], opened=opened)
        return Changed("reopened", items)

    changed, changes = edit(workspace, plan, dry_run=dry_run)
    return changed._replace(changes=changes)


def _reopen(
    workspace: Workspace, draft: Draft, now: datetime, thread: Thread, role: str | None
) -> Item:
    if item := open_item(thread):
        waiting = [one for one in thread.copies if one.waits_on or one.until]
        edit_copies(draft, waiting, lambda text, found: set_remark(text, found, Wait()))
        return item._replace(waits_on="", until="")
    own = [one for one in thread.copies if not workspace.source(one.path).is_foreign]
    filed = [one for one in own if one.in_role_file][-1:]
    logged = [one for one in thread.copies if not one.in_role_file]
    first = (filed or logged)[0]
    kind = Kind.ISSUE if any(one.kind == Kind.ISSUE for one in thread.copies) else Kind.TASK
    # What the log says was done stays said. Only an item's own box is unticked.
    is_only_box = own == [first] and first.kind == Kind.TASK and not first.is_dated_by_muse
    if filed or thread.alias or is_only_box:
        unticked = filed or [one for one in own if one.parent or one.subject][-1:] or own[-1:]
        edit_copies(draft, unticked, reopen_items)
        logged = [one for one in logged[-1:] if one not in unticked]
    # In a team, the log's date must outweigh an older tick that is yet to be merged.
    if (logged and not logged[-1].is_open) or workspace.config.branch_logs:
        author = thread.role or choose_role(workspace, role, now, writing=True)
        texts = {"issue" if kind == Kind.ISSUE else "next": [first.text]}
        sections = written_sections(texts, {first.text: thread.id} if thread.alias else {})
        log_entry(workspace, draft, now, author, "Reopened", Marker("note"), sections)
    reopened = open_item(thread._replace(copies=[first._replace(is_open=True, kind=kind)]))
    assert reopened
    return reopened
