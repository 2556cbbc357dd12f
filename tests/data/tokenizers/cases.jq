include "tiny";

# Every count is that of Hugging Face's library, and `make open-models` checks that it is.
def counted:
    def case($name; $counts): { name: $name, counts: $counts, file: . };
    (bytes | case("merges in their order"; { "": 0, "abcd": 3, "ab cd the 1234 he's": 10, "é   x": 4 })),
    (bytes | .model.ignore_merges = true | case("ignore_merges"; { "abcd": 1, "abcdxxxxxxxxxxxxxxxx\nabcd\nabcd": 23 })),
    (bytes | reduce range(9) as $i (.; ("-" * pow(2; $i)) as $run | merge($run; $run))
     | case("long tokens"; { ("-" * 1281): 4 })),
    (bytes | steps([splitting(uncased("\\p{N}"))]) | .normalizer = { type: "NFC" }
     | case("Qwen's steps"; { "1234": 4, "e\u0301": 1, "e\u0301\u0323 \u1100\u1161\u11a8 \u212b": 12, "e\u1df9\u0323": 6 })),
    (bytes | steps([splitting(cased(""; "\\p{N}"))]) | case("Mistral's steps"; { "he's camelCase 12;\n/": 17 })),
    (bytes | steps([splitting(cased("(?i:'s|'t|'re|'ve|'m|'ll|'d)?"; "\\p{N}{1,3}")) + { behavior: "Removed", invert: true }])
     | case("gpt-oss's steps"; { "e's camelCase 1234;\n/": 16 })),
    (bytes | steps(deepseek | map(splitting(.))) | case("DeepSeek's steps"; { "(a  1234 a中  文\u0001\u0001a": 16 })),
    (bytes | steps(deepseek | map(splitting(. + "|\\x{10FFFF}x")))
     | case("the same through PCRE2"; { "(a  1234 a中  文\u0001\u0001a": 16, " \u180e  \ua7cb  .": 12 })),
    (bytes | .pre_tokenizer = byte_level + { use_regex: true, add_prefix_space: true } | added("<s>"; {})
     | case("GPT-2's steps"; { "the<s>the 1234": 6 })),
    (bytes | steps([{ type: "Digits", individual_digits: true }]) | .pre_tokenizer.pretokenizers[1].use_regex = true
     | case("Digits"; { " the 123": 5 })),
    (bytes | steps([splitting("[a-c\\d]+$|\\u0064\\S?") + { behavior: "Removed", invert: true },
                    splitting("") + { pattern: { String: "1" } }])
     | case("text that a pattern removes"; { "the ab\nx 123": 4 })),
    (bytes | .pre_tokenizer = byte_level | case("bytes with no split"; { "a the a 1234": 6 })),
    (bytes | .normalizer = { type: "NFC" } | added("<a>"; {}) | added("<a><b>"; {}) | added("<l>"; { lstrip: true })
     | added("<r>"; { rstrip: true }) | added("\t"; {}) | added("e\u0301x"; { normalized: true }) | added("the"; {})
     | case("added tokens"; { "<a><b><a><b": 4, "x \n<l> <r> \t x": 7, "éx other": 5, "<a>\u0338": 3 })),
    (fallback | added("\n\n"; { special: false }) | added("▁▁▁"; { special: false })
     | case("Gemma's steps"; { "abcd the": 4, "a b▁the": 2, "文字字中🙂ía": 10, "\n\n\n   ▁▁▁": 5, "<0x41>": 6, ("文字中" * 30): 120 })),
    (fallback | .pre_tokenizer = null | .normalizer = { type: "Sequence", normalizers: [{ type: "Prepend", prepend: "▁" }, .normalizer] }
     | added("<s>"; {}) | added("<n>"; { normalized: true }) | case("Llama 2's steps"; { "the<s>the": 3, " the <n>a<n>": 7 })),
    (fallback | metaspace("first"; false) | added("<s>"; {}) | case("Metaspace, first"; { "the<s>the": 4, "▁the a b": 3 })),
    (fallback | metaspace("always"; true) | added("<s>"; { normalized: true, lstrip: true })
     | case("Metaspace, always and split"; { "the <s>the": 3, " a b": 4 }));

# Each with what its error must name.
def refused:
    def case($name): { name: $name, file: . };
    (bytes | .model.type = "WordPiece" | case("model type 'WordPiece'")),
    (bytes | .model = { type: "Unigram", vocab: [["a", 0]] } | case("model type 'Unigram'")),
    (bytes | .model.dropout = 0.1 | case("dropout")),
    (bytes | .model.end_of_word_suffix = "</w>" | case("end_of_word_suffix")),
    (bytes | .model.novelty = true | case("'novelty' in the model")),
    (bytes | .model.ignore_merges = "yes" | case("'ignore_merges' in the model")),
    (bytes | .model.merges += [["x", "y"]] | case("merge 21 needs")),
    (bytes | .model.merges += [7] | case("merge 21 is not")),
    (bytes | .model.vocab.xy = 0 | case("token 'xy'")),
    (bytes | .model.vocab.xy = 4000000000 | case("token 'xy'")),
    (bytes | del(.model.vocab.z) | case("byte 0x7A")),
    (bytes | token("x" * 5000) | case("4096 bytes")),
    (bytes | .truncation = { max_length: 8 } | case("truncation")),
    (bytes | .normalizer = { type: "Sequence", normalizers: [{ type: "NFC" }, { type: "Lowercase" }] } | case("'Lowercase'")),
    (bytes | .pre_tokenizer = { type: "Whitespace" } | case("'Whitespace'")),
    (bytes | .pre_tokenizer = null | case("neither ByteLevel nor byte_fallback")),
    (bytes | .pre_tokenizer.pretokenizers |= reverse | case("after ByteLevel")),
    (bytes | steps([splitting("a") + { behavior: "Contiguous" }]) | case("'Contiguous'")),
    (bytes | steps([range(9) | splitting("a")]) | case("more than 8 splits")),
    (bytes | steps([splitting("(a+)+b")]) | case("repeated group")),
    (bytes | steps([splitting("a*a*a*a*a*b")]) | case("backtrack")),
    (bytes | steps([splitting("a*")]) | case("matches empty text")),
    (bytes | steps([splitting("(a")]) | case("pattern is invalid")),
    (bytes | steps([splitting("\\h+")]) | case("'\\h+'")),
    (bytes | steps([splitting("[a-z&&b]")]) | case("'&&b]'")),
    (bytes | added("<s>"; { single_word: true }) | case("single_word")),
    (bytes | added("x" * 300; {}) | case("256 bytes")),
    (fallback | .normalizer.content = "_" | case("'Replace'")),
    (fallback | .pre_tokenizer = splitting("a") | case("spaces are replaced")),
    (fallback | .model.ignore_merges = true | case("ignore_merges")),
    (fallback | merge("<0x41>"; "a") | case("byte_fallback's tokens")),
    ({ tokenizer_class: "LlamaTokenizer" } | case("no model"));
