"""`muse note`, `remember`, `archive`, `doctor` and `triage`."""

from typing import Annotated

import typer

from muse_cli.cli.common import (
    DryRun,
    Json,
    RoleOption,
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
from muse_cli.work.render import archived_text, saved_text

app = commands()

Text = Annotated[str, typer.Argument(metavar="TEXT", help="The words to save.")]
Supersedes = Annotated[
    str | None,
    typer.Option(metavar="ID", help="Strike through the decision or entry that this replaces."),
]
OnlyRole = Annotated[
    str | None,
    typer.Option("--role", metavar="ROLE", help="Only this role.", autocompletion=complete_role),
]


@app.command(
    epilog=examples(
        'muse note "Use the csv module" --kind decision',
        'muse note "Use polars" --supersedes k3f9qa',
    )
)
def note(
    text: Text,
    kind: Annotated[
        str | None, typer.Option(metavar="KIND", help="done, decision, rejected or issue.")
    ] = None,
    supersedes: Supersedes = None,
    role: RoleOption = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Save something to today's log in mid-session."""
    from muse_cli.work.notes import note

    workspace = here()
    saved = note(
        workspace, text, clock.now(), role=role, kind=kind, supersedes=supersedes, dry_run=dry_run
    )
    report(workspace, saved, saved_text, as_json, dry_run=dry_run)


@app.command(epilog=examples('muse remember "Exports from Excel start with a BOM" --kind lesson'))
def remember(
    text: Text,
    kind: Annotated[str, typer.Option(metavar="KIND", help="fact, decision or lesson.")] = "fact",
    supersedes: Supersedes = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Add a lasting entry to MEMORIES.md, which every brief shows."""
    from muse_cli.work.notes import remember

    workspace = here()
    saved = remember(
        workspace, text, clock.now(), kind=kind, supersedes=supersedes, dry_run=dry_run
    )
    report(workspace, saved, saved_text, as_json, dry_run=dry_run)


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
