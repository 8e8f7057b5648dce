"""`muse ask`: quote the cheapest layer that answers a question, or say that none does."""

from collections.abc import Sequence
from contextlib import ExitStack
from datetime import datetime
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from muse_cli.errors import UsageError
from muse_cli.recall.advice import Advice
from muse_cli.recall.climbing import MOST_ITEMS, Climb
from muse_cli.recall.counting import count_hits
from muse_cli.recall.ground import with_changes
from muse_cli.recall.hits import Hit, as_hit, choose_hits
from muse_cli.recall.wordings import check_wordings
from muse_cli.store.index.passages import SearchIndex
from muse_cli.store.index.tables import Progress
from muse_cli.store.roles import choose_role, implied_role
from muse_cli.store.workspace import Workspace
from muse_cli.text.safe import printable

if TYPE_CHECKING:  # most questions need no catalog, and its parsers are slow to import
    from muse_cli.store.index.catalog import Catalog

_MOST_HITS = 4
_BUDGET = 600


class Answer(NamedTuple):
    question: str
    role: str  # empty if the workspace has none
    layer: str | None
    hits: list[Hit]
    stale: list[str]  # a warning for each quoted L0 line that is behind the latest tag
    needles: list[str]  # the index terms that matched, for highlighting
    more: bool = False  # the memory has more on this than is quoted
    leads: Sequence[Hit] = ()  # the best matches, where none is sure enough to be an answer
    advice: Advice = Advice()

    def public(self) -> dict[str, Any]:
        return {
            "question": self.question,
            "role": self.role or None,
            "layer": self.layer,
            "hits": self.hits,
            "more": self.more,
            "stale": self.stale,
            "leads": list(self.leads),
            "nearest": self.advice.public()["nearest"],
        }


def ask(
    workspace: Workspace,
    question: str,
    now: datetime,
    *,
    also: Sequence[str] = (),
    role: str | None = None,
    progress: Progress | None = None,
) -> Answer:
    if not question.strip():
        hint = 'Ask something: muse ask "what version are we on?"'
        raise UsageError("usage", "the question is empty", hint)
    check_wordings(also)
    role = _asking_role(workspace, role, now)
    with SearchIndex(workspace, progress=progress) as index, ExitStack() as opened:

        @cache
        def catalog(seconds: float | None) -> "Catalog":
            from muse_cli.store.index.catalog import Catalog

            return opened.enter_context(Catalog(workspace, seconds=seconds, progress=progress))

        climb = Climb(index, catalog, printable(question), also, role, now.date())
        layer, matches = climb.answer()
        limit = {"L0": None, "L1": MOST_ITEMS}.get(layer or "", _MOST_HITS)
        hits, more = choose_hits(matches, limit, None if layer == "L0" else _BUDGET)
        hits = hits or [as_hit([match]) for match in matches[:1]]
        hits = [hit._replace(layer=layer or hit.layer) for hit in hits]  # as this role sees it
        hits += climb.newer_than(hits, matches)
        leads, advice = ([], Advice()) if hits else climb.leads()
    marked = with_changes(workspace, hits + leads)
    hits, leads = marked[: len(hits)], marked[len(hits) :]
    stale = _stale_warnings(workspace, hits) if layer == "L0" else []
    count_hits(workspace, "ask", hits, role, layer)
    more = more or climb.passed_over
    return Answer(question, role, layer, hits, stale, climb.needles, more, leads, advice)


def _asking_role(workspace: Workspace, name: str | None, now: datetime) -> str:
    """With no role to go by, the status lines and the logs can still answer."""
    if name is None and "build" not in workspace.roles and not implied_role(workspace, now):
        return ""
    return choose_role(workspace, name, now)


def _stale_warnings(workspace: Workspace, hits: Sequence[Hit]) -> list[str]:
    from muse_cli.memory.l0 import read_l0
    from muse_cli.memory.l0_findings import judge_l0
    from muse_cli.store.git import Git

    tag = Git(workspace).latest_tag
    quoted = (hit for hit in hits if hit.layer == "L0")
    findings = (one for hit in quoted for one in judge_l0(read_l0(hit.text), hit.path, tag))
    return [finding.message for finding in findings if finding.code == "stale"]
