"""The `@path` imports in a host's instruction file."""

from muse_cli.text.patterns import lazy

_CODE_OR_IMPORT = lazy(
    r"(?ms)^ {0,3}(```|~~~).*?(?:^ {0,3}\1|\Z)|`[^`\n]*`|<!--.*?-->|(?<!\S)@([^\s`]+)"
)


def imported_paths(text: str) -> list[str]:
    """Each word that starts with `@`, outside code and comments. Not all of them name files."""
    if "@" not in text:
        return []
    return [path.rstrip(".,;:!?)") for _, path in _CODE_OR_IMPORT.findall(text) if path]
