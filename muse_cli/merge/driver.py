"""`muse merge-driver`: what git runs to merge a memory file."""

from pathlib import Path

from muse_cli.errors import MuseError
from muse_cli.memory.layouts.file_names import log_date
from muse_cli.merge.memory_files import MergedText, merge_log, merge_plain, merge_role
from muse_cli.store.local import replace_quickly
from muse_cli.store.reading import decode, read_bytes


def merge(base: Path, ours: Path, theirs: Path, path: str) -> int:
    """Leave the result in `ours`, as git expects, and return how many conflicts it holds."""
    if missing := [file for file in (base, ours, theirs) if not file.is_file()]:
        raise MuseError(
            "bad-input", f"there is no file {missing[0]}", "git runs this command itself."
        )
    old, own, other = (decode(read_bytes(file, path) or b"", path) for file in (base, ours, theirs))
    merged = _merge_text(old.text, own.text, other.text, path.replace("\\", "/"))
    try:
        data = own.encode(merged.text)
    except UnicodeEncodeError:
        message = f"the two sides of {path} are saved in encodings that cannot be joined"
        raise MuseError("bad-encoding", message, "Save both as UTF-8, then merge again.") from None
    replace_quickly(ours, data)
    return merged.conflicts


def _merge_text(base: str, ours: str, theirs: str, path: str) -> MergedText:
    if ours == theirs or base in (ours, theirs):
        return MergedText(theirs if ours == base else ours, 0)
    folders = path.split("/")[:-1]
    if folders[-1:] == [".muse"]:
        return merge_role(base, ours, theirs)
    if log_date(path):
        return merge_log(base, ours, theirs)
    return merge_plain(
        base, ours, theirs, diary="archive" in folders or path.endswith("open-items.md")
    )
