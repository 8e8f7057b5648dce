"""A prompt as a query."""

from datetime import date

from muse_cli.text.query import Query, parse_query


def prompt_query(prompt: str, today: date) -> Query | None:
    query = parse_query(prompt, today, keep_stop_words=False)
    return query._replace(period=None) if query.concepts else None
