"""What a span can be, and how it can stand."""

from enum import StrEnum


class Kind(StrEnum):
    TEXT = ""
    TASK = "task"
    STEP = "next"  # a plain bullet among a log's next steps
    DECISION = "decision"
    REJECTED = "rejected"
    ISSUE = "issue"
    RULE = "rule"  # also a preference, or a correction by the user
    LESSON = "lesson"
    STATUS = "status"  # how things stand


class State(StrEnum):
    NONE = ""
    OPEN = "open"
    STARTED = "started"
    CLOSED = "closed"
    DROPPED = "dropped"
    SUPERSEDED = "superseded"
    REPLACED = "replaced"  # kept in a log when it left a role file


STATEMENT_KINDS = (Kind.DECISION, Kind.REJECTED, Kind.ISSUE)
OPEN_STATES = (State.OPEN, State.STARTED)
VOID_STATES = (State.DROPPED, State.SUPERSEDED, State.REPLACED)
