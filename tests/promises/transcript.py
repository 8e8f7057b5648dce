"""Shell sessions kept as text: a `$ ` line is run, and the lines under it are what it printed."""

import re

_STEP = "<step>"
_SETUP = """exec 2>&1
at() { export MUSE_NOW="$1" GIT_AUTHOR_DATE="$1:00+00:00" GIT_COMMITTER_DATE="$1:00+00:00"; }
"""


def replay(project, transcript):
    """The transcript as it comes out today. Commands go on in lines that start with `> `."""
    opening, *steps = re.split(r"^(?=\$ )", transcript, flags=re.M)
    commands = [re.match(r"\$ .*\n(?:> .*\n)*", step)[0] for step in steps]
    script = "".join(
        f"echo '{_STEP}'\n{re.sub(r'(?m)^[$>] ', '', command)}"
        'code=$?; [ $code = 0 ] || echo "[exit $code]"\n'
        for command in commands
    )
    printed = project.run(["bash", "-c", _SETUP + script], TZ="UTC").stdout
    printed = re.sub(r"(<!-- muse:\w+) \w{12}", r"\1 MARK", printed)  # it has the time
    outputs = printed.replace(str(project.root), "/shop").split(f"{_STEP}\n")[1:]
    return opening + "".join(map(str.__add__, commands, outputs))
