"""Seeded texts that are dense in the places where a tokenizer's rules meet."""
import random

WORDS = ["the", "The", "HTTPServer", "camelCase", "I", "we", "DON", "internationalization", "a", "ab"]
FRAGMENTS = [
    "'s", "'T", "'re", "'lL", "'l", "'", "'ſ", "’s", ";\n//", "\n/", "> </", "▁", "▁▁", " ▁ ", "<0x41>", "\0", "\x7f",
    "我们今天在这里讨论一个问题", "これは日本語の文章です", "・", "゛", "\u3099", "゠", "\u3040", "。", "，", "、",
    " 안녕하세요", "\u1100\u1161\u11a8", "가\u11a7", "\u11a8", " Здравствуйте", " مَرْحَبًا", " नमस्ते",
    "\u0958", "สวัสดีครับ", " Việt", "ǅ",
    "e\u0301", "\u0323", "\u0307", "\u212b", "\u0344", "\u0338", "\u037e", "\u2000", "\u1df9", "\u0f73", "٣½Ⅷ",
    "👩\u200d👩\u200d👧", "🇯🇵", "❤\ufe0f", "\ufeff", "\x85", "\xa0", "\u2028", "\u3000", "\u180e", "\u200b",
]
SCRIPTS = [
    (0xa0, 0x24f), (0x2b0, 0x36f), (0x370, 0x44f), (0x590, 0x6ff), (0x800, 0xdff), (0xe00, 0xfff), (0x1100, 0x11ff),
    (0x1ab0, 0x1aff), (0x1dc0, 0x218f), (0x3000, 0x30ff), (0x4e00, 0x4fff), (0x9f90, 0x9fff), (0xac00, 0xd7a3),
    (0xf900, 0xffef), (0x1f300, 0x1faff), (0x80, 0xd7ff), (0x10000, 0x1ffff), (0x20000, 0x10ffff),
]


def fragment(rng: random.Random, added: list[str], foreign_share: float) -> str:
    def several(choices: str, most: int) -> str:
        return "".join(rng.choices(choices, k=rng.randint(1, most)))

    if rng.random() < foreign_share:
        first, last = rng.choice(SCRIPTS)
        letters = "".join(chr(rng.randint(first, last)) for _ in range(rng.choice([1, 3, 20])))
        return rng.choice([letters, rng.choice(FRAGMENTS)])
    token = rng.choice(added or WORDS)
    return rng.choice([
        rng.choice(WORDS), " " + rng.choice(WORDS), rng.choice(FRAGMENTS[:10]), token, token[:-1],
        several("0123456789", rng.choice([4, 4, 80])), several("/.,:\"{}[]-_!@`<>$", 4), several("   \n\n\r\t\v\f", 5),
        several("".join(map(chr, range(128))), 4), several("abcdefghijklmnopqrstuvwxyz", rng.choice([6, 6, 90])),
        rng.choice("aZ -\n/=\t") * rng.randint(1, rng.choice([8, 8, 8, 300])),
    ])


def awkward_texts(rng: random.Random, count: int, added: list[str]) -> list[str]:
    """Some are all ASCII, which is split a block at a time."""
    shares = rng.choices([0, 0.1, 0.4, 0.8], k=count)
    return ["".join(fragment(rng, added, share) for _ in range(rng.randint(1, rng.choice([4, 20, 60]))))
            for share in shares]


def every_character() -> list[str]:
    """In the planes that have characters: each beside a letter, a digit, punctuation and marks."""
    codes = [*range(0xd800), *range(0xe000, 0x33500), *range(0xe0000, 0xe0200)]
    return ["".join(f"a{c}'s 1{c}{c}.\u0301{c}\u0323 " for c in map(chr, codes[i:i + 256]))
            for i in range(0, len(codes), 256)]
