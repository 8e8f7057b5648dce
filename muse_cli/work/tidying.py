"""When the memory needs what takes judgement: the `muse-tidy` skill."""

from datetime import datetime

from muse_cli.store.index.catalog import Catalog
from muse_cli.text.safe import count
from muse_cli.work.todo import idle_items

IDLE_DAYS = 30

_MANY_IDLE = 5
_MANY_OPEN = 30


def why_tidy(catalog: Catalog, role: str, now: datetime) -> str:
    """Empty if it is not due."""
    totals = catalog.items.count_by_role()
    if (own := totals[role] + totals[""]) >= _MANY_OPEN:
        return f"{count(own, 'item')} are open"
    idle = sum(one.role in (role, "") for one in idle_items(catalog, now, IDLE_DAYS)) if own else 0
    return f"{count(idle, 'item')} have lain idle for a month" if idle >= _MANY_IDLE else ""
