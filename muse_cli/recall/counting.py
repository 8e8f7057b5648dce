"""What `show`, `ask` and `search` fetched, for `muse stats`."""

from collections.abc import Sequence

from muse_cli.memory.passage import HEADING_BREAK
from muse_cli.recall.hits import Hit, hit_text
from muse_cli.store.counters import count_command
from muse_cli.store.workspace import Workspace
from muse_cli.text.fingerprints import end_prints, fingerprint
from muse_cli.text.tokens import estimate_tokens


def count_shown(workspace: Workspace, page: str, path: str, line: int, whole: str) -> None:
    """`whole` is all that the ref names; empty if this page shows no need for it."""
    prints = [*end_prints(whole), 0] if whole else []
    count_command(
        workspace, "show", tokens=estimate_tokens(page), path=path, line=line, prints=prints
    )


def count_hits(
    workspace: Workspace, kind: str, hits: Sequence[Hit], role: str = "", layer: str | None = None
) -> None:
    """An `ask` or a `search`. Only the best hit is taken to be what was wanted."""

    if not hits:
        count_command(workspace, kind, role=role)
        return
    best = hits[0]
    heading = fingerprint(best.heading.rpartition(HEADING_BREAK)[2])
    count_command(
        workspace,
        kind,
        role=role,
        tokens=estimate_tokens("\n\n".join(map(hit_text, hits))),
        layer=layer or best.layer,
        path=best.path,
        line=best.line,
        prints=[*end_prints(best.text), heading],
    )
