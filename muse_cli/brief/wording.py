"""How one item, statement or directive is worded in the brief."""

from muse_cli.brief.model import Alert
from muse_cli.memory.directive_states import Assignment
from muse_cli.memory.headings import plain_subject
from muse_cli.memory.item_states import Item
from muse_cli.memory.kinds import Footing
from muse_cli.memory.statements import Statement
from muse_cli.memory.waits import split_wait
from muse_cli.work.outline import item_remarks


def item_words(item: Item) -> str:
    """With the lines under it, which may hold a condition."""
    words = item.with_priority(item.text)
    words = words if item.footing == Footing.KEPT or "`" in words else words.replace("**", "")
    return f"{words} — {item.details}" if item.details else words


def item_line(item: Item, words: str, role: str, today: str) -> str:
    remarks = item_remarks(item._replace(parent_words="", subject="") if item.parent else item)
    remarks += [f"{item.role}'s"] if item.role not in (role, "") else []
    remarks += ["maybe done"] if item.maybe_done else []
    remarks += [short_date(item.date, today)] if item.date else []
    return f"- [{item.id}] {words}" + (f" ({', '.join(remarks)})" if remarks else "")


def subject_line(subject: str, day: str, today: str) -> str:
    subject = plain_subject(subject)
    return f"{subject} ({short_date(day, today)}):\n" if day else f"{subject}:\n"


def item_tag(item: Item, line: str) -> str:
    """For the end of its own line, in a file that the brief shows."""
    if item.is_waiting and not (item.parent or any(split_wait(line)[1])):
        return f" [{item.id}] ({item.wait.words})"
    over = " (that wait is over)" if any(item.wait) and not item.is_waiting else ""
    return f" [{item.id}]{over}" + (" (maybe done)" if item.maybe_done else "")


def statement_line(statement: Statement, role: str, today: str) -> str:
    subject = f"{statement.subject}: " if statement.subject else ""
    by = statement.role if statement.role != role else ""
    when = short_date(statement.date, today) or statement.path
    words = statement.text if statement.is_by_muse else statement.text.replace("**", "")
    return f"- [{statement.id}] {subject}{words} ({', '.join(filter(None, (by, when)))})"


def short_date(day: str, today: str) -> str:
    return day.removeprefix(today[:5])


def directive_line(assignment: Assignment, words: str) -> str:
    sender = f"from {assignment.directive.sender}, " if assignment.directive.sender else ""
    return f"- [{assignment.directive.id}] {words} ({sender}{assignment.state})"


def answer_line(answer: Assignment) -> str:
    verdict = "FAILED" if answer.failed else "done"
    said = f": {answer.result}" if answer.result else ""
    return (
        f"- [{answer.directive.id}] {answer.directive.title} ({verdict}, says {answer.role}){said}"
    )


def alert_line(alert: Alert) -> str:
    return alert.message if alert.message.startswith("⚠") else f"⚠️ {alert.message}"
