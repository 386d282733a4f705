# unpercent check --profile whatwg -- python3 python.py
import sys
from urllib.parse import unquote

print("ready\tmy-decoder\t1.0", flush=True)
for line in sys.stdin:
    seq, digits, charset = line.rstrip("\n").split("\t")
    data = bytes.fromhex(digits)
    text = data.decode(errors="replace")
    if charset not in ("-", "utf-8") or text.encode() != data:
        print(f"{seq}\tunsupported", flush=True)
        continue
    try:
        output = unquote(text)  # Replace this line with a call of your decoder.
    except ValueError:
        print(f"{seq}\terror", flush=True)
    else:
        print(f"{seq}\tok\t{output.encode(errors='surrogatepass').hex()}", flush=True)
