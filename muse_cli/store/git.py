"""The few questions that every session asks git. They go to it directly: GitPython is slow to
import, and `repository.py` uses it for the rest. With no git, every answer is empty.
"""

import os
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from muse_cli.errors import MuseError
from muse_cli.memory.layouts.native import LESSONS
from muse_cli.store.roots import git_folders
from muse_cli.store.workspace import Workspace
from muse_cli.text.patterns import lazy
from muse_cli.text.safe import printable
from muse_cli.text.versions import Tag, Version, date_test, latest_tag, version_tags

if TYPE_CHECKING:
    from subprocess import Popen

MAX_COMMITS = 200

# Set inside a git hook, where they would point every query at that hook's repository.
HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")
# A partial clone would fetch what it lacks. Old versions of git know only the second.
NO_FETCHING = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
_SETTINGS = (
    *("-c", "core.fsmonitor=false"),
    *("-c", "log.showSignature=false"),
    *("-c", "core.quotePath=false"),
    *("-c", "safe.bareRepository=explicit"),
)
_MAKES_A_COMMIT = lazy(
    r"commit|cherry-pick|revert|am:|[^:]*\((?:pick|continue|reword|squash|fixup|edit)\)"
)
_UNDER_WAY = (
    ("rebase-merge", "a rebase"),
    ("rebase-apply", "a rebase"),
    ("MERGE_HEAD", "a merge"),
    ("CHERRY_PICK_HEAD", "a cherry-pick"),
    ("REVERT_HEAD", "a revert"),
)
_HEAD = ("rev-parse", "HEAD", "--symbolic-full-name", "HEAD")
_STATUS = ("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")


class Commit(NamedTuple):
    sha: str
    subject: str
    paths: tuple[str, ...]


def is_sha(text: str) -> bool:
    """Only such text may go from a file into git's arguments."""
    return 7 <= len(text) <= 64 and not text.strip("0123456789abcdef")


