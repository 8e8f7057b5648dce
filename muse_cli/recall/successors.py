"""An entry that was superseded is shown below the one that took its place."""

from muse_cli.memory.passage import Passage
from muse_cli.recall.ranking import Match
from muse_cli.store.index.passages import Scope, SearchIndex
from muse_cli.text.patterns import lazy
from muse_cli.text.search_terms import Form, word_term

_SUCCESSOR = lazy(r"\(superseded by \[?([a-z][a-z0-9]{3,11})\b")
_MOST_FOLLOWED = 20


def with_successors(index: SearchIndex, matches: list[Match], scope: Scope) -> list[Match]:
    """A successor need not share a word with the query: "Use Redis" gave way to "Use SQS"."""
    matches = list(matches)
    place = followed = 0
    while place < len(matches) and followed < _MOST_FOLLOWED:
        old = matches[place]
        named = _SUCCESSOR.search(old.row.text) if old.row.state and old.is_direct else None
        followed += bool(named)
        row = _entry(index, named[1]) if named else None
        is_above = row is None or any(
            one.row == row and one.is_direct for one in matches[: place + 1]
        )
        if row is None or is_above or not scope.admits(row.path, row.role, row.date):
            place += 1
            continue
        matches = [match for match in matches if match.row != row]
        place = matches.index(old)
        matches.insert(place, old._replace(row=row))  # it may be superseded in its turn
    return matches


def _entry(index: SearchIndex, identity: str) -> Passage | None:
    """MEMORIES.md writes its ids down. A log's follow from the words, so the catalog has them."""
    for row in index.passages(index.holding([[Form(word_term(identity))]], 50)):
        if f"id {identity})" in row.text:
            return row
    from muse_cli.store.index.catalog import Catalog

    with Catalog(index.workspace) as catalog:
        statements = catalog.logs.called(identity)[:1]
    rows = (row for one in statements for row in index.passages_at(one.path, one.line, one.line))
    return next(rows, None)
