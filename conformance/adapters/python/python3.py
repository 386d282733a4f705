"""Adapter for CPython 3's urllib.parse. The argument names the entry point."""

import platform
import sys
from collections.abc import Callable
from urllib.parse import parse_qsl, unquote, unquote_plus, unquote_to_bytes


class Unsupported(Exception):
    """The entry point cannot be given this case."""


def codec(charset: str) -> str:
    # Python's shift_jis, gbk and so on are not WHATWG's tables of those names.
    if charset in ("utf-8", "ascii", "latin-1") or charset.startswith("python:"):
        return charset.removeprefix("python:")
    raise Unsupported


def wtf8(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def form_value(data: bytes, charset: str) -> bytes:
    if b"&" in data:
        raise Unsupported
    query = "k=" + data.decode()
    return wtf8(parse_qsl(query, keep_blank_values=True, encoding=codec(charset))[0][1])


ENTRY_POINTS: dict[str, Callable[[bytes, str], bytes]] = {
    "unquote": lambda data, cs: wtf8(unquote(data.decode(), codec(cs))),
    "unquote-strict": lambda data, cs: wtf8(
        unquote(data.decode(), codec(cs), "strict")
    ),
    "unquote_plus": lambda data, cs: wtf8(unquote_plus(data.decode(), codec(cs))),
    "unquote_to_bytes": lambda data, _: unquote_to_bytes(data),
    "parse_qsl": form_value,
}

name = sys.argv[1]
decode = ENTRY_POINTS[name]
rejection = UnicodeDecodeError if name == "unquote-strict" else ()
print("ready", f"Python {name}", platform.python_version(), sep="\t", flush=True)
for line in sys.stdin:
    seq, data, charset = line.rstrip("\n").split("\t")
    try:
        reply = "ok\t" + decode(bytes.fromhex(data), charset).hex()
    except Unsupported:
        reply = "unsupported"
    except rejection as error:
        reply = f"error\t{error}"
    print(seq, reply, sep="\t", flush=True)
