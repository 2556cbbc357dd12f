"""What a model writes around its answer: prose, fences and reasoning."""
from random import Random
from typing import Any

LEADS = ["Sure!", "Here is the data:", "Output:", "## Result", "Done, with 2 caveats.",
         "I read the text, twice, and this is what I found.", "**Answer**"]
CLOSINGS = ["Done.", "Let me know, thanks.", "Note: two were left out.",
            "That is 1,000 fewer than last year.", "See https://example.org/docs for more.",
            "\n[1]: https://example.org/source"]
REASONING_TAGS = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<reasoning>", "</reasoning>"),
    ("<thought>", "</thought>"),
    ("<seed:think>", "</seed:think>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|begin_of_thought|>", "<|end_of_thought|>")]
DECOYS = ["rows[1]{id,name}:\n  9,Decoy\n",
          "items[2|]{id|name}:\n  8|Decoy\n  9|Decoy\n",
          "decoy: true\nrows[N]{id}:\n  9\n"]


def fence(rng: Random, language: str) -> tuple[str, str]:
    marks = rng.choice(["```", "```", "```", "````", "~~~"])
    return f"{marks}{rng.choice([language, language, ''])}\n", marks


def lead(rng: Random) -> str:
    return rng.choice(LEADS) + rng.choice(["\n", "\n\n"])


def closing(rng: Random) -> str:
    return rng.choice(["", "\n"]) + rng.choice(CLOSINGS) + "\n"


def ends_in_text(value: Any, toon: str) -> bool:
    """Whether a remark after the document could be the rest of its last value."""
    while isinstance(value, (dict, list)) and value:
        value = list(value.values())[-1] if isinstance(value, dict) else value[-1]
    return (isinstance(value, str) or value == {}) and not toon.rstrip("\n").endswith('"')


def reasoning(rng: Random, opened: bool) -> str:
    """A decoy table between tags. Chat templates that supply the opening tag leave it out."""
    opening_tag, closing_tag = rng.choice(REASONING_TAGS)
    draft = rng.choice(DECOYS)
    if rng.random() < 0.3:
        opening, marks = fence(rng, "toon")
        draft = f"{opening}{draft}{marks}\n"
    return "".join([f"{opening_tag}\n" if opened else "", rng.choice(["", "A first try:\n"]), draft,
                    rng.choice(["", "No, that is wrong.\n"]), closing_tag])
