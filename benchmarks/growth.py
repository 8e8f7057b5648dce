"""Check that cost grows no faster than the job: each case is timed at two sizes, ten times apart.

python -m benchmarks.growth
"""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import run

MUSE = str(Path(sys.executable).with_name("muse"))
DAY = "2026-03-10"
L0 = "<!-- L0: v1.0.0 | a | b -->\n"

Files = dict[str, str]


def reopening(size: int) -> Files:
    steps = [f"Check part {number}\n" for number in range(size)]
    return {
        ".muse/build.md": L0 + "".join(f"- [x] {step}" for step in steps),
        "handoff.txt": "## Next steps\n" + "".join(f"- {step}" for step in steps),
    }


def many_roles(size: int) -> Files:
    return {
        f".muse/role{number}.md": f"{L0}📡 **S{number}→ALL**: 🟡 **Check part {number}**\n"
        for number in range(size)
    }


def long_log(size: int) -> Files:
    entry = "## [build] Note (10:00)\n<!-- muse:note {0:012} -->\n\n- Checked part {0}\n\n"
    return {f"memory/{DAY}.md": "".join(map(entry.format, range(size)))}


CASES: list[tuple[str, Callable[[int], Files], int]] = [
    ("bye build --from handoff.txt", reopening, 50),
    ("status", many_roles, 20),
    ("note Hello", long_log, 500),
    ("note Hello --kind decision", long_log, 500),
]


def main() -> None:
    print("| Command | Size | Time | Ten times the size | Peak memory |\n|---|---|---|---|---|")
    for command, files, size in CASES:
        results = []
        for scale in (1, 10):
            with TemporaryDirectory() as name:
                root = Path(name)
                for path, text in {".muse/build.md": L0, **files(size * scale)}.items():
                    (root / path).parent.mkdir(exist_ok=True)
                    (root / path).write_text(text, "utf-8")
                environment = {"PATH": os.environ["PATH"], "HOME": name, "MUSE_NOW": f"{DAY}T12:00"}
                results.append(run([MUSE, *command.split()], root, environment))
                assert "error" not in results[-1].output, results[-1].output
        small, large = results
        cells = f"{small.seconds:.2f} s | {large.seconds:.2f} s | {large.mebibytes:.0f} MiB"
        print(f"| `{command}` | {size} | {cells} |")


if __name__ == "__main__":
    main()
