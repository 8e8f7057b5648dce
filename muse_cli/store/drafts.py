"""Every write to a user's file: planned in memory, under a lock, and keeping all other bytes."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from muse_cli.errors import MuseError
from muse_cli.store.local import remove_local
from muse_cli.store.locks import PATIENCE_SECONDS, locked
from muse_cli.store.reading import MAX_FILE_BYTES, MAX_FILE_LINES, decode, read_bytes
from muse_cli.store.sparse import hidden_fault, hidden_paths
from muse_cli.store.workspace import Workspace
from muse_cli.text.lines import first_invalid_line, split_lines

if TYPE_CHECKING:
    from muse_cli.memory.memory_file import MemoryFile

Result = TypeVar("Result")

_ATTEMPTS = 20


class Change(NamedTuple):
    """One changed file. `diff` is filled in by a dry run."""

    path: str
    action: str  # created, edited, moved or deleted
    diff: str = ""

    def public(self) -> dict[str, Any]:
        return {"path": self.path, "action": self.action, "diff": self.diff}


class _File:
    def __init__(self, name: str, target: Path, link: Path) -> None:
        self.name = name
        self.target = target
        self.link = link
        self.old = self.new = read_bytes(target, name)
        self.form = decode(self.old or b"", name)
        self.text = self.form.text
        self.mode: int | None = None
        self.move = ""  # the diff, where this is either end of a move
        self.old_mode: int | None = None
        self.has_other_names = False
        with suppress(OSError):
            status = os.stat(target)
            self.old_mode, self.has_other_names = stat.S_IMODE(status.st_mode), status.st_nlink > 1

    @property
    def place(self) -> Path:
        """Deleting takes away a link, and not the file that it leads to."""
        return self.link if self.new is None and self.link.is_symlink() else self.target


class Draft:
    """Edits held in memory. Files reach the disk in the order of their first edit.

    A plan that moves text writes its new place first, so a kill can repeat text but not lose it.
    A path is memory unless `adopt` was called for it.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.adopted: dict[str, bool] = {}  # each path, and whether it may be anywhere
        self._targets: dict[str, Path] = {}
        self._files: dict[Path, _File] = {}
        self._edited: dict[_File, None] = {}  # an ordered set

    def adopt(self, path: str, *, anywhere: bool = False) -> None:
        """Allow a file that is not Markdown. `anywhere` is for paths that no clone controls."""
        link = self._workspace.locate(path)
        self.adopted[path] = anywhere
        self._targets[path] = (
            Path(os.path.realpath(link)) if anywhere else self._workspace.check_same_kind(link)
        )

    def exists(self, path: str) -> bool:
        return self._file(path).new is not None

    def read(self, path: str) -> str:
        """The file's text with this draft's edits; empty if there is no file."""
        return self._file(path).text

    def read_bytes(self, path: str) -> bytes | None:
        return self._file(path).new

    def memory_file(self, path: str) -> "MemoryFile":
        """Read afresh, since the index's line numbers may be an edit behind."""
        return self._workspace.memory_file(path, self.read(path))

    def write(self, path: str, text: str, *, mode: int | None = None, ticks: bool = False) -> None:
        """Only a write that `ticks` an item may change another tool's file."""
        file, workspace = self._file(path), self._workspace
        is_foreign = path in workspace.foreign_paths and workspace.source(path).is_foreign
        if is_foreign and text != file.text and not ticks:
            message = f"{path} is one of the sources, which muse changes only to close an item"
            raise MuseError("read-only", message, "Nothing was changed. Edit that file yourself.")
        if file.old is None and path in hidden_paths(workspace):
            raise hidden_fault(workspace, [path])
        if text != file.text and (line := first_invalid_line(file.text)):
            message = f"{path}:{line} is not valid UTF-8, so muse does not change that file"
            raise MuseError("bad-encoding", message, "Save it as UTF-8.")
        if text != file.text and first_invalid_line(text):
            message = f"the new text for {path} is not valid UTF-8"
            raise MuseError("bad-encoding", message, "Save the file that it comes from as UTF-8.")
        data = file.form.encode(text)
        if len(data) > MAX_FILE_BYTES or max(map(text.count, "\r\n")) > MAX_FILE_LINES:
            limits = f"{MAX_FILE_BYTES >> 20} MiB or {MAX_FILE_LINES:,} lines"
            message = f"{path} would pass the limit of {limits}"
            raise MuseError("too-large", message, "Move some of its text to another file.")
        file.mode = mode or file.mode
        self._set(file, text, data)

    def restore(self, path: str, data: bytes | None, mode: int | None) -> None:
        """Exact bytes that the file once had. `mode` serves if it has gone since."""
        file = self._file(path)
        file.form = decode(data or b"", path)
        file.mode = mode if file.old is None else None
        self._set(file, file.form.text, data)

    def delete(self, path: str) -> None:
        self._set(self._file(path), "", None)

    def move(self, source: str, destination: str) -> None:
        """Carry a file's exact bytes and mode to a new path."""
        old, new = self._file(source), self._file(destination)
        new.form = old.form
        old.move, new.move = f"rename from {source}", f"rename to {destination}"
        new.mode = old.old_mode
        self._set(new, old.text, old.new)
        self.delete(source)

    def changed(self) -> list[_File]:
        return [file for file in self._edited if file.new != file.old]

    def _set(self, file: _File, text: str, data: bytes | None) -> None:
        if data != file.new:
            if file.has_other_names and not file.move:
                # A write is whole because it is a rename, and a rename parts the names.
                message = f"{file.name} is a hard link, whose other name would keep the old text"
                raise MuseError("hard-link", message, "Make one of the names a symbolic link.")
            self._edited.setdefault(file)
        file.text, file.new = text, data

    def _file(self, path: str) -> _File:
        link = self._workspace.locate(path)
        if path not in self._targets:
            self._targets[path] = self._workspace.check_markdown(link)
        target = self._targets[path]
        if target not in self._files:
            self._files[target] = _File(path, target, link)
        return self._files[target]


