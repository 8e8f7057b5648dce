"""People overturn a decision in a later log, without going back to strike the old one."""

from collections.abc import Callable
from datetime import date

from muse_cli.memory.passage import Passage
from muse_cli.recall.prompts import prompt_query
from muse_cli.recall.query import Query
from muse_cli.recall.relevance import overruling, overruling_forms, says_it_overrules
from muse_cli.recall.retrieval import rank_passages
from muse_cli.store.index.passages import SearchIndex

_DEPTH = 12
_MOST_GLANCED = 2000  # the newest


def overruled_by(
    index: SearchIndex, row: Passage, today: date, counts: Callable[[Passage], bool]
) -> Passage | None:
    """It is found by the old decision's words, so it need share none with the question."""
    query = prompt_query(row.text, today) if row.topic == "decision" and row.date else None
    if query is None or not _may_be_overruled(index, row, query):
        return None
    ranking = rank_passages(index, query, today, depth=_DEPTH)
    eligible = [match for match in ranking.matches if counts(match.row)]
    return overruling(row, ranking._replace(matches=eligible))


def _may_be_overruled(index: SearchIndex, row: Passage, query: Query) -> bool:
    """One look-up, which mostly spares the ranking."""
    forms = [form for one in query.concepts for form in one.forms[:1]]
    ids = index.holding([overruling_forms(), forms], _MOST_GLANCED) if forms else []
    later = (one for one in index.passages(ids) if one.topic == "decision" and one.date > row.date)
    return any(map(says_it_overrules, later))
