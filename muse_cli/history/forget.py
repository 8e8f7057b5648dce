"""`muse forget`: removing words from the Markdown, and from every copy that muse holds."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from muse_cli.errors import MuseError, UsageError
from muse_cli.history.targets import Target, targets_of
from muse_cli.memory.l0 import BLOCKER_LEAD, NO_BLOCKERS, NO_PRIORITY, split_fields, write_l0
from muse_cli.memory.source import SourceKind
from muse_cli.memory.waits import split_wait
from muse_cli.store.drafts import Change, Draft, edit
from muse_cli.store.forgotten import note_forgotten
from muse_cli.store.git import Git
from muse_cli.store.index.catalog import Catalog
from muse_cli.store.sources import list_sources
from muse_cli.store.workspace import Workspace
from muse_cli.text.lines import Splice, margin_of, splice, split_lines
from muse_cli.text.patterns import lazy
from muse_cli.text.safe import count
from muse_cli.work.closing import pin_twins
from muse_cli.work.l0_refresh import names_any

_TELLING_CHARACTERS = 12  # fewer may stand anywhere by chance
_MOST_SEARCHED = 5
_LIST_ITEM = lazy(r"\s*+(?:[-*+]|\d{1,9}[.)])\s")


class Forgotten(NamedTuple):
    removed: list[Target]
    also_in: list[str]  # places where the same words still stand
    in_git: bool = False
    changes: tuple[Change, ...] = ()

    def public(self) -> dict[str, Any]:
        return {
            "removed": self.removed,
            "also_in": self.also_in,
            "in_git_history": self.in_git,
            "changes": self.changes,
        }


def forget(workspace: Workspace, names: Sequence[str], *, dry_run: bool = False) -> Forgotten:
    if not names:
        raise UsageError("usage", "nothing was named", "Give ids, or a ref such as path:10-24.")

    def plan(draft: Draft) -> Forgotten:
        with Catalog(workspace) as catalog:
            targets = sorted({one for name in names for one in targets_of(catalog, draft, name)})
            states = _states_set_by(catalog, targets)
            pin_twins(catalog, draft, set(_keys_in(draft, targets)))
        words = [text for one in targets for text in one.words]
        note_forgotten(workspace, draft, [one.session for one in targets if one.session])
        for path in dict.fromkeys(one.path for one in targets):
            _remove(workspace, draft, path, [one for one in targets if one.path == path])
        return Forgotten(targets, states + _clear_echoes(workspace, draft, words))

    forgotten, changes = edit(workspace, plan, dry_run=dry_run, purges=True)
    git = Git(workspace)
    longest = sorted(
        (text for one in forgotten.removed for text in one.words), key=len, reverse=True
    )
    in_git = any(git.ever_held(text[:200]) for text in longest[:_MOST_SEARCHED] if "\0" not in text)
    return forgotten._replace(in_git=in_git, changes=changes)


def _keys_in(draft: Draft, targets: list[Target]) -> Iterator[str]:
    for target in targets:
        mentions = draft.memory_file(target.path).mentions
        yield from (one.key for one in mentions if target.line <= one.line <= target.end_line)


def _states_set_by(catalog: Catalog, targets: list[Target]) -> list[str]:
    """The places in role files that hold what a forgotten handoff gave as the state."""
    places = []
    for role, path in catalog.workspace.roles.items():
        state = path in catalog.summaries and catalog.summaries[path].state
        for entry in catalog.logs.entries(author=role, sets_state=True, limit=1):
            if state and any((one.path, one.line) == (entry.path, entry.line) for one in targets):
                places.append(f"{path}:{state.line}-{state.end_line}")
    return places


def _remove(workspace: Workspace, draft: Draft, path: str, targets: list[Target]) -> None:
    lines = split_lines(draft.read(path))
    going = {line for one in targets for line in range(one.line - 1, one.end_line)}
    for one in targets:  # or two blank lines would meet
        is_set_apart = one.line > 1 and not lines[one.line - 2].strip()
        if is_set_apart and not "".join(lines[one.end_line : one.end_line + 1]).strip():
            going.add(one.line - 2)
    raised = {
        at: line for one in targets for at, line in _raised_parts(lines, one) if at not in going
    }
    if raised:
        where = f"{path}:{min(raised) + 1 - sum(line < min(raised) for line in going)}"
        workspace.warn("open-children", f"Its sub-items stay, as items of their own: {where}")
    edits = [Splice(at, at + 1, [line]) for at, line in raised.items()]
    text = splice(draft.read(path), edits + [Splice(line, line + 1, []) for line in going])
    if workspace.source(path).kind == SourceKind.CAPTURED and "## " not in text:
        draft.delete(path)
    else:
        draft.write(path, text)


def _raised_parts(lines: list[str], target: Target) -> Iterator[tuple[int, str]]:
    """What stays of an item moves out to its depth, or it would fall to the item above."""
    if not _LIST_ITEM.match(lines[target.line - 1]):
        return
    own, shift = len(margin_of(lines[target.line - 1])), 0
    for at in range(target.end_line, len(lines)):
        if lines[at].strip():
            if (depth := len(margin_of(lines[at]))) <= own:
                return
            shift = shift or depth - own
            yield at, lines[at][min(shift, depth) :]


def _clear_echoes(workspace: Workspace, draft: Draft, words: list[str]) -> list[str]:
    """muse repeats an item's words in L0 lines and in waits. What people repeated is only named."""
    ends = [text.rpartition(": ")[2] for text in words]  # as a failure repeats its result
    telling = [text for text in {*words, *ends} if len(text.encode()) >= _TELLING_CHARACTERS]
    left = []
    for path in list_sources(workspace, everything=True):
        try:
            lines = split_lines(draft.read(path))
        except MuseError:
            continue
        if not workspace.source(path).is_foreign:
            edits = [
                Splice(at, at + 1, new)
                for at, line in enumerate(lines)
                if (new := _without_echo(line, words)) != [line]
            ]
            text = splice(draft.read(path), edits) if edits else draft.read(path)
            if (l0 := workspace.memory_file(path, text).l0) and names_any(l0.text, words):
                text = write_l0(text, _line_without(l0.text, words))
            if text != draft.read(path):
                draft.write(path, text)
        lines = split_lines(draft.read(path))
        left += [
            f"{path}:{at}"
            for at, line in enumerate(lines, 1)
            if any(one in line for one in telling)
        ]
    return left