def edit(
    workspace: Workspace,
    plan: Callable[[Draft], Result],
    *,
    dry_run: bool = False,
    patience: float = PATIENCE_SECONDS,
    automatic: bool = False,
    closes: tuple[str, str] | None = None,
    purges: bool = False,
    then: Callable[[Result], None] | None = None,
) -> tuple[Result, tuple[Change, ...]]:
    """Run `plan` under the lock and save its edits.

    If a hand edit lands meanwhile, `plan` runs again on the files as they then are. As a rule a
    half-done job is first taken back or completed, but where that fails, some of its writes are
    among the files: `plan` must then lose nothing, and it never repeats a finished job.

    `undo` can take the edits back, unless they are `automatic`, as a hook's are. It also reopens
    the session that the command `closes`, named by its role and host's id. With `purges`, no copy
    of the old text is kept anywhere. `then` runs last, still under the lock.
    """
    # Here, since commands that mostly read, such as `todo` and `l0 check`, load this module too.
    from muse_cli.store.replacing import EditedMeanwhileError
    from muse_cli.store.saving import finish_interrupted
    from muse_cli.store.undo_purge import purge_copies
    from muse_cli.store.written import note_written

    if workspace.config_fault:  # the broken setting may be the one that says where memory lives
        raise workspace.config_fault
    saved: dict[str, Change] = {}
    try:
        with locked([] if dry_run else _shared_folders(workspace), patience):
            if not dry_run:
                finish_interrupted(workspace)
            for _ in range(_ATTEMPTS):
                with suppress(EditedMeanwhileError):
                    draft = Draft(workspace)
                    result = plan(draft)
                    if dry_run:
                        return result, tuple(map(_with_diff, draft.changed()))
                    if purges:  # first, in case of a kill; and again, in case of a reader
                        purge_copies(workspace)
                    with nullcontext() if automatic or purges else _step(workspace, draft, closes):
                        _save(workspace, draft.changed(), saved)
                    if purges:
                        note_written(workspace, list(saved))
                        purge_copies(workspace)
                    if then:
                        then(result)
                    return result, tuple(saved.values())
    except OSError as error:
        cause = f"cannot write {workspace.relative(error.filename or '.muse')}: {error.strerror}"
        raise MuseError("write-failed", cause, _way_out(workspace)) from None
    raise MuseError("busy", "another program keeps changing these files", _way_out(workspace))


