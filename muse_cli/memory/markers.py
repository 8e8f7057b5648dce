"""muse's own comments in a file, such as `<!-- muse:keep -->`."""

from muse_cli.text.patterns import lazy

_BOOKKEEPING = lazy(r"\n<!-- ?muse:[^>]{0,200}-->(?=\n)| ?<!-- ?muse:.{0,200}?-->")
_COMMENT_OR_CODE = lazy(r"(`[^`]{1,400}+`)|(?<!\s)\s*+<!--.{0,200}?-->")
_OWN_ID = lazy(r"<!-- muse:id ([a-z0-9]{6}) -->")


def has_marker(text: str, name: str) -> bool:
    """Whether `text` carries `<!-- muse:NAME -->` outside inline code."""
    if "<!--" not in text:
        return False
    outside_code = "".join(text.split("`")[::2])
    return f"<!--muse:{name}-->" in "".join(outside_code.lower().replace("：", ":").split())


def without_bookkeeping(text: str) -> str:
    return _BOOKKEEPING.sub("", text) if "muse:" in text else text


def without_comments(text: str) -> str:
    """A comment in inline code is part of the words."""
    return _COMMENT_OR_CODE.sub(r"\1", text) if "<!--" in text else text


def own_id(text: str) -> str:
    """The id that a line was given because its words alone would share one with another's."""
    found = _OWN_ID.search(text) if "muse:id" in text else None
    return found[1] if found else ""


def id_marker(identity: str) -> str:
    return f"<!-- muse:id {identity} -->"
