"""A valid document with an array reads as itself in any mix of prose, fences and reasoning."""
from random import Random

from commands import encode, read_reply
from documents import DELIMITERS, document
from surroundings import closing, ends_in_text, fence, lead, reasoning

ROUNDS = 1000
FEWEST_ROUNDS = 50


def wrap(rng: Random, toon: str, fenced: bool, closed: bool) -> str:
    reply = toon
    if fenced:
        opening, marks = fence(rng, "toon")
        reply = f"{opening}{reply}{marks}\n"
    if rng.random() < 0.5:
        reply = lead(rng) + reply
    if closed and rng.random() < 0.5:
        reply += closing(rng)
    if rng.random() < 0.6:
        reply = reasoning(rng, opened=rng.random() < 0.6) + rng.choice(["", "\n", "\n\n"]) + reply
    # Only a decoy after the answer catches a reader that just takes the last table.
    if closed and rng.random() < 0.25:
        reply += reasoning(rng, opened=True) + "\n"
    return reply.removesuffix("\n") if rng.random() < 0.3 else reply


def check(rng: Random, rounds: int) -> str:
    for _ in range(rounds):
        fenced = rng.random() < 0.5
        value = document(rng, 2, fenced)
        toon = encode(value, rng.choice(DELIMITERS))
        reply = wrap(rng, toon, fenced, closed=fenced or not ends_in_text(value, toon))
        read_reply(reply.encode(), []).must_give(value)
    return f"{rounds} documents read as themselves"
