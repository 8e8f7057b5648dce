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
from muse_cli.work.render import added_text, changed_text, closed_text, todo_text
from muse_cli.work.todo import list_todo

app = commands()
todo_app = commands()
app.add_typer(todo_app, name="todo")

Everything = Annotated[bool, typer.Option("--all", help="Every role and age.")]
Id = Annotated[str, typer.Argument(metavar="ID", help="An id from the brief or `muse todo`.")]
Ids = Annotated[
    list[str] | None, typer.Argument(metavar="ID...", help="Ids from the brief or `muse todo`.")
]


@todo_app.callback(
    invoke_without_command=True, epilog=examples("muse todo --role build", "muse todo done k3f9qa")
)
def todo(
    ctx: typer.Context,
    role: RoleOption = None,
    everything: Everything = False,
    as_json: Json = False,
) -> None:
    """List, add and close open items."""
    if not pass_down(ctx):
        list_items(role, everything, as_json)


@todo_app.command("list", hidden=True)
def list_items(
    role: RoleOption = None, everything: Everything = False, as_json: Json = False
) -> None:
    """The same as `muse todo`."""
    workspace = here()
    report(
        workspace,
        list_todo(workspace, role, clock.now(), everything=everything),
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
    from muse_cli.work.todo_opening import add_todo

    workspace = here()
    added = add_todo(workspace, text, role, clock.now(), dry_run=dry_run)
    report(workspace, added, added_text, as_json, dry_run=dry_run)


@todo_app.command(epilog=examples("muse todo done k3f9qa m2996x"))
def done(
    ids: Ids = None, role: RoleOption = None, dry_run: DryRun = False, as_json: Json = False
) -> None:
    """Tick every open copy of each item, where it stands."""
    from muse_cli.work.todo_closing import close_todo

    workspace = here()
    closed = close_todo(workspace, ids or [], clock.now(), role=role, dry_run=dry_run)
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
    from muse_cli.work.todo_closing import close_todo, drop_older

    workspace, now = here(), clock.now()
    if older_than is None:
        closed = close_todo(
            workspace, ids or [], now, role=role, drop=True, reason=reason, dry_run=dry_run
        )
    elif ids:
        raise UsageError("usage", "both ids and --older-than were given", "Use one or the other.")
    else:
        from muse_cli.text.ages import age_in_days

        closed = drop_older(
            workspace,
            age_in_days(older_than),
            role,
            now,
            everything=everything,
            reason=reason,
            dry_run=dry_run,
        )
    report(workspace, closed, closed_text, as_json, dry_run=dry_run)


@todo_app.command(
    epilog=examples(
        "muse todo wait k3f9qa --on m2996x",
        'muse todo wait k3f9qa --on "legal sign-off"',
        "muse todo wait k3f9qa --until 2026-04-01",
    )
)
def wait(
    identity: Id,
    on: Annotated[
        str | None, typer.Option(metavar="ID|TEXT", help="Another item, or something in words.")
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="A day, or 3d.")] = None,
    role: RoleOption = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Set an item aside until another is closed, a day comes, or you reopen it."""
    from muse_cli.work.todo_changing import wait_todo

    workspace = here()
    changed = wait_todo(
        workspace, identity, clock.now(), on=on, until=until, role=role, dry_run=dry_run
    )
    report(workspace, changed, changed_text, as_json, dry_run=dry_run)


@todo_app.command(epilog=examples("muse todo reopen k3f9qa"))
def reopen(
    ids: Ids = None, role: RoleOption = None, dry_run: DryRun = False, as_json: Json = False
) -> None:
    """Open items that were closed, or end their waits."""
    from muse_cli.work.todo_opening import reopen_todo

    workspace = here()
    changed = reopen_todo(workspace, ids or [], clock.now(), role=role, dry_run=dry_run)
    report(workspace, changed, changed_text, as_json, dry_run=dry_run)


@todo_app.command(
    epilog=examples('muse todo edit k3f9qa "P1 Handle UTF-16 too"', "muse todo edit k3f9qa --to qa")
)
def edit(
    identity: Id,
    text: Annotated[str | None, typer.Argument(metavar="[TEXT]", help="The new words.")] = None,
    to: Annotated[str | None, typer.Option(metavar="ROLE", help="Hand it to this role.")] = None,
    role: RoleOption = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Reword an item, or hand it over. It keeps its id."""
    from muse_cli.work.todo_changing import edit_todo

    workspace = here()
    changed = edit_todo(
        workspace, identity, clock.now(), text=text, to=to, role=role, dry_run=dry_run
    )
    report(workspace, changed, changed_text, as_json, dry_run=dry_run)


@todo_app.command(epilog=examples("muse todo ignore k3f9qa"))
def ignore(
    identity: Annotated[str, typer.Argument(metavar="ID", help="Any item of the checklist.")],
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Mark an item's section as a reusable checklist, which holds no open items."""
    from muse_cli.work.todo_closing import ignore_section

    workspace = here()
    report(
        workspace,
        ignore_section(workspace, identity, dry_run=dry_run),
        closed_text,
        as_json,
        dry_run=dry_run,
    )
