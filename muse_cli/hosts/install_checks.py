"""For `muse doctor`: installs that are broken or out of date, and hooks that have failed."""

from collections.abc import Iterator
from datetime import datetime
from importlib.util import find_spec
from shutil import which

from muse_cli import PROGRAM
from muse_cli.errors import MuseError
from muse_cli.hosts.hook_failures import FAILURES_PATH, recent_failures
from muse_cli.hosts.install import GET_SDK, NO_SDK, NOT_ON_PATH, PUT_ON_PATH
from muse_cli.hosts.install_parts import HostParts
from muse_cli.hosts.json_edits import read_settings, value_at
from muse_cli.hosts.table import HOSTS
from muse_cli.memory.findings import Finding
from muse_cli.store.drafts import Draft
from muse_cli.store.workspace import Workspace
from muse_cli.text.lines import split_lines
from muse_cli.text.safe import count


def install_findings(workspace: Workspace) -> list[Finding]:
    """None for a workspace that is healthy, or has nothing installed."""
    every = (HostParts(workspace, Draft(workspace), host) for host in HOSTS.values())
    installed = [parts for parts in every if parts.is_installed()]
    findings: dict[tuple[str, str], Finding] = {}  # hosts share files
    for parts in installed:
        for finding in _host_findings(parts):
            findings.setdefault((finding.code, finding.path), finding)
    found = list(findings.values())
    if installed and not which(PROGRAM):
        path = installed[0].hook_path
        found.append(Finding("not-on-path", "warning", path, 1, NOT_ON_PATH, PUT_ON_PATH))
    return found + list(_failures(workspace))


def _host_findings(parts: HostParts) -> Iterator[Finding]:
    """Whatever installing again would change."""
    host, path = parts.host, parts.hook_path
    again = f"muse install {host.name}"
    try:
        for part in parts.standard(stop=parts.has_stop()):
            path, text = part.path, parts.read(part.path)
            is_not_here = path in parts.hook_paths()[1:] and "muse" not in text  # as in a new clone
            if split_lines(part.put(text)) != split_lines(text) and not is_not_here:
                message = f"{host.title}: {part.what} in {path} is missing or out of date"
                yield Finding("install-outdated", "warning", path, 1, message, again)
        for path in (one for one in parts.hook_paths() if _is_switched_off(parts, one)):
            message = f"{host.title}: {path} switches all hooks off, muse's too"
            fix = f"Remove {'.'.join(host.hooks.off_switch[0])} from it."
            yield Finding("hooks-off", "warning", path, 1, message, fix)
        server = parts.server()
        path, text = server.path, parts.read(server.path)
        if "muse" in text and server.take(text) != text and not find_spec("mcp"):
            yield Finding("no-mcp-sdk", "warning", path, 1, f"{host.title}: {NO_SDK}", GET_SDK)
    except MuseError as error:
        yield Finding("install-broken", "error", path, 1, error.message, f"Mend it, then: {again}")


def _is_switched_off(parts: HostParts, path: str) -> bool:
    keys, off = parts.host.hooks.off_switch
    if not keys:
        return False
    settings = read_settings(parts.read(path), path, comments=True)
    return value_at(settings, keys) is off


def _failures(workspace: Workspace) -> Iterator[Finding]:
    for failure in recent_failures(workspace):
        when = f"{datetime.fromtimestamp(failure.latest):%Y-%m-%d %H:%M}"
        how_often = f"{count(failure.times, 'time')}, last at {when}"
        message = f"`muse hook {failure.arguments}` failed {how_often}: {failure.cause}"
        fix = f"Mend the cause, then delete {FAILURES_PATH}."
        yield Finding("hook-failed", "warning", FAILURES_PATH, 1, message, fix)
