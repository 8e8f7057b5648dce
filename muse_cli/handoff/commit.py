"""`bye --commit`."""

from muse_cli.errors import MuseError
from muse_cli.markdown.document import parse
from muse_cli.memory.damage import conflict_line
from muse_cli.store.git import Git
from muse_cli.store.reading import read_text
from muse_cli.store.sources import list_standing_files
from muse_cli.store.workspace import Workspace
from muse_cli.store.written import written_paths
from muse_cli.text.safe import shell_word
from muse_cli.text.secrets import secret_lines
from muse_cli.work.aside import ASIDE

COMMIT_PREFIX = "memory: "

_AGAIN = "then run the same command again."


def commit_session(workspace: Workspace, git: Git, role: str, title: str) -> str | None:
    """Commit what muse wrote in this session, and return the commit if one was made."""
    from muse_cli.store.repository import commit_files

    written = {*written_paths(workspace), *workspace.written}
    paths = sorted(path for path in written if f"{ASIDE}/" not in path)
    if git.stopped_in:
        hint = f"Finish that, then run: muse bye {shell_word(role)} --commit"
        raise _refusal("git-busy", f"git is stopped in {git.stopped_in}", hint)
    if git.head and not git.branch:
        cause = "HEAD is detached, and a checkout would leave the commit behind"
        raise _refusal("detached", cause, f"Switch to a branch, {_AGAIN}")
    for path in dict.fromkeys((*paths, *list_standing_files(workspace))):
        _check(workspace, path, is_committed=path in paths or path == workspace.roles[role])
    return commit_files(workspace, paths, f"{COMMIT_PREFIX}[{role}] {title}", role)


def _check(workspace: Workspace, path: str, *, is_committed: bool) -> None:
    try:
        text = read_text(workspace.locate(path), path) or ""
    except MuseError:
        return
    if "<<<<<<<" in text and (line := conflict_line(text, parse(text))):
        cause = f"{path}:{line} has merge conflict markers"
        raise _refusal("merge-markers", cause, f"Resolve them, {_AGAIN}")
    if is_committed and (lines := secret_lines(text)):
        hint = f"Take it out, as `muse doctor --mask-secrets` does, {_AGAIN}"
        raise _refusal("secret", f"{path}:{lines[0]} holds a secret", hint)


def _refusal(code: str, cause: str, hint: str) -> MuseError:
    return MuseError(code, f"the handoff is saved, but was not committed: {cause}", hint)
