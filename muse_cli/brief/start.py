"""The brief's last lines: what to take up first."""

from muse_cli.brief.budget import Limits
from muse_cli.brief.material import Material
from muse_cli.brief.wording import item_words
from muse_cli.memory.directive_states import Assignment
from muse_cli.memory.headings import plain_subject
from muse_cli.memory.item_states import Item
from muse_cli.memory.kinds import Footing, Kind
from muse_cli.text.words import rewordings

_MOST_STEPS = 3
_MOST_COMPARED = 12
_SHARE = 0.06  # of the limit, for words that were shown once already
_FEWEST_BYTES = 160


def start_here(
    material: Material, shown: list[Item], directives: list[Assignment], limits: Limits
) -> str:
    """P0 issues and items, then directives, then P1 items and the handoff's next steps."""
    ready = [item for item in shown if not item.is_waiting]
    sure = [item for item in ready if not item.is_doubtful]
    urgent = [item for item in sure if item.priority == 0]
    others = [item for item in sure if item.priority != 0]
    others.sort(key=lambda item: _turn(item, material.handoff_steps))
    others = [group[0] for group in rewordings(others[:_MOST_COMPARED], lambda item: item.key)]
    doubtful = [item for item in ready if item.priority == 0 and item.is_doubtful]
    asked = [(one.directive.id, one.directive.title) for one in directives[:_MOST_STEPS]]
    pressing = [
        *(_step(item, material.role) for item in urgent[:_MOST_STEPS]),
        *asked,
        *(_step(item, material.role) for item in (others + doubtful)[:_MOST_STEPS]),
    ]
    if not pressing:
        return _nothing_to_start(material)
    alarms = [one for one in shown if is_alarm(one)]
    if alarms:  # they may well forbid the other steps
        steps = [_step(one, material.role) for one in alarms]
        if all(one.role == material.role for one in alarms):  # a directive may answer them
            steps += asked
        return _numbered("Start here; other work may be blocked by this:", steps, limits)
    return _numbered("Start here:", pressing, limits)


def is_alarm(item: Item) -> bool:
    """It holds while it waits, too."""
    is_issue = item.kind == Kind.ISSUE and item.footing == Footing.KEPT
    return is_issue and item.priority == 0 and not item.is_doubtful


def _turn(item: Item, handoff_steps: list[str]) -> tuple[bool, ...]:
    is_aside = item.footing == Footing.TOLD
    return is_aside, item.priority != 1, item.id not in handoff_steps


def _step(item: Item, role: str) -> tuple[str, str]:
    owner = f" ({item.role}'s issue)" if item.role not in (role, "") else ""
    owner += f" ({item.wait.words})" if item.is_waiting else ""
    about = (
        f"{item.parent_words.rstrip(':') or plain_subject(item.subject)}: "
        if item.about and len(item.text) < 40
        else ""
    )
    return item.id, (about + item_words(item)).replace("**", "") + owner


def _numbered(title: str, steps: list[tuple[str, str]], limits: Limits) -> str:
    """A step is repeated whole or not at all, since its end may be a condition."""
    room = max(limits.about_tokens * 3.5 * _SHARE, _FEWEST_BYTES)
    lines = [f"{title}\n"]
    for place, (identity, words) in enumerate(steps[:_MOST_STEPS], 1):
        fits = (size := len(words.encode())) <= min(room, 3 * _FEWEST_BYTES)
        room -= size if fits else 0
        lines.append(f"{place}. [{identity}] {words if fits else '(see above)'}\n")
    return "".join(lines)


def _nothing_to_start(material: Material) -> str:
    if material.has_unread_memory:
        return "Start here: mend what the warnings name. Some of the memory could not be read.\n"
    left = [item for item in material.items if not item.is_doubtful]
    if material.directives or material.digest.readings or not all(one.is_waiting for one in left):
        return ""
    return f"Start here: {'all open work is waiting' if left else 'nothing pressing is open'}.\n"
