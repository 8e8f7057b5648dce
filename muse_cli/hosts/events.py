"""What muse does at each event in a host. Each returns the text for the model, or none.

A hook runs at every prompt, so each event imports only what it needs.
"""

import os
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from muse_cli.hosts.conversations import after_reading, taking_turns
from muse_cli.hosts.facts import Host
from muse_cli.hosts.unfinished import (
    capture_unfinished,
    digest_session,
    note_finished,
    note_transcript,
)
from muse_cli.store import sessions
from muse_cli.store.roles import implied_role
from muse_cli.store.workspace import Workspace
from muse_cli.text.safe import shell_word

_ECHO_SECONDS = 30
_HANDOVER_CAUSES = ("clear", "resume")  # of an end, and of the start that follows it at once
_BY_PROMPT = "a first prompt"
_NOTIFICATIONS = ("<task-notification", "<system-reminder>", "[SYSTEM NOTIFICATION")
# A session has something to lose after any of these.
_MANY_TURNS = 3
_LONG_SESSION_SECONDS = 15 * 60
_MUCH_WORK = 4  # changed files, with a commit as two
_GIT_SECONDS = 2.0  # Codex gives a session's end three at most


class Call(NamedTuple):
    host: Host
    host_id: str
    folder: Path  # where the agent works
    now: datetime
    cause: str = ""  # of a start, a compaction or an end, in the host's word
    prompt: str = ""
    transcript: str = ""
    files: Sequence[str] = ()  # that the agent is about to edit
    is_subagent: bool = False
    may_continue: bool = True  # false if the user stopped this turn, or a hook asked for it


def on_start(workspace: Workspace, call: Call) -> str:
    moment = call.now.timestamp()
    with taking_turns(workspace, call.host_id) as turn:
        last = turn.state
        is_late = last.briefed_for == _BY_PROMPT and call.cause in ("", "startup", "new")
        is_echo = (is_late or last.briefed_for == call.cause) and abs(
            moment - last.briefed_at
        ) < _ECHO_SECONDS
        # In the system prompt a second brief replaces the first, and does no harm.
        if is_echo and call.host_id and call.host.brief_lands != "system":
            return ""
        if call.host.after_compaction == "transcript":
            last = after_reading(last, call.transcript)
        turn.state = last._replace(
            briefed_at=moment, briefed_for=call.cause, brief_is_due=False, has_begun=True
        )
        if call.cause in _HANDOVER_CAUSES and call.host_id:
            from muse_cli.hosts.handovers import note_start

            note_start(workspace, call.host_id, moment)
    _export_project(workspace)
    return _brief(workspace, call, compacted=call.cause == "compact")


def on_prompt(workspace: Workspace, call: Call) -> str:
    if call.is_subagent or call.prompt.lstrip().startswith(_NOTIFICATIONS):
        return ""
    with taking_turns(workspace, call.host_id) as turn:
        last, moment = turn.state, call.now.timestamp()
        if call.host_id and not last.has_begun and not _has_resumed(workspace, call):
            turn.state = last._replace(briefed_at=moment, briefed_for=_BY_PROMPT, has_begun=True)
            return _brief(workspace, call, compacted=False)  # the host sent no start
        if call.host.after_compaction == "transcript":
            last = after_reading(last, call.transcript)
        if call.transcript and not last.has_prompted:  # not every host names it at the start
            note_transcript(workspace, call.host.name, call.host_id, call.transcript)
        briefed_at = 0.0 if call.host.awaits_start else last.briefed_at
        turn.state = last._replace(
            briefed_at=briefed_at, brief_is_due=False, has_begun=True, has_prompted=True
        )
        if last.brief_is_due:
            return _brief(workspace, call, compacted=True)
        if not workspace.config.reminders:
            return ""
        from muse_cli.recall.reminders.reminder import reminder
        from muse_cli.recall.reminders.state import load_reminder_state

        # The reminder knows the role of the last brief, unless that was fetched without an id.
        told = (
            load_reminder_state(workspace, call.host_id) if call.host.shell_knows_session else None
        )
        is_known = told and told.briefed
        role = None if is_known else _role(workspace, call, _own_session(workspace, call))
        return reminder(workspace, call.prompt, call.now, role=role, host_id=call.host_id)


def on_edit(workspace: Workspace, call: Call) -> str:
    from muse_cli.recall.reminders.file_notes import file_notes

    top = workspace.checkout or workspace.root
    places = (Path(os.path.realpath(call.folder / name)) for name in call.files)
    paths = [place.relative_to(top).as_posix() for place in places if place.is_relative_to(top)]
    if not paths:
        return ""
    with taking_turns(workspace, call.host_id):
        return file_notes(workspace, paths, host_id=call.host_id)


