"""Steps that several writing commands share."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from muse_cli.errors import MuseError
from muse_cli.memory.entries import KEPT_MARK
from muse_cli.memory.entry_format import KEPT_TITLE, Section, append_entry, entry_lines
from muse_cli.memory.headings import role_tag
from muse_cli.memory.item_edits import close_items, reopen_item
from muse_cli.memory.item_states import in_order
from muse_cli.memory.items import Mention, item_key
from muse_cli.store.drafts import Draft
from muse_cli.store.git import Commit, Git
from muse_cli.store.index.catalog import Catalog
from muse_cli.store.sessions import Session, files_changed_since
from muse_cli.store.sources import log_path
from muse_cli.store.workspace import Workspace
from muse_cli.text.lines import split_lines
from muse_cli.text.safe import count, shell_word
from muse_cli.text.secrets import mask_secrets
from muse_cli.text.words import ID_LENGTH
from muse_cli.work.agenda import find_items

MAX_TEXT_CHARACTERS = 100_000


class Done(NamedTuple):
    words: str
    item: tuple[str, str] | None  # the role and key of the item that it names


def new_text(workspace: Workspace, text: str) -> str:
    """Typed text on its way into a file: secrets masked, with a warning that echoes none."""
    if len(text) > MAX_TEXT_CHARACTERS:
        message = f"a text of {len(text):,} characters is over the limit of {MAX_TEXT_CHARACTERS:,}"
        raise MuseError("too-large", message, "Save it as a note in memory/, and mention its path.")
    masked, secrets = mask_secrets(text)
    if secrets:
        workspace.warn(
            "secret", f"masked {count(secrets, 'token-shaped secret')}; rotate any that is real."
        )
    return masked.strip()


def required_text(workspace: Workspace, text: str, what: str) -> str:
    if not (cleaned := new_text(workspace, text)):
        raise MuseError("empty", f"the {what} is empty", "Give it some words.")
    return cleaned


def log_entry(
    workspace: Workspace,
    draft: Draft,
    now: datetime,
    role: str,
    title: str,
    marker: str,
    sections: Sequence[Section],
) -> tuple[str, int]:
    """Append an entry to today's log, and return its path and line."""
    day = now.date().isoformat()
    lines = entry_lines(role, title, f"{now:%H:%M}", marker, sections)
    faults = []
    for path in day_logs(workspace, day):
        try:
            text = append_entry(draft.read(path), day, lines)
            draft.write(path, text)
        except MuseError as error:
            faults.append(error)
        else:
            for fault in faults:
                workspace.warn(fault.code, f"{fault.message}, so the entry is in {path}.")
            return path, len(split_lines(text)) - len(lines) + 1
    raise faults[0]


def day_logs(workspace: Workspace, day: str) -> list[str]:
    """The day's log, then spares: a damaged or full log must not cost a session its handoff."""
    return [log_path(workspace, day + suffix) for suffix in ("", "-2", "-3")]


def day_texts(workspace: Workspace, draft: Draft, day: str) -> Iterator[tuple[str, str]]:
    """The path and text of each of those that is there and can be read."""
    for path in day_logs(workspace, day):
        with suppress(MuseError):
            if text := draft.read(path):
                yield path, text


def work_record(
    workspace: Workspace, git: Git, session: Session | None, commits: Sequence[Commit]
) -> tuple[list[tuple[str, str]], list[str]]:
    """For an entry: these commits, and the files that they or the session changed."""
    committed = [path for commit in commits for path in commit.paths]
    files = sorted({*committed, *files_changed_since(workspace, git, session)})
    return [(one.sha, new_text(workspace, one.subject)) for one in commits], files


def kept_l0_lines(texts: Iterable[str]) -> list[str]:
    return [f"- L0: {' '.join(text.split())}" for text in texts]


def keep_in_log(
    workspace: Workspace, draft: Draft, now: datetime, role: str, lines: list[str]
) -> None:
    """Save words that are about to leave a role file, unless today's log has them."""
    day = now.date().isoformat()
    logs = ("\n".join(split_lines(text)) for _, text in day_texts(workspace, draft, day))
    if lines and not any("\n".join(lines) in log for log in logs):
        log_entry(
            workspace,
            draft,
            now,
            role,
            "Words kept from the role file",
            f"auto {KEPT_MARK}",
            [(KEPT_TITLE, lines)],
        )


def resolve_done(catalog: Catalog, role: str, text: str) -> Done:
    """An item's id or exact words name it. Other words are simply logged."""
    roles = catalog.workspace.roles
    identity = text.strip("[]").lower()
    if len(identity) == ID_LENGTH and identity.isalnum():
        items = find_items(catalog, identity)
        mine = [item for item in items if item.role in (role, "")] or items
        found = mine or catalog.items.mentions(identity=identity)
        if len({(one.role, one.key) for one in found}) == 1:
            one = found[0]
            needs_tag = one.role not in (role, "") and not role_tag(one.text, roles)[0]
            words = new_text(catalog.workspace, (f"[{one.role}] " if needs_tag else "") + one.text)
            return Done(words, (one.role, one.key))
        if any(character.isdigit() for character in identity):
            catalog.workspace.warn(
                "unknown-id", f"{text} is no item's id, so it was logged as words."
            )
    if len(text) < 16 and any(one.is_called(text) for one in catalog.directives):
        close = f"muse directive done {shell_word(text)} --role {shell_word(role)}"
        catalog.workspace.warn(
            "directive", f"{text} is a directive. If it still waits, run: {close}"
        )
    key, owner = item_key(text, roles), role_tag(text, roles)[0] or role
    is_item = any(one.is_open for one in catalog.items.mentions(key=key, role=owner))
    return Done(text, (owner, key) if is_item else None)


def close_everywhere(
    catalog: Catalog, draft: Draft, wanted: Iterable[tuple[str, str]], *, dropped: str | None = None
) -> None:
    """Close every open copy of each (role, key).

    The deciding copies go last, so that an item stays open, and findable, until all are closed.
    """
    roles_by_key: dict[str, set[str]] = {}
    for role, key in wanted:
        roles_by_key.setdefault(key, {""}).add(role)

    def is_wanted(mention: Mention) -> bool:
        return bool(mention.is_open) and mention.role in roles_by_key.get(mention.key, ())

    copies = [
        one for key in roles_by_key for one in catalog.items.mentions(key=key) if is_wanted(one)
    ]
    for path in reversed(dict.fromkeys(one.path for one in sorted(copies, key=in_order)[::-1])):
        found = filter(is_wanted, draft.memory_file(path).mentions)
        draft.write(path, close_items(draft.read(path), found, dropped=dropped))


def reopen_in_role_files(catalog: Catalog, draft: Draft, role: str, key: str) -> bool:
    """A role file overrules the logs, so an item that it has ticked must be unticked there."""
    paths = {one.path for one in catalog.items.mentions(key=key, role=role, in_role_file=True)}
    copies = [
        one
        for path in sorted(paths)
        for one in draft.memory_file(path).mentions
        if (one.key, one.role) == (key, role)
    ]
    if not copies or any(copy.is_open for copy in copies):
        return False
    draft.write(copies[-1].path, reopen_item(draft.read(copies[-1].path), copies[-1]))
    return True
