"""`muse status`, `watch`, `context` and `stats`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from muse_cli.cli.common import (
    DryRun,
    Json,
    RoleOption,
    commands,
    complete_role,
    examples,
    here,
    print_notices,
    report,
)
from muse_cli.errors import UsageError
from muse_cli.output.screen import Line, Size, print_screen, terminal_size
from muse_cli.store import clock
from muse_cli.store.workspace import Workspace

app = commands()


@app.command(epilog=examples("muse status", "muse status --role qa --json"))
def status(role: RoleOption = None, as_json: Json = False) -> None:
    """Show every role at a glance, and what a brief costs. Plain `muse` does the same."""
    from muse_cli.insight.status import status
    from muse_cli.insight.status_screen import status_screen

    workspace = here()
    _report(workspace, status(workspace, clock.now(), role=role), status_screen, as_json)


@app.command(epilog=examples("muse watch", "muse watch | tee changes.log"))
def watch(
    ctx: typer.Context,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one JSON object for each change.")
    ] = False,
) -> None:
    """Keep the status screen live, or print a line for each change into a pipe."""
    ctx.obj.watch(Path.cwd(), as_json)


@app.command(epilog=examples("muse context", "muse context --host codex --role qa"))
def context(
    host: Annotated[
        str | None,
        typer.Option(
            "--host",
            metavar="HOST",
            help="claude, codex, gemini, opencode, cursor, copilot or goose. "
            "Default: the first that is set up here.",
        ),
    ] = None,
    role: RoleOption = None,
    as_json: Json = False,
) -> None:
    """Map what a host sends to the model on every turn, and flag what goes wrong in it."""
    from muse_cli.insight.context import context
    from muse_cli.insight.context_screen import context_screen

    workspace = here()
    found = context(workspace, clock.now(), host_name=host, role=role, folder=Path.cwd())
    _report(workspace, found, context_screen, as_json)


@app.command(epilog=examples("muse stats", "muse stats --apply --dry-run"))
def stats(
    role: Annotated[
        str | None,
        typer.Option(
            "--role",
            metavar="ROLE",
            help="Only this role's sessions.",
            autocompletion=complete_role,
        ),
    ] = None,
    apply: Annotated[
        bool, typer.Option("--apply", help="Mark the sections worth pinning muse:keep.")
    ] = False,
    dry_run: DryRun = False,
    call_tokens: Annotated[
        int | None,
        typer.Option(metavar="TOKENS", help="What a tool call costs, besides its result."),
    ] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Delete the counters.")] = False,
    as_json: Json = False,
) -> None:
    """Count which layer answers, and advise what to pin into the brief or move out."""
    from muse_cli.insight import stats as action
    from muse_cli.insight.stats_screen import applied_screen, stats_screen

    if reset and (apply or dry_run or role is not None):
        raise UsageError("usage", "--reset deletes all counters", "Give it no other option.")
    workspace = here()
    if reset:
        report(workspace, action.reset_counters(workspace), lambda _: "Counters reset.", as_json)
        return
    found = action.stats(workspace, clock.now(), role=role, call_tokens=call_tokens)
    if apply or dry_run:
        applied = action.apply_advice(workspace, found, clock.now(), dry_run=dry_run)
        _report(workspace, applied, applied_screen, as_json, dry_run)
    else:
        _report(workspace, found, stats_screen, as_json)


def _report(
    workspace: Workspace,
    result: Any,
    screen: Callable[[Any, Size | None], list[Line]],
    as_json: bool,
    dry_run: bool = False,
) -> None:
    if as_json or dry_run:
        report(workspace, result, str, as_json, dry_run=dry_run)
        return
    size = terminal_size()
    print_screen(screen(result, size), size)
    print_notices(workspace.notices)
