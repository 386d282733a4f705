"""Reads a JSON list of texts, and writes what `quote` makes of each, in the codec named."""

import json
import sys
from urllib.parse import quote


def answer(text: str, codec: str) -> str:
    """Python also writes look-alikes, such as a backslash for a yen sign; we refuse those."""
    is_held = text.encode(codec, "ignore").decode(codec) == text
    return quote(text, encoding=codec) if is_held else "refused!"


json.dump(
    [answer(text, sys.argv[1]) for text in json.load(sys.stdin.buffer)], sys.stdout
)
