"""The results of `show`, `bye` and `l0`, as text."""

from typing import TYPE_CHECKING

from muse_cli.memory.findings import finding_line
from muse_cli.text.safe import count, shell_word

if TYPE_CHECKING:
    from muse_cli.handoff.bye import Farewell
    from muse_cli.handoff.status_lines import Check, Lines, Rewrite


def farewell_text(farewell: "Farewell") -> str:
    place = f"{farewell.path}:{farewell.line}"
    if not farewell.path and farewell.state_replaced:
        lines = []
    elif not farewell.path:
        lines = [f"Nothing to record for {farewell.role}, so no entry was written."]
    elif farewell.retry:
        lines = [f"This entry for {farewell.role} was already saved: {place}"]
    else:
        lines = [f"Saved the entry for {farewell.role}: {place}"]
    lines += [f"Wrote the current state of {farewell.role}."] * farewell.state_replaced
    lines += [f"Ticked: {words}" for words in farewell.closed]
    lines.append(_before_and_after(farewell.l0_before, farewell.l0_after))
    if farewell.commit:
        lines.append(f"Committed as {farewell.commit}.")
    if farewell.archive_due:
        size = f"the role file has {farewell.role_file_tokens:,} tokens"
        lines.append(f"Archiving is due ({size}): muse archive --role {shell_word(farewell.role)}")
    elif farewell.old_logs_due:
        lines.append("Archiving is due (many logs are over a month old): muse archive")
    return "\n".join(lines)


def _before_and_after(before: str | None, after: str | None) -> str:
    return f"L0 before: {before or '(none)'}\nL0 after:  {'(the same) ' * (before == after)}{after}"


def rewrite_text(rewrite: "Rewrite") -> str:
    return _before_and_after(rewrite.before, rewrite.after)


def lines_text(lines: "Lines") -> str:
    listed = (f"{line.role}: {line.text or '(no L0 line)'}" for line in lines.l0)
    return "\n".join(listed) or "No roles yet. Run: muse role add build"


def check_text(check: "Check") -> str:
    lines = [f"Fixed {rewrite.role}: {rewrite.after}" for rewrite in check.fixed]
    lines += [
        f"Cut words are kept in {one.path}."
        for one in check.changes
        if not one.path.startswith(".muse/")
    ]
    lines += map(finding_line, check.findings)
    tag = (
        f"latest tag is {check.latest_tag}"
        if check.latest_tag
        else "no version tag, so staleness is unknown"
    )
    warnings = f", {count(len(check.findings), 'warning')}" * bool(check.findings)
    if check.ok:
        lines.append(f"L0 ok{warnings}: {tag}.")
    elif check.remedies:
        lines += ["To mend it:", *(f"  {remedy}" for remedy in check.remedies)]
    return "\n".join(lines)
