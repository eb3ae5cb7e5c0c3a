// Uses an agent's address through the TypeScript MCP SDK: node agent.cjs AGENT_URL.
const assert = require("node:assert");
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StreamableHTTPClientTransport } = require("@modelcontextprotocol/sdk/client/streamableHttp.js");

async function main(url) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  await client.listTools(); // From here on it holds each answer to its tool's output schema.
  const seen = await client.callTool({ name: "computer_click", arguments: { x: 640, y: 400, screenshot: true } });
  assert.deepEqual(seen.content.map((block) => block.type), ["text", "image"]);
  assert.match(seen.content[0].text, /captured f\d+/);
  assert.equal(seen.structuredContent, undefined);
  const refused = await client.callTool({ name: "computer_click", arguments: { x: 9000, y: 0 } });
  assert.ok(refused.isError);
  assert.match(refused.content[0].text, /out_of_bounds/);
  await client.close();
}

main(process.argv[2]);
