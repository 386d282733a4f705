"""Decodes every sequence of one, two and three bytes with the codec that is named.

Runs on Python 2.7 and 3. Writes one block for each prefix of no, one and two
bytes, in that order. A block is UTF-8 and ends in the byte FF. It holds the
answer for each last byte, with U+FFFF between them. An answer is the text, or
U+FFFE and the offset of the error.
"""

import codecs
import itertools
import os
import struct
import sys

BYTES = [struct.pack("B", byte) for byte in range(256)]
SEPARATOR = b"\xef\xbf\xbf".decode("utf-8")
ERRORS = [b"\xef\xbf\xbe".decode("utf-8") + str(offset) for offset in range(3)]


def main():
    # type: () -> None
    decode = codecs.getdecoder(sys.argv[1])
    with os.fdopen(sys.stdout.fileno(), "wb") as output:
        for length in range(3):
            for prefix in map(b"".join, itertools.product(BYTES, repeat=length)):
                answers = []
                for last in BYTES:
                    try:
                        answers.append(decode(prefix + last)[0])
                    except UnicodeDecodeError as error:
                        answers.append(ERRORS[error.start])
                output.write(SEPARATOR.join(answers).encode("utf-8") + b"\xff")


main()
