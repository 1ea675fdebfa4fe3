"""Replace a piece of text in a source file, and stop if it is not there as often as expected."""

import argparse
import sys
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--match", required=True)
    parser.add_argument("--replacement", required=True)
    parser.add_argument("--count", type=int, help="left out: at least one")
    arguments = parser.parse_args()

    if not arguments.file.is_file():
        sys.exit(f"edit error: {arguments.file} is not in the source")
    text = arguments.file.read_bytes()
    match = arguments.match.encode()
    found = text.count(match)
    if not found or arguments.count not in (None, found):
        expected = arguments.count or "at least 1"
        sys.exit(f"edit error: {arguments.file} has {arguments.match!r} {found} times, expected {expected}")
    arguments.file.write_bytes(text.replace(match, arguments.replacement.encode()))


if __name__ == "__main__":
    main()
