"""What muse needs to know of a host. `table` has the facts."""

from typing import Any, NamedTuple

from muse_cli import PROGRAM

EVENTS = ("start", "prompt", "edit", "compact", "stop", "end")
# The tightest limit that any host puts on a hook's text, in UTF-8 bytes.
INJECTION_BYTES = 10_000

# Alternatives, of which a host loads the first that exists. A name may be a glob.
Slot = tuple[str, ...]


class Instructions(NamedTuple):
    """The files that a host sends to the model by itself."""

    global_files: tuple[Slot, ...]  # from the home folder
    project_files: tuple[Slot, ...]  # from each folder down to the working one
    above_repository: bool = False  # whether those folders go on past the top of the repository
    import_depth: int = 0  # how many hops of `@path` it follows
    strips_comments: bool = False
    file_bytes: int | None = None  # a larger file is skipped
    total_bytes: int | None = None  # the project's files together are cut off here
    names_setting: tuple[str, ...] = ()  # the keys in the hook file that rename the project's files
    own_memory: str = ""  # in its home, with {project} for the project's folder there


class Hooks(NamedTuple):
    """How a host is told to run `muse hook`, and what it takes as an answer."""

    path: str
    layout: str  # grouped (handlers in matcher groups), flat, or plugin (JavaScript)
    events: dict[str, str]  # the host's name for each of EVENTS that it has
    # Where text for the model goes: `nested` in hookSpecificOutput, `file`, or under this key.
    reply: str = "nested"
    consent_key: str = ""  # set to true beside a reminder, to let the prompt through
    # With none, the request goes as any other text does, which does not look like an error.
    stop_reply: tuple[tuple[str, str], ...] = (("decision", "block"), ("reason", "{}"))
    handler: tuple[tuple[str, str], ...] = (("type", "command"),)
    timeout_key: str = "timeout"
    ticks_per_second: int = 1
    is_versioned: bool = False  # the file needs "version": 1
    allows_comments: bool = False
    off_switch: tuple[tuple[str, ...], bool] = ((), False)  # keys, and the value that stops hooks
    edit_tools: str = ""  # a pattern of the tools that the `edit` hook runs before
    # The user's own settings for a project, which alone count when the host starts in a subfolder.
    local_path: str = ""
    allow_rule: str = ""  # under permissions.allow, lets the agent run the muse command {}


class Server(NamedTuple):
    """Where a host looks for MCP servers."""

    paths: Slot
    key: str = "mcpServers"
    entry: dict[str, Any] = {"command": PROGRAM, "args": ["mcp"]}  # noqa: RUF012 (never changed)
    allows_comments: bool = False


class UserFiles(NamedTuple):
    """For `--user`. A path starts in the host's own folder or, with `~/`, in the user's."""

    hooks: str
    server: str
    skills: str = "~/.agents/skills"


class Host(NamedTuple):
    name: str
    title: str
    instructions: Instructions
    block_files: Slot  # muse's block goes in the first that exists
    new_block_file: str  # or else in this one
    hooks: Hooks
    server: Server
    user_files: UserFiles
    brief_lands: str  # system (in the system prompt) or conversation (before the first prompt)
    # How the brief outlives a compaction: `start` fires again, the next `prompt` brings it, the
    # `transcript` shows when the next prompt must, or it is `kept` outside the conversation.
    after_compaction: str
    shell_output_bytes: int | None  # of a command's output, the model sees at most this much
    shell_knows_session: bool = True  # the agent's commands are told the conversation's id
    awaits_start: bool = True  # else the first prompt's hook may run before the start's
    skills: str = ".agents/skills"
    side_block_file: str = ""  # takes the block where the usual file would hide the user's own
    transcripts: str = ""  # where they are, as `install` tells the user
    steps: tuple[str, ...] = ()  # what is left to the user after `muse install`
