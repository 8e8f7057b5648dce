"""Results that fit every host. One that a host cuts loses its middle, often without a word."""

from muse_cli.errors import UsageError
from muse_cli.recall.show import pages_of
from muse_cli.text.safe import printable

MOST_BYTES = 10_000

_CUT = "\n[Cut here, as the result is too long.]"


def page_of(text: str, page: int) -> str:
    pages = pages_of(printable(text))
    if not 1 <= page <= len(pages):
        raise UsageError("usage", f"there is no page {page}", f"The result has {len(pages)}.")
    return with_page_note(pages[page - 1], page, len(pages))


def with_page_note(text: str, page: int, pages: int) -> str:
    if pages == 1:
        return text
    more = f" For the next, repeat the call with page={page + 1}." if page < pages else ""
    return f"{text.removesuffix(chr(10))}\n[Page {page} of {pages}.{more}]"


def bounded(text: str, warnings: list[str]) -> str:
    """The warnings go last, and are cut last."""
    tail = _clipped("".join(f"\nwarning: {warning}" for warning in warnings), 800)
    return _clipped(text.rstrip("\n") if tail else text, MOST_BYTES - len(tail.encode())) + tail


def _clipped(text: str, most: int) -> str:
    data = printable(text).encode()
    if len(data) <= most:
        return data.decode()
    return data[: most - len(_CUT)].decode(errors="ignore") + _CUT
