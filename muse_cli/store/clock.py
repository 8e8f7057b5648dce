"""The local time, or MUSE_NOW."""

import os
from datetime import datetime

from muse_cli.errors import UsageError


def now() -> datetime:
    """The time in the local zone."""
    setting = os.environ.get("MUSE_NOW", "").strip()
    try:
        return (datetime.fromisoformat(setting) if setting else datetime.now()).astimezone()
    except (ValueError, OverflowError, OSError):
        raise UsageError(
            "bad-clock",
            f"MUSE_NOW is not an ISO 8601 time: {setting!r}",
            "Set it like 2026-03-02T14:05, or unset it.",
        ) from None
