"""What git has seen since a role's handoff, as lines for the brief."""

from muse_cli.memory.entries import Entry, time_in
from muse_cli.memory.layouts.file_names import log_date
from muse_cli.store import sessions
from muse_cli.store.git import MAX_COMMITS, Commit, Git
from muse_cli.store.workspace import Workspace
from muse_cli.text.safe import count, one_line, shell_word, shorten

_MOST_COMMIT_LINES = 8
_MOST_FILES = 10


def git_news(workspace: Workspace, git: Git, role: str, handoff: Entry | None) -> list[str]:
    if handoff:
        moment = handoff.moment if handoff.time else f"{handoff.date} 00:00"
        commits = git.commits_since(handoff.head, f"{moment}:00")
    else:
        begun = [one for one in sessions.load_sessions(workspace) if one.role == role]
        first = min(begun, key=lambda session: session.started, default=None)
        commits = git.commits_since(first.head, f"@{int(first.started)}") if first else []
    lines = [
        *_unmerged_handoffs(git, role, handoff),
        *_commit_lines(commits),
        _file_list("Changed", [path for commit in commits for path in commit.paths]),
        _file_list("Uncommitted now", git.uncommitted),
    ]
    return [line for line in lines if line]


def merged_branches(workspace: Workspace, git: Git, entries: list[Entry]) -> list[str]:
    """Of these entries' branches, those that are gone, or whose entry is committed here."""
    if not (entries and git.head):
        return []
    living = git.branches()
    return sorted(
        one.branch
        for one in entries
        if one.branch not in living or git.is_committed(workspace.locate(one.path))
    )


def _unmerged_handoffs(git: Git, role: str, handoff: Entry | None) -> list[str]:
    """Where the memory is committed, another branch's entries are in git, and not on disk."""
    newest: dict[str, tuple[str, str, str, str]] = {}
    for branch, path, heading in git.unmerged_log_headings():
        title = heading.removeprefix(f"## [{role}] ")
        if title != heading and (day := log_date(path)):
            entry = (day, time_in(title), title, path)
            newest[branch] = max(newest.get(branch, entry), entry)
    return [
        one_line(
            f"Newer on branch {branch}: {shorten(title, 80)} (git "
            f"show {shell_word(f'{branch}:{path}')})"
        )
        for branch, (day, time, title, path) in newest.items()
        if not handoff or (day, time) >= (handoff.date, handoff.time)
    ]


def _commit_lines(commits: list[Commit]) -> list[str]:
    if not commits:
        return []
    from muse_cli.text.grouping import group_by_pattern

    total = count(len(commits), "commit") + (" or more" if len(commits) == MAX_COMMITS else "")
    lines = [f"{total} (git log -{len(commits)} --oneline)"]
    for group in group_by_pattern(commits, lambda commit: commit.subject)[:_MOST_COMMIT_LINES]:
        newest, *alike = group.members
        more = f" (and {len(alike)} like it)" if alike else ""
        lines.append(f"- {newest.sha} {shorten(newest.subject, 100)}{more}")
    return lines


def _file_list(label: str, paths: list[str]) -> str:
    paths = list(dict.fromkeys(paths))
    more = f" and {len(paths) - _MOST_FILES} more" if len(paths) > _MOST_FILES else ""
    return one_line(f"{label}: {', '.join(paths[:_MOST_FILES])}{more}") if paths else ""
