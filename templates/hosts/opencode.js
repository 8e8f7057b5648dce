// Hands OpenCode's events to `muse hook`. Without muse on the PATH, it does nothing.
import { execFile } from "node:child_process"

const ASK_FOR_HANDOFF = {{stop}}

export const Muse = async ({ client, directory }) => {
  // By session. The system prompt is made anew for every request, and must not change.
  const briefs = new Map()
  const subagents = new Set()

  const hook = (event, session, fields) =>
    new Promise((resolve) => {
      const options = { cwd: directory, timeout: 10000 }
      const child = execFile("muse", ["hook", "opencode", event], options, (_error, output) => {
        try {
          resolve(JSON.parse(output).text)
        } catch {
          resolve("")
        }
      })
      child.stdin?.on("error", () => {})
      child.stdin?.end(JSON.stringify({ session_id: session, cwd: directory, ...fields }))
    }).catch(() => "")

  const isMain = (session) => Boolean(session) && !subagents.has(session)

  const brief = (session) => {
    if (!briefs.has(session)) briefs.set(session, hook("start", session, { source: "startup" }))
    return briefs.get(session)
  }

  return {
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      const isForTitle = output.system[0]?.startsWith("You are a title generator")
      const text = isMain(sessionID) && !isForTitle && (await brief(sessionID))
      if (text) output.system.push(text)
    },

    "chat.message": async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      if (!isMain(sessionID) || !typed.length) return
      await brief(sessionID) // first, so that the reminder does not repeat it
      const prompt = typed.map((part) => part.text).join("\n")
      const text = await hook("prompt", sessionID, { prompt })
      const id = `${parts.at(-1).id}muse`
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },

    "experimental.session.compacting": async ({ sessionID }) => {
      if (isMain(sessionID)) await hook("compact", sessionID)
    },

    "shell.env": async ({ sessionID }, output) => {
      if (isMain(sessionID)) output.env.MUSE_SESSION = sessionID
    },

    event: async ({ event: { type, properties } }) => {
      const id = properties?.sessionID
      if (properties?.info?.parentID && type.startsWith("session.")) subagents.add(properties.info.id)
      if (!briefs.has(id)) return
      if (type === "session.compacted") briefs.set(id, hook("start", id, { source: "compact" }))
      if (type === "session.idle" && ASK_FOR_HANDOFF) {
        const text = await hook("stop", id)
        const parts = [{ type: "text", text, synthetic: true }]
        if (text) await client.session.promptAsync({ path: { id }, body: { parts } }).catch(() => {})
      }
    },

    dispose: async () => {
      for (const session of briefs.keys()) await hook("end", session)
    },
  }
}
