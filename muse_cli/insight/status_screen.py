"""The screen of `status` and `watch`."""

from datetime import date

from muse_cli.insight.status import BriefCost, RoleStatus, Status
from muse_cli.output.screen import Line, Size, Span, bar, cells, clip, pad, paragraph, sparkline
from muse_cli.text.safe import count, one_line, shell_word

_FRESHNESS = {"fresh": "green", "stale": "bold red", "missing": "bold red", "ahead": "yellow"}
_NAME_COLUMNS = 16
_FIGURE_COLUMNS = 53  # of a role's row, without its name and its bar
_WIDE_BAR = 28


def status_screen(status: Status, size: Size | None, *, scrolls: bool = True) -> list[Line]:
    """On a short terminal the L0 lines are shortened. They go only if it cannot scroll."""
    for l0_rows in (4, 2, 1) if scrolls else (4, 2, 1, 0):
        lines = _screen(status, size, l0_rows)
        if size is None or len(lines) < size.rows:
            break
    return lines


def _screen(status: Status, size: Size | None, l0_rows: int) -> list[Line]:
    where = status.branch or (f"detached at {status.head[:7]}" if status.head else "no git")
    tag = status.latest_tag or "no version tag"
    lines = [[Span(status.project, "bold"), Span(f" · {where} · {tag}")], []]
    if not status.roles:
        return [*lines, [Span("No roles yet. Run: "), Span("muse role add build", "green")]]
    name_room = max(4, *(cells(role.role) for role in status.roles))
    name_room = min(name_room, _NAME_COLUMNS) if size else name_room
    bar_room = max(min((size.columns if size else 80) - name_room - _FIGURE_COLUMNS, 20), 4)
    scale = f"file / {status.roles[0].budget:,}" if bar_room >= 12 else "file"
    figures = "tokens  open  P0  directives  handoff"
    header = f"{'role':{name_room}}  L0       {scale:{bar_room}}  {figures}"
    lines.append([Span(header, "dim")])
    for role in status.roles:
        lines.append(_role_row(role, status.date, name_room, bar_room))
        if l0_rows:
            lines += paragraph(role.l0 or "(no L0 line)", size, indent="  ", most=l0_rows)
    return [*lines, [], *_costs(status, size), *_next_steps(status, size)]


def _role_row(role: RoleStatus, today: str, name_room: int, bar_room: int) -> Line:
    fullness = role.tokens / role.budget
    colour = "red" if fullness > 1 else "yellow" if fullness > 0.8 else "green"
    return [
        Span(pad(clip(role.role, name_room), name_room) + "  ", "bold cyan"),
        Span(f"{role.freshness:9}", _FRESHNESS.get(role.freshness, "dim")),
        *bar(role.tokens, role.budget, bar_room, colour),
        Span(f"{role.tokens:8,}", ("red" if fullness > 1 else "")),
        _figure(role.open_items, 6, ""),
        _figure(role.p0_items, 4, "bold red"),
        _figure(role.directives, 12, "bold yellow"),
        Span(f"  {_age(role.last_handoff, today)}", ("dim" if not role.last_handoff else "")),
    ]


def _figure(number: int, room: int, style: str) -> Span:
    return Span(f" {number:{room - 1}}", style if number else "dim")


def _age(day: str | None, today: str) -> str:
    if day is None:
        return "none"
    days = (date.fromisoformat(today) - date.fromisoformat(day)).days
    return day if not 0 <= days < 100 else f"{days}d ago" if days else "today"


def _costs(status: Status, size: Size | None) -> list[Line]:
    room = _WIDE_BAR if size is None or size.columns >= 72 else _WIDE_BAR // 2
    days = [day.entries for day in status.activity[-room:]]
    entries = f"  {count(sum(days), 'log entry', 'log entries')} in {len(days)} days"
    lines = [[Span("Activity   "), *sparkline(days, "cyan"), Span(entries)]]
    if cost := status.tokens:
        most = max(cost.used, cost.full_load)
        brief = f"  {cost.used:,} tokens for {cost.role}"
        lines.append([Span("Brief      "), *bar(cost.used, most, room, "green"), Span(brief)])
        lines.append(
            [Span("Full load  "), *bar(cost.full_load, most, room, "blue"), Span(_full_load(cost))]
        )
    return lines


def _full_load(cost: BriefCost) -> str:
    ratio = cost.full_load / max(cost.used, 1)
    return f"  {cost.full_load:,} tokens" + (f", {ratio:.1f}× the brief" if ratio >= 1.1 else "")


def _next_steps(status: Status, size: Size | None) -> list[Line]:
    """One line for each kind of trouble, with the command that deals with it."""
    faulty = {finding.path for finding in status.findings if finding.level == "error"}
    steps = (
        ("L0 to mend", "l0 check --fix", [one for one in status.roles if one.path in faulty]),
        ("Directives wait", "directive --role {}", [one for one in status.roles if one.directives]),
        (
            "Over budget",
            "archive --role {}",
            [one for one in status.roles if one.tokens > one.budget],
        ),
    )
    lines: list[Line] = []
    for label, command, roles in steps:
        if roles:
            names = one_line(", ".join(role.role for role in roles))
            command = "muse " + command.format(shell_word(roles[0].role))
            if size:
                names = clip(names, max(size.columns - cells(label + command) - 5, 8))
            lines.append([Span(f"{label} ({names}): ", "yellow"), Span(command, "green")])
    return [[], *lines] if lines else []
