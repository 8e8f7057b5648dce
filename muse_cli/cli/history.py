"""`muse log`, `undo` and `forget`."""

from typing import Annotated

import typer

from muse_cli.cli.common import DryRun, Json, OnlyRole, commands, examples, here, report
from muse_cli.store import clock

app = commands()


@app.command(
    epilog=examples("muse log --since 7d", "muse log --path src/app.py", "muse log --kind decision")
)
def log(
    role: OnlyRole = None,
    since: Annotated[
        str | None, typer.Option(metavar="DATE", help="From this day on, such as 2026-03-02 or 7d.")
    ] = None,
    path: Annotated[
        str | None, typer.Option(metavar="FILE", help="Only work that touched this file or folder.")
    ] = None,
    kind: Annotated[
        str | None,
        typer.Option(
            metavar="KIND", help="What stands of: decision, rejected, issue, rule, lesson."
        ),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(metavar="N", help="The most lines. Default: 20; with --kind, all.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List the entries, or the standing decisions, newest first."""
    from muse_cli.history.timeline import timeline, timeline_text

    workspace = here()
    result = timeline(
        workspace, clock.now(), role=role, since=since, path=path, kind=kind, limit=limit
    )
    report(workspace, result, timeline_text, as_json)


@app.command(epilog=examples("muse undo --dry-run", "muse undo"))
def undo(dry_run: DryRun = False, as_json: Json = False) -> None:
    """Take back the last command that wrote; again for the one before."""
    from muse_cli.history.undo import undo, undone_text

    workspace = here()
    report(workspace, undo(workspace, dry_run=dry_run), undone_text, as_json, dry_run=dry_run)


@app.command(epilog=examples("muse forget k3f9qa", "muse forget memory/2026-03-02.md:10-24"))
def forget(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="ID...|REF", help="Ids, or lines. An entry's first line names it all."
        ),
    ] = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Remove an entry, an item or some lines for good, with muse's copies of them."""
    from muse_cli.history.forget import forget, forgotten_text

    workspace = here()
    forgotten = forget(workspace, names or [], dry_run=dry_run)
    report(workspace, forgotten, forgotten_text, as_json, dry_run=dry_run)
