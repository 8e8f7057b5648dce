"""The screens of `stats` and `stats --apply`."""

from muse_cli.insight.stats import Applied, Stats
from muse_cli.insight.tuning import FEWEST_FETCHING_SESSIONS, FEWEST_SESSIONS, Advice
from muse_cli.output.screen import Line, Size, Span, bar, paragraph
from muse_cli.text.safe import count, shell_word

_BAR = 24
_LAYERS = ("L0 status lines", "L1 role file", "L2 deep memory", "no answer")
_BLIND_SPOT = "muse sees what is fetched, never whether text in the brief was used."
_OFF = "Counting is off: stats = false in .muse/config.toml."


def stats_screen(stats: Stats, size: Size | None) -> list[Line]:
    off = [] if stats.enabled else paragraph(_OFF, size, "yellow")
    if stats.since is None:
        whose = f" for {stats.role}" if stats.role else ""
        empty = f"Nothing counted{whose} yet. resume, ask, search and show each add a count."
        return off or paragraph(empty, size)
    whose = f" of {stats.role}" if stats.role else ""
    title = f"{count(stats.sessions, 'session')}{whose} since {stats.since}"
    parts = (
        [*off, [Span(title, "bold"), Span(", counted on this machine only")]],
        _answers(stats, size),
        _tokens(stats, size),
        _repeated(stats, size),
        _advice(stats, size),
    )
    return [line for part in parts if part for line in ([], *part)][1:]


def applied_screen(applied: Applied, size: Size | None) -> list[Line]:
    lines = [line for pin in applied.pinned for line in _one_advice(pin, size, "Pinned")]
    if applied.displaced:
        refs = ", ".join(map(shell_word, applied.displaced))
        left = f"To make room, the brief no longer holds all of {refs}."
        lines += paragraph(f"{left} If they are missed, later counts will show it.", size, "yellow")
    if applied.pinned:
        undo = "To unpin, delete the <!-- muse:keep --> comment."
        lines += paragraph(undo, size, "dim")
    else:
        lines += paragraph("Nothing to pin, so nothing was changed.", size)
        lines += _thin_evidence(applied.too_few_sessions, size)
    if applied.advice:
        rest = count(len(applied.advice), "suggestion needs", "suggestions need")
        lines += paragraph(f"{rest} your judgement: muse stats", size)
    return lines


def _row(label: str, value: int, whole: int, style: str, note: str = "") -> Line:
    return [Span(f"  {label:16}"), *bar(value, whole, _BAR, style), Span(f" {value:9,}{note}")]


def _answers(stats: Stats, size: Size | None) -> list[Line]:
    asked, searches, missed, shows = stats.fetches
    lines = [[Span(f"Questions: {asked:,}", "bold")]]
    colours = ("green", "cyan", "blue", "red")
    for label, number, colour in zip(_LAYERS, stats.answers, colours, strict=True) if asked else ():
        lines.append(_row(label, number, asked, colour, f" {number / asked:5.0%}"))
    others = f"{count(searches, 'search', 'searches')} ({missed:,} with no hit)"
    return lines + paragraph(f"Also {others} and {count(shows, 'show')}.", size, indent="  ")


def _tokens(stats: Stats, size: Size | None) -> list[Line]:
    briefs, fetched, calls, full_load = stats.tokens
    sent = briefs + fetched + calls
    most = max(sent, full_load)
    share = f"  {sent / full_load:.0%} of the full load" if full_load else ""
    detail = (
        f"Sent is {briefs:,} in briefs, {fetched:,} fetched, and {calls:,} for the calls "
        f"at an assumed {stats.call_tokens:,} each."
    )
    return [
        [Span("Tokens", "bold")],
        _row("sent", sent, most, "green", share),
        _row("full load", full_load, most, "blue"),
        *paragraph(detail, size, "dim", "  "),
    ]


def _repeated(stats: Stats, size: Size | None) -> list[Line]:
    if not stats.repeated:
        return []
    return [
        [Span("Fetched again and again", "bold")],
        [Span("  times  sessions  tokens  ref", "dim")],
        *(
            [Span(f"{one.fetches:7,}{one.sessions:10,}{one.tokens:8,}  "), Span(one.ref, "cyan")]
            for one in stats.repeated
        ),
    ]


def _advice(stats: Stats, size: Size | None) -> list[Line]:
    lines = [[Span("Advice", "bold")]]
    lines += [line for one in stats.advice for line in _one_advice(one, size, indent="  ")]
    lines += _thin_evidence(stats.too_few_sessions, size, "  ")
    if len(lines) == 1:
        why = (
            f"None. A text is pinned once {FEWEST_FETCHING_SESSIONS} of at least "
            f"{FEWEST_SESSIONS} sessions fetch it, and that costs more than sending it."
        )
        lines += paragraph(why, size, indent="  ")
    lines += paragraph(_BLIND_SPOT, size, "dim", "  ")
    if any(one.action == "pin" for one in stats.advice):
        role = f" --role {shell_word(stats.role)}" if stats.role else ""
        lines.append([Span("  To pin: "), Span(f"muse stats --apply{role}", "green")])
    return lines


def _thin_evidence(sessions: dict[str, int], size: Size | None, indent: str = "") -> list[Line]:
    if not sessions:
        return []
    roles = ", ".join(f"{role} has {number}" for role, number in sessions.items())
    text = f"Too little evidence: advice takes {FEWEST_SESSIONS} sessions of a role, and {roles}."
    return paragraph(text, size, indent=indent)


def _one_advice(
    advice: Advice, size: Size | None, pin: str = "Pin", indent: str = ""
) -> list[Line]:
    ref, role, tokens = shell_word(advice.target.ref), advice.role, advice.target.tokens
    heading = {
        "pin": f"{pin} {ref} in the brief of {role}",
        "no-room": f"No room to pin {ref} for {role}: shorten it, or raise the budget",
        "copy": f"Copy the gist of {ref} into the role file of {role}",
        "move-out": f"Move out {ref}, which is finished: muse archive --role {shell_word(role)}",
    }[advice.action]
    resident = f"resident {tokens:,} × {advice.sessions} sessions = {advice.resident_cost:,}"
    if advice.action == "move-out":
        sums = f"{resident}; that pays only if over {advice.break_even:.0%} of them need it"
    else:
        fetched = f"({tokens:,} + {advice.call_tokens:,}) × {advice.fetching_sessions}"
        sums = f"{resident}; fetched {fetched} = {advice.fetched_cost:,}"
    colour = "green" if advice.action == "pin" else "yellow"
    return paragraph(heading, size, colour, indent) + paragraph(sums, size, indent=indent + "  ")
