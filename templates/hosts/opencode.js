// Hands OpenCode's events to `muse hook`. Without muse on the PATH, it does nothing.
// OpenCode 1 calls `server`, and OpenCode 2 calls `setup`.
import { execFile } from "node:child_process"

const ASK_FOR_HANDOFF = {{stop}}

// The user's plugin and the project's may both be loaded. The first to start in a folder serves it.
const served = (globalThis.museFolders ??= new Set())

function connect(directory) {
  if (served.has(directory)) return null
  served.add(directory)
  // By session. The system prompt is made anew for every request, and must not change.
  const briefs = new Map()

  const hook = (event, session, fields) =>
    new Promise((resolve) => {
      const options = { cwd: directory, timeout: 10000 }
      const child = execFile("muse-memory", ["hook", "opencode", event], options, (_error, output) => {
        try {
          resolve(JSON.parse(output).text)
        } catch {
          resolve("")
        }
      })
      child.stdin?.on("error", () => {})
      child.stdin?.end(JSON.stringify({ session_id: session, cwd: directory, ...fields }))
    }).catch(() => "")

  const brief = (session) => {
    if (!briefs.has(session)) briefs.set(session, hook("start", session, { source: "startup" }))
    return briefs.get(session)
  }

  return {
    hook,
    brief,
    knows: (session) => briefs.has(session),
    renew: (session) => briefs.set(session, hook("start", session, { source: "compact" })),
    remind: async (session, prompt) => {
      await brief(session) // first, so that the reminder does not repeat it
      return hook("prompt", session, { prompt })
    },
    close: async () => {
      served.delete(directory)
      for (const session of briefs.keys()) await hook("end", session)
    },
  }
}

async function server({ client, directory }) {
  const muse = connect(directory)
  if (!muse) return {}
  const subagents = new Set()
  const isMain = (session) => Boolean(session) && !subagents.has(session)

  return {
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const isForTitle = system[0]?.startsWith("You are a title generator")
      const text = isMain(sessionID) && !isForTitle && (await muse.brief(sessionID))
      // Some model servers take only one system message.
      if (text) system[0] = [system[0], text].filter(Boolean).join("\n\n")
    },

    "chat.message": async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      if (!isMain(sessionID) || !typed.length) return
      const text = await muse.remind(sessionID, typed.map((part) => part.text).join("\n"))
      const id = `${parts.at(-1).id}muse`
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },

    "experimental.session.compacting": async ({ sessionID }) => {
      if (isMain(sessionID)) await muse.hook("compact", sessionID)
    },

    "shell.env": async ({ sessionID }, output) => {
      if (isMain(sessionID)) output.env.MUSE_SESSION = sessionID
    },

    event: async ({ event: { type, properties } }) => {
      const id = properties?.sessionID
      if (properties?.info?.parentID && type.startsWith("session.")) subagents.add(properties.info.id)
      if (!muse.knows(id)) return
      if (type === "session.compacted") muse.renew(id)
      if (type === "session.idle" && ASK_FOR_HANDOFF) {
        const text = await muse.hook("stop", id)
        const parts = [{ type: "text", text, synthetic: true }]
        if (text) await client.session.promptAsync({ path: { id }, body: { parts } }).catch(() => {})
      }
    },

    dispose: muse.close,
  }
}

async function setup(ctx) {
  const muse = connect(ctx.location.directory)
  if (!muse) return
  const isMain = async (sessionID) => !(await ctx.session.get({ sessionID })).parentID
  // By message. Each request is made anew from the history, which does not hold them.
  const reminders = new Map()

  await ctx.session.hook("prompt", async ({ sessionID, messageID, prompt }) => {
    if (await isMain(sessionID)) reminders.set(messageID, await muse.remind(sessionID, prompt.text))
  })

  await ctx.session.hook("context", async ({ sessionID, system, messages }) => {
    const brief = (await isMain(sessionID)) && (await muse.brief(sessionID))
    if (brief) system.push({ type: "text", text: brief })
    messages.forEach((message, index) => {
      const text = reminders.get(message.id)
      if (text) messages[index] = { ...message, content: [...message.content, { type: "text", text }] }
    })
  })

  await ctx.session.hook("compaction", async ({ sessionID }) => {
    if (!muse.knows(sessionID)) return
    await muse.hook("compact", sessionID)
    muse.renew(sessionID)
  })

  const askForHandoffs = async () => {
    for await (const { type, data } of ctx.event.subscribe()) {
      const sessionID = data?.sessionID
      if (type === "session.execution.succeeded" && muse.knows(sessionID)) {
        const text = await muse.hook("stop", sessionID)
        if (text) await ctx.session.synthetic({ sessionID, text })
      }
    }
  }
  if (ASK_FOR_HANDOFF) askForHandoffs().catch(() => {})

  return muse.close
}

export default { id: "muse", server, setup }
