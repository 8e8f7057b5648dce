"""Settings from `.muse/config.toml` and `.muse/paths.md`."""

from typing import Any, NamedTuple

from muse_cli.errors import MuseError, nearest
from muse_cli.markdown.typed import visible
from muse_cli.text.lines import Splice, splice, split_lines
from muse_cli.text.patterns import lazy
from muse_cli.text.words import fold

CONFIG_FILE = ".muse/config.toml"
PATHS_FILE = ".muse/paths.md"

# tomllib takes quadratic time on one long dotted key.
MAX_CONFIG_LINE = 1000
MAX_CONFIG_LINES = 1000

_PATH_SETTING = lazy(r"(?:[\s*`>+•-]|\d\d?[.)])*+(\w{6,8}[_ ＿-]\w{4})[\s*`]*+[:：=＝](.*)")
_PATH_KEYS = ("MEMORY_ROOT", "STRATEGY_PATH")
_REMARK = lazy(r"\s[#＃]|<!--")
_NOT_TEXT = lazy(r"[\x00\udc80-\udcff]")
_TYPED_SETTING = lazy(r"\s*+([\w-]++)\s*+[=＝]\s*+(.*)")
_TYPED_QUOTES = lazy(r"^[“”„«‘’＂「](.*?)[“”»‘’＂」]")
_TYPED_BOOLEAN = lazy(r"(?i)^(?:true|false)\b")
_EXPECTED = {
    int: "a whole number above 0",
    str: "text in quotes",
    bool: "true or false",
    tuple: 'a list of globs, as in ["TODO.md", "docs/adr/*.md"]',
}
_CAPTURE_MODES = ("private", "shared", "off")


class Config(NamedTuple):
    budget: int = 5000
    default_role: str = ""
    project: str = ""
    tag_pattern: str = ""
    memory_dir: str = ""
    reminders: bool = True
    stats: bool = True
    sources: tuple[str, ...] = ()
    branch_logs: bool = False
    capture: str = "private"


def parse_config(text: str) -> tuple[Config, list[MuseError]]:
    """The settings that could be read, and what is wrong with the rest."""
    try:
        table = _read_toml(split_lines(visible(text)))
    except (ValueError, RecursionError) as error:
        hint = 'Mend that line. Text needs straight quotes, as in default_role = "build".'
        return Config(), [MuseError("bad-config", f"{CONFIG_FILE} is not TOML: {error}", hint)]
    values: dict[str, Any] = {}
    faults = []
    for written, value in table.items():
        key = fold(written).strip().replace("-", "_")
        try:
            setting = _setting(key, written, value)
            if values.setdefault(key, setting) != setting:
                raise _bad_setting(f"{key} is set twice")
        except MuseError as fault:
            faults.append(fault)
    return Config(**values), faults


def _read_toml(lines: list[str]) -> dict[str, Any]:
    if len(lines) > MAX_CONFIG_LINES or any(len(line) > MAX_CONFIG_LINE for line in lines):
        raise ValueError(
            f"it has over {MAX_CONFIG_LINES:,} lines, or one over {MAX_CONFIG_LINE:,} characters"
        )
    import tomllib

    return tomllib.loads("\n".join(map(_as_meant, lines)))


def _as_meant(line: str) -> str:
    """A line without the slips that have one meaning: odd spaces and quotes, `True`, a fence."""
    found = _TYPED_SETTING.fullmatch(line)
    if not found:
        return "" if line.startswith("```") else line.strip()
    value = _TYPED_QUOTES.sub(r"'\1'", found[2].strip())
    value = _TYPED_BOOLEAN.sub(lambda word: word[0].lower(), value)
    return f'"{found[1]}" = {value}'


def _setting(key: str, written: str, value: object) -> object:
    if key not in Config._fields:
        hint = f"The nearest setting is {nearest(key, Config._fields)[0]}."
        raise MuseError("unknown-key", f"{CONFIG_FILE}: unknown key {written}", hint)
    kind = type(Config._field_defaults[key])
    if isinstance(value, str):
        value = _from_text(value.strip(), kind)
    elif isinstance(value, list) and all(isinstance(one, str) for one in value):
        value = tuple(value)
    if key == "capture":
        value = "off" if value is False else str(value).lower()
        if value not in _CAPTURE_MODES:
            raise _bad_setting(f"capture must be one of: {', '.join(_CAPTURE_MODES)}")
    if type(value) is not kind or (type(value) is int and value < 1):
        raise _bad_setting(f"{key} must be {_EXPECTED[kind]}")
    if _NOT_TEXT.search(str(value)):
        raise _bad_setting(f"{key} is not UTF-8 text")
    if key == "memory_dir" and any(character < " " for character in str(value)):
        raise _bad_setting(f"{key} needs / between folders: TOML reads \\n and \\t as escapes")
    return value


def _from_text(text: str, kind: type) -> object:
    if kind is tuple:
        return (text,)
    if kind is int and text.isdecimal():
        return int(text)
    return {"true": True, "false": False}.get(text.lower(), text) if kind is bool else text


def _bad_setting(problem: str) -> MuseError:
    return MuseError("bad-config", f"{CONFIG_FILE}: {problem}", "Mend or remove that line.")


def with_setting(text: str, key: str, value: str) -> str:
    """`text` with `key` set to `value`, which is TOML, in place of a line that sets it."""
    lines, new = split_lines(text), f"{key} = {value}".split("\n")
    at = _line_of(lines, key)
    return splice(text, [Splice(at, min(at + 1, len(lines)), new)])


def has_setting(text: str, key: str) -> bool:
    lines = split_lines(text)
    return _line_of(lines, key) < len(lines)


def _line_of(lines: list[str], key: str) -> int:
    names = (
        found and fold(found[1]).replace("-", "_") for found in map(_TYPED_SETTING.match, lines)
    )
    return next((at for at, name in enumerate(names) if name == key), len(lines))


def parse_paths(text: str) -> dict[str, str]:
    """MEMORY_ROOT and STRATEGY_PATH, where `paths.md` sets them. A fence overrules prose."""
    fenced: dict[str, str] = {}
    loose: dict[str, str] = {}
    in_fence = in_comment = False
    for line in split_lines(visible(text)):
        if line.lstrip().startswith(("```", "~~~")) and line.count("```") < 2 and not in_comment:
            in_fence = not in_fence
        key, value = ("", "") if in_comment else _path_setting(line)
        if value and in_fence:
            fenced[key] = value
        elif value and not _is_description(value):
            loose[key] = value
        if not in_fence and ("<!--" in line or "-->" in line):
            in_comment = line.rfind("<!--") > line.rfind("-->")
    return loose | fenced


def _path_setting(line: str) -> tuple[str, str]:
    found = _PATH_SETTING.match(line)
    key = fold(found[1]).upper().replace(" ", "_").replace("-", "_") if found else ""
    if not found or key not in _PATH_KEYS:
        return "", ""
    return key, _REMARK.split(found[2])[0].strip().strip("`\"'“”‘’* \u00a0")


def _is_description(value: str) -> bool:
    """As in "MEMORY_ROOT: the folder that holds memory/"."""
    words = value.split()
    return len(words) > 2 and not any(character in words[0] for character in "/\\")
