"""`muse directive` and its subcommands."""

from typing import Annotated

import typer

from muse_cli.cli.common import (
    DryRun,
    Json,
    RoleOption,
    commands,
    complete_role,
    examples,
    here,
    pass_down,
    report,
)
from muse_cli.store import clock
from muse_cli.work.directives import answer_directive, list_directives, send_directive
from muse_cli.work.render import answered_text, directives_text, sent_text

app = commands()
directive_app = commands()
app.add_typer(directive_app, name="directive")

Id = Annotated[str, typer.Argument(metavar="ID", help="The directive's id, such as S7.")]


@directive_app.callback(
    invoke_without_command=True,
    epilog=examples("muse directive --role qa", "muse directive done S7"),
)
def directive(
    ctx: typer.Context,
    role: RoleOption = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Every role's, and finished ones too.")
    ] = False,
    as_json: Json = False,
) -> None:
    """List, send and close messages between roles."""
    if not pass_down(ctx):
        workspace = here()
        report(
            workspace,
            list_directives(workspace, role, clock.now(), everything=everything),
            directives_text,
            as_json,
        )


@directive_app.command(
    epilog=examples('muse directive send qa "Verify the importer" --sender build')
)
def send(
    target: Annotated[
        str,
        typer.Argument(
            metavar="TARGET", help="A role, ALL, or PROJECT/ROLE.", autocompletion=complete_role
        ),
    ],
    title: Annotated[str, typer.Argument(metavar="TITLE", help="One line.")],
    body: Annotated[
        str, typer.Option(metavar="TEXT", help="The details.", show_default=False)
    ] = "",
    role: Annotated[
        str | None,
        typer.Option(
            "--sender",
            "--role",
            metavar="ROLE",
            help="Default: your role.",
            autocompletion=complete_role,
        ),
    ] = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Write a directive in the sender's file, with the next free id."""
    workspace = here()
    sent = send_directive(
        workspace, target, title, clock.now(), body=body, sender=role, dry_run=dry_run
    )
    report(workspace, sent, sent_text, as_json, dry_run=dry_run)


@directive_app.command(epilog=examples("muse directive ack S7"))
def ack(
    identity: Id, role: RoleOption = None, dry_run: DryRun = False, as_json: Json = False
) -> None:
    """Put a copy in the receiver's file. It still waits."""
    workspace = here()
    answered = answer_directive(workspace, identity, role, clock.now(), done=False, dry_run=dry_run)
    report(workspace, answered, answered_text, as_json, dry_run=dry_run)


@directive_app.command(
    epilog=examples(
        "muse directive done S7", 'muse directive done S7 --failed --result "Loses rows"'
    )
)
def done(
    identity: Id,
    result: Annotated[
        str,
        typer.Option(
            metavar="TEXT", help="What came of it, for the sender's brief.", show_default=False
        ),
    ] = "",
    failed: Annotated[
        bool, typer.Option("--failed", help="It went wrong: open an item for the sender.")
    ] = False,
    role: RoleOption = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Close every copy; for a directive to ALL, this role's share."""
    workspace = here()
    answered = answer_directive(
        workspace,
        identity,
        role,
        clock.now(),
        done=True,
        result=result,
        failed=failed,
        dry_run=dry_run,
    )
    report(workspace, answered, answered_text, as_json, dry_run=dry_run)
