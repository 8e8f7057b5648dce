"""Claude Code."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from muse_cli.capture.events import (
    Calls,
    Event,
    Kind,
    Record,
    at,
    listed,
    open_todos,
    prompts,
    texts,
    told,
    tool_call,
)
from muse_cli.store.homes import home_of, slug_of

_SAID = "the user said:\n"


def knows(record: Record) -> bool:
    return "parentUuid" in record or (
        "sessionId" in record and ("message" in record or "operation" in record)
    )


def find(project: Path) -> Iterable[Path]:
    return home_of("claude").glob(f"projects/{slug_of(project)[:200]}*/*.jsonl")


def read(records: Iterable[Record]) -> Iterator[Event]:
    tasks: dict[str, Record] = {}
    calls = Calls()
    for record in records:
        if record.get("isSidechain") or record.get("type") == "progress":
            continue
        for kind, key in (
            (Kind.SESSION, "sessionId"),
            (Kind.FOLDER, "cwd"),
            (Kind.TIME, "timestamp"),
        ):
            yield from told(kind, record.get(key))
        if record.get("type") == "assistant" and at(record, "message", "model") != "<synthetic>":
            yield from _reply(at(record, "message", "content"), tasks, calls)
        elif record.get("type") == "user" and not (
            record.get("isMeta") or record.get("isCompactSummary")
        ):
            yield from _user(record, tasks, calls)
        elif record.get("operation") == "enqueue":  # typed while the agent was at work
            yield from prompts(texts(record.get("content")))
        elif at(record, "attachment", "type") == "queued_command":
            yield from prompts(texts(at(record, "attachment", "prompt")))
    yield from calls.unanswered()


def _reply(content: object, tasks: dict[str, Record], calls: Calls) -> Iterator[Event]:
    for text in texts(content):
        yield from told(Kind.REPLY, text)
    for block in (one for one in listed(content) if at(one, "type") == "tool_use"):
        if block.get("name") != "TaskUpdate":
            calls.begin(block.get("id"), tool_call(block.get("name"), block.get("input")))
        elif (task := tasks.get(str(at(block, "input", "taskId")))) and at(
            block, "input", "status"
        ):
            task["status"] = block["input"]["status"]
            yield open_todos(tasks.values())


def _user(record: Record, tasks: dict[str, Record], calls: Calls) -> Iterator[Event]:
    content = at(record, "message", "content")
    for block in (one for one in listed(content) if at(one, "type") == "tool_result"):
        yield from calls.end(block.get("tool_use_id"), has_failed=bool(block.get("is_error")))
    yield from calls.unanswered() if texts(content) else ()
    if not any("<bash-input>" in text for text in texts(content)):
        yield from prompts(texts(content))
    for block in (one for one in listed(content) if at(one, "is_error")):
        # A refused tool call carries the user's reason. A failed command's output may say anything.
        refusals = (
            one for one in texts(block.get("content")) if one.startswith("The user doesn't want")
        )
        yield from prompts(text.partition(_SAID)[2].partition("\n\nNote: ")[0] for text in refusals)
    if isinstance(answers := at(record, "toolUseResult", "answers"), dict):
        yield from prompts(f"{answer} (to: {question})" for question, answer in answers.items())
    if subject := at(record, "toolUseResult", "task", "subject"):
        name = str(at(record, "toolUseResult", "task", "id"))
        tasks.setdefault(name, {"content": subject, "status": "pending"})
        yield open_todos(tasks.values())
