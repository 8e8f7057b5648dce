"""`muse search` and `muse ask`."""

import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer

from muse_cli.cli.common import (
    Json,
    RoleOption,
    commands,
    complete_role,
    examples,
    here,
    print_notices,
    report,
    terminal_progress,
)
from muse_cli.recall.render import answer_text, search_text
from muse_cli.recall.search import DEFAULT_LIMIT
from muse_cli.recall.search import search as run_search
from muse_cli.store.clock import now
from muse_cli.store.workspace import Workspace

app = commands()

Also = Annotated[
    list[str] | None,
    typer.Option(
        "--also",
        metavar="WORDING",
        help="The same in the words that the note would have used. Repeatable.",
    ),
]


@app.command(
    epilog=examples(
        'muse search "why did we drop the cache?"',
        'muse search retries --since "last week" --budget 500',
        "muse search --literal --code -- --no-verify",
    )
)
def search(
    query: Annotated[list[str], typer.Argument(metavar="QUERY", help="Words, or a question.")],
    also: Also = None,
    limit: Annotated[
        int | None, typer.Option(metavar="N", help=f"The most hits. Default: {DEFAULT_LIMIT}.")
    ] = None,
    budget: Annotated[
        int | None,
        typer.Option(metavar="TOKENS", help="Fill this many tokens, with lines around the hits."),
    ] = None,
    role: Annotated[
        str | None,
        typer.Option(
            "--role",
            metavar="ROLE",
            help="Leave out other roles' files and entries.",
            autocompletion=complete_role,
        ),
    ] = None,
    since: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="Only text dated from then: 2026-03-02, 7d, yesterday."),
    ] = None,
    literal: Annotated[
        bool, typer.Option("--literal", help="Find the exact string, letter case included.")
    ] = False,
    code: Annotated[
        bool, typer.Option("--code", help="Also search the source and docs that git tracks.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Find passages in roles, logs, notes, archives and the constitution."""
    workspace = here()
    result = run_search(
        workspace,
        " ".join(query),
        now(),
        also=also or (),
        limit=limit,
        budget=budget,
        role=role,
        since=since,
        literal=literal,
        code=code,
        progress=terminal_progress(),
    )
    _report(workspace, result, search_text, as_json, exact=result.query)


@app.command(
    epilog=examples(
        'muse ask "what version are we on?"',
        'muse ask "what is the P0 task?" --role qa',
        'muse ask "what did we decide about retries last week?"',
    )
)
def ask(
    question: Annotated[list[str], typer.Argument(metavar="QUESTION", help="In plain words.")],
    also: Also = None,
    role: RoleOption = None,
    as_json: Json = False,
) -> None:
    """Quote the cheapest layer that answers: status lines, the role file, then the rest."""
    from muse_cli.recall.ask import ask as run_ask

    workspace = here()
    answer = run_ask(
        workspace,
        " ".join(question),
        now(),
        also=also or (),
        role=role,
        progress=terminal_progress(),
    )
    _report(workspace, answer, answer_text, as_json)


def _report(
    workspace: Workspace, result: Any, as_text: Callable[[Any], str], as_json: bool, exact: str = ""
) -> None:
    if as_json or not (result.hits and sys.stdout.isatty()):
        report(workspace, result, as_text, as_json)
        return
    from muse_cli.recall.highlighting import print_highlighted

    print_highlighted(as_text(result), result.hits, result.needles, exact)
    print_notices(workspace.notices)
