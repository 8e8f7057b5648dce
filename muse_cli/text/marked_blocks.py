"""A block that muse keeps between two marker lines in somebody else's file."""

from muse_cli.errors import MuseError
from muse_cli.text.lines import Splice, splice, split_lines


def set_block(
    text: str,
    name: str,
    block: list[str],
    *,
    at: int | None = None,
    remove: bool = False,
    gap: bool = False,
) -> str:
    """Put in, replace or take out the block whose first and last lines are those of `block`.

    A new block goes before line `at` (from 0), or at the end. With `gap`, a blank line parts it
    from what follows, and goes with it. Errors call the file `name`.
    """
    lines = [line.strip() for line in split_lines(text)]
    if block[0] not in lines:
        at = len(lines) if at is None else at
        blank = [""] if gap and at < len(lines) else []
        return text if remove else splice(text, [Splice(at, at, block + blank)])
    start = lines.index(block[0])
    if block[-1] not in lines[start:]:
        message = f"{name}:{start + 1} opens muse's block, but the line that ends it is gone"
        raise MuseError("broken-block", message, f"Put back `{block[-1]}`, or delete the block.")
    end = lines.index(block[-1], start) + 1
    if not remove and " ".join(lines[start:end]).split() == " ".join(block).split():
        return text  # a formatter may have wrapped it otherwise
    if remove and gap and lines[end : end + 1] == [""]:
        end += 1
    return splice(text, [Splice(start, end, [] if remove else block)])
