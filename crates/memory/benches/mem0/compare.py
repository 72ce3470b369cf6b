"""Times adding and searching through our HTTP API, beside mem0ai with local Qdrant.

Usage: python compare.py TODO_BOT_BINARY LOCOMO_JSON

Both get the turns and the questions of one LoCoMo conversation, in turns, and both get their
vectors from one stand-in on loopback. It measures time alone: the vectors mean little.
docs/recall.md says how to run it.
"""

import argparse
import hashlib
import json
import math
import multiprocessing
import os
import random
import re
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlencode

CONVERSATION = "conv-41"
DIMENSIONS = 1536
MODEL = "text-embedding-3-small"
HITS = 10
ROUNDS = 3
TOKEN = "a-token-for-the-benchmark"
PATIENCE_SECONDS = 120
TARGET = 0.5

Item = TypeVar("Item")


@dataclass(frozen=True)
class Turn:
    speaker: str
    text: str


def read_conversation(path: Path) -> tuple[list[Turn], list[str]]:
    samples = [one for one in json.loads(path.read_bytes()) if one["sample_id"] == CONVERSATION]
    if not samples:
        raise SystemExit(f"{path} has no {CONVERSATION}")
    days = samples[0]["conversation"]
    turns = [
        Turn(turn["speaker"], turn["text"])
        for name, day in days.items()
        if re.fullmatch(r"session_\d+", name)
        for turn in day
    ]
    # Category 5 has no answer to find.
    return turns, [qa["question"] for qa in samples[0]["qa"] if qa["category"] != 5]


@cache
def word_vector(word: str) -> list[float]:
    chance = random.Random(hashlib.sha256(word.encode()).digest())
    return [chance.random() - 0.5 for _ in range(DIMENSIONS)]


@cache
def embedding(text: str) -> str:
    """As JSON: the sum of its words' vectors, so that texts with words in common are near."""
    words = re.findall(r"\w+", text.lower()) or [""]
    total = [sum(column) for column in zip(*map(word_vector, words), strict=True)]
    length = math.hypot(*total)
    return json.dumps([round(x / length, 9) for x in total])


class Embedder(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        data = ",".join(
            f'{{"object": "embedding", "index": {n}, "embedding": {embedding(text)}}}'
            for n, text in enumerate([asked] if isinstance(asked, str) else asked)
        )
        body = f'{{"object": "list", "model": "{MODEL}", "data": [{data}]}}'.encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def embedder(texts: Sequence[str]) -> Iterator[str]:
    """Its address. It has a process of its own and the vectors ready, so it slows neither side."""
    for text in texts:
        embedding(text)
    word_vector.cache_clear()
    with ThreadingHTTPServer(("127.0.0.1", 0), Embedder) as server:
        process = multiprocessing.get_context("fork").Process(target=server.serve_forever)
        process.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            process.terminate()
            process.join()


def wait_until(is_done: Callable[[], bool], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_done():
        if time.monotonic() > deadline:
            raise SystemExit(f"gave up waiting for {what}")
        time.sleep(0.2)


class Ours:
    DIALOG = {"user_id": "user", "assistant_id": "benchmark"}

    def __init__(self, port: int) -> None:
        self.connection = HTTPConnection("127.0.0.1", port, timeout=PATIENCE_SECONDS)

    def call(self, method: str, route: str, body: bytes | None = None) -> dict[str, Any]:
        headers = {"Authorization": f"Bearer {TOKEN}"}
        self.connection.request(method, f"/api/memory/{route}", body, headers)
        response = self.connection.getresponse()
        answer: dict[str, Any] = json.load(response)
        if response.status != 200:
            raise SystemExit(f"{route} answered {response.status}: {answer}")
        return answer

    def context(self, **wanted: object) -> dict[str, Any]:
        return self.call("GET", f"context?{urlencode(self.DIALOG | wanted)}")

    def add(self, turn: Turn) -> None:
        message = {"role": "user", "name": turn.speaker, "content": turn.text}
        self.call("POST", "messages", json.dumps(self.DIALOG | {"messages": [message]}).encode())

    def search(self, question: str) -> None:
        found = self.context(query=question, rag_top_k=HITS, recent=0, include_summary="false")
        if not found["messages"]:
            raise SystemExit(f"we found nothing for: {question}")


@contextmanager
def ours(binary: Path, folder: Path, embedder_url: str) -> Iterator[Ours]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ} | {
        "TG_DATA_DIR": str(folder / "data"),
        "TG_HTTP_ADDR": f"127.0.0.1:{port}",
        "TG_API_TOKEN": TOKEN,
        "TG_API_REQUESTS_PER_MINUTE": "0",
        "TG_EMBEDDING_BASE_URL": embedder_url,
        "TG_EMBEDDING_MODEL": MODEL,
    }
    bot = subprocess.Popen([binary, "serve"], cwd=folder, env=settings, stdin=subprocess.DEVNULL)

    def is_listening() -> bool:
        if bot.poll() is not None:
            raise SystemExit(f"{binary} ended with {bot.returncode}")
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    try:
        wait_until(is_listening, "the server to start")
        yield Ours(port)
    finally:
        bot.terminate()
        bot.wait()


class Theirs:
    def __init__(self, folder: Path, embedder_url: str) -> None:
        # mem0 reads these as it is imported.
        os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=str(folder), NO_PROXY="127.0.0.1")
        from mem0 import Memory

        server = {"api_key": "none", "openai_base_url": embedder_url}
        store = {"path": str(folder / "qdrant"), "embedding_model_dims": DIMENSIONS}
        self.memory = Memory.from_config(
            {
                "embedder": {"provider": "openai", "config": server | {"model": MODEL}},
                # It must be configured, but with infer=False it is never called.
                "llm": {"provider": "openai", "config": server},
                "vector_store": {"provider": "qdrant", "config": store},
                "history_db_path": str(folder / "history.db"),
            }
        )

    def add(self, turn: Turn) -> None:
        message = {"role": "user", "name": turn.speaker, "content": turn.text}
        self.memory.add([message], user_id="user", infer=False)

    def search(self, question: str) -> None:
        if not self.memory.search(question, filters={"user_id": "user"}, top_k=HITS)["results"]:
            raise SystemExit(f"mem0 found nothing for: {question}")


