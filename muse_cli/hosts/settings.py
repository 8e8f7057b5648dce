"""muse's entries in a host's settings: its hooks, and its MCP server."""

import json
import re
from collections.abc import Iterator
from typing import Any

from muse_cli import PROGRAM
from muse_cli.errors import MuseError
from muse_cli.hosts import json_edits
from muse_cli.hosts.facts import Host
from muse_cli.text.lines import Splice, splice, split_lines

SERVER_NAME = "muse"
# Codex allows a session's end no more than three seconds, and warns of a longer timeout.
_SECONDS = {"start": 15, "prompt": 5, "edit": 5, "compact": 5, "stop": 5, "end": 3}
_VERSION = {"version": 1}
_ALLOW = ("permissions", "allow")
# They read and write the memory, and neither destroy any of it nor change what muse may do.
ALLOWED_COMMANDS = (
    *("resume", "bye", "note", "remember", "ask", "search", "show", "log", "todo", "directive"),
    *("l0", "status", "archive", "undo"),
)


def hook_command(host: Host, event: str) -> str:
    """The guard is for a teammate without muse, whose prompts the shell's error would block.

    In sh the variable gives its default. In PowerShell it is unset, and so discards too.
    """
    return f"{PROGRAM} hook {host.name} {event} 2>${{null-/dev/null}}; exit 0"


def has_hook(text: str, path: str, host: Host, event: str) -> bool:
    """Also one that the user has changed, say to `uv run muse hook …`."""
    runs_it = re.compile(rf"muse\S* (?:-C .+ )?hook {host.name} {event}\b").search
    return any(runs_it(command) for _, command in _handlers(text, path, host))


def with_hook(text: str, path: str, host: Host, event: str) -> str:
    """After the user's own hooks: Codex keeps its trust in each by position."""
    hooks = host.hooks
    wanted = hooks.events[event], hook_command(host, event)
    if any((keys[1], command) != wanted for keys, command in _own(text, path, host, event)):
        text = without_hook(text, path, host, event)  # an earlier release wrote it
    if has_hook(text, path, host, event):
        return text
    if hooks.is_versioned and "version" not in json_edits.read_settings(text, path):
        text = json_edits.add(text, ["version"], _VERSION["version"])
    handler = {
        **dict(hooks.handler),
        "command": hook_command(host, event),
        hooks.timeout_key: _SECONDS[event] * hooks.ticks_per_second,
    }
    matcher = {"matcher": hooks.edit_tools} if event == "edit" else {}
    entry = {**matcher, "hooks": [handler]} if hooks.layout == "grouped" else {**handler, **matcher}
    return json_edits.add(text, ["hooks", hooks.events[event]], entry, append=True)


def without_hook(text: str, path: str, host: Host, event: str) -> str:
    own = _own(text, path, host, event)
    for keys, _ in reversed(own):
        text = json_edits.remove(text, keys)
    return _unless_bare(text) if own else text


def _own(text: str, path: str, host: Host, event: str) -> list[tuple[json_edits.Keys, str]]:
    """The handlers that are as some release of muse wrote them."""
    is_own = re.compile(
        rf"muse(?:-memory)? hook {host.name} {event} 2>\S+(?: \|\|)? exit 0"
    ).fullmatch
    return [(keys, command) for keys, command in _handlers(text, path, host) if is_own(command)]


def _handlers(text: str, path: str, host: Host) -> Iterator[tuple[json_edits.Keys, str]]:
    """Where each handler stands, and its command."""
    settings = json_edits.read_settings(text, path, comments=host.hooks.allows_comments)
    events = _member(settings, "hooks", dict, path)
    for name in events:
        is_used = name in host.hooks.events.values() or isinstance(events[name], list)
        for number, entry in enumerate(_member(events, name, list, path) if is_used else ()):
            found: list[tuple[json_edits.Keys, Any]] = [(("hooks", name, number), entry)]
            if isinstance(entry, dict) and isinstance(inner := entry.get("hooks"), list):
                found = [(("hooks", name, number, "hooks", n), one) for n, one in enumerate(inner)]
                if len(inner) == 1:  # the group goes with its only handler
                    found = [(("hooks", name, number), inner[0])]
            yield from (
                (keys, str(one.get("command"))) for keys, one in found if isinstance(one, dict)
            )


