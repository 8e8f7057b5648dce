"""A session in 2,400 bytes: its goal, what the user said, what was done and what is left."""

from collections.abc import Iterable

from muse_cli.capture.story import Story
from muse_cli.markdown.fences import Run, split_fences
from muse_cli.memory.entry_format import Section, code_span
from muse_cli.memory.escaping import list_text
from muse_cli.store.homes import user_home
from muse_cli.text.lines import split_lines
from muse_cli.text.patterns import lazy
from muse_cli.text.secrets import mask_secrets

MOST_BYTES = 2400

# What each part may take, in bytes.
_GOAL = 400
_PROMPT, _PROMPTS = 150, 1050
_LAST_REPLY, _REPLY = 680, 200
_TODO, _TODOS = 100, 300
_FILES = 130
_FEWEST = 40
_TITLES = ("Goal", "The user then said", "The agent reported", "Left open")

_HOME = lazy(
    r"(?i:[a-z]:\\+users\\+)[^\\\n'\"`]{1,40}(?=\\)"
    r"|(?:(?i:[a-z]:[/\\]+users)|[/\\]+Users|(?<![A-Za-z0-9_.])(?:/var|/usr)?/+home)[/\\]+[^\s/\\'\"`]+"
    r"|-(?:Users|home)-\w+|(?<![A-Za-z0-9_.])/root(?=/)"
)
# It only lets the agent go on, or thanks it.
_ASSENT = lazy(
    r"(?i)(?:\W|ok(?:ay)?|yes|yeah|yep|sure|thanks?|thank you|please|go (?:on|ahead)|continue"
    r"|proceed|do it|good|great|nice|perfect|done|hi|hello|commit|push|it|and|lgtm|\b\w\b"
    r"|好的?|可以|继续|谢谢|是的?|はい|続けて|お願いします"
    r"|ありがとう\w*|네|да|спасибо|продолжай|давай){0,40}"
)
_MARKS = lazy(r"\*\*|`|^\s*(?:#{1,6} |[-*+] (?:\[.\] )?|> )|\[Image[^\]]{0,200}\]")
# Pasted from a terminal, or drawn: a table, a trace, a test's or a log's line.
_OUTPUT = lazy(
    r"\s*(?:[|│├└╭╰─═⎿❯✓✗]|\$ |ok(?:  |\t)|[-=_]{3,}|at \S+ \(|File \"|Traceback"
    r"|\[?\d{4}[-/]\d\d[-/]\d\d[ T]\d"
    r"|(?:FAIL|PASS|ERROR|WARN|INFO|DEBUG|RUN)\b[\s:]|\S+\.\w{1,4}:\d+(?::\d+)?:|[{}\[\]],?$)"
)


def digest_sections(story: Story, room: int) -> list[Section]:
    """Within `room` bytes. The newest words claim it first, and stand in the order of time."""

    def plain(text: str) -> str:
        return _plain(text, story.folder)

    prompts = list(filter(None, map(plain, story.prompts))) or ["(nothing was typed)"]
    first = next((at for at, one in enumerate(prompts) if _says_something(one)), 0)
    goal = [_bullet(prompts[first], _GOAL)]
    room -= sum(len(f"\n### {title}\n") for title in _TITLES) + _size(goal)
    todos = _fitting((_bullet(plain(one), _TODO) for one in story.todos), _TODOS)
    later = [one for one in reversed(prompts[first + 1 :]) if _says_something(one)]
    share = min(_PROMPTS, room - _size(todos) - _LAST_REPLY // 2)
    most = _longest_that_fits(later, share)
    said = _fitting((_bullet(one, most) for one in later), share)
    room -= _size(todos) + _size(said)
    reported = _reported(list(filter(None, map(plain, reversed(story.replies)))), room)
    files = _edited([plain(path) for path in story.files], min(room - _size(reported), 3 * _FILES))
    parts = (goal, said[::-1], reported[::-1] + files, todos)
    return list(zip(_TITLES, parts, strict=True))


def _longest_that_fits(prompts: list[str], room: int) -> int:
    """No prompt is cut while there is room, as a correction often comes last."""
    lengths = range(room, _PROMPT, -_PROMPT // 5)
    fitting = (most for most in lengths if _size([_bullet(one, most) for one in prompts]) <= room)
    return next(fitting, _PROMPT) if len(prompts) * _FEWEST < room else _PROMPT


def _reported(newest_first: list[str], room: int) -> list[str]:
    """Few replies may each be longer."""
    lines: list[str] = []
    for number, reply in enumerate(newest_first):
        left = room - _size(lines) - 4
        share = max(
            _REPLY if number else _LAST_REPLY, (left - _FILES) // (len(newest_first) - number)
        )
        if left > _FEWEST and (not number or len(reply.encode("utf-8", "replace")) > 20):
            lines.append(_bullet(reply, min(share, left)))
    return lines


def _edited(paths: list[str], room: int) -> list[str]:
    names = _fitting(
        (f" {code_span(path)}" for path in paths if not path.startswith(("~", "/"))), room - 12
    )
    return [f"- Edited:{','.join(names)}"] if names else []


def _plain(text: str, folder: str) -> str:
    """Its prose on one line, with no secret and no path of this machine."""
    text = mask_secrets(text)[0]
    for place, short in ((f"{folder}/", ""), (f"{folder}\\", ""), (str(user_home()), "~")):
        text = text.replace(place, short) if len(place) > 3 else text
    runs = split_fences(split_lines(_HOME.sub("~", text)))
    lines = [
        line for run in runs if run.language is None or _is_one_command(run) for line in run.lines
    ]
    prose = [line for line in lines if len(lines) == 1 or not _OUTPUT.match(line)]
    return mask_secrets(" ".join(" ".join(_MARKS.sub("", line) for line in prose).split()))[0]


def _is_one_command(code: Run) -> bool:
    return len(code.lines) == 1 and len(code.lines[0]) < _TODO


def _says_something(text: str) -> bool:
    return len(text) > _FEWEST or not _ASSENT.fullmatch(text)


def _bullet(text: str, most: int) -> str:
    data = list_text(text).encode("utf-8", "replace")
    if len(data) <= most:
        return f"- {data.decode()}"
    return f"- {data[: most - 3].decode(errors='ignore')}…"


def _fitting(lines: Iterable[str], room: int) -> list[str]:
    chosen: list[str] = []
    for line in lines:
        if _size([*chosen, line]) <= room:
            chosen.append(line)
    return chosen


def _size(lines: list[str]) -> int:
    return sum(len(line.encode("utf-8", "replace")) + 1 for line in lines)
