"""`muse mcp`."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from muse_cli.cli.common import commands, examples
from muse_cli.errors import MuseError, UsageError
from muse_cli.store.workspace import forget_project

app = commands()

_GET_SDK = (
    "Install muse again with its extra, from its source folder: "
    "pip install '/path/to/muse[mcp]' (or with `pipx install --force`, or `uv tool install`)."
)


@app.command(epilog=examples("muse mcp", "muse mcp --project-root ~/src/shop"))
def mcp(
    ctx: typer.Context,
    project_root: Annotated[
        str,
        typer.Option(
            metavar="DIR", help="The project. Default: the working directory.", show_default=False
        ),
    ] = ".",
) -> None:
    """Serve the memory as MCP tools, on stdin and stdout.

    An agent starts this itself: `muse install claude --mcp` registers it.
    """
    # A client's settings go through no shell, so nothing else would expand the tilde.
    start = Path(os.path.abspath(os.path.expanduser(project_root)))
    if not os.path.isdir(start):
        raise UsageError(
            "usage", f"{project_root} is not a folder", "Give --project-root the project's folder."
        )
    if project_root != ".":
        forget_project()
    if not find_spec("mcp"):
        raise MuseError("no-mcp-sdk", "the MCP server needs the package `mcp`", _GET_SDK)
    try:
        ctx.obj.serve_mcp(start)
    except ImportError as error:
        message = f"the package `mcp` is broken, or older than 2.4: {error}"
        raise MuseError("no-mcp-sdk", message, _GET_SDK) from None
