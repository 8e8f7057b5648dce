"""Typed text on its way into today's log."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import lru_cache

from muse_cli.errors import MuseError
from muse_cli.memory.entries import KEPT_MARK
from muse_cli.memory.entry_format import KEPT_TITLE, Marker, Section, append_entry, entry_lines
from muse_cli.store.drafts import Draft
from muse_cli.store.git import Commit, Git
from muse_cli.store.sessions import Session, files_changed_since
from muse_cli.store.sources import log_path
from muse_cli.store.workspace import Workspace
from muse_cli.text.lines import split_lines
from muse_cli.text.patterns import lazy
from muse_cli.text.safe import count
from muse_cli.text.secrets import MASK, mask_in_place, mask_secrets
from muse_cli.text.words import short_id
from muse_cli.work.aside import ASIDE, hide_from_git, is_at_risk

MAX_TEXT_CHARACTERS = 100_000

_NOT_IN_NAMES = lazy(r"[^a-z0-9]+")


def new_text(workspace: Workspace, text: str) -> str:
    """Typed text on its way into a file: secrets masked, with a warning that echoes none."""
    if len(text) > MAX_TEXT_CHARACTERS:
        message = f"a text of {len(text):,} characters is over the limit of {MAX_TEXT_CHARACTERS:,}"
        raise MuseError("too-large", message, "Save it as a note in memory/, and mention its path.")
    masked, secrets = mask_secrets(text)
    _warn_of_secrets(workspace, secrets)
    return masked.strip()


def new_document(workspace: Workspace, text: str) -> str:
    """Masked while it is whole: a key spans paragraphs, and a table's head tells of its rows."""
    masked = mask_in_place(text)
    _warn_of_secrets(workspace, masked.count(MASK) - text.count(MASK))
    return masked


def _warn_of_secrets(workspace: Workspace, secrets: int) -> None:
    if secrets:
        workspace.warn("secret", f"masked {count(secrets, 'secret')}; rotate any that is real.")


def required_text(workspace: Workspace, text: str, what: str) -> str:
    if not (cleaned := new_text(workspace, text)):
        raise MuseError("empty", f"the {what} is empty", "Give it some words.")
    return cleaned


def log_entry(
    workspace: Workspace,
    draft: Draft,
    now: datetime,
    role: str,
    title: str,
    marker: Marker,
    sections: Sequence[Section],
) -> tuple[str, int]:
    """Append an entry to today's log, and return its path and line."""
    day = now.date().isoformat()
    # Branches and files have names that nobody typed here, and that may hold a secret all the same.
    lines = mask_in_place("\n".join(entry_lines(role, title, now, marker, sections))).split("\n")
    faults = []
    for path in day_logs(workspace, day):
        try:
            text = append_entry(draft.read(path), day, lines)
            if f"{ASIDE}/" in path:
                hide_from_git(workspace, draft)
            draft.write(path, text)
        except MuseError as error:
            faults.append(error)
        else:
            for fault in faults:
                workspace.warn(fault.code, f"{fault.message}, so the entry is in {path}.")
            return path, len(split_lines(text)) - len(lines) + 1
    raise faults[0]


def day_logs(workspace: Workspace, day: str) -> list[str]:
    """The day's log, then spares: a damaged or full log must not cost a session its handoff."""
    name = _log_name(workspace).format(day)
    return [log_path(workspace, name + suffix) for suffix in ("", "-2", "-3")]


@lru_cache(maxsize=1)
def _log_name(workspace: Workspace) -> str:
    """With a place for the day."""
    git = Git(workspace)
    if is_at_risk(git):
        return f"{ASIDE}/{{}}-aside-{short_id(str(workspace.checkout), git.head)[:4]}"
    return f"{{}}-{branch_mark(workspace, git)}" if workspace.config.branch_logs else "{}"


def branch_mark(workspace: Workspace, git: Git) -> str:
    """For the name of a file that no other branch or clone writes."""
    from platform import node

    words = _NOT_IN_NAMES.sub("-", mask_secrets(git.branch)[0].lower())[:40].strip("-0123456789")
    return f"{words or 'branch'}-{short_id(git.branch, node(), str(workspace.checkout))[:4]}"


def refuse_in_rebase(git: Git) -> None:
    if is_at_risk(git):
        message = f"git is stopped in {git.stopped_in}, and an abort would take these words with it"
        raise MuseError("git-busy", message, "Finish that first. `muse note` is safe meanwhile.")


def day_texts(workspace: Workspace, draft: Draft, day: str) -> Iterator[tuple[str, str]]:
    """The path and text of each of those that is there and can be read."""
    for path in day_logs(workspace, day):
        with suppress(MuseError):
            if text := draft.read(path):
                yield path, text


def work_record(
    workspace: Workspace, git: Git, session: Session | None, commits: Sequence[Commit]
) -> tuple[list[tuple[str, str]], list[str]]:
    """For an entry: these commits, and the files that they or the session changed."""
    commits = git.made_here(commits)
    committed = [path for commit in commits for path in commit.paths]
    files = sorted({*committed, *files_changed_since(workspace, git, session)})
    return [(one.sha, new_text(workspace, one.subject)) for one in commits], files


def kept_l0_lines(texts: Iterable[str]) -> list[str]:
    return [f"- L0: {' '.join(text.split())}" for text in texts]


def keep_in_log(
    workspace: Workspace, draft: Draft, now: datetime, role: str, lines: list[str]
) -> None:
    """Save words that are about to leave a role file, unless today's log has them."""
    day = now.date().isoformat()
    logs = ("\n".join(split_lines(text)) for _, text in day_texts(workspace, draft, day))
    if lines and not any("\n".join(lines) in log for log in logs):
        log_entry(
            workspace,
            draft,
            now,
            role,
            "Words kept from the role file",
            Marker("auto", KEPT_MARK),
            [(KEPT_TITLE, lines)],
        )
