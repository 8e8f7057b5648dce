"""The server on stdio, and the one place where a tool's failure is reported."""

import sys
import traceback
from pathlib import Path
from typing import Any

import anyio
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from muse_cli import __version__
from muse_cli.errors import MuseError, nearest
from muse_cli.hosts.handovers import present_id
from muse_cli.mcp_server.arguments import checked_arguments
from muse_cli.mcp_server.draining import draining
from muse_cli.mcp_server.request import Request
from muse_cli.mcp_server.results import bounded
from muse_cli.mcp_server.tools import INSTRUCTIONS, TOOLS, Tool
from muse_cli.store import clock
from muse_cli.store.caller import name_command
from muse_cli.store.host_session import host_session_id
from muse_cli.store.workspace import open_workspace
from muse_cli.text.safe import shorten

# Where a command's way out is not a tool's.
_HINTS = {
    "no-workspace": "Run `muse init` in the project, or start the server with --project-root DIR.",
    "ambiguous-role": "Name your role in the call, or call muse_resume with it first.",
    "not-yours": "Name its receiver as the role.",
}


def serve(start: Path) -> None:
    """Until stdin ends. The workspace is looked for at each call, so it need not exist yet."""
    anyio.run(_Session(start).run)


class _Session:
    def __init__(self, start: Path) -> None:
        self._start = start
        self._started = clock.now().timestamp()
        self._resumed: dict[str, str] = {}
        # Calls run in a thread, so that a ping is answered meanwhile, but one at a time, in order.
        self._turns = anyio.Lock()

    async def run(self) -> None:
        server: Server[Any] = Server(
            "muse",
            version=__version__,
            instructions=INSTRUCTIONS,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
        )
        async with stdio_server() as streams, draining(*streams) as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    async def _list_tools(self, *_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_described(tool) for tool in TOOLS.values()])

    async def _call_tool(
        self, _: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if call.name not in TOOLS:
            cause = f"there is no tool {shorten(call.name, 60)!r}"
            raise MCPError(
                types.INVALID_PARAMS, f"{cause}. The nearest is {nearest(call.name, TOOLS)[0]}."
            )
        async with self._turns:
            text, failed = await anyio.to_thread.run_sync(self._answer, call)
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)

    def _answer(self, call: types.CallToolRequestParams) -> tuple[str, bool]:
        try:
            tool = TOOLS[call.name]
            arguments = checked_arguments(tool, call.arguments or {})
            workspace = open_workspace(self._start)
            request = Request(
                workspace,
                clock.now(),
                _host_id(call) or present_id(workspace, host_session_id(), self._started),
                self._resumed,
            )
            name_command([tool.name, *map(str, arguments.values())][:2], request.host_id)
            text = tool.handler(request, **arguments)
            return bounded(text, [notice.message for notice in workspace.notices]), False
        except MuseError as error:
            text = f"{error.message}\n{_HINTS.get(error.code, error.hint)}"
        except OSError as error:
            text = f"{error}\nMend the cause, then repeat the call."
        except Exception as error:
            traceback.print_exc(file=sys.stderr)
            text = f"{type(error).__name__}: {error}\nThis is a bug in muse; its stderr has more."
        return bounded(f"error: {text}".rstrip(), []), True


def _described(tool: Tool) -> types.Tool:
    """Without the hints, a client must assume that a tool destroys data and uses the network."""
    hints = (
        types.ToolAnnotations(read_only_hint=True)
        if tool.reads_only
        else types.ToolAnnotations(destructive_hint=False, open_world_hint=False)
    )
    return types.Tool(
        name=tool.name, description=tool.description, input_schema=tool.schema, annotations=hints
    )


def _host_id(call: types.CallToolRequestParams) -> str:
    """Codex names the conversation in each call. Claude Code only does so in the environment."""
    turn = dict(call.meta or {}).get("x-codex-turn-metadata")
    named = turn.get("session_id") if isinstance(turn, dict) else None
    return named if named and isinstance(named, str) else ""
