"""usage: native_tiktoken.py VOCABULARY FILE...

Prints, for each file, its tokens and the median seconds of encode_ordinary alone.
"""
import base64
import statistics
import sys
import time
from pathlib import Path

import tiktoken
from tiktoken_ext import openai_public


def read_ranks(*_: object, **__: object) -> dict[bytes, int]:
    lines = (line.split() for line in Path(sys.argv[1]).read_bytes().splitlines())
    return {base64.b64decode(token): int(rank) for token, rank in lines}


def main() -> None:
    openai_public.load_tiktoken_bpe = read_ranks  # in place of a download
    encoding = tiktoken.Encoding(**getattr(openai_public, Path(sys.argv[1]).stem)())
    for path in sys.argv[2:]:
        text = Path(path).read_bytes().decode()
        times = []
        for _ in range(3):
            start = time.perf_counter()
            tokens = encoding.encode_ordinary(text)
            times.append(time.perf_counter() - start)
        print(len(tokens), statistics.median(times))


if __name__ == "__main__":
    main()
