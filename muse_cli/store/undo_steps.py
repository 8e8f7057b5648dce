"""What each writing command changed, kept on this machine so that `undo` can take it back."""

import json
import zlib
from binascii import a2b_base64, b2a_base64
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from muse_cli.errors import MuseError
from muse_cli.store import clock
from muse_cli.store.caller import caller_id, command_words
from muse_cli.store.local import local_names, local_path, local_stamp, remove_local, replace_quickly
from muse_cli.store.roots import git_folders
from muse_cli.store.workspace import Workspace
from muse_cli.text.safe import one_line, shell_word, shorten
from muse_cli.text.secrets import mask_secrets

PREFIX = "undo-"
MOST_STEPS = 30


class Versions(NamedTuple):
    """A file before and after a command. None stands for no file."""

    path: str
    old: bytes | None
    new: bytes | None
    mode: int | None
    is_memory: bool


class Step(NamedTuple):
    name: str  # of its file
    command: str
    time: str
    host_id: str
    files: list[Versions]
    is_final: bool  # it cannot be taken back
    closed: Any  # of a `bye`: the role, the host's id, and the session as it was
    branch: str = ""


def record(
    workspace: Workspace, files: Sequence[Versions], *, is_final: bool = False, closed: Any = None
) -> str:
    """Add a step, and return its name. If that fails the earlier steps go too, as `undo` would
    otherwise take back the wrong command.
    """
    names = step_names(workspace)
    number = int(names[-1][-9:]) + 1 if names else 0
    typed = command_words()
    masked = (shell_word(mask_secrets(word[:1000])[0]) for word in typed[:20])
    command = shorten(one_line(" ".join(masked)), 80) or "a command"
    command += " --commit" if "--commit" in typed and " --commit" not in command else ""
    if is_final:  # the words that `forget` was given must not stay behind here
        command, files = " ".join(command.split()[:2]), []
    packed = [one._replace(old=_pack(one.old), new=_pack(one.new)) for one in files]
    time = f"{clock.now():%Y-%m-%d %H:%M}"
    data = json.dumps(
        [command, time, caller_id(), packed, is_final, closed, checked_out(workspace)]
    ).encode()
    name = f"{_own_prefix(workspace)}{number:09}"
    with suppress(OSError):
        if path := local_path(workspace, name):
            replace_quickly(path, data)
            return name
    for old in names:
        remove_local(workspace, old)
    return name


def checked_out(workspace: Workspace) -> str:
    """The branch, as git's own file names it: asking git would slow every writing command."""
    with suppress(OSError, ValueError):
        if workspace.checkout:
            head = (git_folders(workspace.checkout)[0] / "HEAD").read_text("utf-8")
            return mask_secrets(head.partition("refs/heads/")[2].strip())[0]
    return ""


def step_names(workspace: Workspace) -> list[str]:
    """Oldest first. The stamp is in the name, so a step that came with a clone is never read."""
    prefix = _own_prefix(workspace)
    names = local_names(workspace, prefix) if local_stamp(workspace) else []
    return [name for name in names if name.removeprefix(prefix).isdecimal()]


def drop_old_steps(workspace: Workspace) -> None:
    for name in {*local_names(workspace, PREFIX)} - {*step_names(workspace)[-MOST_STEPS:]}:
        remove_local(workspace, name)


def load_step(workspace: Workspace, name: str) -> Step:
    """One that is damaged counts as final, so that the one before it is not taken for the last."""
    with suppress(OSError, ValueError, TypeError, zlib.error, MuseError):
        if path := local_path(workspace, name):
            step = Step(name, *json.loads(path.read_bytes()))
            files = [Versions(*one) for one in step.files]
            unpacked = [one._replace(old=_unpack(one.old), new=_unpack(one.new)) for one in files]
            return step._replace(files=unpacked)
    return Step(name, "a command whose record is damaged", "", "", [], True, None)


def _own_prefix(workspace: Workspace) -> str:
    local_path(workspace, PREFIX)  # makes the folder, and so the stamp
    return f"{PREFIX}{abs(local_stamp(workspace)):x}-"


def _pack(data: bytes | None) -> Any:
    return None if data is None else b2a_base64(zlib.compress(data, 1), newline=False).decode()


def _unpack(packed: Any) -> bytes | None:
    return None if packed is None else zlib.decompress(a2b_base64(packed))
