"""The files that the globs of the setting `sources` name."""

import os
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import islice, takewhile
from pathlib import Path

from muse_cli.errors import MuseError
from muse_cli.store.config import CONFIG_FILE

MOST_FILES = 2000

_READABLE = (".md", ".markdown", ".txt")
_NOT_NOTES = {".git", "node_modules", ".venv", "site-packages"}


def expand(
    root: Path, globs: Sequence[str], check_folder: Callable[[Path], None]
) -> tuple[list[Path], list[MuseError]]:
    """The files, and what is wrong with any glob. No folder is listed that fails `check_folder`."""
    globs = [glob.strip().replace("\\", "/").removeprefix("./") for glob in globs]
    left_out = [glob[1:].removeprefix("./").rstrip("/") for glob in globs if glob[:1] == "!"]
    found: list[Path] = []
    faults = []
    for glob in (one for one in globs if one[:1] not in ("", "!")):
        try:
            matches = _matches(root, glob, check_folder)
            kept = (path for path in matches if not _is_left_out(root, path, left_out))
            paths = sorted(islice(kept, MOST_FILES + 1))
            if len(paths) > MOST_FILES:
                cause = f"matches over {MOST_FILES:,} files, so none of them was read"
                raise _fault("too-many-sources", glob, cause, "Narrow it.")
            if not (paths or any(_matches(root, glob, check_folder))):
                cause = "matches no Markdown or .txt file"
                raise _fault("no-sources", glob, cause, "Mend or remove it.")
            found += paths
        except MuseError as fault:
            faults.append(fault)
        except (ValueError, OSError) as error:
            faults.append(_fault("no-sources", glob, f"cannot be used ({error})", "Mend it."))
    return found, faults


def _matches(root: Path, glob: str, check_folder: Callable[[Path], None]) -> Iterator[Path]:
    parts = Path(os.path.expanduser(glob)).parts
    fixed = list(takewhile(lambda part: not any(sign in part for sign in "*?["), parts))
    base, rest = Path(os.path.normpath(root.joinpath(*fixed))), parts[len(fixed) :]
    if ".." in rest:
        raise ValueError("it has .. after a wildcard")
    check_folder(base)
    if not rest and not base.is_dir():
        yield from [base] if base.exists() and base.name.lower().endswith(_READABLE) else []
        return
    pattern = "/".join(rest or ["**"]).replace("/**.", "/**/*.")
    for path in base.glob(f"{pattern}/*.md" if pattern.endswith("**") else pattern):
        is_note = _NOT_NOTES.isdisjoint(path.parts[len(base.parts) :])
        if is_note and path.name.lower().endswith(_READABLE):
            yield path


def _is_left_out(root: Path, path: Path, globs: Sequence[str]) -> bool:
    name = Path(os.path.relpath(path, root)).as_posix() if globs else ""
    forms = (form for glob in globs for form in (glob, glob.replace("**/", ""), f"{glob}/*"))
    return any(fnmatchcase(name, form) for form in forms)


def _fault(code: str, glob: str, cause: str, hint: str) -> MuseError:
    return MuseError(code, f"{CONFIG_FILE}: {glob[:200]!r} in sources {cause}", hint)