def with_permissions(text: str, path: str, host: Host) -> str:
    for rule in _rules(host):
        if rule not in _allowed(text, path):
            text = json_edits.add(text, _ALLOW, rule, append=True)
    return text


def without_permissions(text: str, path: str, host: Host) -> str:
    """Only all of them together are muse's. A single one, the user wrote."""
    rules = _rules(host)
    if not (rules and all(rule in _allowed(text, path) for rule in rules)):
        return text
    for rule in rules:
        text = json_edits.remove(text, [*_ALLOW, _allowed(text, path).index(rule)])
    return _unless_bare(text)


def _rules(host: Host) -> list[str]:
    return [
        host.hooks.allow_rule.format(name) for name in ALLOWED_COMMANDS if host.hooks.allow_rule
    ]


def _allowed(text: str, path: str) -> list[Any]:
    permissions = _member(json_edits.read_settings(text, path), _ALLOW[0], dict, path)
    return list(_member(permissions, _ALLOW[1], list, path))


def _member(settings: dict[str, Any], key: str, kind: type, path: str) -> Any:
    value = settings.get(key, kind())
    if not isinstance(value, kind):
        message = f"in {path}, `{key}` is not {'a list' if kind is list else 'an object'}"
        raise MuseError("bad-settings", message, "Mend it, then run the same command again.")
    return value


def _unless_bare(text: str) -> str:
    """Nothing, in place of a file that is left with no setting and no comment."""
    return "" if "".join(text.split()) in ("{}", json.dumps(_VERSION).replace(" ", "")) else text


def server_entry(text: str, path: str, host: Host) -> Any:
    """Whatever is registered under muse's name; None if nothing is."""
    if path.endswith(".toml"):
        settings = _read_toml(text, path)
    else:
        settings = json_edits.read_settings(text, path, comments=host.server.allows_comments)
    return _member(settings, host.server.key, dict, path).get(SERVER_NAME)


def with_server(text: str, path: str, host: Host) -> str:
    server = host.server
    if server_entry(text, path, host) != server.entry:
        text = without_server(text, path, host)  # if an earlier release wrote it
    if server_entry(text, path, host) is not None:
        return text
    if not path.endswith(".toml"):
        return json_edits.add(text, [server.key, SERVER_NAME], server.entry)
    end = len(split_lines(text))
    text = splice(text, [Splice(end, end, ([""] if end else []) + _toml_table(host, server.entry))])
    try:
        _read_toml(text, path)
    except MuseError:
        message = f"{path} has `{server.key}` as an inline table, which cannot be added to"
        hint = f"Write each server as [{server.key}.NAME], or leave out --mcp."
        raise MuseError("bad-settings", message, hint) from None
    return text


def without_server(text: str, path: str, host: Host) -> str:
    """An entry that the user wrote or changed is theirs, and stays."""
    server = host.server
    entry = server_entry(text, path, host)
    if not is_own_server(entry, host):
        return text
    if not path.endswith(".toml"):
        return _unless_bare(json_edits.remove(text, [server.key, SERVER_NAME]))
    lines, table = split_lines(text), _toml_table(host, entry)
    for start in range(len(lines)):
        if lines[start : start + len(table)] == table:
            gap = start > 0 and not lines[start - 1]
            return splice(text, [Splice(start - gap, start + len(table), [])])
    return text


def is_own_server(entry: Any, host: Host) -> bool:
    return bool(
        json.dumps(entry, default=str).replace('"muse"', f'"{PROGRAM}"')
        == json.dumps(host.server.entry)
    )


def _toml_table(host: Host, entry: Any) -> list[str]:
    import tomlkit

    return split_lines(tomlkit.dumps({host.server.key: {SERVER_NAME: entry}}))


def _read_toml(text: str, path: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        hint = "Mend it, then run the same command again."
        raise MuseError("bad-settings", f"{path} is not valid TOML: {error}", hint) from None
