"""`muse capture`."""

from typing import Annotated

import typer

from muse_cli.cli.common import DryRun, Json, commands, examples, here, report, terminal_progress
from muse_cli.store import clock

app = commands()


@app.command(epilog=examples("muse capture", "muse capture --since 14d --dry-run"))
def capture(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TRANSCRIPT]...", help="Default: all of this project's sessions."),
    ] = None,
    since: Annotated[
        str | None, typer.Option(metavar="DATE", help="From this day on, such as 2026-03-02 or 7d.")
    ] = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Save a digest of each past session that wrote no handoff."""
    from muse_cli.capture.sessions import capture, captured_text

    workspace, progress = here(), terminal_progress("Reading transcripts", quiet_files=2)
    captured = capture(
        workspace, paths or [], clock.now(), since=since, dry_run=dry_run, progress=progress
    )
    report(workspace, captured, captured_text, as_json, dry_run=dry_run)
