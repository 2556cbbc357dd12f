"""usage: native_huggingface.py TOKENIZER_JSON FILE...

Prints, for each file, its tokens and the median seconds of the library's fastest call alone.
"""
import statistics
import sys
import time
from pathlib import Path

from tokenizers import Tokenizer


def main() -> None:
    tokenizer = Tokenizer.from_file(sys.argv[1])
    for path in sys.argv[2:]:
        text = Path(path).read_bytes().decode()
        times = []
        for _ in range(3):
            start = time.perf_counter()
            [encoding] = tokenizer.encode_batch_fast([text], add_special_tokens=False)
            times.append(time.perf_counter() - start)
        print(len(encoding), statistics.median(times))


if __name__ == "__main__":
    main()
