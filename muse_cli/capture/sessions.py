"""`muse capture`, and the same for one session from a hook."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from muse_cli.capture.events import Kind
from muse_cli.capture.saving import Digest, Shelf, make_digest
from muse_cli.capture.story import Story
from muse_cli.capture.transcripts import READERS, open_transcript
from muse_cli.errors import MuseError
from muse_cli.store.config import CONFIG_FILE
from muse_cli.store.drafts import Change, Draft, edit
from muse_cli.store.roots import find_root
from muse_cli.store.sessions import handed_over
from muse_cli.store.workspace import Workspace, project_folder
from muse_cli.text.ages import first_day
from muse_cli.text.safe import count

_HOOK_BYTES = 12 << 20  # which a hook reads in well under a second
_LOCK_SECONDS = 0.5
_OPENING_EVENTS = 50
_NAME_NO_FOLDER = ("gemini", "cursor")  # their readers find only this project's


class Captured(NamedTuple):
    sessions: list[Digest]
    read: int  # transcripts
    changes: tuple[Change, ...] = ()

    def public(self) -> dict[str, Any]:
        return {"sessions": self.sessions, "changes": self.changes}


def capture(
    workspace: Workspace,
    paths: Sequence[str],
    now: datetime,
    *,
    since: str | None = None,
    dry_run: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Captured:
    """With no `paths`, every session of this project that a host still has."""
    if workspace.config_fault:
        raise workspace.config_fault
    if workspace.config.capture == "off":
        raise MuseError(
            "capture-off", f'{CONFIG_FILE} has capture = "off"', "No transcript was read."
        )
    day = first_day(since, now.date())
    files = [Path(path) for path in paths] or sorted(_own_transcripts(workspace, day))
    digests: dict[str, Digest] = {}
    for number, path in enumerate(files, 1):
        try:
            digest = _digest_of(workspace, path, now)
        except MuseError as error:
            if paths:
                raise
            workspace.warn_of(error)
        else:
            if digest and f"{digest.ended:%Y-%m-%d}" >= day:
                # A fork repeats its parent's records, and may have added nothing.
                digests.setdefault("\n".join(digest.lines[2:]), digest)
        if progress:
            progress(number, len(files))

    def plan(draft: Draft) -> list[Digest]:
        shelf = Shelf(workspace, draft)
        shelf.look_everywhere()
        return list(
            filter(None, map(shelf.put, sorted(digests.values(), key=lambda one: one.ended)))
        )

    saved, changes = edit(workspace, plan, dry_run=dry_run)
    return Captured(saved, len(files), changes)


def capture_session(
    workspace: Workspace, host: str, host_id: str, transcript: str, role: str, now: datetime
) -> bool:
    """For a hook. False if the host may have yet to write the transcript."""
    if workspace.config.capture == "off" or workspace.config_fault or host not in READERS:
        return True
    path = Path(transcript) if transcript else _find_by_id(workspace, host, host_id)
    if not (path and (path.is_file() or path.parent.is_file())):
        return False
    try:
        digest = _digest_of(
            workspace, path, now, role=role, host_id=host_id, most_bytes=_HOOK_BYTES
        )
    except MuseError:
        return False
    if digest:
        edit(
            workspace,
            lambda draft: Shelf(workspace, draft).put(digest),
            patience=_LOCK_SECONDS,
            automatic=True,
        )
    return bool(digest) or host_id in handed_over(workspace)


def _find_by_id(workspace: Workspace, host: str, host_id: str) -> Path | None:
    found = READERS[host].find(project_folder(workspace)) if host_id else ()
    return next((one for one in found if host_id in str(one)), None)


def _digest_of(
    workspace: Workspace,
    path: Path,
    now: datetime,
    *,
    role: str = "",
    host_id: str = "",
    most_bytes: int | None = None,
) -> Digest | None:
    host, events = open_transcript(path, most_bytes)
    story = Story(events)
    if story.folder and _is_another_project(workspace, story.folder):
        raise MuseError(
            "other-project", f"{path} is a session of another project", "Capture it there."
        )
    if not story.folder or _is_own(workspace, story.folder):  # so that paths start at its top
        top = find_root(Path(os.path.realpath(story.folder)))[1] if story.folder else None
        story.folder = str(top or workspace.checkout or workspace.root)
    session_id = (
        story.session or host_id or (path.parent.name if path.stem == "events" else path.stem)
    )
    written = path if path.is_file() else path.parent
    ended = min(story.ended or datetime.fromtimestamp(written.stat().st_mtime).astimezone(), now)
    is_told = not story.said_bye and {session_id, host_id} & handed_over(workspace).keys()
    return (
        make_digest(host, session_id, story, role, ended)
        if story.is_untold and not is_told
        else None
    )


def _own_transcripts(workspace: Workspace, day: str) -> Iterator[Path]:
    oldest = datetime.fromisoformat(day).timestamp() if day else 0
    tops = {workspace.root, project_folder(workspace)}
    for host, reader in READERS.items():
        for path in {one for top in tops for one in reader.find(top)}:
            with suppress(MuseError, OSError):
                is_old = path.is_file() and path.stat().st_mtime < oldest
                if is_old or "subagents" in path.parts[-3:]:
                    continue
                if host in _NAME_NO_FOLDER or _began_here(workspace, path):
                    yield path


def _began_here(workspace: Workspace, transcript: Path) -> bool:
    opening = islice(open_transcript(transcript)[1], _OPENING_EVENTS)
    folder = next((one.text for one in opening if one.kind == Kind.FOLDER), "")
    return bool(folder) and _is_own(workspace, folder)


def _is_own(workspace: Workspace, folder: str) -> bool:
    """In this project or one of its worktrees, and not in another project nested in it."""
    place = Path(os.path.realpath(folder))
    root, checkout, main = find_root(place)
    if root and checkout and main and root.is_relative_to(checkout):
        root = main / root.relative_to(checkout)
    own = (workspace.root, workspace.main_root)
    return root in own


def _is_another_project(workspace: Workspace, folder: str) -> bool:
    """Of a folder that is not on this machine, whoever names the transcript knows best."""
    if not os.path.isdir(folder) or _is_own(workspace, folder):
        return False
    return any(find_root(Path(os.path.realpath(folder)))[:2])


def captured_text(captured: Captured) -> str:
    changed = {change.path for change in captured.changes}
    new = [one for one in captured.sessions if one.path in changed]
    lines = [
        f"{one.ended:%Y-%m-%d} {one.host}: {one.lines[4][2:70]} ({one.path})" for one in new[-20:]
    ]
    if not captured.read:
        return f"No transcripts of this project were found, from any of: {', '.join(READERS)}."
    return "\n".join(
        [
            *lines,
            f"Read {count(captured.read, 'transcript')}, and saved {count(len(new), 'digest')}.",
        ]
    )
