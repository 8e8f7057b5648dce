"""Answering what was asked before stdin ended.

The SDK abandons its requests at the end of input. A script that pipes a few in would then get no
answer, and could not know whether a write took place.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import anyio
from mcp import types

_CANCEL = "notifications/cancelled"  # such a request gets no answer
_PATIENCE_SECONDS = 30
_POLL_SECONDS = 0.01


@asynccontextmanager
async def draining(incoming: Any, outgoing: Any) -> AsyncIterator[tuple[Any, Any]]:
    """The same two streams, but the incoming one ends only once every request has its answer."""
    unanswered: set[object] = set()
    to_server, requests = anyio.create_memory_object_stream[Any]()
    answers, from_server = anyio.create_memory_object_stream[Any]()

    async def pass_requests() -> None:
        async with incoming, to_server:
            async for item in incoming:
                message = getattr(item, "message", None)
                if isinstance(message, types.JSONRPCRequest):
                    unanswered.add(str(message.id))
                elif isinstance(message, types.JSONRPCNotification) and message.method == _CANCEL:
                    unanswered.discard(str((message.params or {}).get("requestId")))
                await to_server.send(item)
            with anyio.move_on_after(_PATIENCE_SECONDS):
                while unanswered:
                    await anyio.sleep(_POLL_SECONDS)

    async def pass_answers() -> None:
        async with outgoing, from_server:
            async for item in from_server:
                await outgoing.send(item)
                if isinstance(item.message, types.JSONRPCResponse | types.JSONRPCError):
                    unanswered.discard(str(item.message.id))

    async with anyio.create_task_group() as tasks, answers:
        tasks.start_soon(pass_requests)
        tasks.start_soon(pass_answers)
        yield requests, answers
