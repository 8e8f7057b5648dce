"""Every write to a user's file: locked, atomic, durable, and keeping all other bytes."""

import errno
import os
import stat
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from muse_cli.errors import MuseError
from muse_cli.text.lines import split_lines
from muse_cli.workspace.discovery import Workspace
from muse_cli.workspace.local import local_names, local_path, remove_local
from muse_cli.workspace.locks import PATIENCE_SECONDS, locked
from muse_cli.workspace.reading import MAX_FILE_BYTES, decode, read_bytes

Result = TypeVar("Result")

_ATTEMPTS = 20
_STAGED = "staged-"


class Change(NamedTuple):
    """One changed file. `diff` is filled in by a dry run."""

    path: str
    action: str  # created, edited, moved or deleted
    diff: str = ""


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


class _EditedMeanwhileError(Exception):
    """Somebody changed a file between muse's read and its write."""


class Draft:
    """Edits held in memory. Files reach the disk in the order of their first edit.

    A plan that moves text writes its new place first, so a kill can repeat text but not lose it.
    A path is memory unless `adopt` was called for it.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._targets: dict[str, Path] = {}
        self._files: dict[Path, _File] = {}
        self._edited: dict[_File, None] = {}  # an ordered set

    def adopt(self, path: str, *, anywhere: bool = False) -> None:
        """Allow a file that is not Markdown. `anywhere` is for paths that no clone controls."""
        link = self._workspace.locate(path)
        target = Path(os.path.realpath(link))
        if not anywhere:
            self._workspace.check_inside(link)
            if target.suffix != link.suffix:
                message = f"{path} is a link to another kind of file"
                raise MuseError("bad-link", message, "Replace the link with a real file.")
        self._targets[path] = target

    def exists(self, path: str) -> bool:
        return self._file(path).new is not None

    def read(self, path: str) -> str:
        """The file's text with this draft's edits; empty if there is no file."""
        return self._file(path).text

    def write(self, path: str, text: str, *, mode: int | None = None) -> None:
        file = self._file(path)
        try:
            data = file.form.encode(text)
        except UnicodeEncodeError:
            message = f"{path} is {file.form.encoding.upper()}, which cannot hold this text"
            raise MuseError("bad-encoding", message, "Save the file as UTF-8.") from None
        if len(data) > MAX_FILE_BYTES:
            message = f"{path} would pass the limit of {MAX_FILE_BYTES >> 20} MiB"
            raise MuseError("too-large", message, "Move some of its text to another file.")
        file.mode = mode or file.mode
        self._set(file, text, data)

    def delete(self, path: str) -> None:
        self._set(self._file(path), "", None)

    def move(self, source: str, destination: str) -> None:
        """Carry a file's exact bytes and mode to a new path."""
        old, new = self._file(source), self._file(destination)
        new.form = old.form
        old.move, new.move = f"rename from {source}", f"rename to {destination}"
        with suppress(FileNotFoundError):
            new.mode = stat.S_IMODE(os.stat(old.target).st_mode)
        self._set(new, old.text, old.new)
        self.delete(source)

    def changed(self) -> list[_File]:
        return [file for file in self._edited if file.new != file.old]

    def _set(self, file: _File, text: str, data: bytes | None) -> None:
        if data != file.new:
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
) -> tuple[Result, tuple[Change, ...]]:
    """Run `plan` under the lock and save its edits.

    If a hand edit lands meanwhile, `plan` runs again on the files as they then are. Some of its
    writes may be among them, as after a kill, so it must finish a half-done job and repeat nothing.
    """
    if workspace.config_fault:  # the broken setting may be the one that says where memory lives
        raise workspace.config_fault
    if dry_run:
        draft = Draft(workspace)
        return plan(draft), tuple(_describe(file, with_diff=True) for file in draft.changed())
    saved: dict[str, Change] = {}
    try:
        with locked(_shared_folders(workspace), patience):
            for _ in range(_ATTEMPTS):
                draft = Draft(workspace)
                result = plan(draft)
                with suppress(_EditedMeanwhileError):
                    _save(workspace, draft.changed(), saved)
                    return result, tuple(saved.values())
    except OSError as error:
        cause = f"cannot write {workspace.relative(error.filename or '.muse')}: {error.strerror}"
        raise MuseError("write-failed", cause, _way_out(saved)) from None
    raise MuseError("busy", "another program keeps changing these files", _way_out(saved))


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
    return Change(new, "moved", f"rename from {old}\nrename to {new}" * dry_run)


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

    with locked([path.parent]):
        return edit(home, plan, dry_run=dry_run)[1]


