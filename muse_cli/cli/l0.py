"""`muse l0`, `muse l0 set` and `muse l0 check`."""

from pathlib import Path
from typing import Annotated

import typer

from muse_cli.cli.common import (
    DryRun,
    Json,
    commands,
    complete_role,
    examples,
    here,
    pass_down,
    report,
)
from muse_cli.handoff.render import check_text, lines_text, rewrite_text
from muse_cli.handoff.status_lines import check_l0, list_l0, set_l0, workspaces_to_commit
from muse_cli.store import clock

app = commands()
l0_app = commands()
app.add_typer(l0_app, name="l0")


@l0_app.callback(invoke_without_command=True, epilog=examples("muse l0", "muse l0 check --fix"))
def l0(ctx: typer.Context, as_json: Json = False) -> None:
    """List, set or check the roles' one-line statuses."""
    if not pass_down(ctx):
        workspace = here()
        report(workspace, list_l0(workspace, clock.now()), lines_text, as_json)


@l0_app.command(
    "set", epilog=examples('muse l0 set build --priority "P0 ship importer" --status "QA PASS"')
)
def set_line(
    role: Annotated[
        str, typer.Argument(metavar="ROLE", help="The role.", autocompletion=complete_role)
    ],
    priority: Annotated[str | None, typer.Option(metavar="TEXT", help="The second field.")] = None,
    status: Annotated[str | None, typer.Option(metavar="TEXT", help="The third field.")] = None,
    version: Annotated[
        str | None,
        typer.Option(metavar="V", help="The version, also a lower one. Default: the latest tag."),
    ] = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Write one role's line."""
    workspace = here()
    rewrite = set_l0(
        workspace, role, clock.now(), priority, status, version=version, dry_run=dry_run
    )
    report(workspace, rewrite, rewrite_text, as_json, dry_run=dry_run)


@l0_app.command(epilog=examples("muse l0 check", "muse l0 check --fix --role build"))
def check(
    fix: Annotated[bool, typer.Option("--fix", help="Mend what can be mended.")] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    staged: Annotated[
        bool, typer.Option("--staged", help="Judge what git is about to commit.")
    ] = False,
    role: Annotated[
        str | None,
        typer.Option(
            "--role", metavar="ROLE", help="Only this role.", autocompletion=complete_role
        ),
    ] = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Flag lines that are stale against the latest tag, missing or too long."""
    now = clock.now()
    for workspace in workspaces_to_commit(Path.cwd()) if staged else [here()]:
        result = check_l0(
            workspace, now, only=role, staged=staged, strict=strict, fix=fix, dry_run=dry_run
        )
        report(workspace, result, check_text, as_json, dry_run=dry_run, failed=not result.ok)
