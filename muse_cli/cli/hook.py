"""`muse hook`, for --help. A real call is dispatched before Typer loads."""

from typing import Annotated

import typer

from muse_cli.cli.common import commands, examples
from muse_cli.hosts.facts import EVENTS
from muse_cli.hosts.table import HOSTS

app = commands()


@app.command(
    epilog=examples(
        "muse hook claude start", """echo '{"prompt": "…"}' | muse hook codex prompt"""
    ),
    context_settings={"ignore_unknown_options": True, "allow_extra_args": True},
)
def hook(
    ctx: typer.Context,
    host: Annotated[str, typer.Argument(metavar="HOST", help=", ".join(HOSTS))] = "",
    event: Annotated[str, typer.Argument(metavar="EVENT", help=", ".join(EVENTS))] = "",
) -> None:
    """What an agent runs, once `muse install` has set it up.

    It reads the agent's JSON on stdin, and answers in that agent's form. It always exits 0, and
    is silent outside a workspace. `muse doctor` shows its failures.
    """
    ctx.obj.hook(["hook", host, event, *ctx.args])
