"""Search on a terminal: highlighted matches."""

import re
import sys
from collections.abc import Iterator, Sequence

from muse_cli.output.streams import print_styled
from muse_cli.recall.hits import Hit, hit_label, hit_text
from muse_cli.text.safe import printable
from muse_cli.text.search_terms import index_terms

_WORD = r"[0-9A-Za-z_\u00c0-\u0dff]+(?:[.-]\d+)*(?:\+\+|#)?"


def print_highlighted(text: str, hits: Sequence[Hit], needles: Sequence[str], exact: str) -> None:
    """`text` is the plain rendering. Styles go on by position, so it is never read as markup."""
    from rich.text import Text

    text = printable(text)
    styled = Text(text)
    styled.highlight_regex(r"(?m)^⚠️ L0 stale.*", "yellow")
    styled.highlight_regex(r"\AAnswered from L\d", "bold")
    position = 0
    for hit in hits:
        whole, label = printable(hit_text(hit)), printable(hit_label(hit))
        start = max(text.find(whole, position), 0)
        body, position = start + len(label), start + len(whole)
        styled.stylize("yellow" if hit.state else "dim", start, body)
        styled.stylize("not dim cyan", start, start + len(label.partition(" · ")[0]))
        for first, end in matched_spans(text[body:position], needles, exact):
            styled.stylize("bold red", body + first, body + end)
    print_styled(styled, sys.stdout)


def matched_spans(text: str, needles: Sequence[str], exact: str) -> Iterator[tuple[int, int]]:
    """Where `text` has the index terms `needles` or, with none, the string `exact`."""
    unspaced = [needle.strip() for needle in needles if needle[1] >= "\u0e00"]
    for word in unspaced if needles else filter(None, [exact]):
        yield from (found.span() for found in re.finditer(re.escape(word), text))
    spaced = [needle for needle in needles if needle[1] < "\u0e00"]
    for found in re.finditer(_WORD, text) if spaced else ():
        terms = index_terms(found[0])
        if any(needle in terms for needle in spaced):
            yield found.span()
