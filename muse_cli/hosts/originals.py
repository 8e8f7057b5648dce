"""What `uninstall` cannot tell from a file: an empty `"hooks": {}` that was there before, say.

Each record turns the text that taking muse's part out gives back into the text as it was. With
no record, as in another clone, the file means the same and differs only in such trifles.
"""

import shutil
from hashlib import sha256

from muse_cli.store.drafts import remove_empty_folders
from muse_cli.store.homes import user_home
from muse_cli.store.local import load_json, remove_local, save_json
from muse_cli.store.workspace import Workspace

_FILE = "before-install.json"


class Originals:
    def __init__(self, workspace: Workspace, for_user: bool) -> None:
        self._workspace, self._for_user = workspace, for_user
        stored = load_json(workspace, _FILE)
        self._records = stored if isinstance(stored, dict) else {}

    def remember(self, path: str, stripped: str, original: str | None) -> None:
        """`original` is None if there was no file. Only the difference is stored, no settings."""
        key = _key(path, stripped)
        if original is None or (original and original == stripped):
            self._records.pop(key, None)
            return
        start = _shared_length(stripped, original)
        tail = _shared_length(stripped[start:][::-1], original[start:][::-1])
        self._records[key] = [start, len(stripped) - tail, original[start : len(original) - tail]]

    def restore(self, path: str, stripped: str) -> str | None:
        """None if the file should go."""
        match self._records.pop(_key(path, stripped), None):
            case [int(start), int(end), str(between)]:
                return stripped[:start] + between + stripped[end:]
        return stripped or None

    def save(self) -> None:
        own_folder = self._workspace.root / ".muse"
        if self._records:
            own_folder.mkdir(parents=True, exist_ok=True)
            save_json(self._workspace, _FILE, self._records)
        elif self._for_user:
            shutil.rmtree(own_folder, ignore_errors=True)
            remove_empty_folders([own_folder], user_home())
        else:
            remove_local(self._workspace, _FILE)


def _shared_length(first: str, second: str) -> int:
    shorter = min(len(first), len(second))
    return next((at for at in range(shorter) if first[at] != second[at]), shorter)


def _key(path: str, text: str) -> str:
    return f"{path} {sha256(text.encode('utf-8', 'replace')).hexdigest()[:16]}"
