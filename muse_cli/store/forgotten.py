"""Sessions whose digests were forgotten, and so must never be captured again."""

from collections.abc import Sequence

from muse_cli.markdown.document import append_lines
from muse_cli.store.drafts import Draft
from muse_cli.store.workspace import Workspace

_LIST = ".forgotten.md"


def keep_out_of_git(workspace: Workspace, draft: Draft) -> None:
    path = f"{workspace.captured_folder}/.gitignore"
    draft.adopt(path)
    if not draft.exists(path):
        draft.write(path, "*\n")


def note_forgotten(workspace: Workspace, draft: Draft, sessions: Sequence[str]) -> None:
    if sessions:
        keep_out_of_git(workspace, draft)
        path = f"{workspace.captured_folder}/{_LIST}"
        draft.write(path, append_lines(draft.read(path), " ".join(sessions).split(), gap=False))


def forgotten_sessions(workspace: Workspace, draft: Draft) -> set[str]:
    return set(draft.read(f"{workspace.captured_folder}/{_LIST}").split())
