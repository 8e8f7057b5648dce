"""One need in several wordings. The caller is a model, so it supplies the meaning."""

from collections.abc import Sequence

from muse_cli.errors import UsageError
from muse_cli.recall.ranking import Match, in_rank_order

MOST_WORDINGS = 8

_EVENING_OUT = 0.5  # at 1, a wording that found little would count as much as one that found all
_FROM_OTHERS = 0.4


def check_wordings(also: Sequence[str]) -> None:
    if len(also) > MOST_WORDINGS:
        message = f"--also was given {len(also):,} times, and the most is {MOST_WORDINGS}"
        raise UsageError("usage", message, "Two or three wordings are usually enough.")
    if not all(map(str.strip, also)):
        hint = 'Give words that the note would have used: --also "rate limit"'
        raise UsageError("usage", "a wording for --also is empty", hint)


def fuse(rankings: Sequence[Sequence[Match]]) -> list[Match]:
    """One list. A passage counts by its best wording, and gains from each other that finds it."""
    if len(rankings) == 1:
        return list(rankings[0])
    found: dict[tuple[str, int], list[tuple[float, Match]]] = {}
    for matches in rankings:
        scale = matches[0].score ** _EVENING_OUT if matches else 1.0
        for match in matches:
            found.setdefault((match.row.path, match.row.id), []).append(
                (match.score / scale, match)
            )
    fused = []
    for scored in found.values():
        best, match = max(scored, key=lambda pair: pair[0])
        others = sum(score for score, _ in scored) - best
        is_direct = any(one.is_direct for _, one in scored)
        fused.append(match._replace(score=best + _FROM_OTHERS * others, is_direct=is_direct))
    return in_rank_order(fused)
