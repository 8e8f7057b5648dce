"""What `bye` reports."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from muse_cli.memory.item_states import Item
from muse_cli.store.drafts import Change


class ClosedSession(NamedTuple):
    role: str
    path: str | None  # of the entry; None if there was nothing to record
    line: int | None
    retry: bool
    closed: list[str]  # the words of the items that were ticked
    l0_before: str | None
    l0_after: str | None
    role_file_tokens: int
    state_replaced: bool = False
    archive_due: bool = False  # the role file is over budget, and has finished text
    old_logs_due: bool = False
    tidy_due: str = ""  # why, if it is
    old_state: str = ""  # how old, if a new one is due
    is_pending: bool = False
    opened: Sequence[tuple[str, str]] = ()  # the id and words of each new issue
    children: Sequence[Item] = ()  # of what was ticked; they stay open
    commit: str | None = None
    changes: tuple[Change, ...] = ()

    def public(self) -> dict[str, Any]:
        return {
            "role": self.role,
            "path": self.path,
            "line": self.line,
            "retry": self.retry,
            "closed": self.closed,
            "l0_before": self.l0_before,
            "l0_after": self.l0_after,
            "role_file_tokens": self.role_file_tokens,
            "state_replaced": self.state_replaced,
            "archive_due": self.archive_due,
            "old_logs_due": self.old_logs_due,
            "tidy_due": bool(self.tidy_due),
            "state_due": bool(self.old_state),
            "pending": self.is_pending,
            "commit": self.commit,
            "changes": self.changes,
        }
