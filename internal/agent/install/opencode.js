import { execFile } from "node:child_process"

const binary = "BINARY"
const instructions = "INSTRUCTIONS"

// hook resolves to pleat's reply, or to nothing on any fault.
const hook = (cwd, event) =>
  new Promise((resolve, reject) => {
    const options = { cwd, timeout: 20_000, maxBuffer: 128 << 20 }
    const child = execFile(binary, ["hook", "opencode"], options, (error, stdout) => (error ? reject(error) : resolve(stdout)))
    child.stdin.on("error", reject)
    child.stdin.end(JSON.stringify(event))
  })
    .then(JSON.parse)
    .catch(() => undefined)

export const Pleat = async ({ directory }) => ({
  "shell.env": async (input, output) => {
    // Only a tool call's output is read by the model.
    output.env.PLEAT_OPENCODE_SESSION = (input.callID && input.sessionID) || ""
  },
  "tool.execute.after": async (input, output) => {
    if (input.tool !== "bash" || typeof output?.output !== "string") return
    const { exit, truncated, outputPath } = output.metadata ?? {}
    const reply = await hook(directory, {
      hook_event_name: "PostToolUse",
      session_id: input.sessionID,
      cwd: input.args?.workdir ?? directory,
      tool_use_id: input.callID,
      tool_name: input.tool,
      tool_input: input.args,
      tool_response: { output: output.output, exit, truncated, output_path: outputPath },
    })
    if (typeof reply?.output === "string") output.output = reply.output
  },
  "experimental.chat.system.transform": async (_input, output) => {
    if (!output.system.includes(instructions)) output.system.push(instructions)
  },
  event: async ({ event }) => {
    if (event.type !== "session.compacted") return
    await hook(directory, { hook_event_name: "PostCompact", session_id: event.properties?.sessionID })
  },
})
