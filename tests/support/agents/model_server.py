"""An OpenAI-style model on a loopback port.

    with ModelServer(ToolCall("bash", {"command": "date"}), "It is noon.") as model:
        ...  # point an agent at model.url, with the key API_KEY
        assert "date" in model.prompts[0]

Each request takes the next step, and the last step repeats. A plain string is a `Completion`.
"""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MODEL = "stub-1"
API_KEY = "stand-in-key"
USAGE = {"prompt_tokens": 11, "completion_tokens": 7, "total_tokens": 18}


@dataclass
class Completion:
    text: str | None
    finish_reason: str = "stop"
    refusal: str | None = None


@dataclass
class ToolCall:
    name: str
    arguments: dict = field(default_factory=dict)
    text: str | None = None  # what the model says first


@dataclass
class Error:
    status: int
    message: str = "scripted failure"


@dataclass
class Raw:
    body: bytes
    status: int = 200


class Hang:
    """No answer while the server lives."""


class ModelServer:
    def __init__(self, *steps):
        self.requests = []  # the JSON bodies that carried the right key
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self.script(*steps or ["ok"])

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def script(self, *steps):
        with self._lock:
            self._steps = [Completion(step) if isinstance(step, str) else step for step in steps]

    @property
    def table(self):
        """The keys of an `[agents.NAME]` table for this model."""
        return {"type": "openai", "base_url": self.url, "model": MODEL, "api_key": API_KEY}

    @property
    def prompts(self):
        """For each request, the text of its user messages."""
        return [_text_of(request, "user") for request in self.requests]

    @property
    def tool_results(self):
        """The text of the tool messages in the last request."""
        return _text_of(self.requests[-1], "tool")

    @property
    def tools(self):
        """The names of the tools that the last request offered."""
        return [tool["function"]["name"] for tool in self.requests[-1].get("tools", [])]

    def _take(self, request):
        with self._lock:
            self.requests.append(request)
            return self._steps.pop(0) if len(self._steps) > 1 else self._steps[0]


def _text_of(request, role):
    contents = [message["content"] for message in request["messages"] if message["role"] == role]
    return "\n".join(
        content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
        for content in contents
    )


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        model = self.server.model
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path != "/v1/chat/completions":
            step = Error(404, "no such route")
        elif self.headers["Authorization"] != f"Bearer {API_KEY}":
            step = Error(401, "Incorrect API key provided")
        else:
            step = model._take(request)
        match step:
            case Hang():
                model._closing.wait()
            case Raw(body, status):
                self._send(status, "text/html", body)
            case Error(status, message):
                self._send_json(status, {"error": {"message": message, "type": "error"}})
            case Completion(text, finish_reason, refusal):
                self._complete(request, {"content": text, "refusal": refusal}, finish_reason)
            case ToolCall(name, arguments, text):
                function = {"name": name, "arguments": json.dumps(arguments)}
                call = {
                    "index": 0,
                    "id": f"call_{len(model.requests)}",
                    "type": "function",
                    "function": function,
                }
                self._complete(request, {"content": text, "tool_calls": [call]}, "tool_calls")

    def _complete(self, request, message, finish_reason):
        message = {"role": "assistant", **message}
        head = {"id": "chatcmpl-1", "created": 1, "model": request["model"]}
        if not request.get("stream"):
            choice = {"index": 0, "message": message, "finish_reason": finish_reason}
            self._send_json(200, {**head, "object": "chat.completion", "choices": [choice], "usage": USAGE})
            return
        chunks = [
            {"choices": [{"index": 0, "delta": message, "finish_reason": None}]},
            {"choices": [{"index": 0, "delta": {}, "finish_reason": finish_reason}], "usage": USAGE},
        ]
        events = [json.dumps({**head, "object": "chat.completion.chunk", **chunk}) for chunk in chunks]
        self._send(200, "text/event-stream", "".join(f"data: {data}\n\n" for data in [*events, "[DONE]"]).encode())

    def _send_json(self, status, body):
        self._send(status, "application/json", json.dumps(body).encode())

    def _send(self, status, content_type, body):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
