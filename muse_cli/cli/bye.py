"""`muse bye`."""

import os
import stat
import sys
from functools import partial
from typing import Annotated

import typer

from muse_cli.cli.common import (
    DryRun,
    Json,
    RoleArgument,
    RoleOption,
    commands,
    either_role,
    examples,
    here,
    report,
)
from muse_cli.errors import MuseError
from muse_cli.store import clock
from muse_cli.store.reading import decode
from muse_cli.text.lines import first_invalid_line

MAX_INPUT_BYTES = 1024 * 1024
_WRITER_SECONDS = 2

app = commands()


def _repeated(help_text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(metavar="TEXT", help=f"{help_text} Repeatable.")
    return option


@app.command(
    epilog=examples(
        'muse bye build -m "Importer reads CSV" --done k3f9qa --next "P0 Handle the BOM"',
        "muse bye build --from handoff.md --commit",
        "muse bye",
    )
)
def bye(
    name: RoleArgument = None,
    role: RoleOption = None,
    title: Annotated[
        str,
        typer.Option(
            "-m", "--title", metavar="TITLE", help="The entry's title.", show_default=False
        ),
    ] = "",
    done: Annotated[
        list[str] | None, _repeated("What was finished. An item's id or exact words tick it.")
    ] = None,
    decision: Annotated[list[str] | None, _repeated("What was decided, and why.")] = None,
    rejected: Annotated[list[str] | None, _repeated("What not to try again.")] = None,
    issue: Annotated[
        list[str] | None, _repeated("A problem. It stays open until --done closes it.")
    ] = None,
    next_steps: Annotated[
        list[str] | None,
        typer.Option("--next", metavar="TEXT", help="A next step; P0 to P3 rank it. Repeatable."),
    ] = None,
    state: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Replace the role file's current state.")
    ] = None,
    priority: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The L0 line's priorities.")
    ] = None,
    status: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The L0 line's status.")
    ] = None,
    source: Annotated[
        str | None,
        typer.Option(
            "--from", metavar="FILE", help="Read the same from Markdown or JSON; - is stdin."
        ),
    ] = None,
    commit: Annotated[
        bool, typer.Option("--commit", help="Commit this session's changes to the memory.")
    ] = False,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """End a session: log the handoff, tick what is done, and refresh the L0 line."""
    from muse_cli.handoff.bye import bye
    from muse_cli.handoff.fields import Handoff, read_handoff
    from muse_cli.handoff.render import closed_session_text
    from muse_cli.work.writing import new_document

    workspace = here()
    lists = (tuple(texts or ()) for texts in (done, decision, rejected, issue, next_steps))
    handoff = Handoff._make((title, *lists, (), state, priority, status))
    if source is not None:
        label = "stdin" if source == "-" else source
        text, mask = _read_input(source, label), partial(new_document, workspace)
        handoff = handoff.over(read_handoff(text, label, workspace.roles, mask))
    closed = bye(
        workspace, either_role(name, role), clock.now(), handoff, commit=commit, dry_run=dry_run
    )
    report(workspace, closed, closed_session_text, as_json, dry_run=dry_run)


def _read_input(source: str, label: str) -> str:
    try:
        data = _read_start(source)
    except OSError as error:
        raise MuseError(
            "bad-input", f"cannot read {label}: {error.strerror}", "Check the path."
        ) from None
    if len(data) > MAX_INPUT_BYTES:
        raise MuseError(
            "too-large",
            f"{label} is over the limit of 1 MiB",
            "Save long text as a note in memory/.",
        )
    text = decode(data, label).text.replace("\0", "").rstrip("\x1a")
    if line := first_invalid_line(text):
        raise MuseError("bad-input", f"{label}:{line} is not valid UTF-8", "Save it as UTF-8.")
    return text


def _read_start(source: str) -> bytes:
    """Not through `read_text`: the user may well name a pipe, as with `<(…)`."""
    if sys.platform == "win32" or source == "-" or not stat.S_ISFIFO(os.stat(source).st_mode):
        with open(0 if source == "-" else source, "rb", closefd=source != "-") as stream:
            return stream.read(MAX_INPUT_BYTES + 1)
    from select import select

    # A plain open would wait for ever on a pipe that nobody writes to.
    with open(os.open(source, os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        select([pipe], [], [], _WRITER_SECONDS)
        os.set_blocking(pipe.fileno(), True)
        if data := pipe.read(MAX_INPUT_BYTES + 1):
            return data
    raise MuseError("bad-input", f"{source} is a pipe that gave no text", "Name a file, or use -.")
