"""Answering a hook in a workspace, and keeping its failures from the host."""

import os
import sys
from pathlib import Path

from muse_cli.errors import MuseError, UsageError, is_closed_pipe
from muse_cli.hooks import payloads, replies
from muse_cli.hooks.stdin import Payload
from muse_cli.hosts import events as host_events
from muse_cli.hosts.facts import EVENTS
from muse_cli.hosts.table import HOSTS
from muse_cli.store.caller import name_command
from muse_cli.store.clock import now
from muse_cli.store.workspace import Workspace

# Run through Claude Code's settings, these hooks could use up a note that no model would see.
_DROPPED = (("cursor", "edit"),)


def answer(
    found: tuple[Path, Path | None, Path | None],
    here: Path,
    words: list[str],
    payload: Payload,
    fault: MuseError | None,
) -> None:
    workspace = Workspace(*found)
    try:
        if len(words) != 2 or words[0] not in HOSTS or words[1] not in EVENTS:
            raise UsageError("usage", "the arguments are not HOST EVENT", "See `muse hook --help`.")
        host, event = payloads.real_host(HOSTS[words[0]], payload), words[1]
        call = payloads.read_call(host, payload, here, now())
        name_command(["muse", "hook"], call.host_id)
        is_dropped = host.name != words[0] and (host.name, event) in _DROPPED
        text = "" if is_dropped else host_events.HANDLERS[event](workspace, call)
        replies.send(workspace, host, event, text, payload)
        if event == "start":
            from muse_cli.hosts.warming import warm_caches

            warm_caches(workspace)
        if fault:
            raise fault
    except Exception as error:
        if is_closed_pipe(error):
            return
        if isinstance(error, UsageError) and os.isatty(0) and os.isatty(2):  # a person, no host
            print(f"error: {error.message}\n{error.hint}", file=sys.stderr)
            return
        from muse_cli.hosts.hook_failures import log_failure

        log_failure(workspace, " ".join(words), error)