def on_compact(workspace: Workspace, call: Call) -> str:
    way = call.host.after_compaction
    # Gemini announces an automatic compaction before every request, and seldom makes one.
    is_due = way == "prompt" or (way == "transcript" and call.cause == "manual")
    with taking_turns(workspace, call.host_id) as turn:
        is_due |= turn.state.brief_is_due
        turn.state = turn.state._replace(briefed_at=0.0, brief_is_due=is_due)
    if way != "transcript" or is_due:
        _digest(workspace, call)
    _checkpoint(workspace, call)
    return ""


def on_stop(workspace: Workspace, call: Call) -> str:
    from muse_cli.store.git import Git

    with taking_turns(workspace, call.host_id) as turn:
        if turn.state.asked_for_handoff or not call.may_continue:
            return ""
        session = _own_session(workspace, call)
        if not (session and session.is_open):
            return ""
        git = Git(workspace, patience=_GIT_SECONDS)
        files = sessions.files_changed_since(workspace, git, session)
        commits = git.made_here(git.commits_since(session.head, f"@{int(session.started)}"))
        turns = turn.state.turns_with_work + 1 if files or commits else 0
        turn.state = turn.state._replace(turns_with_work=turns)
        is_long = turns and call.now.timestamp() - session.started > _LONG_SESSION_SECONDS
        if not (is_long or turns >= _MANY_TURNS or len(files) + 2 * len(commits) >= _MUCH_WORK):
            return ""
        turn.state = turn.state._replace(asked_for_handoff=True)
    return (
        "This session has changed the project, and has written no handoff. Please write one: "
        f"muse bye {shell_word(session.role)} -m 'TITLE' --done ID --decision 'TEXT' --next 'TEXT' "
        "(each flag as often as needed). muse asks only once."
    )


def on_end(workspace: Workspace, call: Call) -> str:
    with taking_turns(workspace, call.host_id) as turn:
        turn.state = turn.state._replace(briefed_at=0.0)
        if call.cause in _HANDOVER_CAUSES and call.host_id:
            from muse_cli.hosts.handovers import note_end

            note_end(workspace, call.host_id, call.now.timestamp())
    if _digest(workspace, call):
        note_finished(workspace, call.host_id)
    session = _checkpoint(workspace, call)
    # After a failure the session stays open, which is how the next brief knows of its work.
    for one in sessions.load_sessions(workspace):
        if one.is_open and (one == session or (call.host_id and one.host_id == call.host_id)):
            sessions.end_session(workspace, one)
    return ""


HANDLERS: dict[str, Callable[[Workspace, Call], str]] = {
    "start": on_start,
    "prompt": on_prompt,
    "edit": on_edit,
    "compact": on_compact,
    "stop": on_stop,
    "end": on_end,
}


def _has_resumed(workspace: Workspace, call: Call) -> bool:
    return any(one.host_id == call.host_id for one in sessions.load_sessions(workspace))


def _export_project(workspace: Workspace) -> None:
    """So that the agent's own commands find this project from wherever it goes."""
    if path := os.environ.get("CLAUDE_ENV_FILE"):
        from shlex import quote

        with open(path, "a", encoding="utf-8") as exports:
            exports.write(f"\nexport MUSE_PROJECT={quote(str(workspace.root))}\n")


def _digest(workspace: Workspace, call: Call) -> bool:
    return digest_session(workspace, call.host.name, call.host_id, call.transcript, call.now)


def _own_session(workspace: Workspace, call: Call) -> sessions.Session | None:
    """The one that this conversation resumed last."""
    known = [one for one in sessions.load_sessions(workspace) if one.role in workspace.roles]
    if call.host.shell_knows_session:
        known = sessions.own_sessions(known, call.host_id)
    # Elsewhere the agent's own `muse resume` carries no id. With no id, only such a one is ours.
    return next((one for one in known if one.host_id in (call.host_id, "")), None)


def _role(workspace: Workspace, call: Call, session: sessions.Session | None) -> str | None:
    host_id = session.host_id if session and session.is_open else call.host_id
    return implied_role(workspace, call.now, host_id=host_id)


def _brief(workspace: Workspace, call: Call, *, compacted: bool) -> str:
    from muse_cli.hosts.injected_brief import host_brief

    if not compacted:
        capture_unfinished(workspace, call.host_id, call.now)
        note_transcript(workspace, call.host.name, call.host_id, call.transcript)
    session = _own_session(workspace, call)
    is_going_on = compacted and session is not None
    return host_brief(
        workspace,
        call.host,
        _role(workspace, call, session if is_going_on else None),
        call.now,
        folder=call.folder,
        host_id=call.host_id,
        opens_session=not is_going_on,
    )


def _checkpoint(workspace: Workspace, call: Call) -> sessions.Session | None:
    session = _own_session(workspace, call)
    if session and (session.is_open or session.host_id == call.host_id):
        from muse_cli.handoff.checkpoint import checkpoint
        from muse_cli.store.git import Git

        checkpoint(workspace, Git(workspace, patience=_GIT_SECONDS), session, call.now)
    return session
