"""`muse todo wait` and `edit`."""

from datetime import date, datetime
from functools import partial

from muse_cli.errors import MuseError, UsageError
from muse_cli.memory.entry_format import Marker, written_sections
from muse_cli.memory.headings import priority_in, role_tag
from muse_cli.memory.item_edits import name_ids, reword, set_remark
from muse_cli.memory.item_states import Item
from muse_cli.memory.items import Mention, item_id, item_key
from muse_cli.memory.marks import is_placeholder, strip_marks
from muse_cli.memory.threads import Thread
from muse_cli.memory.waits import Wait
from muse_cli.store.drafts import Draft, edit
from muse_cli.store.index.catalog import Catalog
from muse_cli.store.roles import choose_role, known_role
from muse_cli.store.workspace import Workspace
from muse_cli.text.ages import day_ahead
from muse_cli.text.safe import one_line, shorten
from muse_cli.text.words import ID_LENGTH
from muse_cli.work.closing import edit_copies, pin_twins
from muse_cli.work.finding import find_threads, one_open_item, one_thread, threads_worded
from muse_cli.work.outlook import refresh_status_lines
from muse_cli.work.todo import Changed
from muse_cli.work.todo_opening import file_item, needs_a_new_mention
from muse_cli.work.waiting import children, is_unsettled, waits_for, with_waits
from muse_cli.work.writing import log_entry, required_text

_CITED_CHARACTERS = 60
_MOST_WAIT_CHARACTERS = 300


def wait_todo(
    workspace: Workspace,
    identity: str,
    now: datetime,
    *,
    on: str | None = None,
    until: str | None = None,
    role: str | None = None,
    dry_run: bool = False,
) -> Changed:
    if on is None and until is None:
        hint = "Give --on with an id or some words, or --until with a date."
        raise UsageError("usage", "nothing was named to wait for", hint)
    today = now.date().isoformat()
    day = "" if until is None else _coming_day(until, now.date())
    words = "" if on is None else one_line(required_text(workspace, on, "wait"))
    if len(words) > _MOST_WAIT_CHARACTERS:
        message = f"--on is over the limit of {_MOST_WAIT_CHARACTERS} characters"
        raise MuseError("too-large", message, "Name it in a few words.")
    chosen = role and known_role(workspace, role)

    def plan(draft: Draft) -> Changed:
        with Catalog(workspace) as catalog:
            thread, item = one_open_item(catalog, identity, chosen)
            old = item.wait if with_waits(catalog, [item], today)[0].is_waiting else Wait()
            kept = old.on if old.named_id else ""  # words would give way to the day anyhow
            wait = Wait(_awaited(catalog, item, words) if words else kept, day or old.until)
            if old.on not in ("", wait.on):
                workspace.warn("replaced", f"{item.id} no longer waits on {old.on}")
            copies = [
                one for one in _open_copies(thread) if not workspace.source(one.path).is_foreign
            ]
            if not copies:  # the role file can say it of an item in another tool's file
                owner = item.role or choose_role(workspace, role, now, writing=True)
                copies = [file_item(catalog, draft, now, owner, item.text)]
            edit_copies(draft, copies, lambda text, found: set_remark(text, found, wait))
            waiting = item._replace(is_waiting=True, waits_on=wait.on, until=wait.until)
            refresh_status_lines(catalog, draft, now, [] if item.kind == "issue" else [waiting])
        return Changed("waiting", [waiting])

    changed, changes = edit(workspace, plan, dry_run=dry_run)
    return changed._replace(changes=changes)


def _coming_day(until: str, today: date) -> str:
    day = day_ahead(until, today)
    if day <= today:
        raise MuseError("bad-date", f"{day} is not in the future", "Name a day after today.")
    return day.isoformat()


def _awaited(catalog: Catalog, item: Item, words: str) -> str:
    """An id is written with the words of what it names, so that a person can read the line."""
    if directive := next((one for one in catalog.directives if one.is_called(words)), None):
        if not is_unsettled(catalog, directive):
            raise MuseError("closed", f"{directive.id} is done", "There is nothing to wait for.")
        return f"{directive.id}: {shorten(directive.title, _CITED_CHARACTERS)}"
    name = words.strip("[]").lower()
    if not (_is_like_an_id(catalog, name) or find_threads(catalog, name)):
        return words
    other = one_open_item(catalog, name)[1]
    if waits_for(catalog, other, item.id):
        message = f"{item.id} cannot wait on {other.id}: they would wait for each other"
        raise MuseError("circle", message, f"End a wait first: muse todo reopen {other.id}")
    return f"{other.id}: {shorten(other.text, _CITED_CHARACTERS)}"


def _is_like_an_id(catalog: Catalog, name: str) -> bool:
    """Six letters may as well be a word, unless they are one slip away from an open item's id."""
    if not (len(name) == ID_LENGTH and name.isalnum() and name.isascii()):
        return False
    slips = (sum(map(str.__ne__, name, one.id)) for one in catalog.items.open())
    return not name.isalpha() or min(slips, default=ID_LENGTH) < 2


