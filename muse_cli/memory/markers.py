"""muse's own comments in a file, such as `<!-- muse:keep -->`."""

from muse_cli.text.patterns import lazy

_BOOKKEEPING = lazy(r"\n<!-- ?muse:[^>]{0,200}-->(?=\n)| ?<!-- ?muse:.{0,200}?-->")


def has_marker(text: str, name: str) -> bool:
    """Whether `text` carries `<!-- muse:NAME -->` outside inline code."""
    if "<!--" not in text:
        return False
    outside_code = "".join(text.split("`")[::2])
    return f"<!--muse:{name}-->" in "".join(outside_code.lower().replace("：", ":").split())


def without_bookkeeping(text: str) -> str:
    return _BOOKKEEPING.sub("", text) if "muse:" in text else text
