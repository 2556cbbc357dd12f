"""TOON from Python, over libtoon. toon_utils(3) is the manual.

Keywords are the long options of the commands, with underscores for hyphens. Any number of threads
may call these functions at once.
"""
from ._converting import decode, encode, encode_to_toon
from ._errors import ToonError, ToonWarning
from ._facts import FACT_SCHEMA, TOONConverter, TOONField
from ._prompts import count, encode_contexts_to_toon, fit, pack, unpack
from ._replies import read_model, read_reply, reply_prompt

__all__ = ["encode", "decode", "pack", "unpack", "count", "fit", "read_reply", "read_model", "reply_prompt",
           "encode_to_toon", "encode_contexts_to_toon", "TOONConverter", "TOONField", "FACT_SCHEMA",
           "ToonError", "ToonWarning"]
