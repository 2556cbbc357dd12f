// A server on the official SDK, for what the reference servers do not do. It lists one tool a page.
import { readFileSync } from "node:fs";
import { LARGEST_MESSAGE, sdk } from "./peers.mjs";

const { Server } = await sdk("server/index");
const { StdioServerTransport } = await sdk("server/stdio");
const { CallToolRequestSchema, ListToolsRequestSchema } = await sdk("types");

const text = (words) => ({ content: [{ type: "text", text: words }] });
const structured = (value, indent) => ({ ...text(JSON.stringify(value, null, indent)), structuredContent: value });
let cancelled = 0;

const tools = {
  echo: ({ words }) => text(words),
  rows: async ({ count, first = 0, delay }) => {
    if (delay) await new Promise((resolve) => setTimeout(resolve, delay));
    return structured({ rows: Array.from({ length: count }, (_, i) => ({ id: first + i, name: `row ${i}`, open: i % 3 > 0 })) });
  },
  payload: ({ source, indent }) => text(JSON.stringify(JSON.parse(readFileSync(source, "utf8")), null, indent)),
  wait: (_, { signal }) => new Promise((resolve) => {
    const stop = () => resolve(text(`${++cancelled}`));
    if (signal.aborted) stop();
    else signal.addEventListener("abort", stop);
  }),
  cancelled: () => text(`${cancelled}`),
  die: () => process.exit(3),
  linger: () => {
    process.on("SIGTERM", () => {});
    setTimeout(() => {}, 60_000);
    return text(`${process.pid}`);
  },
};

const server = new Server({ name: "stand-in", version: "1" }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
  const [names, page] = [Object.keys(tools), Number(params?.cursor ?? 0)];
  const outputSchema = names[page] === "rows" ? { type: "object", required: ["rows"] } : undefined;
  return {
    tools: [{ name: names[page], inputSchema: { type: "object" }, outputSchema }],
    nextCursor: page + 1 < names.length ? `${page + 1}` : undefined,
  };
});
server.setRequestHandler(CallToolRequestSchema, ({ params }, extra) => tools[params.name](params.arguments, extra));
await server.connect(new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: LARGEST_MESSAGE }));
