"""Adapter for CPython 3's urllib.parse. The argument names the entry point."""

import platform
import sys
from collections.abc import Callable
from urllib.parse import parse_qsl, unquote, unquote_plus, unquote_to_bytes


class Unsupported(Exception):
    """The entry point cannot be given this case."""


def codec(charset: str) -> str:
    if charset == "-":
        return "utf-8"
    # Python's shift_jis, gbk and so on are not WHATWG's tables of those names.
    if charset in ("utf-8", "ascii", "latin-1") or charset.startswith("python:"):
        return charset.removeprefix("python:")
    raise Unsupported


def form_value(text: str, encoding: str) -> str:
    if "&" in text:
        raise Unsupported
    return parse_qsl("k=" + text, keep_blank_values=True, encoding=encoding)[0][1]


def on_text(function: Callable[[str, str], str]) -> Callable[[bytes, str], bytes]:
    def call(data: bytes, encoding: str) -> bytes:
        try:
            text = data.decode()
        except UnicodeDecodeError:
            raise Unsupported from None
        return function(text, encoding).encode("utf-8", "surrogatepass")

    return call


ENTRY_POINTS: dict[str, Callable[[bytes, str], bytes]] = {
    "unquote": on_text(unquote),
    "unquote-strict": on_text(lambda text, encoding: unquote(text, encoding, "strict")),
    "unquote_plus": on_text(unquote_plus),
    "unquote_to_bytes": lambda data, _: unquote_to_bytes(data),
    "parse_qsl": on_text(form_value),
}

name = sys.argv[1]
decode = ENTRY_POINTS[name]
rejections = (UnicodeDecodeError,) if name == "unquote-strict" else ()
print(f"ready\tPython {name}\t{platform.python_version()}", flush=True)
for line in sys.stdin:
    seq, data, charset = line.rstrip("\n").split("\t")
    try:
        reply = "ok\t" + decode(bytes.fromhex(data), codec(charset)).hex()
    except Unsupported:
        reply = "unsupported"
    except rejections as error:
        reply = f"error\t{error}"
    print(f"{seq}\t{reply}", flush=True)
