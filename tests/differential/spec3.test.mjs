// --spec 3 and --expand-paths against the last reference library that spoke TOON 3.0.
import { isDeepStrictEqual } from "node:util";
import { importPeer, Random, randomDocument, run, SEED, Tally } from "./documents.mjs";

const old = await importPeer("toon3");
const current = await importPeer("@toon-format/toon");
const DOCUMENTS = Number(process.env.DOCUMENTS ?? 3000);
const random = new Random(SEED);

// Key order aside, since tables reorder.
function reads(decode, value) {
  try {
    return isDeepStrictEqual(JSON.parse(JSON.stringify(decode())), value);
  } catch {
    return false;
  }
}

const writing = new Tally("3.0 and 4.4 read our --spec 3");
const refusing = new Tally("what we refuse, 3.0 cannot carry");
const reading = new Tally("we read 3.0");
for (let i = 0; i < DOCUMENTS; i++) {
  const value = randomDocument(random);
  const delimiter = random.pick([",", ",", "\t", "|"]);
  const ours = run("toon-encode", ["--spec=3", "-d", delimiter], JSON.stringify(value));
  if (ours.status === 0) {
    for (const library of [old, current])
      writing.expect(reads(() => library.decode(ours.stdout), value), { value, ours });
  } else {
    const carried = reads(() => old.decode(old.encode(value, { delimiter })), value);
    refusing.expect(ours.status === 1 && !carried && ours.stderr.includes("cannot carry"), { value, ours });
  }
  for (const folding of ["off", "safe"]) {
    const theirs = old.encode(value, { delimiter, keyFolding: folding });
    let meaning;
    try {
      meaning = JSON.parse(JSON.stringify(old.decode(theirs, { expandPaths: folding })));
    } catch {
      continue;
    }
    if (!isDeepStrictEqual(meaning, value)) continue;
    const options = ["--spec=3", "-c", ...(folding === "safe" ? ["--expand-paths"] : [])];
    const read = run("toon-decode", options, theirs);
    reading.expect(reads(() => JSON.parse(read.stdout), value), { theirs, options, read });
  }
}
for (const tally of [writing, refusing, reading]) tally.finish();
