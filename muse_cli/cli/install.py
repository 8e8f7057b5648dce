"""`muse install` and `muse uninstall`."""

from typing import Annotated

import typer

from muse_cli.actions.install_git import Installed, install_git
from muse_cli.cli.common import DryRun, Json, commands, examples, here, report
from muse_cli.errors import UsageError

app = commands()

Targets = Annotated[list[str], typer.Argument(metavar="TARGET...", help="git")]


@app.command(epilog=examples("muse install git"))
def install(targets: Targets, dry_run: DryRun = False, as_json: Json = False) -> None:
    """Add muse's hooks to this project."""
    _apply(targets, False, dry_run, as_json)


@app.command(epilog=examples("muse uninstall git"))
def uninstall(targets: Targets, dry_run: DryRun = False, as_json: Json = False) -> None:
    """Take them out again, and leave the rest as it was."""
    _apply(targets, True, dry_run, as_json)


def _apply(targets: list[str], remove: bool, dry_run: bool, as_json: bool) -> None:
    if set(targets) != {"git"}:
        raise UsageError("usage", "unknown target", "Targets: git.")
    workspace = here()
    report(
        workspace,
        install_git(workspace, remove=remove, dry_run=dry_run),
        _text,
        as_json,
        dry_run=dry_run,
    )


def _text(installed: Installed) -> str:
    lines = [f"{change.action.capitalize()} {change.path}" for change in installed.changes]
    return "\n".join((lines or ["Nothing to change."]) + installed.notes)
