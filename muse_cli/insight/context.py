"""`muse context`: what a host sends to the model on every turn, in order."""

import os
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from muse_cli.brief.model import Brief, render
from muse_cli.brief.resume import resume
from muse_cli.errors import UsageError, nearest
from muse_cli.hosts.facts import Host
from muse_cli.hosts.injected_brief import BRIEF_BYTES, FRAME, loaded_constitution, role_menu
from muse_cli.hosts.install_parts import HostParts
from muse_cli.hosts.instruction_files import HostFile, host_files
from muse_cli.hosts.table import BRIEF_FILE, HOSTS
from muse_cli.insight import context_findings as judge
from muse_cli.insight.context_findings import Sent
from muse_cli.insight.status import previewed_role
from muse_cli.memory.findings import Finding
from muse_cli.recall.reminders.layout import MOST_TOKENS
from muse_cli.store.drafts import Draft
from muse_cli.store.roles import implied_role
from muse_cli.store.workspace import Workspace
from muse_cli.text.safe import one_line, shorten
from muse_cli.text.tokens import estimate_tokens


class Segment(NamedTuple):
    zone: str  # front, middle or end
    kind: str  # system, instructions, brief, conversation, prompt or reminder
    label: str
    tokens: int | None  # None where muse cannot see; for the reminder, the most
    path: str | None = None
    imported_by: str | None = None
    cached: str = "no"  # whether a prompt cache can keep it between sessions: yes, partly or no

    def public(self) -> dict[str, Any]:
        return {
            "zone": self.zone,
            "kind": self.kind,
            "label": self.label,
            "tokens": self.tokens,
            "path": self.path,
            "imported_by": self.imported_by,
            "cached": self.cached,
        }


class CachedPrefix(NamedTuple):
    tokens: int
    ends_at: str  # the path:line of volatile text; empty if it runs to the brief's changing part

    def public(self) -> dict[str, Any]:
        return {"tokens": self.tokens, "ends_at": self.ends_at}


class ContextMap(NamedTuple):
    host: str
    title: str
    installed: bool
    role: str | None
    brief_lands: str  # system, conversation, or command (the agent must run `muse resume`)
    after_compaction: str  # start, prompt, transcript, kept, or lost
    segments: list[Segment]
    tokens: int  # all that muse can see
    cached_prefix: CachedPrefix
    findings: list[Finding]

    def public(self) -> dict[str, Any]:
        return {
            "host": self.host,
            "title": self.title,
            "installed": self.installed,
            "role": self.role,
            "brief_lands": self.brief_lands,
            "after_compaction": self.after_compaction,
            "segments": self.segments,
            "tokens": self.tokens,
            "cached_prefix": self.cached_prefix,
            "findings": self.findings,
        }


def context(
    workspace: Workspace,
    now: datetime,
    *,
    host_name: str | None = None,
    role: str | None = None,
    folder: Path | None = None,
) -> ContextMap:
    """`folder` is where the host runs. No session is opened, and nothing is counted."""
    host = _choose_host(workspace, host_name, folder)
    installed = _has_hooks(workspace, host)
    # The file that brings a host its brief is drawn as the brief.
    files = [one for one in host_files(workspace, host, folder) if one.path.name != BRIEF_FILE]
    strips = host.instructions.strips_comments
    by_host = [
        judge.sent_by_host(
            _name(workspace, one.path), one.text, one.cut_bytes, strips_comments=strips
        )
        for one in files
    ]
    offers_roles = installed and role is None and not implied_role(workspace, now)
    role = None if offers_roles else previewed_role(workspace, role, now)
    brief = _preview(workspace, host, role, now, folder, installed) if role else None
    in_brief = [
        judge.sent_in_brief(one.path, workspace.read(one.path) or "", one.lines)
        for one in (brief.sections if brief else ())
        if one.is_stable and one.path
    ]
    # A role file is meant to change from one session to the next.
    steady = [one for one in (*by_host, *in_brief) if one.name not in workspace.roles.values()]
    volatile = list(dict.fromkeys(line for one in steady for line in judge.volatile_lines(one)))
    lands = host.brief_lands if installed else "command"
    segments = [
        Segment("front", "system", "system prompt and tools", None),
        *_file_segments(workspace, files, by_host),
        *(_brief_segments(brief, lands) if brief else ()),
        *([_menu_segment(workspace, lands)] if offers_roles else ()),
        Segment("middle", "conversation", "turns, tool output, files read", None),
        Segment("end", "prompt", "this turn's prompt", None),
    ]
    if installed and workspace.config.reminders:
        segments.append(Segment("end", "reminder", "muse's reminder, at most", MOST_TOKENS))
    segments, prefix = _mark_cached(segments, steady, volatile)
    findings = [
        *_cuts(host, files, by_host),
        *(_brief_cut(workspace, host, brief) if brief and not installed else ()),
        *judge.duplicates(by_host + in_brief, _same_file_fix(host, installed)),
        *(finding for one in by_host for finding in judge.buried_rules(one)),
        *volatile,
    ]
    return ContextMap(
        host=host.name,
        title=host.title,
        installed=installed,
        role=role,
        brief_lands=lands,
        after_compaction=host.after_compaction if installed else "lost",
        segments=segments,
        tokens=sum(segment.tokens or 0 for segment in segments),
        cached_prefix=prefix,
        findings=findings,
    )


