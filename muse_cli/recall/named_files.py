"""The files that a note names."""

from muse_cli.text.patterns import lazy

# A name with an ending, a dotfile, or one of the usual files that have no ending.
_FILE = lazy(
    r"(?a)(?<![\w./@-])(?:[\w.@~\[\]-]{0,80}+/){0,20}+"
    r"(?:[\w.-]{0,120}\.[A-Za-z]\w{0,15}|[A-Z][a-z]{2,12}file)(?![\w/(-]|\.\w)"
)
_ADDRESS = lazy(r"://\S+")


def named_files(text: str) -> list[str]:
    """All that reads as a file's name or path. Only the project can tell which of them are."""
    found = _FILE.findall(_ADDRESS.sub(" ", text.replace("\\", "/")))
    return list(dict.fromkeys(name.removeprefix("./") for name in found))


def is_name_of(name: str, path: str) -> bool:
    """A note may give only the end of a path, or all of it as it is on some machine."""
    is_absolute = name.startswith(("/", "~"))
    return f"/{path}".endswith(f"/{name}") or (is_absolute and name.endswith(f"/{path}"))
