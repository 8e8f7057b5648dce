"""Search results and answers as plain text."""

from typing import TYPE_CHECKING

from muse_cli.recall.advice import advice_text
from muse_cli.recall.hits import hit_text
from muse_cli.recall.search import SearchResult
from muse_cli.text.safe import one_line, shell_word, shorten
from muse_cli.text.tokens import estimate_tokens

if TYPE_CHECKING:
    from muse_cli.recall.ask import Answer

_LAYERS = {
    "L0": "the status lines",
    "L1": "the role's file and open items",
    "L2": "the deep memory",
}


def search_text(result: SearchResult, also: str = "--also") -> str:
    parts = list(map(hit_text, result.hits))
    if not parts:
        parts.append(
            "No hits." if result.searched_code else "No hits. --code searches the source too."
        )
    elif result.advice.is_weak:
        parts.append("These match only some of the words.")
    elif result.more:
        parts.append(f"More hits: raise {'' if result.budget else '--limit or '}--budget.")
    if not result.hits or (result.advice.is_weak and not result.budget):
        parts[-1] += f" {advice_text(result.advice, also)}"
    text = "\n\n".join(parts)
    is_too_long = not result.hits and result.budget and estimate_tokens(text) > result.budget
    return "" if is_too_long else text


def answer_text(answer: "Answer", also: str = "--also") -> str:
    words = shell_word(shorten(one_line(answer.question), 200).lstrip("-"))
    if answer.layer is None:
        opening = (
            "Not sure. These are leads, and no answer:"
            if answer.leads
            else "Nothing in the memory answers this."
        )
        retry = (
            f"{advice_text(answer.advice, also)}\nFor the code too, run: muse search {words} --code"
        )
        return "\n\n".join([opening, *map(hit_text, answer.leads), retry])
    source = _LAYERS[answer.layer]
    if answer.layer == "L1" and answer.role:
        source += f" ({answer.role})"
    parts = [f"Answered from {answer.layer}, {source}:", *map(hit_text, answer.hits), *answer.stale]
    if answer.more:
        parts.append(f"For more, run: muse search {words}")
    return "\n\n".join(parts)
