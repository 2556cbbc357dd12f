// A peer: the reference library as a filter. usage: reference.mjs MODULES encode|decode FILE
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const [modules, direction, file] = process.argv.slice(2);
const toon = await import(createRequire(join(modules, "anchor.js")).resolve("@toon-format/toon"));
const text = readFileSync(file, "utf8");
writeFileSync(1, direction === "encode" ? toon.encode(JSON.parse(text)) : JSON.stringify(toon.decode(text)));
