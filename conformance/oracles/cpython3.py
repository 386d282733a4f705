"""urllib.parse answers for the python3 profile, and for two encode sets."""

from urllib.parse import quote, unquote

from common import CODECS, CPYTHON, error, ok, requests

SAFE = {"encode unreserved": "", "encode python-quote": "/"}


def answer(task: str, codec: str | None, text: str) -> str:
    if codec and task == "python3":
        return ok(unquote(text, codec).encode(), f"{CPYTHON} unquote")
    if codec and task in SAFE:
        source = f"{CPYTHON} quote(safe={SAFE[task]!r})"
        if text.encode(codec, "ignore").decode(codec) != text:
            return error("unmappable", source)
        return ok(quote(text, SAFE[task], codec).encode(), source)
    return "unsupported"


for task, charset, data in requests():
    print(
        answer(task, CODECS.get("utf-8" if charset == "-" else charset), data.decode())
    )
