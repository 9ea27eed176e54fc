// Usage: node client.mjs SDK_DIR CALLS
// Makes the calls, a JSON list of [tool, arguments], and prints the tools and the results.
import { createRequire } from "node:module"

const require = createRequire(process.argv[2] + "/")
const { Client } = require("@modelcontextprotocol/sdk/client/index.js")
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js")

const client = new Client({ name: "test", version: "1" })
await client.connect(new StdioClientTransport({ command: "pleat", args: ["mcp"], env: process.env }))
const { tools } = await client.listTools()
const results = []
for (const [name, args] of JSON.parse(process.argv[3])) {
  const { content, isError } = await client.callTool({ name, arguments: args })
  results.push((isError ? "ERROR " : "") + content[0].text)
}
await client.close()
console.log(JSON.stringify({ tools, results }))
