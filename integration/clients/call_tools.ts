// Lists and calls the tools with an official TypeScript client, and prints what came back as JSON.
// Usage: node call_tools.ts sdk|client stdio|streamable-http|sse COMMAND_OR_URL CALLS_AS_JSON

const [library, transport, target, calls] = process.argv.slice(2);
const identity = { name: "integration", version: "1" };

async function firstGeneration() {
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  return {
    client: new Client(identity),
    ...(await import("@modelcontextprotocol/sdk/client/stdio.js")),
    ...(await import("@modelcontextprotocol/sdk/client/streamableHttp.js")),
    ...(await import("@modelcontextprotocol/sdk/client/sse.js")),
  };
}

async function secondGeneration() {
  const exports = await import("@modelcontextprotocol/client");
  return {
    client: new exports.Client(identity, { versionNegotiation: { mode: "auto" } }),
    ...exports,
    ...(await import("@modelcontextprotocol/client/stdio")),
  };
}

const { client, StdioClientTransport, StreamableHTTPClientTransport, SSEClientTransport } =
  await (library === "sdk" ? firstGeneration() : secondGeneration());

function open() {
  if (transport === "stdio") {
    return new StdioClientTransport({ command: target, env: process.env as Record<string, string> });
  }
  const url = new URL(target);
  return transport === "sse" ? new SSEClientTransport(url) : new StreamableHTTPClientTransport(url);
}

await client.connect(open());
const { tools } = await client.listTools();
const results = await Promise.all(JSON.parse(calls).map((call: { name: string }) => client.callTool(call)));
const revision = "getNegotiatedProtocolVersion" in client ? client.getNegotiatedProtocolVersion() : null;
await client.close();
console.log(JSON.stringify({ revision, tools, results }));
