"""People overturn a decision in a later log, without going back to strike the old one."""

from collections.abc import Callable
from datetime import date

from muse_cli.text.recall.prompts import prompt_query
from muse_cli.text.recall.ranking import Row
from muse_cli.text.recall.relevance import overruling, overruling_forms
from muse_cli.workspace.caches.retrieval import rank_passages
from muse_cli.workspace.caches.search_index import SearchIndex

_DEPTH = 12


def overruled_by(
    index: SearchIndex, row: Row, today: date, counts: Callable[[Row], bool]
) -> Row | None:
    """It is found by the old decision's words, so it need share none with the question."""
    query = prompt_query(row.text, today) if row.topic == "decision" and row.date else None
    forms = [form for one in query.concepts for form in one.forms[:1]] if query else []
    # One look-up mostly spares the ranking.
    if not (query and forms and index.holding([overruling_forms(), forms], 1)):
        return None
    ranking = rank_passages(index, query, today, depth=_DEPTH)
    eligible = [match for match in ranking.matches if counts(match.row)]
    return overruling(row, ranking._replace(matches=eligible))
