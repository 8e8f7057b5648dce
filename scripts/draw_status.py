"""Draw docs/status.svg from what `muse status` prints in a terminal.

    python -m scripts.draw_status

The workspace is the English sample in benchmarks/data, at a fixed time, so the picture changes
only when the screen does. It names no font file and loads nothing.
"""

import os
import random
import re
import shutil
from collections.abc import Iterator
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.cells import cell_len
from rich.console import Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text

from benchmarks.tuning import finished_sprints
from tests.project import CHECKOUT, Project
from tests.terminal import Terminal

COLUMNS = 80
CELL, ROW, MARGIN = 8.4, 20, 18  # pixels
BACKGROUND, FOREGROUND = (24, 27, 33), (216, 222, 230)
# Black, red, green, yellow, blue, magenta, cyan and white.
PALETTE = ("181b21", "f47067", "6bc46d", "daaa3f", "6cb6ff", "dcbdfb", "56d4dd", "d8dee6")
THEME = TerminalTheme(BACKGROUND, FOREGROUND, [tuple(bytes.fromhex(one)) for one in PALETTE])
FONTS = "ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace"
BLOCKS = "▁▂▃▄▅▆▇█"


def real_output() -> str:
    with TemporaryDirectory() as folder:
        os.environ.update(HOME=folder, GIT_CONFIG_NOSYSTEM="1", MUSE_NOW="2026-03-20T10:00")
        project = Project(shutil.copytree(CHECKOUT / "benchmarks/data/en", Path(folder, "shop")))
        history = finished_sprints(random.Random(0), 60)
        project.write(".muse/build.md", f"{project.read('.muse/build.md')}\n{history}")
        project.git("init", "-q", "-b", "main")
        project.git("config", "user.name", "Sample")
        project.git("config", "user.email", "sample@example.com")
        project.commit("Start")
        project.git("tag", project.json("l0")["l0"][0]["version"])
        return Terminal(project.root, "status", columns=COLUMNS).finish()


def shapes(line: Text, top: float) -> Iterator[str]:
    """Each word is placed by its column, and blocks are drawn, so any font lines up."""
    left = float(MARGIN)
    for text, style, _ in line.render(Console()):
        colour = style.color.get_truecolor(THEME).hex if style and style.color else ""
        paint = f' fill="{colour}"' * bool(colour) + ' opacity=".55"' * bool(style and style.dim)
        for run in re.findall(rf"█+|░+|[{BLOCKS}·]| +|[^ ░{BLOCKS}]+", text):
            width = cell_len(run) * CELL
            if run[0] in BLOCKS + "░":
                height = 14 * (BLOCKS.find(run[0]) + 1 or 8) / 8
                box = f'x="{left:.1f}" y="{top + 16 - height:.1f}" height="{height:.1f}"'
                fill = ' opacity=".12"' if run[0] == "░" else paint
                yield f'<rect {box} width="{width - (len(run) == 1):.1f}"{fill}/>'
            elif run.strip():
                weight = ' font-weight="bold"' * bool(style and style.bold)
                yield f'<text x="{left:.1f}" y="{top + 14}"{paint}{weight}>{escape(run)}</text>'
            left += width


def picture(output: str) -> str:
    lines = [Text.assemble(("$ ", "dim"), "muse status"), *Text.from_ansi(output.rstrip()).split()]
    size = f'width="{COLUMNS * CELL + 2 * MARGIN:.0f}" height="{len(lines) * ROW + 2 * MARGIN}"'
    rows = ("".join(shapes(line, MARGIN + number * ROW)) for number, line in enumerate(lines))
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} role="img">',
            "<title>muse status in a terminal of 80 columns</title>",
            f'<rect {size} rx="8" fill="{THEME.background_color.hex}"/>',
            f'<g font-family="{FONTS}" font-size="14" fill="{THEME.foreground_color.hex}">',
            *filter(None, rows),
            "</g></svg>\n",
        ]
    )


if __name__ == "__main__":
    (CHECKOUT / "docs/status.svg").write_text(picture(real_output()), encoding="utf-8")
