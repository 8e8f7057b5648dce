"""A digest's place in the memory: one for a session, however often that is captured."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from muse_cli.capture.digest import MOST_BYTES, digest_sections
from muse_cli.capture.story import Story
from muse_cli.errors import MuseError
from muse_cli.memory.entries import Entry
from muse_cli.memory.entry_format import Marker, append_entry, entry_lines
from muse_cli.store.drafts import Draft
from muse_cli.store.forgotten import forgotten_sessions, keep_out_of_git
from muse_cli.store.sources import list_sources
from muse_cli.store.workspace import Workspace
from muse_cli.text.lines import Splice, splice, split_lines
from muse_cli.text.patterns import lazy
from muse_cli.text.words import short_id
from muse_cli.work.writing import day_logs

_NOT_IN_IDS = lazy(r"[^A-Za-z0-9_-]")
_FRAME_BYTES = 93  # of the log's title, the heading and the marker, without a role or an id
_MARK = lazy(r"<!-- muse:captured (\S+?)#")


class Digest(NamedTuple):
    host: str
    session_id: str
    ended: datetime
    lines: list[str]
    origin: str
    path: str = ""

    @property
    def name(self) -> str:
        return f"{self.host}:{self.session_id}"

    def public(self) -> dict[str, Any]:
        return {
            "host": self.host,
            "session_id": self.session_id,
            "date": self.ended.date().isoformat(),
            "text": "\n".join([self.lines[0], *self.lines[2:], ""]),
            "path": self.path,
        }


def make_digest(host: str, session_id: str, story: Story, role: str, ended: datetime) -> Digest:
    session_id = _NOT_IN_IDS.sub("-", session_id)[:80]
    room = MOST_BYTES - _FRAME_BYTES - len(f"{role}{host}{session_id}".encode())
    sections = digest_sections(story, room)
    body = [line for _, lines in sections for line in lines]
    marker = Marker("captured", f"{host}:{session_id}#{story.origin}#{short_id(*body)}")
    return Digest(
        host,
        session_id,
        ended,
        entry_lines(role, "Captured", ended, marker, sections),
        story.origin,
    )


class Shelf:
    """The digests that the memory has."""

    def __init__(self, workspace: Workspace, draft: Draft) -> None:
        self._workspace, self._draft = workspace, draft
        self._forgotten = forgotten_sessions(workspace, draft)
        self._paths: dict[str, str] = {}

    def look_everywhere(self) -> None:
        """A hook has no time for that, and looks only where its digest would go."""
        for path in list_sources(self._workspace, everything=True):
            if self._workspace.source(path).is_diary:
                self._look_in(path)

    def put(self, digest: Digest) -> Digest | None:
        """None if it was forgotten."""
        workspace, draft = self._workspace, self._draft
        if self._forgotten & {digest.name, digest.origin}:
            return None
        day, ending = digest.ended.date().isoformat(), f"-{digest.host}-{short_id(digest.name)}.md"
        private = workspace.locate(workspace.captured_folder).glob(f"*{ending}")
        is_shared = workspace.config.capture == "shared"
        days = [
            f"{digest.ended - timedelta(age):%Y-%m-%d}" for age in (range(7) if is_shared else ())
        ]
        for path in (
            *map(workspace.relative, private),
            *(day_logs(workspace, one)[0] for one in days),
        ):
            self._look_in(path)
        path = (
            day_logs(workspace, day)[0]
            if is_shared
            else f"{workspace.captured_folder}/{day}{ending}"
        )
        if old_path := self._paths.get(digest.name):
            file = draft.memory_file(old_path)
            old = next(
                (one for one in file.entries if one.mark.startswith(f"{digest.name}#")), None
            )
            if not old or old.mark in digest.lines[1] or _was_edited(old, file.text):
                return digest._replace(path=old_path)
            self._take_out(old)
        if not is_shared:
            keep_out_of_git(workspace, draft)
        text = append_entry(draft.read(path), day, digest.lines)
        draft.write(path, text, mode=None if is_shared else 0o600)
        self._paths[digest.name] = path
        return digest._replace(path=path)

    def _look_in(self, path: str) -> None:
        with suppress(MuseError):
            text = self._workspace.read(path) or ""
            for name in _MARK.findall(text):
                self._paths.setdefault(name, path)

    def _take_out(self, old: Entry) -> None:
        text = splice(self._draft.read(old.path), [Splice(max(old.line - 2, 0), old.end_line, [])])
        if (
            old.path.startswith(self._workspace.captured_folder)
            and not text.partition("\n")[2].strip()
        ):
            self._draft.delete(old.path)
        else:
            self._draft.write(old.path, text)


def _was_edited(entry: Entry, log: str) -> bool:
    lines = split_lines(log)[entry.line + 1 : entry.end_line]
    body = [line for line in lines if line.strip() and not line.startswith("### ")]
    return short_id(*body) != entry.mark.rpartition("#")[2]
