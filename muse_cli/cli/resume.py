"""`muse resume` and `muse show`."""

import sys
from typing import Annotated

import typer

from muse_cli.cli.common import (
    Json,
    RoleArgument,
    RoleOption,
    commands,
    complete_role,
    either_role,
    examples,
    here,
    report,
    terminal_progress,
)
from muse_cli.output.streams import print_text
from muse_cli.store import clock

app = commands()


@app.command(epilog=examples("muse resume build", "muse resume qa --max-bytes 10000"))
def resume(
    name: RoleArgument = None,
    role: RoleOption = None,
    budget: Annotated[
        int | None,
        typer.Option(metavar="TOKENS", help="Limit the brief. Default: 5,000, or the setting."),
    ] = None,
    max_bytes: Annotated[
        int | None, typer.Option(metavar="N", help="Limit it to N bytes, exactly.")
    ] = None,
    full: Annotated[bool, typer.Option("--full", help="Lift both limits.")] = False,
    as_json: Json = False,
) -> None:
    """Start a session: print the brief that lets a role carry on."""
    from muse_cli.brief.resume import resume
    from muse_cli.recall.reminders.reminder import note_brief
    from muse_cli.store.host_session import host_session_id

    workspace = here()
    brief = resume(
        workspace,
        either_role(name, role),
        clock.now(),
        budget=budget,
        max_bytes=max_bytes,
        full=full,
        progress=terminal_progress(),
    )
    note_brief(workspace, brief, host_session_id())
    workspace.notices.clear()  # they are part of the brief
    report(workspace, brief, lambda brief: brief.text, as_json)


@app.command(
    epilog=examples(
        "muse show build --outline",
        "muse show 'build#Roadmap'",
        "muse show memory/2026-03-02.md:10-24",
    )
)
def show(
    ref: Annotated[
        str,
        typer.Argument(
            metavar="REF",
            help="A role, role#Section, path:lines, or an id.",
            autocompletion=complete_role,
        ),
    ],
    outline: Annotated[
        bool, typer.Option("--outline", help="List sections with their tokens.")
    ] = False,
    page: Annotated[int, typer.Option(metavar="N", help="The page of a long result.")] = 1,
    full: Annotated[bool, typer.Option("--full", help="Print all pages at once.")] = False,
    as_json: Json = False,
) -> None:
    """Print a role, a section, some lines, or an item or directive."""
    from muse_cli.recall.show import show, shown_text

    workspace = here()
    shown = show(workspace, ref, outline=outline, page=page, full=full)
    if not as_json and sys.stdout.isatty():
        print_text(f"{shown.path}:{shown.line}-{shown.end_line}", sys.stderr)
    report(workspace, shown, shown_text, as_json)
