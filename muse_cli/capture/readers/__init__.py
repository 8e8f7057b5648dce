"""One reader for each host. Each `knows` its records, `read`s them, and can `find` its files."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Protocol

from muse_cli.capture.events import Event, Record


class Reader(Protocol):
    def knows(self, record: Record) -> bool: ...

    def read(self, records: Iterable[Record]) -> Iterator[Event]: ...

    def find(self, project: Path) -> Iterable[Path]:
        """Transcripts that may be of this project. The folder that one names decides."""
