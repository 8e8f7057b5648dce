"""Checking a call's arguments against its tool's schema, in words that let a model mend them."""

import json
from typing import Any

from muse_cli.errors import UsageError, nearest
from muse_cli.mcp_server.tools import Schema, Tool
from muse_cli.text.safe import shorten

_TYPES: dict[str, tuple[Any, str]] = {
    "string": (str, "a string"),
    "integer": (int, "a whole number"),
    "boolean": (bool, "true or false"),
    "array": (list, "a list of strings"),
}


def checked_arguments(tool: Tool, given: dict[str, Any]) -> dict[str, Any]:
    """Models fill what they do not need with null or "", so those count as absent."""
    takes = f"{tool.name} takes: {', '.join(tool.properties) or 'no arguments'}."
    arguments = {name: value for name, value in given.items() if value not in (None, "")}
    # To ignore a misspelt key would lose what was meant to be saved.
    for name in arguments.keys() - tool.properties.keys() if tool.properties else ():
        hint = f"The nearest is {nearest(name, tool.properties)[0]}. {takes}"
        raise UsageError("usage", f"there is no argument {shorten(name, 40)!r}", hint)
    for name in tool.required:
        if name not in arguments:
            raise UsageError("usage", f"{name} is missing or empty", takes)
    return {
        name: _checked(name, schema, arguments[name])
        for name, schema in tool.properties.items()
        if name in arguments
    }


def _checked(name: str, schema: Schema, value: Any) -> Any:
    kind, wanted = _TYPES[schema["type"]]
    if kind is list and isinstance(value, str):
        value = _as_list(value)
    if kind is int and isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is not kind or (kind is list and any(type(one) is not str for one in value)):
        raise UsageError("usage", f"{name} must be {wanted}", "Nothing was changed.")
    if value not in schema.get("enum", [value]):
        hint = f"Use one of: {', '.join(schema['enum'])}."
        raise UsageError("usage", f"{name} cannot be {shorten(value, 40)!r}", hint)
    return value


def _as_list(text: str) -> Any:
    """Some clients send a list as its JSON. `[qa] Verify it` is one item."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return [text]
    return value if isinstance(value, list) else [text]
