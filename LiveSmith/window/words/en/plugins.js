/** @type {(count: number, one: string) => string} */
const some = (count, one) => `${count} ${one}${count === 1 ? "" : "s"}`;

export default {
  plugins: {
    intro:
      "A Plugin adds Skills and MCP tools. Choose a ZIP in the Agent Plugin, Claude Code or Codex layout. Installing runs nothing.",
    install: "Install from ZIP",
    file: "Plugin ZIP",
    tooLarge: (/** @type {number} */ megabytes) => `A Plugin’s ZIP can have at most ${megabytes} MB.`,
    sending: (/** @type {number} */ percent) => `Reading… ${percent}%`,
    unpacking: "Unpacking…",
    installed: (/** @type {string} */ name) => `Installed ${name}.`,
    updated: (/** @type {string} */ name) => `Updated ${name}.`,
    updateQuestion: (/** @type {string} */ name) => `Update “${name}”?`,
    /** @type {(from: string, to: string) => string} */
    updateDetail: (from, to) =>
      `${from && to ? `${to} replaces ${from}. ` : ""}The new package gets the saved parameters, secret ones included, and the Plugin’s data. Its connections need a new review.`,
    update: "Update",
    enabled: "Enabled",
    skills: (/** @type {number} */ count) => some(count, "Skill"),
    servers: (/** @type {number} */ count) => some(count, "MCP server"),
    nothing: "It has no Skills or servers that Live Smith can use.",
    needs: (/** @type {string} */ titles) => `Fill in before enabling: ${titles}`,
    connect: "Connect its tools",
    parameters: "Parameters",
    secretSaved: "Saved, and never shown again",
    clear: "Clear",
    clearOne: (/** @type {string} */ title) => `Clear ${title}`,
    leftOut: (/** @type {number} */ count) => `${some(count, "part")} not used`,
    unsupported: "Not supported",
    /** @type {Record<string, string>} */
    parts: {
      commands: "Commands",
      agents: "Agents",
      hooks: "Hooks",
      lspServers: "LSP servers",
      outputStyles: "Output styles",
      apps: "OpenAI apps",
    },
    removeOne: (/** @type {string} */ name) => `Remove ${name}`,
    removeQuestion: (/** @type {string} */ name) => `Remove “${name}”?`,
    removeDetail: (/** @type {number} */ connections) =>
      `Its Skills, parameters and data are deleted${connections ? `, with ${some(connections, "connection")}` : ""}. Artifacts that it made stay.`,
  },
};
