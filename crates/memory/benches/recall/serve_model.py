"""Serves a sentence-transformers model on loopback, as an OpenAI-compatible /v1/embeddings.

Usage: python serve_model.py CACHE_FILE [PORT]

For the benchmark only. Vectors are kept in CACHE_FILE, so each text is embedded once.
"""

import json
import sqlite3
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from sentence_transformers import SentenceTransformer

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

model = SentenceTransformer(MODEL, device="cpu")
cache = sqlite3.connect(sys.argv[1], check_same_thread=False)
cache.execute("CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector TEXT)")
one_at_a_time = threading.Lock()


def cached(text: str) -> list[float] | None:
    row = cache.execute("SELECT vector FROM vectors WHERE text = ?", (text,)).fetchone()
    return json.loads(row[0]) if row else None


def embed(texts: list[str]) -> list[list[float] | None]:
    with one_at_a_time, cache:
        new = [text for text in set(texts) if cached(text) is None]
        for text, vector in zip(new, model.encode(new) if new else [], strict=True):
            cache.execute("INSERT INTO vectors VALUES (?, ?)", (text, json.dumps(vector.tolist())))
        return [cached(text) for text in texts]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if request["model"] != MODEL:
            return self.reply(404, {"error": {"message": f"only {MODEL} is served"}})
        vectors = enumerate(embed(request["input"]))
        self.reply(200, {"data": [{"index": n, "embedding": vector} for n, vector in vectors]})

    def reply(self, status: int, answer: object) -> None:
        body = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


port = int(sys.argv[2]) if len(sys.argv) > 2 else 8091
server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
print(f"serving {MODEL} at http://127.0.0.1:{port}/v1", flush=True)
server.serve_forever()