class Git:
    def __init__(self, workspace: Workspace, *, patience: float = 20.0) -> None:
        self._workspace = workspace
        self._patience = patience
        self._running: dict[tuple[str, ...], Popen[bytes] | None] = {}

    def prefetch(self, *, tags: bool = True, branches: bool = False) -> None:
        """Start the usual queries, so that git works while muse reads the files."""
        for arguments in (
            self._status_query,
            _HEAD,
            *([self._tag_query] if tags else []),
            *([self._unmerged_query] if branches and self._may_have_other_branches else []),
        ):
            self._running[arguments] = self._start(arguments)

    @property
    def head(self) -> str:
        return self._position[0]

    @property
    def branch(self) -> str:
        """Empty when HEAD is detached, or there is no repository."""
        return self._position[1]

    @cached_property
    def latest_tag(self) -> Tag | None:
        """Where some tags are dates and others are not, of the kind that the L0 lines use."""
        tags = version_tags(self.tag_names, prefixed=bool(self._workspace.config.tag_pattern))
        is_dated = date_test(tags)
        if len({is_dated(tag.version) for tag in tags}) > 1:
            wants_dates = self._l0_uses_dates(is_dated)
            tags = [tag for tag in tags if is_dated(tag.version) == wants_dates]
        return latest_tag(tags)

    @cached_property
    def tag_names(self) -> list[str]:
        return self._lines(*self._tag_query)

    def _l0_uses_dates(self, is_dated: Callable[[Version], bool]) -> bool:
        from muse_cli.memory.l0 import read_l0

        votes = []
        for path in self._workspace.roles.values():
            with suppress(MuseError):
                l0 = read_l0(self._workspace.read(path) or "")
                votes += [is_dated(l0.version)] if l0 and l0.version else []
        return 2 * sum(votes) > len(votes)

    @cached_property
    def uncommitted(self) -> list[str]:
        """Changed and new files, from the top of the worktree; the memory's own aside."""
        return [entry[3:] for entry in self._fields(*self._status_query)]

    def commits_since(self, sha: str, moment: str = "") -> list[Commit]:
        """Newest first, without those that change only the memory.

        `moment` serves when `sha` is empty or, after a rebase, unknown.
        """
        if not self.head or (is_sha(sha) and self.head.startswith(sha)):
            return []
        log = ("log", f"-{MAX_COMMITS}", "-z", "--name-only", "--no-renames", "--format=%x01%h %s")
        output = self.run(*log, f"{sha}..HEAD", "--") if is_sha(sha) else None
        if output is None:
            output = self.run(*log, *([f"--since={moment}"] if moment else []), "HEAD", "--")
        commits = []
        for record in _text(output).split("\x01")[1:]:
            title, *fields = record.split("\0")
            paths = [field.removeprefix("\n") for field in fields if field.strip()]
            work = tuple(path for path in paths if not self.is_memory(path))
            if work or not paths:
                short, _, subject = title.partition(" ")
                commits.append(Commit(short, printable(subject.strip()), work))
        return commits

    def changes_since(self, day: str, names: Collection[str]) -> dict[str, float]:
        """When each tracked file with one of these names last changed or went, if after `day`."""
        files = [f":(glob)**/{name}" for name in sorted(names) if not {*"*?[\\"} & {*name}]
        if not files:
            return {}
        log = (
            "log",
            f"--since={day} 00:00",
            "--format=%x01%ct",
            "--name-only",
            "--no-renames",
            "--diff-filter=MD",
        )
        status = ("status", "--porcelain", "-z", "--no-renames", "--untracked-files=no")
        self._running[(*status, "--", *files)] = self._start((*status, "--", *files))
        changes: dict[str, float] = {}
        moment = 0.0
        for line in self._lines(*log, "--", *files):
            if line[0] == "\x01":
                moment = float(line[1:])
            else:
                changes.setdefault(line, moment)
        for entry in self._fields(*status, "--", *files):
            try:
                changes[entry[3:]] = os.lstat(f"{self._workspace.checkout}/{entry[3:]}").st_mtime
            except OSError:
                changes[entry[3:]] = time.time()
        return {path: moment for path, moment in changes.items() if not self.is_memory(path)}

    def commits_that_changed(self, path: str) -> list[str]:
        return self._lines("log", "-2000", "--format=%h", "--", f":(literal){path}")

    def ever_held(self, text: str) -> bool:
        """Whether a commit on any branch has these words in the memory."""
        own = (f":(literal){prefix}" for prefix in self._memory_prefixes)
        return bool(self.run("log", "--all", "-1", "--format=%h", f"-S{text}", "--", *own))

    def made_here(self, commits: Sequence[Commit]) -> list[Commit]:
        """Without those that came with a pull, by what the reflogs say."""
        if not commits:
            return []
        moves = [
            line.partition(" ")
            for line in self._lines("log", "-g", "--all", "-2000", "--format=%h %gs")
        ]
        own = {sha for sha, _, move in moves if _MAKES_A_COMMIT.match(move)}
        return [commit for commit in commits if commit.sha in own or not moves]

    @cached_property
    def tracks_memory(self) -> bool:
        own = (f":(literal){prefix}" for prefix in self._memory_prefixes)
        return bool(self.run("ls-files", "--", *own))

    def is_committed(self, path: Path) -> bool:
        status = ("status", "--porcelain", "--ignored", "--untracked-files=all")
        return self.run(*status, "--", f":(literal){path}") == b""

    def branches(self) -> set[str]:
        names = self._lines("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads")
        return set(map(printable, names))

    def unmerged_log_headings(self) -> list[tuple[str, str, str]]:
        """The branch, file and heading of each handoff that only another branch has."""
        headings = []
        branch = path = previous = ""
        for line in self._lines(*self._unmerged_query) if self._may_have_other_branches else ():
            if line[0] == "\x01":
                branch = line[1:]
            elif line.startswith("+++ "):
                path = line[4:].strip()
            elif line.startswith("+<!-- muse:bye ") and previous.startswith("+## "):
                headings.append((branch, path, previous[1:].strip()))
            previous = line
        return headings

    def head_before(self, subject_prefix: str) -> str:
        """The newest commit whose subject does not start with `subject_prefix`."""
        recent = (line.partition(" ") for line in self._lines("log", "-20", "--format=%H %s", "--"))
        return next((sha for sha, _, text in recent if not text.startswith(subject_prefix)), "")

    def staged_files(self, folder: str) -> dict[str, str]:
        """The regular files of `folder` that git is about to commit, each with its blob."""
        entries = self._fields("ls-files", "--stage", "-z", "--", folder, staged=True)
        records = (entry.split(maxsplit=3) for entry in entries)
        return {path: blob for mode, blob, stage, path in records if mode[:2] + stage == "100"}

    def staged_changes(self, folder: str) -> list[str]:
        query = ("diff", "--cached", "--name-only", "-z", "--no-renames", "--", folder)
        return self._fields(*query, staged=True)

    def is_ignored(self, path: str) -> bool:
        return self.run("check-ignore", "-q", "--no-index", "--", path) is not None

    def skipped_files(self) -> list[str]:
        return [entry[2:] for entry in self._fields("ls-files", "-t", "-z") if entry[0] == "S"]

    def last_change(self, path: str, line: int, end_line: int) -> tuple[str, int] | None:
        """The commit and time of the newest of these lines; None if any is not committed."""
        blame = self._lines("blame", "--line-porcelain", f"-L{line},{end_line}", "--", path)
        commits = [one.split()[0] for one in blame if is_sha(one.partition(" ")[0])]
        times = [int(one.split()[1]) for one in blame if one.startswith("author-time ")]
        if not commits or len(commits) != len(times) or not all(one.strip("0") for one in commits):
            return None
        return max(zip(commits, times, strict=True), key=lambda change: change[1])

    def is_ancestor(self, older: str, newer: str) -> bool:
        return self.run("merge-base", "--is-ancestor", "--end-of-options", older, newer) is not None

    @cached_property
    def is_on_default_branch(self) -> bool:
        known = self._lines("symbolic-ref", "-q", "--short", "refs/remotes/origin/HEAD")
        usual = {known[0].partition("/")[2]} if known else {"main", "master", "trunk"}
        if not known and self.branch in ("develop", "dev") and not usual & self.branches():
            return True
        return self.branch in usual or not self._workspace.checkout

    @cached_property
    def has_remote(self) -> bool:
        return bool(self._lines("remote"))

    @property
    def is_shallow(self) -> bool:
        checkout = self._workspace.checkout
        return bool(checkout and (git_folders(checkout)[1] / "shallow").exists())

    @property
    def stopped_in(self) -> str:
        """What git is in the middle of, if anything."""
        own = git_folders(self._workspace.checkout)[0] if self._workspace.checkout else None
        return next((what for name, what in _UNDER_WAY if own and (own / name).exists()), "")

    def files_named(self, name: str) -> list[Path]:
        """Tracked or new, in any folder."""
        query = (
            "ls-files",
            "-z",
            "--cached",
            "--others",
            "--exclude-standard",
            f":(glob)**/{name}",
        )
        return [(self._workspace.checkout or Path()) / path for path in self._fields(*query)]

    def tracked_files(self) -> list[str]:
        return self._fields("ls-files", "-z")

    def run(self, *arguments: str, staged: bool = False) -> bytes | None:
        """git's output, or None if it failed."""
        from subprocess import TimeoutExpired

        started = arguments in self._running
        process = self._running.pop(arguments) if started else self._start(arguments, staged)
        if process is None:
            return None
        try:
            output, complaint = process.communicate(timeout=self._patience)
        except TimeoutExpired:
            process.kill()
            process.wait()
            self._workspace.warn("git", f"git {arguments[0]} took too long, and was skipped.")
            return None
        if b"dubious ownership" in complaint:
            self._workspace.warn("git", "git refuses this repository: see `git status`.")
        return output if process.returncode == 0 else None

    def close(self) -> None:
        """Wait for prefetched queries that nobody needed."""
        for arguments in list(self._running):
            self.run(*arguments)

    @cached_property
    def _may_have_other_branches(self) -> bool:
        """A look at git's folder is much quicker than one more process."""
        if not self._workspace.checkout:
            return False
        shared = git_folders(self._workspace.checkout)[1]
        loose = sum(len(names) for _, _, names in os.walk(shared / "refs" / "heads"))
        return loose != 1 or os.path.exists(shared / "packed-refs")

    @property
    def _status_query(self) -> tuple[str, ...]:
        """Without the memory, which spares git a look at every log."""
        own = (prefix[:-1] for prefix in self._memory_prefixes if prefix != "./")
        return (*_STATUS, "--", ".", *(f":(exclude,literal){path}" for path in own))

    @property
    def _unmerged_query(self) -> tuple[str, ...]:
        logs = [f":(literal){prefix}" for prefix in self._memory_prefixes]
        patch = ("-U0", "--no-prefix", "--no-color", "--no-ext-diff", "--no-textconv")
        return ("log", "-30", "--format=%x01%S", *patch, "--branches", "--not", "HEAD", "--", *logs)

    @property
    def _tag_query(self) -> tuple[str, ...]:
        pattern = self._workspace.config.tag_pattern or "*"
        return ("tag", "--list", "--no-column", "--merged", "HEAD", "--", pattern)

    @cached_property
    def _position(self) -> tuple[str, str]:
        # Before the first commit there is a branch but no HEAD.
        lines = self._lines(*_HEAD) or ["", *self._lines("symbolic-ref", "-q", "HEAD"), ""]
        on_branch = lines[1].startswith("refs/heads/")
        return lines[0], printable(lines[1].removeprefix("refs/heads/")) if on_branch else ""

    @cached_property
    def _memory_prefixes(self) -> tuple[str, ...]:
        workspace = self._workspace
        top = workspace.top_of_root
        own = (workspace.root / ".muse", workspace.memory_dir, workspace.root / LESSONS)
        return tuple(
            path.relative_to(top).as_posix() + "/" for path in own if path.is_relative_to(top)
        )

    def is_memory(self, path: str) -> bool:
        return (path + "/").startswith(self._memory_prefixes)

    def _lines(self, *arguments: str) -> list[str]:
        return [line for line in _text(self.run(*arguments)).split("\n") if line]

    def _fields(self, *arguments: str, staged: bool = False) -> list[str]:
        return [field for field in _text(self.run(*arguments, staged=staged)).split("\0") if field]

    def _start(self, arguments: Sequence[str], staged: bool = False) -> "Popen[bytes] | None":
        if not self._workspace.checkout:
            return None
        from subprocess import DEVNULL, PIPE, Popen

        # Windows would otherwise run a git.exe that came with the clone.
        os.environ.setdefault("NoDefaultCurrentDirectoryInExePath", "1")
        environment = {**os.environ, "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}
        environment |= NO_FETCHING
        for name in HOOK_VARIABLES:
            if not (staged and name == "GIT_INDEX_FILE"):
                environment.pop(name, None)
        environment.pop("GIT_LITERAL_PATHSPECS", None)  # muse marks its own
        try:
            return Popen(
                ["git", *_SETTINGS, *arguments],
                cwd=self._workspace.checkout,
                env=environment,
                stdin=DEVNULL,
                stdout=PIPE,
                stderr=PIPE,
            )
        except OSError:
            self._workspace.warn("git", "git is not installed: tags and commits are unknown.")
            return None


def _text(output: bytes | None) -> str:
    return (output or b"").decode("utf-8", "surrogateescape")
