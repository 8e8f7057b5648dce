"""What a role file will say once it has caught up with the logs. `catching_up` writes it in."""

from contextlib import suppress
from typing import TYPE_CHECKING

from muse_cli.errors import MuseError
from muse_cli.memory.l0 import L0
from muse_cli.store.index.catalog import Catalog

if TYPE_CHECKING:  # most briefs have nothing pending, and import none of the rest
    from muse_cli.memory.pending import Pending


def pending_for(catalog: Catalog, role: str) -> "Pending":
    """The last word on each field."""
    from muse_cli.memory.pending import Pending, read_pending

    entries = catalog.logs.entries(author=role, is_pending=True)
    stated = catalog.logs.entries(author=role, sets_state=True, limit=1)
    fields = Pending()
    for entry in reversed(entries):
        with suppress(MuseError):
            new = read_pending(catalog.workspace.memory_file(entry.path).masked_text, entry)
            new = new if entry in stated else new._replace(state=None)
            fields = Pending._make(
                old if one is None else one for old, one in zip(fields, new, strict=True)
            )
    return fields


def current_l0(catalog: Catalog, role: str, today: str) -> L0 | None:
    """As it will be once the role file has caught up."""
    summary = catalog.summaries.get(catalog.workspace.roles[role])
    if not (summary and summary.l0 and catalog.logs.entries(author=role, is_pending=True, limit=1)):
        return summary and summary.l0
    old = summary.l0.text
    words = catalog.memo(f"l0 {role} {today}", lambda: caught_up_l0(catalog, role, today, old)[0])
    return summary.l0._replace(text=words)


def caught_up_l0(catalog: Catalog, role: str, today: str, old: str) -> tuple[str, list[str]]:
    from muse_cli.work.l0_refresh import refresh_l0
    from muse_cli.work.outlook import work_after

    pending = pending_for(catalog, role)
    return refresh_l0(old, None, pending.priority, pending.status, work_after(catalog, role, today))
