"""Finding the workspace, and deciding which paths belong to it."""

import os
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from muse_cli.errors import MuseError, UsageError
from muse_cli.memory.layouts.native import CAPTURED, NativeLayout
from muse_cli.memory.source import Source, SourceKind
from muse_cli.store import trust
from muse_cli.store.config import CONFIG_FILE, PATHS_FILE, Config, parse_config, parse_paths
from muse_cli.store.reading import read_text
from muse_cli.store.roots import find_root, is_meant_as_role, role_file_names
from muse_cli.text.patterns import lazy
from muse_cli.text.safe import shell_word
from muse_cli.text.words import fold

if TYPE_CHECKING:
    from muse_cli.memory.memory_file import MemoryFile

PROJECT_VARIABLES = ("MUSE_PROJECT", "CLAUDE_PROJECT_DIR")
MARKDOWN = (".md", ".markdown")

# A role stands in `[role]` tags, in code spans and in the commands that muse suggests.
_NOT_IN_ROLE_NAMES = frozenset('[]`$"\\')
_SYNC_COPY = lazy(
    r"(?i)[._ (-](?:sync-conflict-\d|conflicted copy|case conflict|conflict[-_ ]\d|конфликт)"
    r"|競合コピー|冲突副本| \(\d\)\.md$| (?:- )?(?:copy|копия|副本|コピー)\.md$"
    r"|_(?:backup|base|local|remote)_\d{3,}\.md$"
    r"|-(?:desktop|laptop)-[a-z0-9]{7,8}\.md$"
)


class Notice(NamedTuple):
    """Something that the user should hear about, though the command goes on."""

    code: str
    message: str

    def public(self) -> dict[str, Any]:
        return {"code": self.code, "message": self.message}


