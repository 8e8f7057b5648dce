"""Sessions whose digests were forgotten, and so must never be captured again."""

from collections.abc import Sequence

from muse_cli.markdown.document import append_lines
from muse_cli.memory.layouts.native import CAPTURED
from muse_cli.store.drafts import Draft

_LIST = f"{CAPTURED}/.forgotten.md"
_IGNORE = f"{CAPTURED}/.gitignore"


def keep_out_of_git(draft: Draft) -> None:
    draft.adopt(_IGNORE)
    if not draft.exists(_IGNORE):
        draft.write(_IGNORE, "*\n")


def note_forgotten(draft: Draft, sessions: Sequence[str]) -> None:
    if sessions:
        keep_out_of_git(draft)
        draft.write(_LIST, append_lines(draft.read(_LIST), " ".join(sessions).split(), gap=False))


def forgotten_sessions(draft: Draft) -> set[str]:
    return set(draft.read(_LIST).split())
