"""The results of `show`, `bye` and `l0`, as text."""

from typing import TYPE_CHECKING

from muse_cli.memory.findings import finding_line
from muse_cli.text.safe import count, shell_word

if TYPE_CHECKING:
    from muse_cli.handoff.result import ClosedSession
    from muse_cli.handoff.status_lines import Check, Lines, Rewrite


def closed_session_text(closed: "ClosedSession") -> str:
    place = f"{closed.path}:{closed.line}"
    if not closed.path and closed.state_replaced:
        lines = []
    elif not closed.path:
        lines = [f"Nothing to record for {closed.role}, so no entry was written."]
    elif closed.retry:
        lines = [f"This entry for {closed.role} was already saved: {place}"]
    else:
        lines = [f"Saved the entry for {closed.role}: {place}"]
    lines += [f"Wrote the current state of {closed.role}."] if closed.state_replaced else []
    lines += [f"Ticked: {words}" for words in closed.closed]
    lines += [f"Still open under it: [{one.id}] {one.text}" for one in closed.children]
    lines += [f"Open issue: [{identity}] {words}" for identity, words in closed.opened]
    if closed.is_pending and closed.path:
        lines.append("The role file is unchanged. Briefs read this entry, and it catches up later.")
    if closed.l0_after:
        lines.append(_before_and_after(closed.l0_before, closed.l0_after))
    if closed.commit:
        lines.append(f"Committed as {closed.commit}.")
    if closed.old_state:
        lines.append(
            f"{closed.old_state}. Write a new one: muse bye {shell_word(closed.role)} --state '…'"
        )
    if closed.tidy_due:
        lines.append(
            f"Tidying is due ({closed.tidy_due}): use the muse-tidy skill, or muse todo --all"
        )
    if closed.archive_due:
        size = f"the role file has {closed.role_file_tokens:,} tokens"
        lines.append(f"Archiving is due ({size}): muse archive --role {shell_word(closed.role)}")
    elif closed.old_logs_due:
        lines.append("Archiving is due (many logs are over a month old): muse archive")
    return "\n".join(lines)


def _before_and_after(before: str | None, after: str | None) -> str:
    same = "(the same) " if before == after else ""
    return f"L0 before: {before or '(none)'}\nL0 after:  {same}{after}"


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
    warnings = f", {count(len(check.findings), 'warning')}" if check.findings else ""
    if check.ok:
        ahead = (one.fix for one in check.findings if one.code == "ahead")
        lines += [f"If that version is a mistake: {fix}" for fix in ahead]
        lines.append(f"L0 ok{warnings}: {tag}.")
    elif check.remedies:
        lines += ["To mend it:", *(f"  {remedy}" for remedy in check.remedies)]
    return "\n".join(lines)