class Workspace:
    """One command's view of a workspace. A long-lived process opens a new one for each request."""

    def __init__(self, root: Path, checkout: Path | None, main: Path | None = None) -> None:
        self.root = root
        self.checkout = checkout  # the top of the git worktree that the user is in
        # The top of the checkout that holds the root: the main one, if the workspace is borrowed.
        borrowed = checkout and not root.is_relative_to(checkout)
        self.top_of_root = (main if borrowed else checkout) or root
        self._last_file: MemoryFile | None = None
        self.notices: list[Notice] = []
        self.written: list[str] = []  # what this command has changed so far
        self.sessions: list[Any] | None = None  # as `sessions.load_sessions` last read them
        self.config_fault: MuseError | None = None
        self._main = main
        self._own_folders = [folder for folder in (root, checkout, main) if folder]
        self.check_inside(root / ".muse")
        self.config = self._read_config()
        paths = parse_paths(self._read_setting(PATHS_FILE))
        memory_root = self._setting_path(paths.get("MEMORY_ROOT", ".")) or root
        self.memory_dir = memory_root / "memory"
        if self.config.memory_dir:
            self.memory_dir = self._setting_path(self.config.memory_dir) or self.memory_dir
        strategy = paths.get("STRATEGY_PATH")
        self.strategy_path = self._setting_path(strategy) if strategy else None
        self.project = self.config.project or self._folder_name(main)

    @property
    def main_root(self) -> Path:
        """Where this workspace is in the main checkout, from a linked worktree that has its own."""
        if self._main and self.checkout and self.root.is_relative_to(self.checkout):
            return self._main / self.root.relative_to(self.checkout)
        return self.root

    @cached_property
    def captured_folder(self) -> str:
        """In the main checkout: removing a worktree deletes all that git ignores in it."""
        is_shared = self.main_root != self.root and (self.main_root / ".muse").is_dir()
        return self.relative(self.main_root / CAPTURED) if is_shared else CAPTURED

    def reopened(self) -> "Workspace":
        """A new view, after roles or settings have changed. Its notices go to the same list."""
        fresh = Workspace(self.root, self.checkout, self._main)
        fresh.notices = self.notices
        return fresh

    def warn(self, code: str, message: str) -> None:
        if (notice := Notice(code, message)) not in self.notices:
            self.notices.append(notice)

    def warn_of(self, error: MuseError) -> None:
        self.warn(error.code, f"{error.message}. {error.hint}".rstrip())

    def relative(self, path: str | Path) -> str:
        """`path` as muse prints it: from the root, with `/`."""
        try:
            return os.path.relpath(path, self.root).replace(os.sep, "/")
        except ValueError:  # on another Windows drive
            return Path(path).as_posix()

    def locate(self, relative: str) -> Path:
        return Path(os.path.normpath(self.root / relative))

    def check_inside(self, path: Path) -> Path:
        """Where `path` really leads, if muse may go there."""
        try:
            target = trust.real_path(path)
        except (OSError, RecursionError) as error:
            cause = getattr(error, "strerror", "too many links")
            message = f"{self.relative(path)} cannot be read ({cause}), and was skipped"
            raise MuseError("unreadable", message, "Check its links and permissions.") from None
        if trust.within(target, self._own_folders) or trust.within(target, self._allowed):
            return target
        raise MuseError(
            "outside",
            f"{self.relative(path)} leads outside the repository's files, and was skipped",
            f"If you trust it, run: muse allow {shell_word(str(target))}",
        )

    def check_markdown(self, path: Path) -> Path:
        """Where `path` really leads, if that may be treated as memory."""
        is_named = path.suffix.lower() == ".txt" and self.relative(path) in self.foreign_paths
        endings = (".txt",) if is_named else MARKDOWN
        try:
            target = self.check_inside(path)
        except MuseError as error:
            # No permission would help a file that is not Markdown, so none is suggested.
            if error.code != "outside" or os.path.realpath(path).lower().endswith(endings):
                raise
        else:
            if target.name.lower().endswith(endings):
                return target
        message = f"{self.relative(path)} does not lead to a Markdown file, and was skipped"
        raise MuseError("not-markdown", message, "Point it at a .md file.")

    def check_same_kind(self, path: Path) -> Path:
        """Where a settings file really leads. A link must not make one of `.env`."""
        target = self.check_inside(path)
        if (target.suffix or target.name) != (path.suffix or path.name):
            message = f"{self.relative(path)} is a link to another kind of file"
            raise MuseError("bad-link", message, "Replace the link with a real file.")
        return target

    def read(self, relative: str) -> str | None:
        """The text of a memory file, or None if there is none."""
        return read_text(self.check_markdown(self.locate(relative)), relative)

    @cached_property
    def roles(self) -> dict[str, str]:
        """Each role's name, without case, and the path of its file."""
        roles: dict[str, str] = {}
        for name in role_file_names(self.root):
            path = f".muse/{name}"
            if _SYNC_COPY.search(name):
                cure = "Move what it adds into the role file, and delete it."
                self.warn("sync-conflict", f"{path} is a sync tool's copy, and no role. {cure}")
            elif not is_role_file(name):
                self.warn("bad-role-name", f"{path!a} cannot name a role. Rename it.")
            elif (first := roles.setdefault(fold(name[:-3]), path)) != path:
                self.warn("same-role", f"{path} names the same role as {first}. Rename one.")
        return dict(sorted(roles.items()))

    def source(self, relative: str) -> Source:
        source = self._layout.source_at(relative)
        if source.kind == SourceKind.NOTE and relative in self.foreign_paths:
            from muse_cli.memory.layouts.foreign import foreign_source

            return foreign_source(relative)
        return source

    @cached_property
    def foreign_paths(self) -> Collection[str]:
        """The files that the setting `sources` names."""
        if not self.config.sources:
            return ()
        from muse_cli.store.globs import expand

        paths, faults = expand(self.root, self.config.sources, self._check_glob_folder)
        for fault in faults:
            self.warn_of(fault)
        return dict.fromkeys(map(self.relative, paths))

    def _check_glob_folder(self, folder: Path) -> None:
        if trust.is_foreign_share(folder, [*self._own_folders, *self._allowed]):
            hint = f"If you trust it, run: muse allow {shell_word(str(folder))}"
            raise MuseError("outside", f"{folder} is on another computer, and was skipped", hint)
        self.check_inside(folder)

    def memory_file(self, relative: str, text: str | None = None) -> "MemoryFile":
        """With no `text`, as it is on disk."""
        from muse_cli.memory.memory_file import MemoryFile  # a warm command reads none

        text = self.read(relative) or "" if text is None else text
        last = self._last_file  # one that was just indexed is often quoted next
        if not (last and last.source.path == relative and last.text == text):
            last = self._last_file = MemoryFile(self.source(relative), text, self.roles)
        return last

    @cached_property
    def _layout(self) -> NativeLayout:
        strategy = self.relative(self.strategy_path) if self.strategy_path else None
        return NativeLayout(
            self.roles, self.relative(self.memory_dir), strategy, self.captured_folder
        )

    @cached_property
    def _allowed(self) -> list[Path]:
        return trust.allowed_paths(self.root)

    def _folder_name(self, main: Path | None) -> str:
        # A linked worktree's folder is usually named after a branch, not the project.
        return (main if main and self.root == self.checkout else self.root).name

    def _setting_path(self, value: str) -> Path | None:
        path = self.locate(os.path.expanduser(value.replace("\\", "/")))
        if path.drive and trust.is_foreign_share(path, [*self._own_folders, *self._allowed]):
            message = f"{path} is on another computer, and was skipped"
            hint = f"If you trust it, run: muse allow {shell_word(str(path))}"
            self.config_fault = MuseError("outside", message, hint)
            self.warn_of(self.config_fault)
            return None
        return path

    def _read_setting(self, relative: str) -> str:
        path = self.root / relative
        try:
            if path.is_symlink():
                path = self.check_same_kind(path)
            return read_text(path, relative) or ""
        except MuseError as error:
            self.warn_of(error)
            self.config_fault = error
            return ""

    def _read_config(self) -> Config:
        text = self._read_setting(CONFIG_FILE)
        config, faults = parse_config(text) if text else (Config(), [])
        for fault in faults:
            self.warn_of(fault)
            if fault.code == "bad-config":
                self.config_fault = fault
        return config


