// The official SDK's client must get the same from a server with and without toon-mcp, apart from
// results that unpack to the same value.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { connect, listAll, proxied, reference, sdk, standIn } from "../mcp/peers.mjs";
import { run, Tally } from "./documents.mjs";

const types = await sdk("types");
const tally = new Tally("MCP, direct against proxied");
const home = realpathSync(mkdtempSync(join(tmpdir(), "toon-mcp-")));
process.env.HOME = home;
let packed = 0;

const same = (what, direct, ours) => tally.expect(isDeepStrictEqual(direct, ours),
  { what, direct: JSON.stringify(direct)?.slice(0, 300), ours: JSON.stringify(ours)?.slice(0, 300) });

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

// Compact JSON stands for a value, so that the order of keys counts.
const unpacked = (text) => run("toon-decode", ["--unpack", "-c"], text).stdout.trimEnd();

// Each text is as it was, or unpacks to its value or to the structure, which must survive somewhere.
function sameResult(what, direct, ours) {
  if (isDeepStrictEqual(direct, ours) || !direct.content) return same(what, direct, ours);
  const { structuredContent, ...expected } = direct;
  const structure = JSON.stringify(structuredContent);
  let held = !structure || direct.content.some(({ text }) => isDeepStrictEqual(structuredContent, { content: text }));
  const content = ours.content.flatMap((block, index) => {
    const text = direct.content[index]?.text;
    if (block.text === text && text !== structure) return [block];
    const value = unpacked(block.text);
    held ||= value === structure;
    packed += parsed(block.text) === undefined;
    if (value !== structure && value !== JSON.stringify(parsed(text))) return [block];
    return text === undefined ? [] : [{ ...block, text }];
  });
  same(what, { ...expected, held: true }, { ...ours, content, held });
}

// Runs `steps` on each side from the same start. It notes what the client gets.
async function compare(server, steps, settings = {}) {
  const sides = [];
  for (const command of [server, proxied(server)]) {
    const seen = new Map();
    const client = await connect(command, { ...settings, prepare: (it) => settings.prepare?.(it, seen) });
    const note = async (what, promise) => seen.set(what, await promise.catch((error) => ({ error: error.message })));
    const call = (name, args = {}, options = undefined) =>
      note(`${name} ${JSON.stringify(args).slice(0, 99)}`, client.callTool({ name, arguments: args }, undefined, options));
    seen.set("tools", (await listAll(client)).map(({ outputSchema, ...tool }) => tool));
    seen.set("server", [client.getServerVersion(), client.getServerCapabilities(), client.getInstructions()]);
    await steps({ client, call, note, seen });
    await client.close();
    sides.push(seen);
  }
  same("the steps", [...sides[0].keys()].sort(), [...sides[1].keys()].sort());
  for (const [what, direct] of sides[0]) sameResult(what, direct, sides[1].get(what));
  return sides[1];
}

const everything = await compare(reference("everything"), async ({ client, call, note, seen }) => {
  await call("echo", { message: 'é "😀"\n' });
  await call("get-sum", { a: 1, b: "x" });
  await call("no-such-tool");
  await call("get-env");
  await call("get-tiny-image");
  await call("get-annotated-message", { messageType: "error", includeImage: true });
  await call("get-resource-links", { count: 3 });
  await call("get-structured-content", { location: "Chicago" });
  await call("get-roots-list");
  await call("trigger-sampling-request", { prompt: "hello" });
  await call("trigger-elicitation-request");
  seen.set("progress", []);
  await call("trigger-long-running-operation", { duration: 1, steps: 3 },
    { onprogress: (step) => step.progress < 3 && seen.get("progress").push(step) });
  for await (const { type, result } of client.experimental.tasks.callToolStream(
    { name: "simulate-research-query", arguments: { topic: "tokens" } }, undefined, { task: {} })) {
    if (type !== "taskStatus") seen.set(`task ${type}`, { content: result?.content });
  }
  await note("prompts", client.listPrompts());
  await note("prompt", client.getPrompt({ name: "args-prompt", arguments: { city: "Oslo" } }));
  await note("resources", client.listResources());
  await note("resource", client.readResource({ uri: seen.get("resources").resources[0].uri }));
  await note("ping", client.ping());
}, {
  capabilities: { sampling: {}, elicitation: {}, roots: {} },
  prepare(client, seen) {
    const answer = (schema, result) => client.setRequestHandler(schema, ({ method, params }) => {
      seen.set(method, { params });
      return result;
    });
    answer(types.CreateMessageRequestSchema, { model: "stand-in", role: "assistant", content: { type: "text", text: "hi" } });
    answer(types.ElicitRequestSchema, { action: "decline" });
    answer(types.ListRootsRequestSchema, { roots: [{ uri: "file:///project" }] });
  },
});
for (const step of ["sampling/createMessage", "elicitation/create", "roots/list", "task result"]) assert(everything.has(step), step);
assert.equal(everything.get("progress").length, 2);

