"""Whether a passage clearly bears on a prompt, or merely shares some words with it."""

from muse_cli.text.ranking import Ranking, Row


def bearing_on(ranking: Ranking) -> list[Row]:
    return [one.row for one in ranking.matches[:1] if sum(one.own) >= 2.5]
