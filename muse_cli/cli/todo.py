"""`muse todo` and its subcommands."""

from typing import Annotated

import typer

from muse_cli.cli.common import (
    DryRun,
    Json,
    RoleOption,
    commands,
    examples,
    here,
    pass_down,
    report,
)
from muse_cli.errors import UsageError
from muse_cli.store import clock
from muse_cli.work import todo as actions
from muse_cli.work.render import added_text, closed_text, todo_text

app = commands()
todo_app = commands()
app.add_typer(todo_app, name="todo")

Ids = Annotated[
    list[str] | None, typer.Argument(metavar="ID...", help="Ids from the brief or `muse todo`.")
]


@todo_app.callback(
    invoke_without_command=True, epilog=examples("muse todo --role build", "muse todo done k3f9qa")
)
def todo(
    ctx: typer.Context,
    role: RoleOption = None,
    everything: Annotated[bool, typer.Option("--all", help="Every role and age.")] = False,
    as_json: Json = False,
) -> None:
    """List, add and close open items."""
    if not pass_down(ctx):
        workspace = here()
        report(
            workspace,
            actions.list_todo(workspace, role, clock.now(), everything=everything),
            todo_text,
            as_json,
        )


@todo_app.command(epilog=examples('muse todo add "P1 Handle the BOM" --role build'))
def add(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="The item; P0 to P3 rank it.")],
    role: RoleOption = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Add an item to the role file's to-do section."""
    workspace = here()
    added = actions.add_todo(workspace, text, role, clock.now(), dry_run=dry_run)
    report(workspace, added, added_text, as_json, dry_run=dry_run)


@todo_app.command(epilog=examples("muse todo done k3f9qa m2996x"))
def done(
    ids: Ids = None, role: RoleOption = None, dry_run: DryRun = False, as_json: Json = False
) -> None:
    """Tick every open copy of each item, where it stands."""
    workspace = here()
    closed = actions.close_todo(workspace, ids or [], clock.now(), role=role, dry_run=dry_run)
    report(workspace, closed, closed_text, as_json, dry_run=dry_run)


@todo_app.command(
    epilog=examples(
        'muse todo drop k3f9qa --reason "Out of scope"', "muse todo drop --older-than 30d --dry-run"
    )
)
def drop(
    ids: Ids = None,
    older_than: Annotated[
        str | None,
        typer.Option(
            metavar="AGE", help="Instead of ids: all last mentioned before, say, 30d or 6w."
        ),
    ] = None,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why.", show_default=False)] = "",
    role: RoleOption = None,
    everything: Annotated[
        bool, typer.Option("--all", help="With --older-than: every role's.")
    ] = False,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Tick and strike through items that will not be done."""
    workspace, now = here(), clock.now()
    if older_than is None:
        closed = actions.close_todo(
            workspace, ids or [], now, role=role, drop=True, reason=reason, dry_run=dry_run
        )
    elif ids:
        raise UsageError("usage", "both ids and --older-than were given", "Use one or the other.")
    else:
        from muse_cli.text.ages import age_in_days

        closed = actions.drop_older(
            workspace,
            age_in_days(older_than),
            role,
            now,
            everything=everything,
            reason=reason,
            dry_run=dry_run,
        )
    report(workspace, closed, closed_text, as_json, dry_run=dry_run)


@todo_app.command(epilog=examples("muse todo ignore k3f9qa"))
def ignore(
    identity: Annotated[str, typer.Argument(metavar="ID", help="Any item of the checklist.")],
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Mark an item's section as a reusable checklist, which holds no open items."""
    workspace = here()
    report(
        workspace,
        actions.ignore_section(workspace, identity, dry_run=dry_run),
        closed_text,
        as_json,
        dry_run=dry_run,
    )
