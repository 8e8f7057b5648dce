"""Putting one file's new bytes in place: whole, durable, and never over somebody else's edit."""

import errno
import os
import stat
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from muse_cli.store.local import replace_patiently
from muse_cli.store.reading import read_bytes

_BESIDE = ".muse-part"


class Write(NamedTuple):
    """None stands for no file."""

    name: str
    target: Path
    old: bytes | None
    new: bytes | None
    mode: int | None = None  # else the target's is kept


class EditedMeanwhileError(Exception):
    """Somebody changed a file between muse's read and its write."""


def stage(write: Write, temporary: Path | None) -> Path:
    """Write the new bytes to `temporary`; with None, beside the target."""
    if temporary is None:
        folder = write.target.parent
        _make_folder(folder)
        temporary = folder / f".{write.target.name[:60]}{_BESIDE}"
    temporary.unlink(missing_ok=True)
    try:
        with open(temporary, "xb") as stream:
            _copy_attributes(write, temporary)  # first, so that private text is never readable
            stream.write(write.new or b"")
            stream.flush()
            os.fsync(stream.fileno())
    except OSError:
        discard(temporary)
        raise
    return temporary


def discard(temporary: Path) -> None:
    with suppress(OSError):
        temporary.unlink()


def check_unchanged(write: Write) -> None:
    if read_bytes(write.target, write.name) != write.old:
        raise EditedMeanwhileError


def put_in_place(write: Write, temporary: Path | None) -> None:
    """`temporary` is what `stage` made, if anything. It is used up or left for the caller."""
    if write.new is not None and temporary is None:
        _put_from_beside(write)
        return
    _make_folder(write.target.parent)
    try:
        _swap(write, temporary)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        _put_from_beside(write)
    _sync_folder(write.target.parent)


def _put_from_beside(write: Write) -> None:
    with suppress(OSError):
        for name in os.listdir(write.target.parent):  # left by a killed writer
            if name.startswith(".") and name.endswith(_BESIDE):
                discard(write.target.parent / name)
    temporary = stage(write, None)
    try:
        _swap(write, temporary)
    finally:
        discard(temporary)
    _sync_folder(write.target.parent)


def _swap(write: Write, temporary: Path | None) -> None:
    if write.old is None and temporary and _create(write, temporary):
        return
    with ExitStack() as stack:
        check_unchanged(write)
        # Windows cannot replace an open file, and so neither can an editor that has it open.
        watch = write.old is not None and os.name != "nt"
        replaced = stack.enter_context(open(write.target, "rb")) if watch else None
        if temporary is None:
            write.target.unlink()
        else:
            replace_patiently(temporary, write.target)
        # An edit in place between the check and the rename went to the file just replaced.
        if replaced and (latest := replaced.read()) != write.old:
            mode = stat.S_IMODE(os.fstat(replaced.fileno()).st_mode)
            os.replace(stage(write._replace(new=latest, mode=mode), None), write.target)
            raise EditedMeanwhileError


def _create(write: Write, temporary: Path) -> bool:
    """Unlike a rename, a hard link fails if the file has appeared. False where there are none."""
    if temporary.name.endswith(_BESIDE):
        return False  # a kill would leave its second name in the user's sight
    try:
        os.link(temporary, write.target)
    except FileExistsError:
        raise EditedMeanwhileError from None
    except OSError:
        return False
    return True


def _copy_attributes(write: Write, temporary: Path) -> None:
    mode = write.mode
    with suppress(FileNotFoundError):
        status = os.stat(write.target)
        mode = mode or stat.S_IMODE(status.st_mode)
        if hasattr(os, "chown"):
            for owner in (status.st_uid, -1):  # only root may give a file away
                with suppress(OSError):
                    os.chown(temporary, owner, status.st_gid)
                    break
        if sys.platform == "linux":
            with suppress(OSError):
                for name in os.listxattr(write.target):  # access lists are among them
                    with suppress(OSError):
                        os.setxattr(temporary, name, os.getxattr(write.target, name))
    # Some file systems have one mode for all files, and refuse any chmod.
    if mode and mode != stat.S_IMODE(os.stat(temporary).st_mode):
        os.chmod(temporary, mode)


def _make_folder(folder: Path) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        _sync_folder(folder.parent)


def _sync_folder(folder: Path) -> None:
    """Make a new name durable. Windows and some network file systems cannot."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
