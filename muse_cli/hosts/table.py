"""The coding agents that muse works inside: one record of facts for each, and no logic."""

from muse_cli import PROGRAM
from muse_cli.hosts.facts import Hooks, Host, Instructions, Server, UserFiles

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
        own_memory="projects/{project}/memory/MEMORY.md",
    ),
    block_files=("CLAUDE.md", ".claude/CLAUDE.md"),
    new_block_file="CLAUDE.md",
    hooks=Hooks(
        ".claude/settings.json",
        "grouped",
        {**_COMMON_EVENTS, "edit": "PreToolUse"},
        stop_reply=(),
        off_switch=(("disableAllHooks",), True),
        edit_tools="Edit|Write|MultiEdit|NotebookEdit",
        local_path=".claude/settings.local.json",
        allow_rule="Bash(muse {} *)",
    ),
    server=Server((".mcp.json",)),
    user_files=UserFiles("settings.json", "../.claude.json", "skills"),
    side_block_file=".claude/rules/muse.md",
    transcripts="projects/",
    brief_lands="conversation",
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
    hooks=Hooks(
        ".codex/hooks.json",
        "grouped",
        {**_COMMON_EVENTS, "edit": "PreToolUse"},
        edit_tools="apply_patch",
    ),
    user_files=UserFiles("hooks.json", "config.toml"),
    transcripts="sessions/",
    server=Server((".codex/config.toml",), "mcp_servers"),
    brief_lands="conversation",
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
    user_files=UserFiles("settings.json", "settings.json"),
    transcripts="tmp/",
    server=Server((".gemini/settings.json",), allows_comments=True),
    brief_lands="conversation",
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
        {"type": "local", "command": [PROGRAM, "mcp"]},
        allows_comments=True,
    ),
    user_files=UserFiles("plugins/muse.js", "opencode.json"),
    transcripts="~/.local/share/opencode/",
    brief_lands="system",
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
        (".cursor/mcp.json",), entry={"type": "stdio", "command": PROGRAM, "args": ["mcp"]}
    ),
    user_files=UserFiles("hooks.json", "mcp.json"),
    transcripts="projects/",
    brief_lands="conversation",
    after_compaction="prompt",
    shell_output_bytes=None,
    awaits_start=False,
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
            "prompt": "userPromptTransformed",
            "edit": "preToolUse",
            "compact": "preCompact",
            "stop": "agentStop",
            "end": "sessionEnd",
        },
        reply="additionalContext",
        timeout_key="timeoutSec",
        edit_tools="edit|create|apply_patch|str_replace_editor",
        is_versioned=True,
    ),
    server=Server((".github/mcp.json",)),
    user_files=UserFiles("hooks/muse.json", "mcp-config.json"),
    transcripts="session-state/",
    brief_lands="conversation",
    after_compaction="prompt",
    shell_output_bytes=20_480,
    awaits_start=False,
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
    user_files=UserFiles(f"~/{GOOSE_PLUGIN}/hooks/hooks.json", f"~/{GOOSE_PLUGIN}/.mcp.json"),
    brief_lands="system",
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
