"""`muse init`, `muse role add` and `muse allow`."""

from pathlib import Path
from typing import Annotated

import typer

from muse_cli.cli.common import DryRun, Json, commands, examples, here, report
from muse_cli.setup import init as setup
from muse_cli.setup.render import allowed_text, new_role_text, setup_text
from muse_cli.store.workspace import required_root

app = commands()
role_app = commands()
app.add_typer(role_app, name="role", help="Add a role.")


@app.command(epilog=examples("muse init", "muse init --roles build,qa --private"))
def init(
    roles: Annotated[
        str,
        typer.Option(metavar="A,B", help="The roles to make. Default: build.", show_default=False),
    ] = "",
    private: Annotated[bool, typer.Option("--private", help="Keep the memory out of git.")] = False,
    team: Annotated[
        bool, typer.Option("--team", help="Give each branch its own log, so that merges are clean.")
    ] = False,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Make a workspace, and adopt the notes that are here already."""
    workspace = setup.workspace_for_init(Path.cwd())
    names = [
        name for name in roles.replace("，", ",").replace("、", ",").split(",") if name.strip()
    ]
    result = setup.init(workspace, names, private=private, team=team, dry_run=dry_run)
    report(workspace, result, setup_text, as_json, dry_run=dry_run)


@role_app.command(epilog=examples("muse role add qa"))
def add(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="Letters of any script, digits, - and _.")
    ],
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Make a role file from the template."""
    workspace = here()
    report(
        workspace,
        setup.add_role(workspace, name, dry_run=dry_run),
        new_role_text,
        as_json,
        dry_run=dry_run,
    )


@app.command(epilog=examples("muse allow ~/notes/memory", "muse allow"))
def allow(
    path: Annotated[
        str | None, typer.Argument(metavar="[PATH]", help="A file or folder. With none, list them.")
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take the permission back.")] = False,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Let this workspace use memory outside its repository."""
    # No workspace is opened: .muse itself may be the link that needs the permission.
    result = setup.allow(required_root(Path.cwd())[0], path, remove=remove, dry_run=dry_run)
    report(None, result, allowed_text, as_json, dry_run=dry_run)
