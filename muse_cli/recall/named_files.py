"""The files that a note names."""

from muse_cli.text.patterns import lazy

# A name with an ending, a dotfile, or one of the usual files that have no ending.
_FILE = lazy(
    r"(?a)(?<![\w./@-])(?:[\w.@~\[\]-]{0,80}+/){0,20}+"
    r"(?:[\w.-]{0,120}\.[A-Za-z]\w{0,15}|[A-Z][a-z]{2,12}file)(?![\w/(-]|\.\w)"
)
# Where words have no spaces, this takes in those before the path.
_FILE_IN_ANY_SCRIPT = lazy(
    r"(?<![\w./-])(?:[\w.-]{1,80}+/){0,20}+[\w-]{1,80}+\.[a-z]{1,8}+(?![A-Za-z])"
)
_ADDRESS = lazy(r"://\S+")


def named_files(text: str) -> list[str]:
    """All that reads as a file's name or path. Only the project can tell which of them are."""
    text = _ADDRESS.sub(" ", text.replace("\\", "/"))
    found = _FILE.findall(text)
    if not text.isascii():
        found += [name for name in _FILE_IN_ANY_SCRIPT.findall(text) if not name.isascii()]
    return list(dict.fromkeys(name.removeprefix("./") for name in found))


def is_name_of(name: str, path: str) -> bool:
    """A note may give only the end of a path, or all of it as it is on some machine."""
    is_absolute = name.startswith(("/", "~"))
    follows_words = name.endswith(path) and not name[: -len(path)][-1:].isascii()
    is_whole = (is_absolute and name.endswith(f"/{path}")) or (follows_words and "/" in path)
    return is_whole or f"/{path}".endswith(f"/{name}")
