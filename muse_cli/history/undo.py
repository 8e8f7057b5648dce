"""`muse undo`: taking back the last writing command, and keeping what was typed since."""

from difflib import SequenceMatcher
from typing import Any, NamedTuple

from muse_cli.errors import MuseError
from muse_cli.store.caller import caller_id
from muse_cli.store.drafts import Change, Draft, edit
from muse_cli.store.git import Git
from muse_cli.store.local import remove_local
from muse_cli.store.reading import decode
from muse_cli.store.sessions import restore_session
from muse_cli.store.undo_steps import Step, Versions, checked_out, load_step, step_names
from muse_cli.store.workspace import Workspace
from muse_cli.text.lines import lines_with_ends


class Undone(NamedTuple):
    step: Step
    kept: list[str]  # the files in which a later edit stays
    changes: tuple[Change, ...] = ()

    def public(self) -> dict[str, Any]:
        return {
            "command": self.step.command,
            "time": self.step.time,
            "kept_edits": self.kept,
            "changes": self.changes,
        }


def undo(workspace: Workspace, *, dry_run: bool = False) -> Undone:
    def plan(draft: Draft) -> Undone:
        step = _last_step(workspace, draft)
        # The last written goes back first, so that moved text is always in one of its places.
        kept = [file.path for file in reversed(step.files) if _take_back(draft, file, step)]
        return Undone(step, kept)

    def forget_step(undone: Undone) -> None:
        if undone.step.closed:
            restore_session(workspace, *undone.step.closed)
        remove_local(workspace, undone.step.name)

    undone, changes = edit(workspace, plan, dry_run=dry_run, automatic=True, then=forget_step)
    return undone._replace(changes=changes)


def _last_step(workspace: Workspace, draft: Draft) -> Step:
    """An agent takes back its own commands, and not those of one that works beside it. A command
    that went with a deleted branch is passed over.
    """
    caller = caller_id()
    for name in reversed(step_names(workspace)):
        step = load_step(workspace, name)
        if step.is_final:
            hint = "Nothing was changed. What came before it can only be mended by hand."
            raise MuseError(
                "final", f"the last change, `{step.command}`, cannot be taken back", hint
            )
        if caller and step.host_id not in ("", caller):
            continue
        is_here = step.branch in ("", checked_out(workspace))
        if is_here or not all(_is_absent(draft, file) for file in step.files):
            return step
        if step.branch in Git(workspace).branches():
            cause = f"`{step.command}` was run on the branch {step.branch}, and left nothing here"
            raise MuseError("other-branch", cause, "Nothing was changed. Switch to that branch.")
    raise MuseError("nothing-to-undo", "there is no command to take back", "Nothing was changed.")


def _is_absent(draft: Draft, file: Versions) -> bool:
    """The file is as it was before, or has none of the lines that were added, headings aside."""
    present = _present(draft, file)
    old, new, now = (set((data or b"").splitlines()) for data in (file.old, file.new, present))
    added = {line for line in new - old if line.strip() and not line.startswith(b"#")}
    return present == file.old or bool(added and not added & now)


def _present(draft: Draft, file: Versions) -> bytes | None:
    if not file.is_memory:
        draft.adopt(file.path)
    return draft.read_bytes(file.path)


def _take_back(draft: Draft, file: Versions, step: Step) -> bool:
    """True if the file has been edited since, and that edit stays."""
    present = _present(draft, file)
    if present in (file.new, file.old):
        draft.restore(file.path, file.old, file.mode)
        return False
    if present is None or file.new is None:
        raise _edited(step, file.path)
    old, new, now = (decode(data or b"", file.path) for data in (file.old, file.new, present))
    lines = _reverted(*(lines_with_ends(one.text) for one in (old, new, now)))
    if isinstance(lines, int):
        raise _edited(step, f"{file.path}:{lines}")
    draft.restore(file.path, now.encode("".join(lines)), file.mode)
    return True


def _reverted(old: list[str], new: list[str], now: list[str]) -> list[str] | int:
    """`now` without what led from `old` to `new`; or the line at which the two edits meet."""
    places = {
        start + offset: at + offset
        for start, at, size in _matcher(new, now).get_matching_blocks()
        for offset in range(size)
    }
    lines = list(now)
    for change, start, end, old_start, old_end in reversed(_matcher(new, old).get_opcodes()):
        if change == "equal":
            continue
        at = places.get(start - 1, -1) + 1 if start == end or start not in places else places[start]
        is_intact = all(places.get(line) == at + line - start for line in range(start, end))
        if not is_intact or (start == end and start and start - 1 not in places):
            moved = (line for line in range(start, end) if line not in places)
            return at + next(moved, start) - start + 1
        lines[at : at + end - start] = old[old_start:old_end]
    return lines


def _matcher(first: list[str], second: list[str]) -> SequenceMatcher[str]:
    """An editor may have changed every line's end."""
    return SequenceMatcher(None, [one.rstrip() for one in first], [one.rstrip() for one in second])


def _edited(step: Step, place: str) -> MuseError:
    message = f"{place} was edited after `{step.command}`, and taking that back would lose the edit"
    return MuseError("edited-since", message, "Nothing was changed. Mend it by hand.")


def undone_text(undone: Undone) -> str:
    verbs = {"created": "Brought back", "deleted": "Removed"}
    lines = [f"Took back `{undone.step.command}` of {undone.step.time}."]
    lines += [
        f"{verbs.get(one.action, 'Restored')} {one.path}"
        + (", keeping its later edits" if one.path in undone.kept else "")
        for one in undone.changes
    ]
    if "--commit" in undone.step.command:
        lines.append("Its commit stays in git.")
    return "\n".join(lines)
