"""A role's work as it will stand once a command's edits are saved, which L0 must then tell."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial

from muse_cli.memory.headings import priority_in, role_tag
from muse_cli.memory.item_states import Item
from muse_cli.memory.items import item_key
from muse_cli.memory.kinds import Footing, Kind
from muse_cli.memory.l0 import read_l0, write_l0
from muse_cli.memory.marks import strip_marks
from muse_cli.memory.waits import split_wait
from muse_cli.store.drafts import Draft
from muse_cli.store.index.catalog import Catalog
from muse_cli.text.safe import one_line
from muse_cli.work.agenda import live_items, ranked
from muse_cli.work.l0_refresh import Work, names_any, refresh_l0
from muse_cli.work.waiting import with_waits
from muse_cli.work.writing import keep_in_log, kept_l0_lines

_NO_PRIORITY = 4


def work_after(
    catalog: Catalog,
    role: str,
    today: str,
    *,
    gone: Sequence[Item] = (),
    done: Sequence[str] = (),
    steps: Sequence[str] = (),
    issues: Sequence[str] = (),
    frees: bool = True,
) -> Work:
    """`gone` are closed, reworded or set to wait; `steps` and `issues` are new. Rewording
    `frees` nothing that waits.
    """
    roles = catalog.workspace.roles
    new_keys = {item_key(text, roles) for text in (*steps, *issues)}
    gone_ids = {item.id for item in gone}
    # Words that could not be decoded must not be copied into the L0 line.
    items = [
        item
        for item in live_items(catalog, role, today)
        if not (item.is_doubtful or item.id in gone_ids or "\ufffd" in item.text)
        and item.footing not in (Footing.PLANNED, Footing.TOLD)
    ]
    items = ranked(
        _released(item, gone if frees else ()) for item in with_waits(catalog, items, today)
    )
    levels = {item.key: item.priority for item in items}
    waiting = {item.key for item in items if item.is_waiting}

    def typed(texts: Sequence[str]) -> list[tuple[int | None, str]]:
        return [
            (_level(text, levels.get(item_key(text, roles))), one_line(strip_marks(text)))
            for text in texts
            if role_tag(text, roles, ())[0] in (role, "")
            and not (any(split_wait(text)[1]) or item_key(text, roles) in waiting)
        ]

    older = [item for item in items if item.key not in new_keys]
    tasks = [one for one in older if one.kind != Kind.ISSUE and not one.is_waiting]
    problems = [one for one in older if one.kind == Kind.ISSUE and one.footing == Footing.KEPT]
    ended = [*done, *(item.text for item in gone), *(one.text for one in items if one.is_waiting)]
    return Work(
        open_items=_by_priority(typed(steps) + [(one.priority, one.text) for one in tasks]),
        just_done=[text for text in ended if item_key(text, roles) not in new_keys - waiting],
        is_closed=partial(_was_closed, catalog, role, new_keys),
        issues=_by_priority([(one.priority, one.text) for one in problems] + typed(issues)),
    )


def refresh_status_lines(
    catalog: Catalog,
    draft: Draft,
    now: datetime,
    gone: Sequence[Item],
    *,
    opened: Sequence[tuple[str, str, str]] = (),
    but_for: str = "",
    frees: bool = True,
) -> None:
    """Each L0 line that names what is `gone`, or whose issues change. `opened` has each new
    item's role, kind and text. A team's lines catch up later.
    """
    workspace, today = catalog.workspace, now.date().isoformat()
    if workspace.config.branch_logs:
        return
    ids = {item.id for item in gone if frees and not item.is_waiting}
    freed = {one.role for one in catalog.items.open(has_wait=True) if one.wait.named_id in ids}
    for role, path in workspace.roles.items():
        own = [item for item in gone if item.role in (role, "")]
        new = [(kind, text) for owner, kind, text in opened if owner == role]
        is_touched = (own or new or role in freed) and role != but_for and path in catalog.summaries
        l0 = read_l0(draft.read(path)) if is_touched else None
        kinds = [kind for kind, _ in new] + [one.kind for one in own if one.footing == Footing.KEPT]
        has_news = role in freed or Kind.ISSUE in kinds
        if l0 and (has_news or names_any(l0.text, [item.text for item in own])):
            steps = [text for kind, text in new if kind != Kind.ISSUE]
            issues = [text for kind, text in new if kind == Kind.ISSUE]
            ended = gone if role in freed else own
            work = work_after(
                catalog, role, today, gone=ended, steps=steps, issues=issues, frees=frees
            )
            words, kept = refresh_l0(l0.text, None, None, None, work)
            keep_in_log(workspace, draft, now, role, kept_l0_lines(kept))
            draft.write(path, write_l0(draft.read(path), words))


def _released(item: Item, gone: Sequence[Item]) -> Item:
    is_free = (
        item.wait.named_id in [one.id for one in gone if not one.is_waiting] and not item.until
    )
    return item._replace(is_waiting=False) if is_free else item


def _level(text: str, filed: int | None) -> int | None:
    level = 0 if strip_marks(text).startswith(("🔴", "🚨")) else priority_in(text)
    return filed if level is None else level


def _by_priority(work: list[tuple[int | None, str]]) -> list[tuple[int | None, str]]:
    return sorted(work, key=lambda one: _NO_PRIORITY if one[0] is None else one[0])


def _was_closed(catalog: Catalog, role: str, reopened: set[str], key: str) -> bool:
    of_role = partial(catalog.items.mentions, role=role)
    copies = of_role(key_prefix=key[:-1]) if key.endswith("…") else of_role(key=key)
    return bool(copies) and not any(
        one.key in reopened or catalog.items.open(key=one.key, role=role) for one in copies
    )
