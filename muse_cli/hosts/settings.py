"""muse's entries in a host's settings: its hooks, and its MCP server."""

import json
import re
from collections.abc import Iterator
from typing import Any

from muse_cli.errors import MuseError
from muse_cli.hosts import json_edits
from muse_cli.hosts.table import Host
from muse_cli.text.lines import Splice, splice, split_lines

SERVER_NAME = "muse"
# Codex allows a session's end no more than three seconds, and warns of a longer timeout.
_SECONDS = {"start": 15, "prompt": 5, "compact": 5, "stop": 5, "end": 3}
_VERSION = {"version": 1}


def hook_command(host: Host, event: str) -> str:
    """The guard is for a teammate without muse, whose prompts the shell's error would block."""
    return f"muse hook {host.name} {event} 2>/dev/null || exit 0"


def has_hook(text: str, path: str, host: Host, event: str) -> bool:
    """Also one that the user has changed, say to `uv run muse hook …`."""
    runs_it = re.compile(rf"muse\S* (?:-C .+ )?hook {host.name} {event}\b").search
    return any(runs_it(command) for _, command in _handlers(text, path, host, event))


def with_hook(text: str, path: str, host: Host, event: str) -> str:
    """After the user's own hooks: Codex keeps its trust in each by position."""
    hooks = host.hooks
    if has_hook(text, path, host, event):
        return text
    if hooks.is_versioned and "version" not in json_edits.read_settings(text, path):
        text = json_edits.add(text, ["version"], _VERSION["version"])
    handler = {
        **dict(hooks.handler),
        "command": hook_command(host, event),
        hooks.timeout_key: _SECONDS[event] * hooks.ticks_per_second,
    }
    entry = {"hooks": [handler]} if hooks.layout == "grouped" else handler
    return json_edits.add(text, ["hooks", hooks.events[event]], entry, append=True)


def without_hook(text: str, path: str, host: Host, event: str) -> str:
    handlers = list(_handlers(text, path, host, event))
    own = [keys for keys, command in handlers if command == hook_command(host, event)]
    for keys in reversed(own):
        text = json_edits.remove(text, keys)
    return _unless_bare(text) if own else text


def _handlers(
    text: str, path: str, host: Host, event: str
) -> Iterator[tuple[json_edits.Keys, str]]:
    """Where each handler of `event` stands, and its command."""
    settings = json_edits.read_settings(text, path, comments=host.hooks.allows_comments)
    name = host.hooks.events[event]
    entries = _member(_member(settings, "hooks", dict, path), name, list, path)
    for number, entry in enumerate(entries):
        found: list[tuple[json_edits.Keys, Any]] = [(("hooks", name, number), entry)]
        if isinstance(entry, dict) and isinstance(inner := entry.get("hooks"), list):
            if len(inner) == 1:  # the group goes with its only handler
                found = [(("hooks", name, number), inner[0])]
            else:
                found = [(("hooks", name, number, "hooks", n), one) for n, one in enumerate(inner)]
        for keys, handler in found:
            if isinstance(handler, dict):
                yield keys, str(handler.get("command"))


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
    if server_entry(text, path, host) is not None:
        return text
    if not path.endswith(".toml"):
        return json_edits.add(text, [server.key, SERVER_NAME], server.entry)
    end = len(split_lines(text))
    text = splice(text, [Splice(end, end, ([""] if end else []) + _toml_table(host))])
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
    if server_entry(text, path, host) != server.entry:
        return text
    if not path.endswith(".toml"):
        return _unless_bare(json_edits.remove(text, [server.key, SERVER_NAME]))
    lines, table = split_lines(text), _toml_table(host)
    for start in range(len(lines)):
        if lines[start : start + len(table)] == table:
            gap = start > 0 and not lines[start - 1]
            return splice(text, [Splice(start - gap, start + len(table), [])])
    return text


def _toml_table(host: Host) -> list[str]:
    import tomlkit

    return split_lines(tomlkit.dumps({host.server.key: {SERVER_NAME: host.server.entry}}))


def _read_toml(text: str, path: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        hint = "Mend it, then run the same command again."
        raise MuseError("bad-settings", f"{path} is not valid TOML: {error}", hint) from None