def cite_anew(catalog: Catalog, draft: Draft, awaited: str, identity: str, text: str) -> None:
    """Have the items that wait on `awaited` wait on this id, and repeat these words."""
    for other in (one for one in catalog.items.open(has_wait=True) if one.wait.named_id == awaited):
        wait = other.wait._replace(on=f"{identity}: {shorten(text, _CITED_CHARACTERS)}")
        copies = [
            one for one in catalog.items.mentions(key=other.key) if one.waits_on == other.waits_on
        ]
        edit_copies(draft, copies, partial(set_remark, wait=wait))


def edit_todo(
    workspace: Workspace,
    identity: str,
    now: datetime,
    *,
    text: str | None = None,
    to: str | None = None,
    role: str | None = None,
    dry_run: bool = False,
) -> Changed:
    """Reword an item, or hand it over. It keeps its id, its place and what is under it."""
    if text is None and to is None:
        raise UsageError("usage", "there is nothing to change", "Give new words, or --to ROLE.")
    words = None if text is None else one_line(strip_marks(required_text(workspace, text, "item")))
    if words is not None and is_placeholder(item_key(words, workspace.roles)):
        raise MuseError(
            "empty", f"{words!r} would not read back as an item", "Say what is to be done."
        )
    heir = to and known_role(workspace, to)
    chosen = role and known_role(workspace, role)

    def plan(draft: Draft) -> Changed:
        with Catalog(workspace) as catalog:
            thread, item = one_open_item(catalog, identity, chosen)
            new = _reworded(item, words, heir, workspace)
            twins = threads_worded(catalog, new.role, new.text)
            if other := next(
                (one for one in twins if one.id != item.id and _open_copies(one)), None
            ):
                hint = f"To keep that one alone: muse todo drop {item.id}"
                raise MuseError("duplicate", f"{other.id} has those words already", hint)
            if new.text != item.text:
                parts = children(catalog, [item])
                pin_twins(catalog, draft, {one.key for one in (item, *parts)})
                # The deepest first, as each is found by its parent's words.
                for part in sorted(parts, key=lambda one: -one.line) if heir else ():
                    if part.role == item.role:
                        handed = _reworded(part, None, heir, workspace)
                        _write_words(draft, one_thread(catalog, part.id), handed)
                _write_words(draft, thread, new)
                cite_anew(catalog, draft, item.id, item.id, new.text)
                if needs_a_new_mention(thread, now) and _is_muses_to_log(workspace, thread):
                    _log_again(workspace, draft, now, new)
                opened = [(new.role, new.kind, new.text)]
                refresh_status_lines(catalog, draft, now, [item], opened=opened, frees=False)
        return Changed("edited", [new])

    changed, changes = edit(workspace, plan, dry_run=dry_run)
    return changed._replace(changes=changes)


def _write_words(draft: Draft, thread: Thread, new: Item) -> None:
    needs_id = new.id != item_id(new.role, new.key)

    def change(content: str, found: list[Mention]) -> str:
        content = name_ids(content, dict.fromkeys(found if needs_id else (), new.id))
        for mention in reversed(found):
            content = reword(content, mention, new.text)
        return content

    edit_copies(draft, _open_copies(thread), change)


def _is_muses_to_log(workspace: Workspace, thread: Thread) -> bool:
    """A copy with no parent or subject would not read back as this twin."""
    is_foreign = any(workspace.source(one.path).is_foreign for one in thread.copies)
    return not (is_foreign or thread.alias)


def _log_again(workspace: Workspace, draft: Draft, now: datetime, item: Item) -> None:
    """So that work which was touched today does not count as idle."""
    author = item.role or choose_role(workspace, None, now)
    ids = {item.text: item.id} if item.id != item_id(author, item.key) else {}
    sections = written_sections({"issue" if item.kind == "issue" else "next": [item.text]}, ids)
    log_entry(workspace, draft, now, author, "Reworded", Marker("note"), sections)


def _reworded(item: Item, words: str | None, heir: str | None, workspace: Workspace) -> Item:
    """Its priority and its role stay, unless the new words give others."""
    old_tag, old = role_tag(item.text, workspace.roles, ())
    new_tag, text = role_tag(words, workspace.roles, ()) if words else ("", old)
    if priority_in(text) is None and priority_in(old) is not None:
        text = f"P{priority_in(old)} {text}"
    role = heir or new_tag or item.role
    level = item.priority if priority_in(text) is None else priority_in(text)
    text = f"[{role}] {text}" if old_tag or role != item.role else text
    return item._replace(text=text, role=role, priority=level, key=item_key(text, workspace.roles))


def _open_copies(thread: Thread) -> list[Mention]:
    return [one for one in thread.copies if one.is_open]
