"""`muse note` and `muse remember`."""

from typing import Annotated

import typer

from muse_cli.cli.common import DryRun, Json, RoleOption, commands, examples, here, report
from muse_cli.store import clock
from muse_cli.work.render import saved_text

app = commands()

Text = Annotated[str, typer.Argument(metavar="TEXT", help="The words to save.")]
Supersedes = Annotated[
    list[str] | None,
    typer.Option(metavar="ID", help="Strike through a decision that this replaces. Repeatable."),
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
        workspace,
        text,
        clock.now(),
        role=role,
        kind=kind,
        supersedes=supersedes or (),
        dry_run=dry_run,
    )
    report(workspace, saved, saved_text, as_json, dry_run=dry_run)


@app.command(epilog=examples('muse remember "Exports from Excel start with a BOM" --kind lesson'))
def remember(
    text: Annotated[str | None, typer.Argument(metavar="[TEXT]", help="The words to save.")] = None,
    kind: Annotated[
        str | None, typer.Option(metavar="KIND", help="fact (the default), decision or lesson.")
    ] = None,
    source: Annotated[
        str | None,
        typer.Option("--from", metavar="ID", help="Instead of words: make this decision last."),
    ] = None,
    supersedes: Supersedes = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Add a lasting entry to MEMORIES.md, which every brief shows."""
    from muse_cli.work.notes import remember

    workspace = here()
    saved = remember(
        workspace,
        text,
        clock.now(),
        kind=kind,
        source=source,
        supersedes=supersedes or (),
        dry_run=dry_run,
    )
    report(workspace, saved, saved_text, as_json, dry_run=dry_run)
