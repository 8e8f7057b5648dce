"""`muse install` and `muse uninstall`."""

from pathlib import Path
from typing import Annotated

import typer

from muse_cli.cli.common import DryRun, Json, commands, examples, here, report
from muse_cli.hosts import install as action
from muse_cli.hosts.user_parts import user_workspace
from muse_cli.setup.init import workspace_for_init

app = commands()


def _complete_target(incomplete: str) -> list[str]:
    return [target for target in action.TARGETS if target.startswith(incomplete)]


User = Annotated[
    bool, typer.Option("--user", help="For every project, in the agent's own settings.")
]
Targets = Annotated[
    list[str],
    typer.Argument(
        metavar="TARGET...", help=", ".join(action.TARGETS), autocompletion=_complete_target
    ),
]


@app.command(
    epilog=examples(
        "muse install git claude",
        "muse install claude --user",
        "muse install codex --mcp --stop",
        "muse install gemini --dry-run",
    )
)
def install(
    targets: Targets,
    mcp: Annotated[
        bool | None, typer.Option("--mcp/--no-mcp", help="Register the MCP server too.")
    ] = None,
    stop: Annotated[
        bool | None,
        typer.Option("--stop/--no-stop", help="Have the agent asked, once, for its handoff."),
    ] = None,
    user: User = False,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Set up git or a coding agent to use the memory by itself.

    An agent gets hooks, three skills and a short block in its instruction file. Run it again
    after an upgrade: --mcp and --stop stay as you last set them.
    """
    targets, workspace = action.known_targets(targets), user_workspace() if user else here()
    result = action.install(workspace, targets, for_user=user, mcp=mcp, stop=stop, dry_run=dry_run)
    report(workspace, result, _text, as_json, dry_run=dry_run)


@app.command(epilog=examples("muse uninstall claude", "muse uninstall git codex --dry-run"))
def uninstall(
    targets: Targets, user: User = False, dry_run: DryRun = False, as_json: Json = False
) -> None:
    """Take out what `install` put in, and leave the rest as it was."""
    targets = action.known_targets(targets)
    workspace = user_workspace() if user else workspace_for_init(Path.cwd())  # .muse/ may be gone
    result = action.install(workspace, targets, for_user=user, remove=True, dry_run=dry_run)
    report(workspace, result, _text, as_json, dry_run=dry_run)


def _text(result: action.Installation) -> str:
    lines = [f"{change.action.capitalize()} {change.path}" for change in result.changes]
    return "\n".join((lines or ["Nothing to change."]) + result.notes)
