"""What all commands share: options, the workspace, and how a result is printed."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from muse_cli.errors import MuseError, UsageError
from muse_cli.output.streams import print_json, print_text, to_json
from muse_cli.store.workspace import Notice, Workspace, open_workspace


class FrontEnds(NamedTuple):
    """How a command starts another front end without importing it. It is the context's `obj`."""

    hook: Callable[[list[str]], None]
    serve_mcp: Callable[[Path], None]
    watch: Callable[[Path, bool], None]


def complete_role(incomplete: str) -> list[str]:
    try:
        roles = open_workspace(Path.cwd()).roles
    except MuseError:
        return []
    return [role for role in roles if role.startswith(incomplete.casefold())]


_ROLE_HELP = "The role. Default: MUSE_ROLE, the one you resumed, or the default role."
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Print the diff and change nothing.")]
RoleArgument = Annotated[
    str | None, typer.Argument(metavar="[ROLE]", help=_ROLE_HELP, autocompletion=complete_role)
]
RoleOption = Annotated[
    str | None,
    typer.Option("--role", metavar="ROLE", help=_ROLE_HELP, autocompletion=complete_role),
]
OnlyRole = Annotated[
    str | None,
    typer.Option("--role", metavar="ROLE", help="Only this role.", autocompletion=complete_role),
]


def commands() -> typer.Typer:
    """A module's commands. `app.COMMANDS` says which module has which."""
    return typer.Typer(add_completion=False, rich_markup_mode="markdown")


def examples(*lines: str) -> str:
    """An epilog for --help."""
    return "Examples:\n\n" + "\n\n".join(f"`{line}`" for line in lines)


def here() -> Workspace:
    return open_workspace(Path.cwd())


def terminal_progress(
    title: str = "Indexing", quiet_files: int = 50
) -> Callable[[int, int], None] | None:
    """A count of files while a cache is first built, if a person is watching."""
    if not sys.stderr.isatty():
        return None
    from muse_cli.output.progress import FileProgress

    return FileProgress(title, quiet_files)


def pass_down(ctx: typer.Context) -> bool:
    """Whether a subcommand follows. If so, options typed before it count for it too."""
    if ctx.invoked_subcommand:
        ctx.default_map = {
            ctx.invoked_subcommand: {name: value for name, value in ctx.params.items() if value}
        }
    return bool(ctx.invoked_subcommand)


def either_role(argument: str | None, option: str | None) -> str | None:
    if argument and option and argument.casefold() != option.casefold():
        raise UsageError("usage", f"two roles were named: {argument} and {option}", "Name one.")
    return option if argument is None else argument


def report(
    workspace: Workspace | None,
    result: Any,
    as_text: Callable[[Any], str],
    as_json: bool,
    *,
    dry_run: bool = False,
    failed: bool = False,
) -> None:
    """Print a result, and the workspace's notices. A dry run prints its `changes` as a diff."""
    notices = workspace.notices if workspace else []
    if as_json:
        extra = {"dry_run": dry_run} if hasattr(result, "changes") else {}
        print_json({"warnings": notices, **to_json(result), **extra})
    elif dry_run:
        print_text("\n".join(change.diff for change in result.changes), is_diff=True)
        print_text(
            f"Dry run: nothing {'was' if result.changes else 'would be'} changed.", sys.stderr
        )
    else:
        print_text(as_text(result))
    print_notices(notices)
    if failed:
        raise typer.Exit(1)


def print_notices(notices: list[Notice]) -> None:
    sys.stdout.flush()
    for notice in notices:
        print_text(f"warning: {notice.message}", sys.stderr)
