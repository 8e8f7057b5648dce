"""The `muse` command: its table of commands, and the one place where failures are reported."""

import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from muse_cli import __version__
from muse_cli.cli.common import FrontEnds
from muse_cli.errors import MuseError, UsageError, is_closed_pipe, nearest
from muse_cli.output.streams import print_json, print_text, use_utf8
from muse_cli.store.caller import name_command
from muse_cli.store.roots import find_root
from muse_cli.store.workspace import forget_project

# Each panel of --help, with its commands and the module of `muse_cli.cli` that has them.
COMMANDS = {
    "Every day": {
        "init": "setup",
        "resume": "resume",
        "bye": "bye",
        "l0": "l0",
        "note": "notes",
        "remember": "notes",
        "ask": "recall",
    },
    "Looking things up": {"search": "recall", "show": "resume", "log": "history"},
    "Open work": {"todo": "todo", "directive": "directive"},
    "Keeping memory true": {
        **dict.fromkeys(("undo", "forget"), "history"),
        **dict.fromkeys(("archive", "doctor", "triage"), "upkeep"),
    },
    "Seeing the context": dict.fromkeys(("status", "watch", "context", "stats"), "seeing"),
    "Setting up": {"capture": "capture", "role": "setup", "allow": "setup"},
    "Agents and git": {
        "install": "install",
        "uninstall": "install",
        "hook": "hook",
        "mcp": "mcp",
        "merge-driver": "merge",
    },
}
_OF_TODO = ("add", "done", "drop", "wait", "reopen", "edit", "list")
_EPILOG = """Examples:

`muse init` makes a workspace in this repository.

`muse resume build` starts a session.

`muse bye build -m "Importer reads CSV" --next "P0 Handle the BOM"` ends it.
"""


class _LazyGroup(TyperGroup):
    """Imports and builds only the command that is run."""

    def list_commands(self, ctx: Any) -> list[str]:
        return [name for panel in COMMANDS.values() for name in panel]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        for panel, modules in COMMANDS.items():
            if cmd_name in modules:
                app = import_module(f"muse_cli.cli.{modules[cmd_name]}").app
                command: Any = typer.main.get_group(app).commands[cmd_name]
                command.rich_help_panel = panel
                return command
        return None

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        names = self.list_commands(ctx)
        if args[0] not in names and not ctx.resilient_parsing:
            meant = f"todo {args[0]}" if args[0] in _OF_TODO else nearest(args[0], names)[0]
            hint = f"The nearest is `muse {meant}`; `muse --help` lists all."
            raise UsageError("usage", f"there is no command {args[0]!r}", hint)
        return super().resolve_command(ctx, args)


app = typer.Typer(cls=_LazyGroup, rich_markup_mode="markdown", epilog=_EPILOG)


def _print_version(wanted: bool) -> None:
    if wanted:
        print_text(f"muse {__version__}")
        raise typer.Exit


def _change_directory(folder: str | None) -> None:
    if folder:
        forget_project()
    try:
        os.chdir(folder or ".")
    except OSError as error:
        message = f"cannot enter {folder}: {error.strerror}"
        raise UsageError("usage", message, "Give -C a folder that exists.") from None


@app.callback(invoke_without_command=True, context_settings={"help_option_names": ["--help", "-h"]})
def muse(
    ctx: typer.Context,
    folder: Annotated[
        str | None,
        typer.Option("-C", metavar="DIR", help="Run as if in DIR.", callback=_change_directory),
    ] = None,
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    """A memory for AI coding agents, in plain Markdown."""
    if ctx.invoked_subcommand is None:
        if find_root(Path.cwd().resolve())[0]:
            import_module("muse_cli.cli.seeing").status()
        else:
            print_text(ctx.get_help())


def run(arguments: list[str], front_ends: FrontEnds) -> int:
    """Run one command, and return its exit code."""
    use_utf8()
    name_command(["muse", *_as_utf8(arguments)])
    try:
        try:
            command = typer.main.get_command(app)
            code = command.main(
                _as_utf8(arguments), prog_name="muse", standalone_mode=False, obj=front_ends
            )
        except (MuseError, typer.TyperException, OSError) as error:
            if is_closed_pipe(error):
                raise
            code = _report_failure(error, "--json" in arguments)
        except Exception as error:
            if os.environ.get("MUSE_DEBUG"):
                raise
            code = _report_failure(error, "--json" in arguments)
        sys.stdout.flush()
    except (OSError, SystemExit) as ending:
        # Typer turns a closed pipe into an exit, but the reader has simply seen enough.
        if not (is_closed_pipe(ending) or is_closed_pipe(ending.__context__)):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        return 0
    return code or 0


def _as_utf8(arguments: list[str]) -> list[str]:
    """Under an ASCII or Latin-1 locale, Python decodes UTF-8 arguments wrongly."""
    if sys.getfilesystemencoding() == "utf-8":
        return arguments
    return [os.fsencode(argument).decode("utf-8", "surrogateescape") for argument in arguments]


def _report_failure(error: Exception, as_json: bool) -> int:
    failure = _explain(error)
    if as_json:
        fields = {"code": failure.code, "message": failure.message, "hint": failure.hint}
        print_json({"error": fields})
    else:
        print_text(f"error: {failure.message}\n{failure.hint}", sys.stderr)
    return failure.exit_code


def _explain(error: Exception) -> MuseError:
    if isinstance(error, MuseError):
        return error
    if isinstance(error, typer.TyperException):
        command = getattr(getattr(error, "ctx", None), "command_path", "muse")
        hint = f"See `{command} --help`."
        if "No such option" in error.format_message():
            hint += f" Put -- before text that starts with a dash: {command} -- '--force …'"
        return UsageError("usage", error.format_message(), hint)
    if isinstance(error, OSError):
        return MuseError("system", str(error), "Mend the cause, then run the command again.")
    hint = "This is a bug in muse. Run it again with MUSE_DEBUG=1 for the details to report."
    return MuseError("internal", f"{type(error).__name__}: {error}", hint)