const folder = join(home, "files");
const people = Array.from({ length: 40 }, (_, i) => ({ name: `node ${i}`, entityType: "service", observations: [`port ${8000 + i}`] }));
const file = JSON.stringify(people, null, 2);
const files = await compare(reference("filesystem", home), async ({ call }) => {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (const { name } of people) writeFileSync(join(folder, name), name);
  const path = join(folder, "data.json");
  await call("write_file", { path, content: file });
  await call("read_text_file", { path });
  await call("read_multiple_files", { paths: [path, join(folder, "gone")] });
  await call("read_media_file", { path });
  await call("edit_file", { path, edits: [{ oldText: "port 8007", newText: "closed" }] });
  await call("directory_tree", { path: folder });
  await call("list_directory", { path: folder });
  await call("search_files", { path: folder, pattern: "*.json" });
  await call("list_directory", { path: join(home, "..") });
});
same("a file", file, [...files].find(([what]) => what.startsWith("read_text_file"))[1].content[0].text);

const graph = join(home, "graph.jsonl");
await compare(reference("memory"), async ({ call }) => {
  rmSync(graph, { force: true });
  await call("create_entities", { entities: people });
  await call("create_relations", { relations: people.map(({ name }) => ({ from: name, to: "node 0", relationType: "calls" })) });
  await call("add_observations", { observations: [{ entityName: "nobody", contents: [] }] });
  await call("delete_entities", { entityNames: ["node 3"] });
  await call("search_nodes", { query: "port 801" });
  await call("read_graph");
}, { env: { MEMORY_FILE_PATH: graph } });

const awkward = await compare(standIn, async ({ call }) => {
  await Promise.all(Array.from({ length: 100 }, (_, i) => call("rows", { count: 20, first: i, delay: (i * 37) % 50 })));
  await call("wait", {}, { timeout: 300 });
  await call("cancelled");
  await Promise.all([call("echo", { words: "é".repeat(10 << 20) }), call("rows", { count: 230_000 })]);
  await call("die");
});
same("cancellations", "1", awkward.get("cancelled {}").content[0].text);
assert.match(awkward.get("die {}").error, /closed/);

const client = await connect(proxied(standIn, "-n", "300"));
same("the added tool", 1, (await listAll(client)).filter(({ name }) => name === "toon_more").length);
const cut = await client.callTool({ name: "rows", arguments: { count: 5000 } });
const more = await client.callTool({ name: "toon_more", arguments: { id: cut.content[0].text.match(/ id (\w+)\n$/)[1], path: "rows.2345" } });
same("a row that was cut", '{"id":2345,"name":"row 2345","open":true}', unpacked(more.content[0].text));

const server = Number((await client.callTool({ name: "linger" })).content[0].text);
await client.close();
await sleep(200);
assert.throws(() => process.kill(server, 0), /ESRCH/);

assert(packed > 100, "few results were packed");
rmSync(home, { recursive: true });
tally.finish(`; ${packed} results were packed`);
