"""The entry point. It picks a front end, and imports no other."""

import gc
import os
import sys
from contextlib import suppress

TYPE_CHECKING = False  # a hook outside a workspace need not even load typing
if TYPE_CHECKING:
    from pathlib import Path


def _hook(arguments: list[str]) -> None:
    from muse_cli.hooks.entry import run

    run(arguments)


def _serve_mcp(start: "Path") -> None:
    gc.enable()
    from muse_cli.mcp_server.server import serve

    serve(start)


def _watch(start: "Path", as_json: bool) -> None:
    gc.enable()
    from muse_cli.watcher.loop import watch

    watch(start, as_json)


def main() -> None:
    gc.disable()  # a command is over before a collection would pay for itself
    arguments = sys.argv[1:]
    command = arguments[2:] if arguments[:1] == ["-C"] else arguments
    code = 0
    if command[:1] == ["hook"] and command[1:] != ["--help"]:
        _hook(arguments)
    else:
        from muse_cli.cli.app import run
        from muse_cli.cli.common import FrontEnds

        code = run(arguments, FrontEnds(_hook, _serve_mcp, _watch))
    sys.exit(code)


def script() -> None:
    """`main` as a whole process. All is written when it ends, so Python need not tidy up."""
    try:
        main()
    except SystemExit as ending:
        with suppress(OSError, ValueError, AttributeError):  # a stream may be closed
            sys.stdout.flush()
            sys.stderr.flush()
        os._exit(ending.code if isinstance(ending.code, int) else int(bool(ending.code)))


if __name__ == "__main__":
    script()
