// Seeded, awkward JSON values, and what the differential suites share.
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

export const SEED = Number(process.env.SEED ?? 1);

export function importPeer(name) {
  const require = createRequire(join(resolve(process.env.MODULES), "anchor.js"));
  return import(pathToFileURL(require.resolve(name)));
}

export function run(command, args, input) {
  const { status, stdout, stderr } = spawnSync(join(process.env.BIN, command), args, {
    input,
    encoding: "utf8",
    maxBuffer: 1 << 30,
  });
  return { status, stdout, stderr };
}

// Counts comparisons, shows the first few differences, and sets the exit status.
export class Tally {
  compared = 0;
  different = 0;
  constructor(title) {
    this.title = title;
  }
  expect(same, details) {
    this.compared++;
    if (!same && this.different++ < 5) console.log(`${this.title}:`, JSON.stringify(details));
  }
  finish(remark = "") {
    console.log(`${this.title}: ${this.compared} compared, ${this.different} different${remark}`);
    if (this.different > 0 || this.compared === 0) process.exitCode = 1;
  }
}

export class Random {
  constructor(seed) {
    this.state = seed >>> 0;
  }
  below(limit) {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    const mixed = Math.imul(this.state ^ (this.state >>> 15), 0x2c1b3c6d) >>> 0;
    return Math.floor((mixed / 2 ** 32) * limit);
  }
  pick(items) {
    return items[this.below(items.length)];
  }
  shuffled(items) {
    return items
      .map((item) => [this.below(1000), item])
      .sort((a, b) => a[0] - b[0])
      .map((pair) => pair[1]);
  }
}

// No integer-like keys, which JavaScript moves to the front.
const KEYS = ["id", "name", "a", "b", "c", "a.b", "x_1", "", " ", "x y", "k:", "a:b", "[0]", "a,b",
  "a|b", "#", "-", "- x", '"q"', "\n", "\t", "\0", "\\", "é", "{", "}", "true", "2x", "__proto__"];
const PIECES = ["a", "word", " ", ",", "|", ":", "-", "#", "[", "]", "{", "}", "[]", "[2]: ", "true",
  "false", "null", "1", "05", ".", "e5", "E-", "+", '"', "\\", "/", "\n", "\r", "\t", "\b", "\0",
  "\x1f", "\x7f", "é", "\u00a0", "\u0301", "\u2028", "\u3000", "\ufeff", "世", "😀", "0x1", "Infinity",
  "some text that is longer than a vector or even than two of them put together"];
const NUMBERS = [0, 1, -1, 42, 0.5, -3.25, 1e-6, 1.5e-7, 1e20, 1e21, 0.1 + 0.2, 2 ** 53, 5e-324,
  Number.MAX_VALUE];

function scalar(random) {
  const kind = random.below(8);
  if (kind === 0) return random.pick([null, true, false]);
  if (kind === 1) return random.pick(NUMBERS);
  if (kind === 2) return (random.below(2e6) - 1e6) * 10 ** (random.below(50) - 25) || 0;
  return Array.from({ length: random.below(4) }, () => random.pick(PIECES)).join("");
}

// Returns a maker of values. Those of one maker are alike, and so often form tables.
function shape(random, depth) {
  const kind = depth === 0 ? 0 : random.below(6);
  if (kind < 2) return () => scalar(random);
  const someKeys = () => random.shuffled(KEYS).slice(0, random.below(random.below(8) ? 5 : 13));
  if (kind < 4) {
    const fields = someKeys().map((key) => [key, shape(random, depth - 1)]);
    return () => {
      const order = random.below(5) ? fields : random.shuffled(fields);
      const kept = order.slice(random.below(15) ? 0 : 1);
      return Object.fromEntries(kept.map(([key, make]) => [key, make()]));
    };
  }
  const usual = shape(random, depth - 1);
  const member = () => (random.below(8) ? usual : shape(random, depth - 1))();
  if (kind === 4) return () => someKeys().map(member);
  return () => Object.fromEntries(someKeys().map((key) => [key, member()]));
}

export function randomDocument(random) {
  return shape(random, 2 + random.below(3))();
}
