"""What a session's events add up to: the little of each that a digest can use."""

from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from typing import Any

from muse_cli.capture.events import Event, Kind
from muse_cli.text.words import short_id

_KEPT_CHARACTERS = 6000
_OPENING_PROMPTS = 5
_MOST_TURNS = 120
_MOST_FILES = 500
_REAL_REPLY = 200  # characters; a shorter last word is a remark, and the one before it says more


class Story:
    """Since the session's last handoff, if it wrote one. A fork has its parent's `origin`."""

    def __init__(self, events: Iterable[Event]) -> None:
        self.session = self.folder = self._time = self.origin = ""
        self._before_bye: dict[str, Any] = {}
        self.is_subagent = self.said_bye = False
        self._begin()
        for event in events:
            self._take(event.kind, event.text[:_KEPT_CHARACTERS])

    @property
    def ended(self) -> datetime | None:
        with suppress(ValueError, OverflowError, OSError):
            return datetime.fromisoformat(self._time).astimezone()
        return None

    @property
    def is_untold(self) -> bool:
        """After a handoff, only more work calls for a digest; a word of thanks does not."""
        return (
            bool(self.prompts) and not self.is_subagent and (not self.said_bye or bool(self.files))
        )

    @property
    def prompts(self) -> list[str]:
        return list(dict.fromkeys((*self._first_prompts, *self._later_prompts)))

    def _begin(self) -> None:
        self._first_prompts: list[str] = []
        self._later_prompts: deque[str] = deque(maxlen=_MOST_TURNS)
        self.replies: deque[str] = deque(maxlen=_MOST_TURNS)  # how each turn ended
        self.files: dict[str, None] = {}
        self.todos: list[str] = []
        self._is_new_turn = True

    def _take(self, kind: Kind, text: str) -> None:
        match kind:
            case Kind.SESSION:
                self.session = text
            case Kind.FOLDER:
                self.folder = self.folder or text
            case Kind.TIME:
                self._time = text
            case Kind.PROMPT:
                if self._time and not self.origin:
                    self.origin = short_id(self._time, text) + short_id(text[::-1], self._time)
                is_early = len(self._first_prompts) < _OPENING_PROMPTS
                (self._first_prompts if is_early else self._later_prompts).append(text)
                self._is_new_turn = True
            case Kind.REPLY:
                if not self._is_new_turn and (
                    len(text) > _REAL_REPLY or len(self.replies[-1]) < 2 * _REAL_REPLY
                ):
                    self.replies.pop()
                self.replies.append(text)
                self._is_new_turn = False
            case Kind.EDIT if len(self.files) < _MOST_FILES:
                self.files[text] = None
            case Kind.TODOS:
                self.todos = text.splitlines()
            case Kind.BYE:
                self._before_bye = dict(vars(self), _before_bye={})
                self.said_bye = True
                self._begin()
            case Kind.UNDO if self._before_bye:
                later = self.prompts
                vars(self).update(self._before_bye, _time=self._time)
                self._later_prompts += later
            case Kind.ROLLBACK if self._first_prompts:
                (self._later_prompts or self._first_prompts).pop()
                if self.replies and not self._is_new_turn:
                    self.replies.pop()
                self._is_new_turn = not self.replies
            case Kind.SUBAGENT:
                self.is_subagent = True
