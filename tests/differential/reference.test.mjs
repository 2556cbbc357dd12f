// toon-encode and toon-decode against the reference library, 4.4.
import { importPeer, Random, randomDocument, run, SEED, Tally } from "./documents.mjs";

const reference = await importPeer("@toon-format/toon");
const DOCUMENTS = Number(process.env.DOCUMENTS ?? 2000);
const random = new Random(SEED);
const INSERTS = [" ", "  ", "    ", "\t", "\n", "\n\n", "\r", "\r\n", ":", ": ", ",", "|", '"', "\\", "-",
  "- ", "#", "\n# c\n", "[", "]", "[]", "[1]", "[2:]", "{", "}", "{a}", "0", "1", "a", "\u00a0", "\ufeff",
  "\\u00e9", "\\ud83d"];

function mutateCharacters(text) {
  const characters = [...text];
  const inserted = random.below(4) ? [random.pick(INSERTS)] : [];
  characters.splice(random.below(characters.length + 1), random.below(3), ...inserted);
  return characters.join("");
}

function mutateLines(text) {
  const lines = text.split("\n");
  const at = random.below(lines.length);
  const line = lines[at];
  const replacements = [[], [line, line], [`  ${line}`], [` ${line}`], [`\t${line}`], [line.slice(2)],
    ["", line], [`${line} `], [`${line}\r`], [random.pick(lines), line], [" \t", line]];
  if (random.below(8)) lines.splice(at, 1, ...random.pick(replacements));
  else for (let i = at; i < lines.length - random.below(2); i++) lines[i] = `  ${lines[i]}`;
  return lines.join("\n");
}

// Both sides pass through JavaScript's numbers and key order. Ours are exact, so one that a double
// cannot hold is outside this comparison.
function compareDecoding(tally, text, indentSize, strict) {
  let theirs = "refused";
  try {
    theirs = JSON.stringify(reference.decode(text, { indentSize, strict }));
  } catch {}
  const options = ["-c", "--force", `--indent=${indentSize}`, ...(strict ? [] : ["--no-strict"])];
  const { status, stdout, stderr } = run("toon-decode", options, text);
  let overflows = false;
  const noteOverflow = (_, value) => ((overflows ||= Math.abs(value) === Infinity), value);
  const ours = status === 0 ? JSON.stringify(JSON.parse(stdout, noteOverflow)) : "refused";
  if (overflows) return;
  tally.expect(ours === theirs && status <= 1, { text, options, ours, theirs, stderr });
  if (strict) {
    const verdict = run("toon-validate", ["-q", ...options.slice(1)], text).status;
    tally.expect(verdict === status, { text, options, verdict, status });
  }
  return status;
}

const encoding = new Tally("encoding");
const decoding = new Tally("decoding");
let refusals = 0;
for (let i = 0; i < DOCUMENTS; i++) {
  const value = randomDocument(random);
  const delimiter = random.pick([",", ",", "\t", "|"]);
  const indentSize = random.pick([2, 2, 2, 1, 4]);
  const json = JSON.stringify(value, null, random.pick([0, 0, 2, "\t"]));
  const theirs = reference.encode(value, { delimiter, indentSize });
  const ours = run("toon-encode", ["--no-newline", "-d", delimiter, `--indent=${indentSize}`], json);
  encoding.expect(ours.status === 0 && ours.stdout === theirs, { json, ours, theirs });
  compareDecoding(decoding, theirs, indentSize, true);
  for (let round = 0; round < 3; round++) {
    let text = theirs;
    for (let n = 1 + random.below(2); n > 0; n--) text = random.pick([mutateCharacters, mutateLines])(text);
    for (const strict of [true, false]) refusals += compareDecoding(decoding, text, indentSize, strict) === 1;
  }
}
encoding.finish();
decoding.finish(` (${refusals} were refusals)`);