def rename(
    workspace: Workspace, source: Path, destination: Path, *, dry_run: bool = False
) -> Change:
    """Move a file that may be a link or a binary, such as somebody's git hook."""
    old, new = workspace.relative(source), workspace.relative(destination)
    if not dry_run:
        if os.path.lexists(destination):
            raise MuseError(
                "in-the-way", f"cannot move {old}: {new} exists", "Move one of them away."
            )
        os.rename(source, destination)
        workspace.written.append(new)
    return Change(new, "moved", (f"rename from {old}\nrename to {new}" if dry_run else ""))


def remove_empty_folders(deleted: Iterable[Path], top: Path) -> None:
    """Those below `top` that held nothing but these files."""
    for path in deleted:
        with suppress(OSError):
            for folder in path.parents:
                if top in folder.parents:
                    folder.rmdir()


def edit_own_file(
    path: Path, change: Callable[[str], str], *, dry_run: bool = False
) -> tuple[Change, ...]:
    """Change a file in the user's own config folder, where no workspace's rules apply."""
    if not dry_run:
        path.parent.mkdir(parents=True, exist_ok=True)
    home = Workspace(Path(os.path.realpath(path.parent)), None)

    def plan(draft: Draft) -> None:
        draft.adopt(path.name, anywhere=True)
        draft.write(path.name, change(draft.read(path.name)))

    return edit(home, plan, dry_run=dry_run, automatic=True)[1]


def _way_out(workspace: Workspace) -> str:
    names = ", ".join(dict.fromkeys(workspace.written))
    so_far = f"Only {names} changed" if names else "Nothing was changed"
    return f"{so_far}. Mend the cause, then run the same command again."


def _shared_folders(workspace: Workspace) -> list[Path]:
    """This workspace, and what other projects may write to as well, even inside this one."""
    folders = [workspace.root / ".muse"]
    for path in filter(None, (workspace.memory_dir, workspace.strategy_path)):
        with suppress(MuseError):
            target = workspace.check_inside(path)
            # The parent, as the target may not exist yet; but nothing above the repository.
            folder = target if workspace.root.is_relative_to(target) else target.parent
            folders.append(folder / ".muse" if _has_own_workspace(folder) else folder)
    return folders


def _has_own_workspace(folder: Path) -> bool:
    return os.path.isdir(folder / ".muse") and not os.path.islink(folder / ".muse")


@contextmanager
def _step(workspace: Workspace, draft: Draft, closes: tuple[str, str] | None) -> Iterator[None]:
    """Recorded before the files change: after a kill, `undo` must not take an earlier command."""
    from muse_cli.store.sessions import find_session
    from muse_cli.store.undo_steps import Versions, drop_old_steps, record
    from muse_cli.store.written import note_written

    files = [
        Versions(one.name, one.old, one.new, one.old_mode, one.name not in draft.adopted)
        for one in draft.changed()
    ]
    session = find_session(workspace, *closes) if closes else None
    if not (files or (session and session.is_open)):
        yield
        return
    # Such a command, like `install git`, does more than its draft knows of.
    is_final = any(draft.adopted.get(one.path) for one in files)
    name = record(workspace, files, is_final=is_final, closed=closes and (*closes, session))
    note_written(workspace, [] if is_final else [one.path for one in files])
    written = len(workspace.written)
    try:
        yield
    except BaseException:
        if len(workspace.written) == written:
            remove_local(workspace, name)
        raise
    drop_old_steps(workspace)


def _save(workspace: Workspace, files: list[_File], saved: dict[str, Change]) -> None:
    from muse_cli.store.replacing import Write
    from muse_cli.store.saving import save

    writes = [Write(one.name, one.place, one.old, one.new, one.mode) for one in files]
    placed: list[Write] = []
    try:
        save(workspace, writes, placed)
    finally:
        for file in files[: len(placed)]:
            saved.setdefault(file.name, _describe(file))
            workspace.written.append(file.name)


def _describe(file: _File) -> Change:
    action = "created" if file.old is None else "deleted" if file.new is None else "edited"
    return Change(file.name, action)


def _with_diff(file: _File) -> Change:
    if file.move:
        return _describe(file)._replace(diff=file.move)
    from difflib import unified_diff

    from muse_cli.text.secrets import mask_secrets

    before = split_lines(decode(file.old or b"", file.name).text)
    names = f"a/{file.name}", f"b/{file.name}"
    lines = unified_diff(before, split_lines(file.text), *names, n=1, lineterm="")
    return _describe(file)._replace(diff=mask_secrets("\n".join(lines))[0])
