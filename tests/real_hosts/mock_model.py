"""A model on loopback that speaks to every client, and keeps their requests."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

# In a form that every client accepts.
SUMMARY = "<state_snapshot>\n## Objective\nThe user said hello.\n</state_snapshot>"


class Answer(NamedTuple):
    """Some words, or a shell command for the host to run."""

    command: str = ""
    context_tokens: int = 100  # a large number makes the host compact
    words: str = "ok"
    tool: tuple = ()  # any other tool's name and arguments

    def call(self, shell, arguments):
        return self.tool or ((shell, arguments) if self.command else ())


class MockModel(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.turns = []  # the requests that offer tools, as against those for a title or summary
        self.asides = []
        self.script = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def answer(self, request):
        is_turn = bool(request.get("tools")) and "<template>" not in json.dumps(request)
        (self.turns if is_turn else self.asides).append(json.dumps(request, ensure_ascii=False))
        if not is_turn:
            return Answer(words=SUMMARY)
        return self.script.pop(0) if self.script else Answer()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if "countTokens" in self.path or "count_tokens" in self.path:
            counts = {"totalTokens": 100, "input_tokens": 100}
            return self.send("application/json", json.dumps(counts))
        answer, call_id = self.server.answer(request), f"call{len(self.server.turns)}"
        if ":generateContent" in self.path:
            return self.send("application/json", json.dumps(_gemini(answer, call_id)[0]))
        if "/messages" in self.path:
            events = (
                f"event: {one['type']}\ndata: {json.dumps(one)}\n\n"
                for one in _messages(answer, call_id)
            )
            return self.send("text/event-stream", "".join(events))
        if any(
            one.get("function", {}).get("name") == "shell" for one in request.get("tools") or ()
        ):
            answer = answer._replace(tool=answer.call("shell", {"command": answer.command}))
        dialects = {"responses": _responses, "completions": _chat}
        events = dialects.get(self.path.rpartition("/")[2], _gemini)(answer, call_id)
        return self.send(
            "text/event-stream", "".join(f"data: {json.dumps(one)}\n\n" for one in events)
        )

    def send(self, kind, text):
        self.send_response(200)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


def _responses(answer, call_id):
    item = {
        "type": "message",
        "role": "assistant",
        "content": [{"type": "output_text", "text": answer.words}],
    }
    if call := answer.call("exec_command", {"cmd": answer.command, "login": False}):
        name, arguments = call
        item = {
            "type": "function_call",
            "call_id": call_id,
            "name": name,
            "arguments": json.dumps(arguments),
        }
        if isinstance(arguments, str):
            item = {
                "type": "custom_tool_call",
                "call_id": call_id,
                "name": name,
                "input": arguments,
            }
    tokens = answer.context_tokens
    usage = {"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1}
    return [
        {"type": "response.created", "response": {"id": call_id}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": call_id, "usage": usage}},
    ]


def _chat(answer, call_id):
    delta, reason = {"content": answer.words}, "stop"
    if call := answer.call("bash", {"command": answer.command, "description": "work"}):
        function = {"name": call[0], "arguments": json.dumps(call[1])}
        delta = {
            "tool_calls": [{"index": 0, "id": call_id, "type": "function", "function": function}]
        }
        reason = "tool_calls"
    choice = {"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": reason}
    usage = {"prompt_tokens": answer.context_tokens, "completion_tokens": 1}
    return [{"id": call_id, "choices": [choice], "usage": usage}]


def _gemini(answer, _call_id):
    part = {"text": answer.words}
    if answer.command:
        part = {"functionCall": {"name": "run_shell_command", "args": {"command": answer.command}}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return [
        {"candidates": [candidate], "usageMetadata": {"promptTokenCount": answer.context_tokens}}
    ]


def _messages(answer, call_id):
    block, reason = {"type": "text", "text": ""}, "end_turn"
    delta = {"type": "text_delta", "text": answer.words}
    if call := answer.call("Bash", {"command": answer.command}):
        block, reason = (
            {"type": "tool_use", "id": call_id, "name": call[0], "input": {}},
            "tool_use",
        )
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    usage = {"input_tokens": answer.context_tokens, "output_tokens": 1}
    message = {
        "id": call_id,
        "type": "message",
        "role": "assistant",
        "model": "mock",
        "content": [],
    }
    return [
        {"type": "message_start", "message": {**message, "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]
