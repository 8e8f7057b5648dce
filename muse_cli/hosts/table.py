"""The coding agents that muse works inside: one record of facts for each, and no logic."""

from typing import Any, NamedTuple

EVENTS = ("start", "prompt", "compact", "stop", "end")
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


class Hooks(NamedTuple):
    """How a host is told to run `muse hook`, and what it takes as an answer."""

    path: str
    layout: str  # grouped (handlers in matcher groups), flat, or plugin (JavaScript)
    events: dict[str, str]  # the host's name for each of EVENTS that it has
    # Where text for the model goes: `nested` in hookSpecificOutput, `file`, or under this key.
    reply: str = "nested"
    consent_key: str = ""  # set to true beside a reminder, to let the prompt through
    stop_reply: tuple[tuple[str, str], ...] = (("decision", "block"), ("reason", "{}"))
    handler: tuple[tuple[str, str], ...] = (("type", "command"),)
    timeout_key: str = "timeout"
    ticks_per_second: int = 1
    is_versioned: bool = False  # the file needs "version": 1
    allows_comments: bool = False
    off_switch: tuple[tuple[str, ...], bool] = ((), False)  # keys, and the value that stops hooks


class Server(NamedTuple):
    """Where a host looks for MCP servers."""

    paths: Slot
    key: str = "mcpServers"
    entry: dict[str, Any] = {"command": "muse", "args": ["mcp"]}  # noqa: RUF012 (never changed)
    allows_comments: bool = False


class Host(NamedTuple):
    name: str
    title: str
    instructions: Instructions
    block_files: Slot  # muse's block goes in the first that exists
    new_block_file: str  # or else in this one
    hooks: Hooks
    server: Server
    brief_lands: str  # system (in the system prompt) or conversation (before the first prompt)
    reminder_lands: str  # prompt (right after it), or turn (in a message of its own)
    # How the brief outlives a compaction: `start` fires again, the next `prompt` brings it, the
    # `transcript` shows when the next prompt must, or it is `kept` outside the conversation.
    after_compaction: str
    shell_output_bytes: int | None  # of a command's output, the model sees at most this much
    shell_knows_session: bool = True  # the agent's commands are told the conversation's id
    skills: str = ".agents/skills"
    steps: tuple[str, ...] = ()  # what is left to the user after `muse install`


_COMMON_EVENTS = {
    "start": "SessionStart",
    "prompt": "UserPromptSubmit",
    "compact": "PreCompact",
    "stop": "Stop",
    "end": "SessionEnd",
}
GOOSE_PLUGIN = ".agents/plugins/muse"
GOOSE_HINTS = ".goosehints"
# In .muse/.local/, for a host whose hooks cannot inject.
BRIEF_FILE = "goose-brief.md"
REMINDER_FILE = "goose-reminder.md"

