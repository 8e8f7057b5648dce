"""One hook call. Whatever goes wrong, it returns: an exit code would block the user's prompt."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from muse_cli.errors import MuseError, UsageError
from muse_cli.hooks import payloads, replies
from muse_cli.hosts import events as host_events
from muse_cli.hosts.table import EVENTS, HOSTS
from muse_cli.store.clock import now
from muse_cli.store.workspace import Workspace, find_root


def run(arguments: list[str]) -> None:
    """`arguments` are `[-C DIR] hook HOST EVENT`."""
    with suppress(BaseException):
        folder, words = None, arguments[1:]
        if arguments[0] == "-C":
            folder, words = arguments[1], arguments[3:]
        payload, fault = payloads.read_payload()
        for start in [folder] if folder else payloads.working_folders(payload):
            here = Path(os.path.realpath(start))
            root, checkout, main = find_root(here)
            if root and here.is_dir():
                _answer(Workspace(root, checkout, main), here, words, payload, fault)
                return


def _answer(
    workspace: Workspace,
    here: Path,
    words: list[str],
    payload: payloads.Payload,
    fault: MuseError | None,
) -> None:
    try:
        if len(words) != 2 or words[0] not in HOSTS or words[1] not in EVENTS:
            raise UsageError("usage", "the arguments are not HOST EVENT", "See `muse hook --help`.")
        host, event = payloads.real_host(HOSTS[words[0]], payload), words[1]
        call = payloads.read_call(host, payload, here, now())
        text = host_events.HANDLERS[event](workspace, call)
        replies.send(workspace, host, event, text)
        if event == "start":
            from muse_cli.hosts.warming import warm_caches

            warm_caches(workspace)
        if fault:
            raise fault
    except BrokenPipeError:
        pass  # the host stopped listening
    except Exception as error:
        if isinstance(error, UsageError) and os.isatty(0) and os.isatty(2):  # a person, no host
            print(f"error: {error.message}\n{error.hint}", file=sys.stderr)
            return
        from muse_cli.hosts.hook_failures import log_failure

        log_failure(workspace, " ".join(words), error)
