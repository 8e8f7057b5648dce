"""What every host's transcript comes down to."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import Any, NamedTuple

from muse_cli.text.patterns import lazy

Record = dict[str, Any]

_LONGEST_PROMPT = 200_000
# One that is never closed counts only at the start of a line: elsewhere a person may have typed it.
_INJECTED = lazy(
    r"(?s)(?:(^|\n)\s*+)?<(system[-_]reminder|hook_context|session_context|environment_context|user_instructions"
    r"|ide_\w+|task-notification|current_datetime|reminder|local-command-\w+|bash-std\w+"
    r"|command-(?:name|message)|timestamp|attached_files|teammate-message|turn_aborted|skill)\b[^>]*>"
    r".*?(?:</\2>|(?(1)\Z|(?!)))"
)
_NOT_TYPED = (
    *("[Request interrupted", "Operation stopped by hook", "Stop hook feedback", "Caveat: The"),
    *("This session is being continued", "This session has changed the project", "# AGENTS.md"),
    *("Recalled from this project's files", "From this project's notes", "Base directory for"),
    *("System: Please continue", "I ran the following shell command:"),
)
_WRAPPER = lazy(r"</?(?:user_query|command-args|bash-input)>")
_MUSE = r"(?m)(?:^|[;&|(] ?|-l?c [\"']?)(?:\w+=\S* |uv run |\S*/)*muse(?:-memory)?(?: -C \S+)? "
_BYE = lazy(_MUSE + r"bye\s+(?!.*--(?:dry-run|help))\S*\s*-")
_UNDO = lazy(_MUSE + r"undo\b(?!.*--(?:dry-run|help))")


class Kind(StrEnum):
    SESSION = "session"  # its id
    FOLDER = "folder"
    TIME = "time"
    PROMPT = "prompt"  # typed by the user
    REPLY = "reply"
    EDIT = "edit"  # a file's path
    TODOS = "todos"  # all that is open, one a line
    BYE = "bye"  # the agent wrote a handoff
    UNDO = "undo"  # and took back a command of muse, most likely that one
    ROLLBACK = "rollback"  # the user took back a turn
    SUBAGENT = "subagent"  # the whole transcript is one's


class Event(NamedTuple):
    kind: Kind
    text: str = ""


def at(value: Any, *keys: str) -> Any:
    """Formats change, so a missing key or another shape gives None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def told(kind: Kind, value: Any) -> Iterator[Event]:
    if isinstance(value, str) and value.strip():
        yield Event(kind, value)


def texts(content: Any) -> list[str]:
    """Of a message whose content is a string, or a list of parts."""
    parts = (
        [content] if isinstance(content, str) else [at(part, "text") for part in listed(content)]
    )
    return [part for part in parts if isinstance(part, str)]


def prompts(parts: Iterable[Any]) -> Iterator[Event]:
    """Only what a person typed: hosts put much else into the user's turn."""
    for part in parts:
        typed = (
            _WRAPPER.sub("", _INJECTED.sub("\n", part[:_LONGEST_PROMPT])).strip()
            if isinstance(part, str)
            else ""
        )
        if typed and not typed.startswith(_NOT_TYPED):
            yield Event(Kind.PROMPT, typed)


def tool_call(name: Any, arguments: Any) -> Iterator[Event]:
    """Hosts name their tools and arguments alike."""
    name = str(name).lower()
    command = at(arguments, "command") or at(arguments, "cmd")
    command = " ".join(map(str, command)) if isinstance(command, list) else command
    if name.endswith("muse_bye") or (isinstance(command, str) and _BYE.search(command[:2000])):
        yield Event(Kind.BYE)
    elif name.endswith("muse_undo") or (isinstance(command, str) and _UNDO.search(command[:2000])):
        yield Event(Kind.UNDO)
    elif isinstance(todos := at(arguments, "todos") or at(arguments, "plan"), list):
        yield open_todos(todos)
    elif any(verb in name for verb in ("write", "edit", "replace", "create")):
        paths = (at(arguments, key) for key in ("file_path", "filePath", "path", "notebook_path"))
        yield from told(Kind.EDIT, next(filter(None, paths), None))


class Calls:
    """What a tool call stands for waits for its result, since it may fail or be refused."""

    def __init__(self) -> None:
        self._waiting: dict[str, list[Event]] = {}

    def begin(self, identity: Any, events: Iterable[Event]) -> None:
        self._waiting.setdefault(str(identity), []).extend(events)

    def end(self, identity: Any, *, has_failed: bool) -> list[Event]:
        events = self._waiting.pop(str(identity), [])
        return [] if has_failed else events

    def unanswered(self) -> list[Event]:
        waiting, self._waiting = self._waiting, {}
        return [event for events in waiting.values() for event in events]


def open_todos(todos: Iterable[Any]) -> Event:
    left = (one for one in todos if at(one, "status") in ("pending", "in_progress"))
    words = (at(one, "content") or at(one, "description") or at(one, "step") for one in left)
    return Event(
        Kind.TODOS, "\n".join(" ".join(one.split()) for one in words if isinstance(one, str))
    )
