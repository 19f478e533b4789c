"""Times whole runs of the clipslop binary, each a new process on a seeded home.

usage: bench_commands.py BINARY
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
RUNS = 50
# macOS counts resident memory in bytes, Linux in kibibytes.
BYTES_PER_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class InstantModel(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["content-length"]))
        message = {"content": "Thanks for letting me know, I will take a look at it."}
        body = json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode()
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


def run_once(command: list[str]) -> tuple[float, int]:
    """Returns the milliseconds from start to exit, and the peak memory in bytes."""
    started = time.perf_counter()
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    elapsed = (time.perf_counter() - started) * 1000
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 3):
        sys.exit(f"exit status {process.returncode}: {' '.join(command)}")
    return elapsed, usage.ru_maxrss * BYTES_PER_RSS_UNIT


def report(label: str, commands: list[list[str]]) -> None:
    times, sizes = zip(*map(run_once, commands))
    print(f"{label:<52}{statistics.median(times):6.1f} ms{max(sizes) / 1e6:7.1f} MB")


def main(binary: str, folder: str, port: int) -> None:
    clipslop = [binary, "--home", f"{folder}/home"]
    run_once([*clipslop, "provider", "add", "openAICompatible", "--model=m", f"--base-url=http://127.0.0.1:{port}"])
    small, thread, draft = (FIXTURES / "timing" / name for name in ("small", "ru-thread", "big-draft"))
    recording = max(FIXTURES.glob("recordings/*.json"), key=lambda path: path.stat().st_size)
    cases = {
        "dry-run, small": ["dry-run", f"{small}.json"],
        "dry-run, big-draft": ["dry-run", f"{draft}.json"],
        "dry-run, a selection": ["dry-run", str(FIXTURES / "snapshots/gmail-instruction.json")],
        "dry-run, the largest recording": ["dry-run", str(recording)],
        "classify": ["classify", "make this shorter"],
        "doctor": ["doctor"],
        "verify, small": ["verify", f"{small}.json", "--output", f"{small}.txt"],
        "verify, ru-thread": ["verify", f"{thread}.json", "--output", f"{thread}.txt"],
        "press, the largest recording, an instant model": ["press", str(recording), "--workflow", "base.reply"],
    }
    print(f"{f'Median time and peak memory of {RUNS} runs':<52}")
    for label, arguments in cases.items():
        report(label, [clipslop + arguments] * RUNS)
    first_runs = [[binary, "--home", f"{folder}/{run}", "dry-run", f"{small}.json"] for run in range(RUNS)]
    report("dry-run, small, seeding a new home", first_runs)
    print(f"{'size of the binary':<61}{os.path.getsize(binary) / 1e6:7.1f} MB")


if __name__ == "__main__":
    with ThreadingHTTPServer(("127.0.0.1", 0), InstantModel) as server, tempfile.TemporaryDirectory() as scratch:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        main(sys.argv[1], scratch, server.server_port)
        server.shutdown()
