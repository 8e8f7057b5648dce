"""The results of `init`, `role add` and `allow`, as text."""

from muse_cli.memory.findings import finding_line
from muse_cli.setup.init import Allowed, NewRole, Setup
from muse_cli.text.safe import count, shell_word

_GIT = {
    "committed": "The memory will be committed with your code. `muse init --private` keeps it out.",
    "ignored": "git ignores the memory, so it will not be committed.",
    "tracked": "git already tracks the memory. To stop: git rm -r --cached .muse memory",
    "none": "This is not a git repository, so the memory will not be committed.",
}


def setup_text(setup: Setup) -> str:
    lines = [f"Workspace: {setup.root}"]
    lines += [f"{change.action.capitalize()} {change.path}" for change in setup.changes]
    lines += [
        f"Found {one.what} ({count(one.files, 'file')}): {', '.join(one.globs)}"
        for one in setup.found
    ]
    if setup.found:
        lines.append(
            "They are read where they are. To leave one out, edit `sources` in the config."
        )
    if setup.is_team:
        lines.append("Each branch now writes its own log. Commit .muse/config.toml.")
    found = f"{count(setup.logs, 'log')}, {count(setup.open_items, 'open item')}"
    lines.append(
        f"Roles: {', '.join(setup.roles)}. Found {found}, {count(len(setup.findings), 'L0 fault')}."
    )
    lines += map(finding_line, setup.findings)
    if any(finding.code != "ahead" for finding in setup.findings):
        lines.append("Mend them with: muse l0 check --fix")
    role = shell_word(setup.default_role or setup.roles[0])
    lines += [
        _GIT[setup.git],
        f"Next: `muse resume {role}`, and `muse install git claude` (or your agent) for the hooks.",
    ]
    return "\n".join(lines)


def new_role_text(new: NewRole) -> str:
    return f"Created {new.path}. Start with: muse resume {shell_word(new.role)}"


def allowed_text(allowed: Allowed) -> str:
    if not allowed.allowed:
        return "This workspace may use nothing outside its repository."
    paths = "".join(f"\n  {path}" for path in allowed.allowed)
    return f"This workspace may use (stored in {allowed.stored_in}):{paths}"
