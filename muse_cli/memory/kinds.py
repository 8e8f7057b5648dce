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


class Footing(StrEnum):
    """How much it says that an item was never closed."""

    KEPT = "kept"  # muse wrote it, or it is on a list that somebody keeps up
    BOXED = "boxed"  # a box in a log written by hand, where few are ever ticked
    LOOSE = "loose"  # plain words in such a log, which later logs simply pass by
    TOLD = "told"  # no step at all, but words that leave something open
    PLANNED = "planned"  # a box in a plan or a guide


STATEMENT_KINDS = (Kind.DECISION, Kind.REJECTED, Kind.ISSUE)
BINDING_KINDS = (Kind.DECISION, Kind.REJECTED, Kind.RULE, Kind.LESSON)
IN_PASSING = (Footing.LOOSE, Footing.TOLD)
OPEN_STATES = (State.OPEN, State.STARTED)
VOID_STATES = (State.DROPPED, State.SUPERSEDED, State.REPLACED)
