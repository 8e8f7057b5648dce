"""`muse archive`, `doctor` and `triage`."""

from typing import Annotated

import typer

from muse_cli.cli.common import (
    DryRun,
    Json,
    OnlyRole,
    commands,
    complete_role,
    either_role,
    examples,
    here,
    report,
)
from muse_cli.insight.doctor.render import checkup_text
from muse_cli.insight.triage import triage_text
from muse_cli.store import clock
from muse_cli.work.render import archived_text

app = commands()


@app.command(epilog=examples("muse archive --dry-run", "muse archive --role build --received"))
def archive(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="[ROLE]", help="Default: every role file.", autocompletion=complete_role
        ),
    ] = None,
    role: OnlyRole = None,
    received: Annotated[
        bool, typer.Option("--received", help="Also directives whose ✅ says only received.")
    ] = False,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Move finished text out of large role files, and put old logs away."""
    from muse_cli.work.archive import archive

    workspace = here()
    archived = archive(
        workspace, either_role(name, role), clock.now(), received=received, dry_run=dry_run
    )
    report(workspace, archived, archived_text, as_json, dry_run=dry_run)


@app.command(epilog=examples("muse doctor"))
def doctor(
    mask: Annotated[
        bool, typer.Option("--mask-secrets", help="First replace the secrets that it finds.")
    ] = False,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Find what is wrong with the memory, and say how to mend it."""
    from muse_cli.insight.doctor.checkup import doctor

    workspace = here()
    checkup = doctor(workspace, clock.now(), mask=mask, dry_run=dry_run)
    report(
        workspace, checkup, checkup_text, as_json, dry_run=dry_run and mask, failed=not checkup.ok
    )


@app.command(epilog=examples("muse triage", "muse triage --since 2026-03-01"))
def triage(
    since: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="Only from this day on: 2026-03-02, 7d, yesterday."),
    ] = None,
    role: OnlyRole = None,
    as_json: Json = False,
) -> None:
    """Group the problems in the logs by pattern."""
    from muse_cli.insight.triage import triage

    workspace = here()
    report(workspace, triage(workspace, clock.now(), role=role, since=since), triage_text, as_json)
