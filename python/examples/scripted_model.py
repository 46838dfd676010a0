"""A local stand-in for a model, so that the examples need no API key. It speaks OpenAI's two APIs for chat."""

import json
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from uuid import uuid4

MODEL = "gpt-4o-mini"
API_KEY = "not-needed"

Json = dict[str, Any]


def say(text: str) -> Json:
    return {"content": text}


def call(tool: str, /, **arguments: object) -> Json:
    return {"content": None, "tool_calls": [{"type": "function", "function": {"name": tool, "arguments": json.dumps(arguments)}}]}


class Script:
    """Each phrase has its replies, in order. A request gets the next reply of the first phrase that its first message holds."""

    def __init__(self, replies: Mapping[str, Sequence[Json]]) -> None:
        self.left = {phrase: list(each) for phrase, each in replies.items()}
        self._calls = 0
        self._lock = threading.Lock()

    def answer(self, request: Json) -> Json:
        opening = json.dumps(request["messages"][0].get("content"), ensure_ascii=False)
        with self._lock:
            replies = next((each for phrase, each in self.left.items() if each and phrase in opening), None)
            if replies is None:
                raise LookupError(f"The script has no reply for {opening[:300]}")
            reply = replies.pop(0)
            self._calls += 1
            number = self._calls
        calls = [{"id": f"call_{number}_{at}", **each} for at, each in enumerate(reply.get("tool_calls", []))]
        offered = [tool["function"]["name"] for tool in request.get("tools") or []]
        if unknown := [each["function"]["name"] for each in calls if each["function"]["name"] not in offered]:
            raise LookupError(f"The script calls {unknown}, but the request offers {offered}")
        message = {"role": "assistant", **reply, **({"tool_calls": calls} if calls else {})}
        return {
            "id": f"chatcmpl-{uuid4().hex[:12]}",
            "object": "chat.completion",
            "created": 0,
            "model": request["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": "tool_calls" if calls else "stop"}],
            # The counts differ from call to call, so a total shows whether one was missed or counted twice.
            "usage": {"prompt_tokens": 100 * number, "completion_tokens": 10 * number, "total_tokens": 110 * number},
        }


def as_stream(completion: Json) -> str:
    choice = completion["choices"][0]
    delta = dict(choice["message"])
    if "tool_calls" in delta:
        delta["tool_calls"] = [{"index": at, **each} for at, each in enumerate(delta["tool_calls"])]
    head = {**completion, "object": "chat.completion.chunk", "usage": None}
    chunks = [
        {**head, "choices": [{"index": 0, "delta": delta, "finish_reason": None}]},
        {**head, "choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]},
        {**head, "choices": [], "usage": completion["usage"]},
    ]
    return "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks) + "data: [DONE]\n\n"


def as_chat_request(request: Json) -> Json:
    """What the script reads of a request to the Responses API."""
    opening = request.get("instructions") or request["input"]
    first = opening[0] if isinstance(opening, list) else {"content": opening}
    return {**request, "messages": [first], "tools": [{"function": tool} for tool in request.get("tools") or []]}


def as_response(completion: Json, request: Json) -> Json:
    message, usage = completion["choices"][0]["message"], completion["usage"]
    number = completion["id"].removeprefix("chatcmpl-")
    text = {"type": "output_text", "text": message["content"], "annotations": []}
    items = [
        {"type": "function_call", "id": f"fc_{each['id']}", "call_id": each["id"], **each["function"]}
        for each in message.get("tool_calls", [])
    ] or [{"type": "message", "id": f"msg_{number}", "role": "assistant", "content": [text]}]
    return {
        "id": f"resp_{number}",
        "object": "response",
        "created_at": 0,
        "status": "completed",
        "model": completion["model"],
        "instructions": request.get("instructions"),
        "tools": request.get("tools") or [],
        "tool_choice": "auto",
        "parallel_tool_calls": True,
        "output": [{**item, "status": "completed"} for item in items],
        "usage": {
            "input_tokens": usage["prompt_tokens"],
            "input_tokens_details": {"cached_tokens": 0},
            "output_tokens": usage["completion_tokens"],
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": usage["total_tokens"],
        },
    }


def as_response_stream(response: Json) -> str:
    events = [("created", {"response": {**response, "status": "in_progress", "output": [], "usage": None}})]
    for at, item in enumerate(response["output"]):
        place = {"output_index": at, "item_id": item["id"]}
        if item["type"] == "message":
            part, place = item["content"][0], {**place, "content_index": 0}
            events.append(("output_item.added", {"output_index": at, "item": {**item, "content": []}}))
            events.append(("content_part.added", {**place, "part": {**part, "text": ""}}))
            events.append(("output_text.delta", {**place, "delta": part["text"], "logprobs": []}))
        else:
            events.append(("output_item.added", {"output_index": at, "item": {**item, "arguments": ""}}))
            events.append(("function_call_arguments.delta", {**place, "delta": item["arguments"]}))
        events.append(("output_item.done", {"output_index": at, "item": item}))
    events.append(("completed", {"response": response}))
    numbered = [{"type": f"response.{kind}", "sequence_number": at, **fields} for at, (kind, fields) in enumerate(events)]
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in numbered)


@contextmanager
def scripted_model(replies: Mapping[str, Sequence[Json]]) -> Iterator[str]:
    """Serves the replies on loopback, and gives the base URL. It is an error if some are left over."""
    script = Script(replies)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            is_responses_api = self.path.endswith("/responses")
            try:
                completion = script.answer(as_chat_request(request) if is_responses_api else request)
            except LookupError as error:
                return self.reply(400, "application/json", json.dumps({"error": {"message": str(error)}}))
            body, stream = (as_response(completion, request), as_response_stream) if is_responses_api else (completion, as_stream)
            if request.get("stream"):
                return self.reply(200, "text/event-stream", stream(body))
            return self.reply(200, "application/json", json.dumps(body))

        def reply(self, status: int, kind: str, text: str) -> None:
            body = text.encode()
            self.send_response(status)
            self.send_header("content-type", kind)
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()
    if unused := [phrase for phrase, left in script.left.items() if left]:
        raise RuntimeError(f"The script still has replies for {unused}")
