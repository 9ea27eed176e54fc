// An MCP server whose one tool returns a log of as many steps as it is asked for.
import { createInterface } from "node:readline"

const log = (steps) =>
  Array.from({ length: steps }, (_, i) => (i === steps / 2 ? "error: no rule for x" : `step ${i + 1} of the job`)).join("\n")

const results = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "ci", version: "1" }, instructions: "Logs of jobs.",
  }),
  "tools/list": () => ({ tools: [{ name: "log", inputSchema: { type: "object" } }] }),
  "tools/call": ({ arguments: { steps, structured, rows } }) => ({
    content: (rows ? log(steps).split("\n") : [log(steps)]).map((text) => ({ type: "text", text })),
    structuredContent: structured ? { lines: log(steps).split("\n") } : undefined,
  }),
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line)
  if (id === undefined) continue
  const answer = results[method] ? { result: results[method](params) } : { error: { code: -32601, message: "no such method" } }
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }))
}