def _way_out(saved: dict[str, Change]) -> str:
    so_far = f"Only {', '.join(saved)} changed" if saved else "Nothing was changed"
    return f"{so_far}. Mend the cause, then run the same command again."


def _shared_folders(workspace: Workspace) -> list[Path]:
    """This workspace, and what other projects may write to as well."""
    folders = [workspace.root / ".muse"]
    for path in (workspace.memory_dir, workspace.strategy_path):
        if path and not (target := Path(os.path.realpath(path))).is_relative_to(workspace.root):
            with suppress(MuseError):
                workspace.check_inside(path)
                folders.append(target.parent)
    return folders


def _describe(file: _File, *, with_diff: bool = False) -> Change:
    action = "created" if file.old is None else "deleted" if file.new is None else "edited"
    if not with_diff:
        return Change(file.name, action)
    if file.move:
        return Change(file.name, action, file.move)
    from difflib import unified_diff

    from muse_cli.text.secrets import mask_secrets

    before = split_lines(decode(file.old or b"", file.name).text)
    names = f"a/{file.name}", f"b/{file.name}"
    lines = unified_diff(before, split_lines(file.text), *names, n=1, lineterm="")
    return Change(file.name, action, mask_secrets("\n".join(lines))[0])


def _save(workspace: Workspace, files: list[_File], saved: dict[str, Change]) -> None:
    """Stage every file before replacing any, so that a full disk changes nothing."""
    for name in local_names(workspace, _STAGED):  # left by a killed writer
        remove_local(workspace, name)
    staged: dict[Path, Path] = {}
    file = None
    try:
        for number, file in enumerate(files):
            if file.old is not None and not os.access(file.target, os.W_OK):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
            if file.new is not None:
                place = local_path(workspace, f"{_STAGED}{number}")
                staged[file.target] = place or _beside(file.target)
                _stage(file, file.new, staged[file.target])
        for file in files:
            _check_unchanged(file)
        for file in files:
            _put_in_place(file, staged.get(file.target))
            saved.setdefault(file.name, _describe(file))
    except OSError as error:
        error.filename = file.link if file else None
        raise
    finally:
        for temporary in staged.values():
            with suppress(OSError):
                temporary.unlink()


def _beside(target: Path) -> Path:
    return target.with_name(f".{target.name}.muse-part")


def _stage(file: _File, data: bytes, temporary: Path) -> None:
    file.target.parent.mkdir(parents=True, exist_ok=True)
    temporary.unlink(missing_ok=True)
    with open(temporary, "xb") as stream:
        with suppress(FileNotFoundError):
            status = os.stat(file.target)
            if hasattr(os, "chown"):
                with suppress(PermissionError):
                    os.chown(temporary, status.st_uid, status.st_gid)
            os.chmod(temporary, stat.S_IMODE(status.st_mode))
        if file.mode:
            os.chmod(temporary, file.mode)
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


def _check_unchanged(file: _File) -> None:
    if read_bytes(file.target, file.name) != file.old:
        raise _EditedMeanwhileError


def _put_in_place(file: _File, temporary: Path | None) -> None:
    with ExitStack() as stack:
        # Windows cannot replace an open file, and so neither can an editor that has it open.
        watch = file.old is not None and os.name != "nt"
        _check_unchanged(file)
        replaced = stack.enter_context(open(file.target, "rb")) if watch else None
        if temporary is None:
            file.link.unlink()
        else:
            _replace(file, file.new or b"", temporary)
        # An edit in place between the check and the rename went to the file just replaced.
        if replaced and (latest := replaced.read()) != file.old:
            _stage(file, latest, _beside(file.target))
            os.replace(_beside(file.target), file.target)
            raise _EditedMeanwhileError
    _sync_folder(file.target.parent)


def _replace(file: _File, data: bytes, temporary: Path) -> None:
    try:
        os.replace(temporary, file.target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        neighbour = _beside(file.target)
        try:
            _stage(file, data, neighbour)
            _check_unchanged(file)
            os.replace(neighbour, file.target)
        finally:
            neighbour.unlink(missing_ok=True)


def _sync_folder(folder: Path) -> None:
    """Make the rename durable. Windows and some network file systems cannot."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
