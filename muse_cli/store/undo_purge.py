"""Removing every copy of the memory's words that muse holds outside the Markdown."""

import os

from muse_cli.errors import MuseError
from muse_cli.store.local import LOCAL, PART, local_names, local_path, replace_quickly
from muse_cli.store.undo_steps import PREFIX, record
from muse_cli.store.workspace import Workspace

# Undo's history, what reminders have quoted, and files on their way into place.
_COPIES = (PREFIX, "told-", "staged-", PART)


def purge_copies(workspace: Workspace) -> None:
    """The index goes whole, since deleted rows stay in its free pages and its WAL."""
    failed = []
    for name in local_names(workspace, ""):
        if not (path := local_path(workspace, name) if _holds_words(name) else None):
            continue
        try:
            if name.endswith(".md"):  # a brief that a host imports, and so must find
                replace_quickly(path, b"")
            else:
                path.unlink(missing_ok=True)
        except OSError as error:
            failed.append(f"{LOCAL}/{name} ({os.strerror(error.errno or 0)})")
    record(workspace, [], is_final=True)
    if failed:
        raise MuseError(
            "copy-left",
            f"the Markdown is changed, but a copy may be left in {', '.join(failed[:5])}",
            f"Mend the cause and run the same command again, or delete {LOCAL}/.",
        )


def _holds_words(name: str) -> bool:
    return name.startswith(_COPIES) or name.endswith(".md") or ".db" in name
