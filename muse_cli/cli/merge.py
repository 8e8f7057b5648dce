"""`muse merge-driver`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from muse_cli.cli.common import commands, examples
from muse_cli.output.streams import print_text
from muse_cli.text.safe import count

app = commands()


@app.command("merge-driver", epilog=examples("muse merge-driver %O %A %B %P"))
def merge_driver(
    base: Annotated[Path, typer.Argument(metavar="BASE", help="The common ancestor.")],
    ours: Annotated[
        Path, typer.Argument(metavar="OURS", help="Our version; the result replaces it.")
    ],
    theirs: Annotated[Path, typer.Argument(metavar="THEIRS", help="Their version.")],
    path: Annotated[str, typer.Argument(metavar="PATH", help="The file's path in the repository.")],
) -> None:
    """Merge a memory file. git runs this, after `muse install git`."""
    from muse_cli.merge.driver import merge

    if conflicts := merge(base, ours, theirs, path):
        print_text(
            f"muse: {path} has {count(conflicts, 'conflict')} for you to resolve.", sys.stderr
        )
        raise typer.Exit(1)
