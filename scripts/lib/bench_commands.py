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


def run_once(command: list[str]) -> tuple[float, str]:
    """Returns the milliseconds from start to exit, and what the command wrote to stderr."""
    started = time.perf_counter()
    result = subprocess.run(
        command, check=False, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    elapsed = (time.perf_counter() - started) * 1000
    if result.returncode not in (0, 3):
        sys.exit(f"{' '.join(command)}: {result.stderr}")
    return elapsed, result.stderr


def peak_megabytes(command: list[str]) -> float:
    # A direct child would be charged with this interpreter's memory, so `time` stands between them.
    flag, bytes_per_unit = ("-l", 1) if sys.platform == "darwin" else ("-v", 1024)
    lines = run_once(["/usr/bin/time", flag, *command])[1].lower().splitlines()
    line = next(line for line in lines if "maximum resident" in line)
    return int("".join(filter(str.isdigit, line))) * bytes_per_unit / 1e6


def report(label: str, commands: list[list[str]]) -> None:
    megabytes = peak_megabytes(commands[0])
    milliseconds = statistics.median(run_once(command)[0] for command in commands[1:])
    print(f"{label:<52}{milliseconds:6.1f} ms{megabytes:7.1f} MB")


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
    print(f"Median time of {RUNS} runs, and peak memory")
    for label, arguments in cases.items():
        report(label, [clipslop + arguments] * (RUNS + 1))
    first_runs = [[binary, "--home", f"{folder}/{run}", "dry-run", f"{small}.json"] for run in range(RUNS + 1)]
    report("dry-run, small, seeding a new home", first_runs)
    print(f"{'size of the binary':<61}{os.path.getsize(binary) / 1e6:7.1f} MB")


if __name__ == "__main__":
    with ThreadingHTTPServer(("127.0.0.1", 0), InstantModel) as server, tempfile.TemporaryDirectory() as scratch:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        main(sys.argv[1], scratch, server.server_port)
        server.shutdown()
