// The official SDK's client, connected to a server directly or through toon-mcp.
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { importPeer } from "../differential/documents.mjs";

export const sdk = (part) => importPeer(`@modelcontextprotocol/sdk/${part}.js`);
export const LARGEST_MESSAGE = 64 << 20;

export const standIn = [process.execPath, fileURLToPath(new URL("server.mjs", import.meta.url))];

export const reference = (name, ...args) => [process.execPath,
  resolve(process.env.MODULES, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`), ...args];

export const proxied = (server, ...options) => [resolve(join(process.env.BIN, "toon-mcp")), ...options, "--", ...server];

// `prepare` may give the client its handlers before it connects.
export async function connect([command, ...args], { env = {}, capabilities = {}, prepare = () => {} } = {}) {
  const { Client } = await sdk("client/index");
  const { StdioClientTransport } = await sdk("client/stdio");
  const client = new Client({ name: "test", version: "1" }, { capabilities });
  prepare(client);
  await client.connect(new StdioClientTransport({
    command, args, env: { MODULES: resolve(process.env.MODULES), ...env }, stderr: "ignore", maxBufferSize: LARGEST_MESSAGE,
  }));
  return client;
}

export async function listAll(client) {
  const tools = [];
  for (let page = {}; page.nextCursor || tools.length === 0; tools.push(...page.tools)) {
    page = await client.listTools({ cursor: page.nextCursor });
  }
  return tools;
}
