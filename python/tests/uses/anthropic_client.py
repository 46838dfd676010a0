"""Calls Anthropic's client, which writes spans of its own, with and without streaming."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from anthropic import Anthropic

TEXT = {"type": "text", "text": "Found it."}
MESSAGE = {"id": "msg", "type": "message", "role": "assistant", "model": "m", "usage": {"input_tokens": 100, "output_tokens": 10}}
EVENTS = {
    "message_start": {"message": {**MESSAGE, "content": []}},
    "content_block_start": {"index": 0, "content_block": TEXT},
    "content_block_stop": {"index": 0},
    "message_stop": {},
}


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        is_streamed = json.loads(self.rfile.read(int(self.headers["content-length"]))).get("stream")
        stream = "".join(f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n" for kind, fields in EVENTS.items())
        self.send_response(200)
        self.send_header("content-type", "text/event-stream" if is_streamed else "application/json")
        self.end_headers()
        self.wfile.write((stream if is_streamed else json.dumps({**MESSAGE, "content": [TEXT]})).encode())


server = HTTPServer(("127.0.0.1", 0), Model)
threading.Thread(target=server.serve_forever, daemon=True).start()
client = Anthropic(base_url=f"http://127.0.0.1:{server.server_port}", api_key="not-needed")
client.messages.create(model="m", max_tokens=99, messages=[{"role": "user", "content": "plain"}])
with client.messages.stream(model="m", max_tokens=99, messages=[{"role": "user", "content": "streamed"}]) as reply:
    reply.until_done()