def _without_echo(line: str, words: list[str]) -> list[str]:
    if line.startswith("- L0: ") and names_any(line.removeprefix("- L0: "), words):
        return [f"- L0: {_line_without(line.removeprefix('- L0: '), words)}"]
    rest, wait = split_wait(line)
    cited = wait.on.partition(": ")[2].removesuffix("…")
    return [
        rest if wait.named_id and cited and any(one.startswith(cited) for one in words) else line
    ]


def _line_without(line: str, words: list[str]) -> str:
    fields = split_fields(line)
    typed, _, blocker = fields.status.partition(BLOCKER_LEAD)
    is_named = names_any(f"v0.0 | {NO_PRIORITY} | {BLOCKER_LEAD}{blocker}", words)
    return fields._replace(
        priority=NO_PRIORITY if names_any(f"v0.0 | {fields.priority}", words) else fields.priority,
        status=typed.strip("; ") or NO_BLOCKERS if is_named else fields.status,
    ).join()


def forgotten_text(forgotten: Forgotten) -> str:
    """It repeats none of the words."""
    lines = [
        f"Removed {count(one.end_line - one.line + 1, 'line')} at {one.path}:{one.line}"
        for one in forgotten.removed
    ]
    lines.append("muse's index and undo history are cleared, so this cannot be taken back.")
    if forgotten.also_in:
        lines.append(f"Some of its words still stand at: {', '.join(forgotten.also_in[:10])}")
    if forgotten.in_git:
        lines.append("git's history still has it. If it is a secret, rotate it.")
    return "\n".join(lines)
