"""Prints, as JSON, what toon_utils and its peers take on the records in each file. Needs pandas."""
import json
import sys
import time
import warnings
from pathlib import Path

import pandas

import toon_utils as toon


def best_seconds(jobs):
    """Rounds make a busy spell slow them all alike."""
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(15):
        for name, job in jobs.items():
            start = time.process_time()
            job()
            best[name] = min(best[name], time.process_time() - start)
    return best


def measure(path):
    as_json = path.read_text()
    records = json.loads(as_json)
    as_toon, frame = toon.encode(records), pandas.DataFrame(records)
    assert toon.decode(as_toon) == records
    return best_seconds({
        "dumps": lambda: json.dumps(records), "encode": lambda: toon.encode(records),
        "loads": lambda: json.loads(as_json), "decode": lambda: toon.decode(as_toon),
        "to_json": lambda: frame.to_json(orient="records"), "encode(frame)": lambda: toon.encode(frame),
        "pack to 4,000": lambda: toon.pack(frame, max_tokens=4000), "pack": lambda: toon.pack(frame),
    })


if __name__ == "__main__":
    warnings.simplefilter("ignore", toon.ToonWarning)
    json.dump({name: measure(Path(name)) for name in sys.argv[1:]}, sys.stdout)
