"""Closing and reopening every copy of an item."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from muse_cli.memory.headings import priority_in, role_tag
from muse_cli.memory.item_edits import close_items, name_ids, reopen_items, set_priorities
from muse_cli.memory.item_states import open_item
from muse_cli.memory.items import Mention
from muse_cli.memory.threads import Thread, in_order
from muse_cli.store.drafts import Draft
from muse_cli.store.index.catalog import Catalog
from muse_cli.text.safe import shell_word, shorten
from muse_cli.text.words import ID_LENGTH
from muse_cli.work.finding import find_threads, threads_worded
from muse_cli.work.writing import new_text


class Done(NamedTuple):
    words: str
    thread: Thread | None  # of the item that it names


def resolve_done(catalog: Catalog, role: str, text: str) -> Done:
    """An item's id or exact words name it. Other words are simply logged."""
    workspace = catalog.workspace
    identity = text.strip("[]").lower()
    if len(identity) == ID_LENGTH and identity.isalnum():
        found = find_threads(catalog, identity)
        found = [one for one in found if one.role in (role, "")] or found
        if len(found) == 1:
            thread, words = found[0], (open_item(found[0]) or found[0].copies[-1]).text
            needs_tag = thread.role not in (role, "") and not role_tag(words, workspace.roles)[0]
            return Done(
                new_text(workspace, f"[{thread.role}] {words}" if needs_tag else words), thread
            )
        if any(character.isdigit() for character in identity):
            workspace.warn("unknown-id", f"{text} is no item's id, so it was logged as words.")
    if len(text) < 16 and any(one.is_called(text) for one in catalog.directives):
        close = f"muse directive done {shell_word(text)} --role {shell_word(role)}"
        workspace.warn("directive", f"{text} is a directive. If it still waits, run: {close}")
    worded = threads_worded(catalog, role_tag(text, workspace.roles, ())[0] or role, text)
    found = [one for one in worded if open_item(one)] or worded[-1:]
    if len(found) > 1:
        ids = ", ".join(one.id for one in found)
        cause = f'"{shorten(text, 60)}" are the words of several items, so none was closed.'
        workspace.warn("ambiguous-id", f"{cause} Run `muse todo done` with one of: {ids}")
    return Done(text, found[0] if len(found) == 1 else None)


def ids_to_log(done: Iterable[Done]) -> dict[str, str]:
    """Where several items have the same words, the log must say which one it ticks."""
    return {one.words: one.thread.alias for one in done if one.thread and one.thread.alias}


def edit_copies(
    draft: Draft,
    copies: Iterable[Mention],
    change: Callable[[str, list[Mention]], str],
    *,
    ticks: bool = False,
) -> None:
    """Apply `change` to each file's text and those copies in it, as the draft now has them.

    The deciding copies go last, so that an item stays as it was until all have changed.
    """
    forms: dict[str, set[tuple[object, ...]]] = {}
    for one in sorted(copies, key=in_order, reverse=True):
        forms.setdefault(one.path, set()).add((one.form, bool(one.is_open)))
    for path in reversed(forms):
        fresh = draft.memory_file(path).mentions
        found = [one for one in fresh if (one.form, one.is_open) in forms[path]]
        draft.write(path, change(draft.read(path), found), ticks=ticks)


def close_everywhere(
    draft: Draft, threads: Iterable[Thread], *, dropped: str | None = None
) -> None:
    """One of several with the same words keeps its id in its line, so that none inherits it."""
    copies = {one: thread for thread in threads for one in thread.copies if one.is_open}
    ids = {one.form: thread.id for one, thread in copies.items() if thread.alias}

    def close(text: str, found: list[Mention]) -> str:
        named = name_ids(text, {one: ids[one.form] for one in found if one.form in ids})
        return close_items(named, found, dropped=dropped)

    edit_copies(draft, copies, close, ticks=True)


def pin_twins(catalog: Catalog, draft: Draft, keys: set[str]) -> None:
    """Before an item changes or goes: each that shares its key gets its id written in its line."""
    threads = (one for key in keys for one in catalog.items.threads(key))
    ids = {
        copy: thread.id
        for thread in threads
        for copy in thread.copies
        if thread.alias and copy.is_open and not catalog.workspace.source(copy.path).is_foreign
    }
    by_form = {copy.form: identity for copy, identity in ids.items()}
    edit_copies(
        draft, ids, lambda text, found: name_ids(text, {one: by_form[one.form] for one in found})
    )


def reopen_in_role_files(draft: Draft, wanted: Sequence[tuple[Thread, str]]) -> None:
    """A role file overrules the logs, so it must agree with each step that was typed again."""
    ticked = []
    levels: dict[Mention, int] = {}
    for thread, text in wanted:
        filed = [one for one in thread.copies if one.in_role_file]
        if filed and not any(one.is_open for one in filed):
            ticked.append(filed[-1])
        if (level := priority_in(text)) is not None:
            levels |= {one._replace(is_open=True): level for one in filed if one.priority != level}
    edit_copies(draft, ticked, reopen_items)
    by_form = {one.form: level for one, level in levels.items()}
    edit_copies(draft, levels, partial(_with_priorities, by_form))


def _with_priorities(levels: Mapping[tuple[str, ...], int], text: str, found: list[Mention]) -> str:
    return set_priorities(text, {one: levels[one.form] for one in found})
