"""Spoil a value as a model might, mostly by just enough to cross a schema's bound."""
from decimal import Context, Decimal
from random import Random
from typing import Any

from documents import scalar

EXACT = Context(prec=60)
NUDGES = [Decimal(text) for text in ["1", "-1", "0.25", "-0.25", "1e-20", "-1e-20"]]


def damaged_scalar(rng: Random, value: Any) -> Any:
    if rng.random() < 0.25 or value is None:
        return scalar(rng)
    if isinstance(value, bool):
        return rng.choice([str(value), int(value), "yes"])
    if isinstance(value, str):
        return rng.choice([value.upper(), value.title(), value + "é", value[:-1], 7, None])
    return rng.choice([EXACT.add(value, nudge) for nudge in NUDGES] + [str(value), f"{value} kg"])


def damaged_container(rng: Random, value: Any) -> Any:
    if isinstance(value, list):
        return rng.choice([value[:-1], value + value[:1], value * 3, value + [scalar(rng)]])
    lost = rng.choice([*value, None])
    return rng.choice([{key: item for key, item in value.items() if key != lost},
                       {key.upper() if key == lost else key: item for key, item in value.items()},
                       {**value, "extra": scalar(rng)}])


def damaged(rng: Random, value: Any) -> Any:
    """A copy with one change, at any depth."""
    if not isinstance(value, (dict, list)):
        return damaged_scalar(rng, value)
    if not value or rng.random() < 0.15:
        return damaged_container(rng, value)
    copy = value.copy()
    place = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    copy[place] = scalar(rng) if rng.random() < 0.05 else damaged(rng, value[place])
    return copy
