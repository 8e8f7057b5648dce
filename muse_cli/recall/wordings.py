"""One need in several wordings. The caller is a model, so it supplies the meaning."""

from collections.abc import Sequence

from muse_cli.errors import UsageError

MOST_WORDINGS = 8


def check_wordings(also: Sequence[str]) -> None:
    if len(also) > MOST_WORDINGS:
        message = f"--also was given {len(also):,} times, and the most is {MOST_WORDINGS}"
        raise UsageError("usage", message, "Two or three wordings are usually enough.")
    if not all(map(str.strip, also)):
        hint = 'Give words that the note would have used: --also "rate limit"'
        raise UsageError("usage", "a wording for --also is empty", hint)
