"""`muse search`: ranked passages from the memory as it is on disk now."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any, NamedTuple

from muse_cli.errors import UsageError
from muse_cli.recall.advice import Advice, advice_for
from muse_cli.recall.counting import count_hits
from muse_cli.recall.ground import with_changes
from muse_cli.recall.hits import Hit, choose_hits, cut_to_fit
from muse_cli.recall.query import Query, parse_query
from muse_cli.recall.ranking import Match, Ranking, in_rank_order
from muse_cli.recall.retrieval import rank_passages
from muse_cli.recall.successors import with_successors
from muse_cli.recall.wordings import check_wordings, fuse
from muse_cli.store.index.passages import Scope, SearchIndex
from muse_cli.store.index.tables import Progress
from muse_cli.store.workspace import Workspace
from muse_cli.text.ages import first_day
from muse_cli.text.safe import printable

DEFAULT_LIMIT = 8

_FOOTER_TOKENS = 12
_TOKENS_PER_HIT = 25  # at the least, so that a budget is never short of candidates
_CODE_DISCOUNT = 0.7
_MOST_DEPTH = 20_000  # passages that are ranked


class SearchResult(NamedTuple):
    query: str
    hits: list[Hit]
    more: bool  # the limit or the budget left some out
    needles: list[str]  # the index terms that matched, for highlighting; none if literal
    budget: int | None = None
    searched_code: bool = False
    advice: Advice = Advice()

    def public(self) -> dict[str, Any]:
        return {"query": self.query, "hits": self.hits, "more": self.more, **self.advice.public()}


def search(
    workspace: Workspace,
    query: str,
    now: datetime,
    *,
    also: Sequence[str] = (),
    limit: int | None = None,
    budget: int | None = None,
    role: str | None = None,
    since: str | None = None,
    literal: bool = False,
    code: bool = False,
    paths: Sequence[str] | None = None,
    progress: Progress | None = None,
) -> SearchResult:
    """`role` leaves out other roles' text, and `paths` all but these prefixes."""
    _check(query, limit, budget)
    check_wordings(also)
    scope = Scope(_role(workspace, role), first_day(since, now.date()), tuple(paths or ()))
    if limit is None and budget is None:
        limit = DEFAULT_LIMIT
    most = min(filter(None, (limit, budget and budget // _TOKENS_PER_HIT + 1)))
    room = None if budget is None else budget - _FOOTER_TOKENS
    wordings = [query, *also]
    parsed = [] if literal else [parse_query(printable(one), now.date()) for one in wordings]
    advice = Advice()
    if queries := [one for one in parsed if one.concepts or one.period]:
        depth = min(24 + 2 * most, _MOST_DEPTH)
        while True:
            matches, needles, advice = _ranked(
                workspace, queries, now.date(), scope, depth, code, progress
            )
            direct = [match for match in matches if match.is_direct]
            matches = direct if budget is None else matches
            hits, more = choose_hits(matches, limit, room)
            if more or len(direct) < depth or depth == _MOST_DEPTH:
                more |= len(direct) >= depth
                break
            depth = min(4 * depth, _MOST_DEPTH)  # neighbours merged, and left room for more hits
    else:  # punctuation and emoji are in no index
        from muse_cli.recall.grep import grep

        exact = dict.fromkeys(one if literal else one.strip() for one in wordings)
        matches = [match for one in exact for match in grep(workspace, one, scope, code, most)]
        (hits, more), needles = choose_hits(matches, limit, room), []
    if room is not None and more and not hits:
        hits = list(filter(None, [cut_to_fit(choose_hits(matches, 1, None)[0][0], room)]))
    count_hits(workspace, "search", hits)
    return SearchResult(query, with_changes(workspace, hits), more, needles, budget, code, advice)


def _ranked(
    workspace: Workspace,
    queries: Sequence[Query],
    today: date,
    scope: Scope,
    depth: int,
    code: bool,
    progress: Progress | None,
) -> tuple[list[Match], list[str], Advice]:
    def rank(index: SearchIndex) -> list[Ranking]:
        each = depth if len(queries) == 1 else depth * 2 // 3  # together they reach further
        return [rank_passages(index, one, today, depth=each, scope=scope) for one in queries]

    with SearchIndex(workspace, progress=progress) as index:
        rankings = rank(index)
        matches = with_successors(index, fuse([one.matches for one in rankings]), scope)
        advice = advice_for(index, rankings, matches)
    if code:
        from muse_cli.store.index.code import CodeIndex

        with CodeIndex(workspace, progress=progress) as index:
            of_code = rank(index)
        found = fuse([one.matches for one in of_code])
        in_code = [one._replace(score=one.score * _CODE_DISCOUNT) for one in found]
        matches = sorted(matches + in_rank_order(in_code), key=lambda match: -match.score)
        rankings, advice = rankings + of_code, Advice() if in_code else advice
    return matches, [needle for one in rankings for needle in one.needles], advice


def _check(query: str, limit: int | None, budget: int | None) -> None:
    if not query.strip():
        raise UsageError("usage", "the query is empty", 'Give some words: muse search "retries"')
    for name, value in (("--limit", limit), ("--budget", budget)):
        if value is not None and value < 1:
            raise UsageError("usage", f"{name} is {value}", "Give a whole number above 0.")


def _role(workspace: Workspace, name: str | None) -> str:
    if name is None:
        return ""
    from muse_cli.store.roles import known_role

    return known_role(workspace, name)
