"""The lines most worth reading in notes that muse did not write, and what still binds."""

from collections.abc import Sequence

from muse_cli.brief.material import Digest, Pick, Reading
from muse_cli.memory.entries import Entry
from muse_cli.memory.statements import Statement
from muse_cli.store.index.catalog import Catalog


def digest_of(
    catalog: Catalog, role: str, today: str, handoff: Entry | None, most_bytes: int
) -> Digest:
    """About `most_bytes` of candidates, for the packing to choose from."""

    def choose() -> Digest:
        from muse_cli.brief.choosing import choose_lines  # a warm brief needs none of it

        return choose_lines(catalog, role, today, handoff, most_bytes)

    name = f"digest {role} {today} {handoff and handoff.ref} {most_bytes}"
    readings, binding, *counts = catalog.memo(name, choose)
    return Digest(
        [Reading(path, date, _picks(picks), *rest) for path, date, picks, *rest in readings],
        [(score, Statement(*statement)) for score, statement in binding],
        *counts,
    )


def _picks(stored: Sequence[Sequence[object]]) -> list[Pick]:
    return list(map(Pick._make, stored))
