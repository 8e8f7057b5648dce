"""What still binds about a file, for an agent that is about to edit it."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from muse_cli.memory.kinds import Kind
from muse_cli.recall.named_files import is_name_of, named_files
from muse_cli.recall.reminders.layout import Reminder
from muse_cli.recall.reminders.quotations import Quotation, key_of
from muse_cli.recall.reminders.state import (
    blank_reminder_state,
    can_save,
    load_reminder_state,
    save_reminder_state,
)
from muse_cli.store.index.background import SearchIndexSoFar
from muse_cli.store.workspace import Workspace
from muse_cli.text.search_terms import Form, index_terms


def file_notes(workspace: Workspace, files: Sequence[Path], now: datetime, *, host_id: str) -> str:
    """Empty for most files."""
    if not (workspace.config.reminders and can_save(workspace)):
        return ""
    told = load_reminder_state(workspace, host_id) or blank_reminder_state("")
    out = Reminder()
    with SearchIndexSoFar(workspace) as index:
        for file in files:
            forms = [[Form(term)] for term in index_terms(file.name).split()]
            for row in index.passages(index.holding(forms, 200))[:3]:
                binds = row.topic in (Kind.DECISION, Kind.REJECTED, Kind.ISSUE) and not row.state
                is_named = any(is_name_of(name, file.as_posix()) for name in named_files(row.text))
                if binds and is_named and key_of(row) not in told.recalled:
                    quotation = Quotation([row])
                    out.add("Notes on this file:", quotation.words, quotation.source, most=40)
                    told.recalled.append(key_of(row))
    save_reminder_state(workspace, host_id, told)
    return out.text
