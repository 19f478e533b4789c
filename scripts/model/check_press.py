"""Judges one `clipslop press --json`, and prints what was written or what is wrong.

Usage: check_press.py writes|cut-off HOME STATUS PROVIDER_TYPE < RESULT
"""

import json
import sys
from pathlib import Path
from typing import Any

Record = dict[str, Any]


def writes(result: Record, home: Path, status: int, provider_type: str) -> str:
    text = (result.get("text") or "").strip()
    if (result["outcome"], status) not in {("ready", 0), ("held", 3)} or not text:
        sys.exit(f"expected a draft, got status {status} and {result}")
    lines = [json.loads(line) for log in home.glob("logs/spend-*.jsonl") for line in log.read_bytes().splitlines()]
    if [(line["provider"], line["estimated"]) for line in lines] != [(provider_type, False)]:
        sys.exit(f"expected one spend line with real usage from {provider_type}, got {lines}")
    read, written = lines[0]["inputTokens"], lines[0]["outputTokens"]
    if read <= 0 or written <= 0:
        sys.exit(f"expected tokens to be counted, got {lines}")
    return f"{result['outcome']}, {read} tokens in, {written} out: {text[:60]!r}"


def cut_off(result: Record, status: int) -> str:
    message: str = result.get("message") or ""
    if (result["outcome"], status) != ("error", 1) or result.get("text") or "cut off" not in message:
        sys.exit(f"expected a cut-off error and no text, got status {status} and {result}")
    return message


def main() -> None:
    expectation, home, status, provider_type = sys.argv[1:]
    try:
        result = json.load(sys.stdin)
    except json.JSONDecodeError as error:
        sys.exit(f"status {status}, and the output is not one JSON object: {error}")
    if expectation == "writes":
        print(writes(result, Path(home), int(status), provider_type))
    else:
        print(cut_off(result, int(status)))


if __name__ == "__main__":
    main()
