// usage: mcp.mjs trips | memory | tokens FILE...
// Measures toon-mcp through the official SDK's client, and prints JSON.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { run } from "../differential/documents.mjs";
import { connect, listAll, proxied, reference, standIn } from "../mcp/peers.mjs";

const CALLS = {
  "server-everything's echo": [reference("everything"), { name: "echo", arguments: { message: "The build passed." } }],
  "a line of text": [standIn, { name: "echo", arguments: { words: "The build passed." } }],
  "3 records, packed": [standIn, { name: "rows", arguments: { count: 3 } }],
  "100 records, packed": [standIn, { name: "rows", arguments: { count: 100 } }],
};
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

async function listed(command) {
  const client = await connect(command);
  await listAll(client);
  return client;
}

// They take turns, so that a busy spell slows all alike. Two cats show what any relay costs.
async function trips() {
  const rows = {};
  for (const [name, [server, call]] of Object.entries(CALLS)) {
    const ways = [server, ["sh", "-c", 'cat | "$@" | cat', "sh", ...server], proxied(server)];
    const clients = await Promise.all(ways.map(listed));
    const times = clients.map(() => []);
    for (let turn = 0; turn < 120; turn++) {
      for (let i = 0; i < 100; i++) {
        const start = performance.now();
        await clients[turn % ways.length].callTool(call);
        times[turn % ways.length].push(performance.now() - start);
      }
    }
    rows[name] = times.map(median);
    await Promise.all(clients.map((client) => client.close()));
  }
  return rows;
}

async function memory() {
  const client = await listed(proxied(standIn));
  const kib = {};
  for (let done = 0; done < 100_000;) {
    await Promise.all(Array.from({ length: 50 }, () => client.callTool({ name: "rows", arguments: { count: 3, first: done++ } })));
    if ([1000, 10_000, 100_000].includes(done)) kib[done] = Number(execFileSync("ps", ["-o", "rss=", "-p", client.transport.pid]));
  }
  await client.close();
  return kib;
}

// For each file, as compact and as indented JSON: its tokens directly, and through the proxy.
async function tokens(...files) {
  const client = await listed(proxied(standIn));
  const count = (text) => Number(run("toon-count", [], text).stdout);
  const rows = [];
  for (const source of files) {
    for (const indent of [0, 2]) {
      const { content } = await client.callTool({ name: "payload", arguments: { source, indent } });
      const sent = JSON.stringify(JSON.parse(readFileSync(source, "utf8")), null, indent);
      rows.push({ indent, direct: count(sent), proxied: count(content[0].text) });
    }
  }
  await client.close();
  return rows;
}

console.log(JSON.stringify(await { trips, memory, tokens }[process.argv[2]](...process.argv.slice(3))));
