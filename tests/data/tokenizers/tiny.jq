# Small tokenizer.json files, and ways to change them.

def model($letters; $merges):
    { type: "BPE",
      vocab: ($letters + ($merges | map(add)) | unique | with_entries({ key: .value, value: .key })),
      merges: $merges };

def pairs: map(split(" "));

def byte_level: { type: "ByteLevel", add_prefix_space: false, trim_offsets: false, use_regex: false };
def splitting($pattern): { type: "Split", pattern: { Regex: $pattern }, behavior: "Isolated", invert: false };
def steps($steps): .pre_tokenizer = { type: "Sequence", pretokenizers: ($steps + [byte_level]) };

def white: "|\\s*[\\r\\n]+|\\s+(?!\\S)|\\s+";
def uncased($digits):
    "(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\\r\\n\\p{L}\\p{N}]?\\p{L}+|\($digits)| ?[^\\s\\p{L}\\p{N}]+[\\r\\n]*" + white;
def cased($ending; $digits):
    "[^\\r\\n\\p{L}\\p{N}]?[\\p{Lu}\\p{Lt}\\p{Lm}\\p{Lo}\\p{M}]" as $upper | "[\\p{Ll}\\p{Lm}\\p{Lo}\\p{M}]" as $lower
    | "\($upper)*\($lower)+\($ending)|\($upper)+\($lower)*\($ending)|\($digits)| ?[^\\s\\p{L}\\p{N}]+[\\r\\n/]*" + white;
def deepseek:
    [ "\\p{N}{1,3}", "[一-龥\u3040-ゟ゠-ヿ]+",
      "[!\"#$%&'()*+,\\-./:;<=>?@\\[\\\\\\]^_`{|}~][A-Za-z]+|[^\r\n\\p{L}\\p{P}\\p{S}]?[\\p{L}\\p{M}]+"
      + "| ?[\\p{P}\\p{S}]+[\r\n]*|\\s*[\r\n]+|\\s+(?!\\S)|\\s+" ];

def added($content; $flags):
    .added_tokens += [{ id: (900 + (.added_tokens | length)), content: $content, single_word: false, lstrip: false,
                        rstrip: false, normalized: false, special: true } + $flags];

def token($spelling): .model.vocab[$spelling] = (.model.vocab | length);
def merge($left; $right): token($left + $right) | .model.merges += [[$left, $right]];

# As Llama 3 is. No merge makes abcd, since b and c merge first.
def bytes:
    { version: "1.0", added_tokens: [],
      model: model([range(33; 127), range(161; 173), range(174; 324) | [.] | implode];
                   ["b c", "a b", "c d", "ab cd", "Ġ t", "h e", "Ġt he", "1 2", "12 3", "3 4", "Ġ Ġ", "ĠĠ Ġ", "Ã ©",
                    "' s", "e 's", "l C", "( a", "Ċ /", "a Ġ", "a ä"] | pairs) }
    | steps([splitting(uncased("\\p{N}{1,3}"))]);

# As Gemma is.
def fallback:
    def hex: "0123456789ABCDEF"[.:. + 1];
    { version: "1.0", added_tokens: [],
      normalizer: { type: "Replace", pattern: { String: " " }, content: "▁" },
      pre_tokenizer: { type: "Split", pattern: { String: " " }, behavior: "MergedWithPrevious", invert: false },
      model: (model([range(256) | "<0x\(. / 16 | floor | hex)\(. % 16 | hex)>"] + ("▁abcdehtí文字>1\n" | split(""));
                    ["b c", "a b", "c d", "ab cd", "▁ t", "h e", "▁t he", "▁ ▁", "文 字", "í a", "a ▁", "a▁ b"] | pairs)
              + { byte_fallback: true }) };

def metaspace($scheme; $split):
    .normalizer = null | .pre_tokenizer = { type: "Metaspace", replacement: "▁", prepend_scheme: $scheme, split: $split };
