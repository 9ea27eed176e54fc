// Usage: node plugin.mjs PLUGIN
// Gives the plugin one output three times, with a compaction before the third, and prints what became of each.
import { pathToFileURL } from "node:url"

const { Pleat } = await import(pathToFileURL(process.argv[2]))
const hooks = await Pleat({ directory: process.cwd() })
const text = [...Array(100).keys()].join("\n")

async function poll() {
  const output = { output: text, metadata: { exit: 0 } }
  await hooks["tool.execute.after"]({ tool: "bash", sessionID: "s1", args: { command: "./status" } }, output)
  if (output.output === text) return "whole"
  return output.output.includes("§ref:") ? "pointer" : output.output
}

const before = [await poll(), await poll()]
await hooks.event({ event: { type: "session.compacted", properties: { sessionID: "s1" } } })
console.log(...before, await poll())
