// Compares toon-count with tiktoken's encode_ordinary, for both encodings.
//   BIN      the folder of the built commands
//   MODULES  a folder whose node_modules holds tiktoken
//   DATA     optionally, a folder of JSON files; they and their TOON are counted too
//   SEED     optionally, another seed for the generated strings
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const { BIN, MODULES, DATA, SEED = '1' } = process.env;
if (!BIN || !MODULES) {
  console.error('tokens.mjs: set BIN and MODULES');
  process.exit(2);
}
const tiktoken = createRequire(join(resolve(MODULES), 'index.js'))('tiktoken');
const STRINGS = 10000;
const FILES_A_CALL = 500;

let state = Number(SEED) >>> 0;
function below(limit) {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * limit);
}
const pick = (choices) => choices[below(choices.length)];
const several = (most, make) => Array.from({ length: 1 + below(most) }, make).join('');
const between = (first, last) => String.fromCodePoint(first + below(last - first + 1));

const WORDS = ['the', 'The', 'HTTPServer', 'camelCase', 'I', 'we', 'DON', 'internationalization'];
const ENDINGS = ["'s", "'T", "'re", "'Ve", "'m", "'lL", "'d", "'l", "'r", "'", "''"];
const ASCII = [
  () => pick(WORDS),
  () => ` ${pick(WORDS)}`,
  () => pick(ENDINGS),
  () => several(pick([4, 4, 80]), () => between(0x30, 0x39)),
  () => several(4, () => pick([...'/.,:"{}[]-_/!@`'])),
  () => several(5, () => pick([' ', ' ', ' ', '\n', '\r\n', '\r', '\t', '\v', '\f'])),
  () => several(4, () => between(0, 0x7f)),
  () => several(pick([6, 6, 90]), () => between(0x61, 0x7a)),
  () => pick([...'aZ -\n/=']).repeat(1 + below(pick([8, 8, 8, 300]))),
  () => pick(['<|endoftext|>', '<|fim_prefix|>', ';\n//', '\n/']),
];
const SCRIPTS = [
  [0xa0, 0x24f], [0x2b0, 0x2ff], [0x300, 0x36f], [0x370, 0x3ff], [0x410, 0x44f], [0x590, 0x5ff],
  [0x600, 0x6ff], [0x900, 0x97f], [0xb80, 0xbff], [0xe00, 0xe7f], [0x1200, 0x137f],
  [0x2000, 0x218f], [0x3000, 0x30ff], [0x4e00, 0x4fff], [0xac00, 0xd7a3], [0xff00, 0xffef],
  [0x1f300, 0x1faff], [0x80, 0xd7ff], [0xe000, 0x1ffff], [0x20000, 0x10ffff],
];
const PHRASES = [
  '我们今天在这里讨论一个问题', 'これは日本語の文章です', ' 안녕하세요 여러분', ' Здравствуйте',
  ' مرحبا بالعالم', ' नमस्ते दुनिया', 'สวัสดีครับทุกคน', ' Việt', 'ǅ', "'ſ", '’s', 'e\u0301', '٣½Ⅷ',
  '👩\u200d👩\u200d👧', '🇯🇵', '❤\ufe0f', '\ufeff', '\u0085', '\u00a0', '\u2028', '\u3000', '\u180e',
];
const FOREIGN = [
  () => pick(PHRASES),
  () => {
    const script = pick(SCRIPTS);
    return several(pick([2, 8, 40]), () => between(...script));
  },
];

// Some are all ASCII, which is split a block at a time.
function mixedString() {
  const foreignShare = pick([0, 1, 4, 8]);
  return several(pick([4, 20, 60]), () => pick(below(10) < foreignShare ? FOREIGN : ASCII)());
}

function run(command, args) {
  return execFileSync(join(BIN, command), args, { encoding: 'utf8', maxBuffer: 2 ** 30 });
}

function allTexts() {
  const texts = Array.from({ length: STRINGS }, mixedString).map((text) => ({
    name: JSON.stringify(text),
    text,
  }));
  texts.push({ name: 'all the strings in one', text: texts.map(({ text }) => text).join('') });
  for (const name of DATA ? readdirSync(DATA).filter((file) => file.endsWith('.json')) : []) {
    const path = resolve(DATA, name);
    texts.push({ name, text: readFileSync(path, 'utf8') });
    texts.push({ name: `${name} as TOON`, text: run('toon-encode', [path]) });
  }
  return texts;
}

function ourCounts(encoding, paths) {
  const counts = new Map();
  for (let first = 0; first < paths.length; first += FILES_A_CALL) {
    const output = run('toon-count', ['-t', encoding, ...paths.slice(first, first + FILES_A_CALL)]);
    for (const [, count, path] of output.matchAll(/^ *(\d+) (.*)$/gm))
      counts.set(path, Number(count));
  }
  return paths.map((path) => counts.get(path));
}

const folder = mkdtempSync(join(tmpdir(), 'toon-tokens-'));
try {
  const texts = allTexts();
  const paths = texts.map((_, index) => join(folder, String(index)));
  texts.forEach(({ text }, index) => writeFileSync(paths[index], text));
  for (const encoding of ['o200k_base', 'cl100k_base']) {
    const reference = tiktoken.get_encoding(encoding);
    const counts = ourCounts(encoding, paths);
    let differences = 0;
    texts.forEach(({ name, text }, index) => {
      const expected = reference.encode_ordinary(text).length;
      if (counts[index] !== expected && ++differences <= 10)
        console.error(`${encoding}: ${counts[index]} tokens, not ${expected}, in ${name}`);
    });
    reference.free();
    console.log(`${encoding}: ${texts.length} texts, ${differences} differences`);
    if (differences > 0) process.exitCode = 1;
  }
} finally {
  rmSync(folder, { recursive: true });
}
