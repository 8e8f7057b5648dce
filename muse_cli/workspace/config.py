"""Settings from `.muse/config.toml` and `.muse/paths.md`."""

from typing import Any, NamedTuple

from muse_cli.errors import MuseError, nearest
from muse_cli.text.lines import split_lines
from muse_cli.text.patterns import lazy

CONFIG_FILE = ".muse/config.toml"
PATHS_FILE = ".muse/paths.md"

_PATH_SETTING = lazy(r"(?i)[\s*`>-]*+(MEMORY_ROOT|STRATEGY_PATH)[\s*`]*+[:：=](.*)")
_FLAT_LINE = lazy(r'(?:([a-z_]+) *= *(?:([1-9][0-9]*)|(true|false)|"([^"\\]*)"))? *(?:#.*)?')
_EXPECTED = {int: "a whole number above 0", str: "text in quotes", bool: "true or false"}


class Config(NamedTuple):
    budget: int = 5000
    default_role: str = ""
    project: str = ""
    tag_pattern: str = ""
    memory_dir: str = ""
    reminders: bool = True
    stats: bool = True


def parse_config(text: str) -> tuple[Config, list[MuseError]]:
    """The settings that could be read, and what is wrong with the rest."""
    try:
        table = _read_toml(split_lines(text))
    except (ValueError, RecursionError) as error:
        hint = 'Mend that line. Text needs straight quotes, as in default_role = "build".'
        return Config(), [MuseError("bad-config", f"{CONFIG_FILE} is not TOML: {error}", hint)]
    values: dict[str, Any] = {}
    faults = []
    for written, value in table.items():
        key = written.strip().lower().replace("-", "_")
        kind: Any = type(Config._field_defaults.get(key))
        if key not in Config._fields:
            hint = f"The nearest setting is {nearest(key, Config._fields)[0]}."
            faults.append(MuseError("unknown-key", f"{CONFIG_FILE}: unknown key {written}", hint))
        elif type(value) is not kind or (kind is int and value < 1) or "\0" in str(value):
            message = f"{CONFIG_FILE}: {key} must be {_EXPECTED[kind]}"
            faults.append(MuseError("bad-config", message, "Mend or remove that line."))
        else:
            values[key] = value.strip() if kind is str else value
    return Config(**values), faults


def _read_toml(lines: list[str]) -> dict[str, Any]:
    """The usual flat file is read here: importing tomllib takes a tenth of a hook's time."""
    table: dict[str, Any] = {}
    for line in lines:
        found = _FLAT_LINE.fullmatch(line) if line.isprintable() else None
        if not found or found[1] in table:
            import tomllib

            return tomllib.loads("\n".join(lines))
        if key := found[1]:
            table[key] = int(found[2]) if found[2] else found[3] == "true" if found[3] else found[4]
    return table


def parse_paths(text: str) -> dict[str, str]:
    """MEMORY_ROOT and STRATEGY_PATH, where `paths.md` sets them."""
    settings = {}
    for line in split_lines(text.replace("\0", "")):
        found = _PATH_SETTING.match(line)
        if found and (value := found[2].split(" #")[0].strip().strip("`\"'“”* ")):
            settings[found[1].upper()] = value
    return settings