def _choose_host(workspace: Workspace, name: str | None, folder: Path | None) -> Host:
    """With no name: the first that runs muse's hooks, else the first that loads a project file."""
    if name is None:
        return max(
            HOSTS.values(),
            key=lambda host: (
                _has_hooks(workspace, host),
                any(one.scope == "project" for one in host_files(workspace, host, folder)),
            ),
        )
    if host := HOSTS.get(name.strip().lower()):
        return host
    hint = f"The hosts are: {', '.join(nearest(name, HOSTS))}."
    raise UsageError("usage", f"there is no host {shorten(name, 40)!r}", hint)


def _has_hooks(workspace: Workspace, host: Host) -> bool:
    return HostParts(workspace, Draft(workspace), host).is_installed()


def _preview(
    workspace: Workspace, host: Host, role: str, now: datetime, folder: Path | None, by_hook: bool
) -> Brief:
    if not by_hook:
        return resume(workspace, role, now, opens_session=False)
    loaded = loaded_constitution(workspace, host, folder)
    return resume(
        workspace,
        role,
        now,
        max_bytes=BRIEF_BYTES,
        loaded=loaded.whole,
        loaded_lines=loaded.lines,
        opens_session=False,
    )


def _name(workspace: Workspace, path: Path) -> str:
    home, top = Path(os.path.expanduser("~")), workspace.checkout or workspace.root
    if not path.is_relative_to(top) and path.is_relative_to(home):
        return one_line(f"~/{path.relative_to(home).as_posix()}")
    return one_line(workspace.relative(path))


def _file_segments(
    workspace: Workspace, files: list[HostFile], sent: list[Sent]
) -> Iterator[Segment]:
    for file, one in zip(files, sent, strict=True):
        importer = _name(workspace, file.imported_by) if file.imported_by else None
        yield Segment("front", "instructions", one.name, one.tokens, one.name, importer, "yes")


def _brief_segments(brief: Brief, lands: str) -> Iterator[Segment]:
    zone = _zone_of(lands)
    # A command's output follows the first prompt, and that differs in each session.
    cached = "no" if lands == "command" else "yes"
    opening = render(one for one in brief.sections if one.is_stable and not one.title)
    for one in (one for one in brief.sections if one.is_stable and one.title):
        label, tokens = one.path or "L0 of every role", estimate_tokens(opening + one.text)
        yield Segment(zone, "brief", label, tokens, one.path or None, None, cached)
        opening = ""
    frame = "" if lands == "command" else FRAME
    rest = frame + render(one for one in brief.sections if not one.is_stable)
    yield Segment(zone, "brief", "handoff, open items, next", estimate_tokens(rest))


def _menu_segment(workspace: Workspace, lands: str) -> Segment:
    tokens = estimate_tokens(FRAME + role_menu(workspace, None))
    return Segment(_zone_of(lands), "brief", "L0 lines; no role is chosen", tokens, cached="yes")


def _zone_of(lands: str) -> str:
    return "front" if lands == "system" else "middle"


def _mark_cached(
    segments: list[Segment], steady: list[Sent], volatile: list[Finding]
) -> tuple[list[Segment], CachedPrefix]:
    """A cache matches from the start, so nothing after the first change is kept."""
    marked, tokens, ends_at = [], 0, ""
    for segment in segments:
        change = next((one for one in volatile if one.path == segment.path), None)
        if segment.cached == "yes" and ends_at:
            segment = segment._replace(cached="no")
        elif segment.cached == "yes" and change:
            tokens += next(one for one in steady if one.name == change.path).tokens_above(
                change.line
            )
            segment, ends_at = segment._replace(cached="partly"), f"{change.path}:{change.line}"
        elif segment.cached == "yes":
            tokens += segment.tokens or 0
        marked.append(segment)
    return marked, CachedPrefix(tokens, ends_at)


def _cuts(host: Host, files: list[HostFile], sent: list[Sent]) -> Iterator[Finding]:
    rules = host.instructions
    if rules.total_bytes:
        limit = f"{host.title} stops at {rules.total_bytes:,} bytes of project files"
    else:
        limit = f"{host.title} skips a file over {rules.file_bytes or 0:,} bytes"
    for file, one in zip(files, sent, strict=True):
        if file.cut_bytes:
            yield judge.cut_off(one.name, file.text, file.cut_bytes, limit)


def _brief_cut(workspace: Workspace, host: Host, brief: Brief) -> Iterator[Finding]:
    size, limit = len(brief.text.encode()), host.shell_output_bytes
    if limit and size > limit:
        message = (
            f"the brief has {size:,} bytes, and {host.title} cuts a command's output at {limit:,}"
        )
        fix = f"Lower the budget, or run: muse install {host.name}"
        yield Finding("cut-off", "error", workspace.roles[brief.role], 1, message, fix)


def _same_file_fix(host: Host, installed: bool) -> str:
    """A hook's brief leaves out the files that the host loads whole. `resume` cannot know them."""
    if installed:
        return "Keep one copy."
    return f"A hook's brief leaves this file out: muse install {host.name}"