_CLAUDE = Host(
    name="claude",
    title="Claude Code",
    instructions=Instructions(
        global_files=((".claude/CLAUDE.md",),),
        project_files=(
            ("CLAUDE.md",),
            (".claude/CLAUDE.md",),
            (".claude/rules/**/*.md",),
            ("CLAUDE.local.md",),
        ),
        above_repository=True,
        import_depth=4,
        strips_comments=True,
        file_bytes=4 << 20,
    ),
    block_files=("CLAUDE.md", ".claude/CLAUDE.md"),
    new_block_file="CLAUDE.md",
    hooks=Hooks(
        ".claude/settings.json", "grouped", _COMMON_EVENTS, off_switch=(("disableAllHooks",), True)
    ),
    server=Server((".mcp.json",)),
    brief_lands="conversation",
    reminder_lands="prompt",
    after_compaction="start",
    shell_output_bytes=30_000,
    skills=".claude/skills",
    steps=("Start a new session, and trust this folder if it asks.",),
)
_CODEX = Host(
    name="codex",
    title="Codex",
    instructions=Instructions(
        global_files=((".codex/AGENTS.override.md", ".codex/AGENTS.md"),),
        project_files=(("AGENTS.override.md", "AGENTS.md"),),
        total_bytes=32_768,
    ),
    block_files=("AGENTS.override.md", "AGENTS.md"),
    new_block_file="AGENTS.md",
    hooks=Hooks(".codex/hooks.json", "grouped", _COMMON_EVENTS),
    server=Server((".codex/config.toml",), "mcp_servers"),
    brief_lands="conversation",
    reminder_lands="prompt",
    after_compaction="start",
    shell_output_bytes=40_000,
    steps=("Trust this project, then trust muse's hooks with /hooks. Until then none runs.",),
)
_GEMINI = Host(
    name="gemini",
    title="Gemini CLI",
    instructions=Instructions(
        global_files=((".gemini/GEMINI.md",),),
        project_files=(("GEMINI.md",),),
        import_depth=5,
        names_setting=("context", "fileName"),
    ),
    block_files=("GEMINI.md",),
    new_block_file="GEMINI.md",
    hooks=Hooks(
        ".gemini/settings.json",
        "grouped",
        {
            **_COMMON_EVENTS,
            "prompt": "BeforeAgent",
            "compact": "PreCompress",
            "stop": "AfterAgent",
        },
        stop_reply=(("decision", "deny"), ("reason", "{}")),
        handler=(("name", "muse"), ("type", "command")),
        ticks_per_second=1000,
        off_switch=(("hooksConfig", "enabled"), False),
        allows_comments=True,
    ),
    server=Server((".gemini/settings.json",), allows_comments=True),
    brief_lands="conversation",
    reminder_lands="prompt",
    after_compaction="transcript",
    shell_output_bytes=40_000,
    shell_knows_session=False,
    steps=("Start a new session, and trust this folder if it asks.",),
)
_OPENCODE = Host(
    name="opencode",
    title="OpenCode",
    instructions=Instructions(
        global_files=((".config/opencode/AGENTS.md", ".claude/CLAUDE.md"),),
        project_files=(("AGENTS.md", "CLAUDE.md", "CONTEXT.md"),),
    ),
    block_files=("AGENTS.md", "CLAUDE.md", "CONTEXT.md"),
    new_block_file="AGENTS.md",
    hooks=Hooks(
        ".opencode/plugins/muse.js",
        "plugin",
        {
            "start": "experimental.chat.system.transform",
            "prompt": "chat.message",
            "compact": "experimental.session.compacting",
            "stop": "session.idle",
            "end": "dispose",
        },
        reply="text",
        stop_reply=(("text", "{}"),),
    ),
    server=Server(
        ("opencode.json", "opencode.jsonc"),
        "mcp",
        {"type": "local", "command": ["muse", "mcp"]},
        allows_comments=True,
    ),
    brief_lands="system",
    reminder_lands="prompt",
    after_compaction="start",
    shell_output_bytes=51_200,
    steps=("Restart it, so that it loads the plugin.",),
)
_CURSOR = Host(
    name="cursor",
    title="Cursor",
    instructions=Instructions(
        global_files=(), project_files=(("AGENTS.md",), (".cursor/rules/**/*.mdc",))
    ),
    block_files=("AGENTS.md",),
    new_block_file="AGENTS.md",
    hooks=Hooks(
        ".cursor/hooks.json",
        "flat",
        {
            "start": "sessionStart",
            "prompt": "beforeSubmitPrompt",
            "compact": "preCompact",
            "stop": "stop",
            "end": "sessionEnd",
        },
        reply="additional_context",
        consent_key="continue",
        stop_reply=(("followup_message", "{}"),),
        handler=(),
        is_versioned=True,
    ),
    server=Server(
        (".cursor/mcp.json",), entry={"type": "stdio", "command": "muse", "args": ["mcp"]}
    ),
    brief_lands="conversation",
    reminder_lands="prompt",
    after_compaction="prompt",
    shell_output_bytes=None,
    shell_knows_session=False,
    steps=("Trust this workspace, and start a new conversation.",),
)
_COPILOT = Host(
    name="copilot",
    title="Copilot CLI",
    instructions=Instructions(
        global_files=((".copilot/copilot-instructions.md",),),
        project_files=((".github/copilot-instructions.md",), ("AGENTS.md",), ("CLAUDE.md",)),
        import_depth=4,
    ),
    block_files=("AGENTS.md", ".github/copilot-instructions.md", "CLAUDE.md"),
    new_block_file="AGENTS.md",
    hooks=Hooks(
        ".github/hooks/muse.json",
        "flat",
        {
            "start": "sessionStart",
            "prompt": "userPromptSubmitted",
            "compact": "preCompact",
            "stop": "agentStop",
            "end": "sessionEnd",
        },
        reply="additionalContext",
        timeout_key="timeoutSec",
        is_versioned=True,
    ),
    server=Server((".github/mcp.json",)),
    brief_lands="conversation",
    reminder_lands="prompt",
    after_compaction="prompt",
    shell_output_bytes=20_480,
    steps=("Start a new session, and trust this folder if it asks.",),
)
_GOOSE = Host(
    name="goose",
    title="Goose",
    instructions=Instructions(
        global_files=((".config/goose/AGENTS.md",), (".config/goose/.goosehints",)),
        project_files=(("AGENTS.md",), (GOOSE_HINTS,)),
        import_depth=3,
    ),
    block_files=("AGENTS.md",),
    new_block_file="AGENTS.md",
    hooks=Hooks(
        f"{GOOSE_PLUGIN}/hooks/hooks.json",
        "grouped",
        {event: name for event, name in _COMMON_EVENTS.items() if event != "compact"},
        reply="file",
    ),
    server=Server((f"{GOOSE_PLUGIN}/.mcp.json",)),
    brief_lands="system",
    reminder_lands="turn",
    after_compaction="kept",
    shell_output_bytes=50_000,
    steps=(
        "For reminders, start it in this folder with "
        f"GOOSE_MOIM_MESSAGE_FILE=.muse/.local/{REMINDER_FILE} in its environment.",
    ),
)

HOSTS = {
    host.name: host for host in (_CLAUDE, _CODEX, _GEMINI, _OPENCODE, _CURSOR, _COPILOT, _GOOSE)
}