def in_turns(items: Sequence[Item], *sides: Callable[[Item], None]) -> list[list[float]]:
    """Each side's times in milliseconds. Which goes first alternates."""
    times: list[list[float]] = [[] for _ in sides]
    for n, item in enumerate(items):
        for side, own in list(zip(sides, times, strict=True))[:: -1 if n % 2 else 1]:
            start = time.perf_counter()
            side(item)
            own.append((time.perf_counter() - start) * 1000)
    return times


def report(name: str, times: list[list[float]]) -> float:
    """Prints a row, and returns our median as a share of mem0's."""
    medians = [statistics.median(one) for one in times]
    highs = [statistics.quantiles(one, n=20)[-1] for one in times]
    cells = (f"{p50:8.1f} {p95:8.1f}" for p50, p95 in zip(medians, highs, strict=True))
    print(f"{name:8} {len(times[0]):6}", *cells, f"{medians[0] / medians[1]:6.2f}")
    return medians[0] / medians[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="a built todo_bot")
    parser.add_argument("locomo", type=Path, help=f"a LoCoMo file that has {CONVERSATION}")
    arguments = parser.parse_args()
    turns, questions = read_conversation(arguments.locomo)
    with (
        tempfile.TemporaryDirectory() as scratch,
        embedder([turn.text for turn in turns] + questions) as url,
    ):
        folder = Path(scratch)
        # Under root, Postgres runs as another user, who must be able to pass through.
        folder.chmod(0o711)
        with ours(arguments.binary.resolve(), folder, url) as we:
            they = Theirs(folder / "mem0", url)
            adding = in_turns(turns, we.add, they.add)
            wait_until(lambda: we.context(recent=0)["pending"] == 0, "our embeddings")
            searching = in_turns(questions * ROUNDS, we.search, they.search)
    print(f"\n{CONVERSATION}, beside mem0ai {version('mem0ai')}; times in ms")
    print("          calls  our p50  our p95 mem0 p50 mem0 p95  share")
    report("add", adding)
    share = report("search", searching)
    print(f"Search in {TARGET} of mem0's time: {'met' if share <= TARGET else 'missed'}")


if __name__ == "__main__":
    main()