def is_role_file(name: str) -> bool:
    is_safe = name.isprintable() and name[:1] != "-" and _NOT_IN_ROLE_NAMES.isdisjoint(name)
    return is_safe and is_meant_as_role(name) and not _SYNC_COPY.search(name)


def open_workspace(start: Path) -> Workspace:
    """The workspace at or above `start`."""
    return Workspace(*required_root(start))


def required_root(start: Path) -> tuple[Path, Path | None, Path | None]:
    start = Path(os.path.realpath(start))
    root, checkout, main = find_root(start)
    began_in = next(filter(None, map(os.environ.get, PROJECT_VARIABLES)), "")
    if root is None and began_in:  # the agent has left its project, or is in a nested repository
        root, checkout, main = find_root(Path(os.path.realpath(began_in)))
    if root is None:
        raise UsageError(
            "no-workspace",
            f"there is no .muse/ folder in {start} or above it",
            "Run `muse init` in your project, or name the project with `muse -C DIR`.",
        )
    return root, checkout, main


def project_folder(workspace: Workspace) -> Path:
    """Where a host finds its project files: in this worktree, even if the memory is borrowed."""
    if not workspace.checkout:
        return workspace.root
    return workspace.checkout / workspace.root.relative_to(workspace.top_of_root)


def forget_project() -> None:
    """A folder that the user names is the one that is meant, workspace or not."""
    for name in PROJECT_VARIABLES:
        os.environ.pop(name, None)
