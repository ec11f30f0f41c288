// Every word that the window shows of its own.

/** @type {(n: number, noun: string) => string} */
const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export const words = {
  name: "Live Smith",
  back: "Back",
  cancel: "Cancel",
  dismiss: "Dismiss",
  loading: "Loading…",

  link: {
    connecting: "Looking for Live…",
    offline: "Live is closed or not answering. This window reconnects by itself.",
    betweenSets: "Live is opening a Set…",
    unreachable: "Live is not answering. Try again when it is back.",
    signedOutTitle: "Open Live Smith from its launcher",
    signedOut:
      "This page is not signed in. Open the launcher file “Open Live Smith.html” in Live Smith’s data folder while Live is running.",
    folders: { macOS: "~/Library/Application Support/Live Smith", Windows: "%APPDATA%\\Live Smith" },
  },

  context: {
    label: "Selected in Live",
    nothing: "Nothing selected",
    playing: "Playing",
    tempo: (/** @type {number} */ bpm) => `${Number(bpm.toFixed(2))} BPM`,
  },

  chat: {
    label: "Conversation",
    new: "New conversation",
    welcome: "What are we making?",
    welcomeHint: "Select a track or clip in Live, then ask.",
    examples: [
      "Write a four-bar bass line on this track",
      "Give me a house beat with offbeat hats",
      "Turn this track down 3 dB",
      "What are the tempo and structure of this Set?",
    ],
    thinking: "Thinking",
    working: "Working",
    retry: "Retry",
    latest: "Jump to latest",
    tool: { running: "Running", done: "Done", failed: "Failed" },
  },

  composer: {
    label: "Message",
    placeholder: "Ask about your Set, or for a change",
    send: "Send",
    stop: "Stop",
    stopHint: "Stop (Esc)",
    busy: "Live Smith is still working. Wait for it, or press Stop.",
    pending: "Apply or cancel the plan first.",
    tokens: (/** @type {number} */ n) => `${compact.format(n)} tokens`,
    usage: (/** @type {import("./types.js").Usage} */ used) =>
      `${count(used.calls, "model call")}: ${count(used.input, "token")} in (${used.cached.toLocaleString("en")} cached), ${used.output.toLocaleString("en")} out`,
  },

  approval: {
    label: "Approval",
    /** @type {Record<string, {name: string, hint: string}>} */
    modes: {
      manual: { name: "Manual", hint: "Ask before every change" },
      low_risk: { name: "Low Risk", hint: "Ask before clip edits, deleting or replacing" },
      everything: { name: "Accept Everything", hint: "Apply without asking, deletions too" },
    },
  },

  scope: {
    label: "Scope",
    all: "All",
    allChosen: "All scopes",
    some: (/** @type {number} */ n) => count(n, "scope"),
    readOnly: { name: "Read only", hint: "Look and answer, but change nothing" },
    /** @type {Record<string, {name: string, hint: string}>} */
    kinds: {
      midi: { name: "MIDI", hint: "MIDI clips and their notes" },
      audio: { name: "Audio", hint: "Audio clips and warping" },
      devices: { name: "Devices", hint: "Instruments, effects, racks and pads" },
      mixer: { name: "Mixer", hint: "Volume, pan, sends, mute, solo and routing" },
      structure: { name: "Structure", hint: "Tracks, scenes, locators and tempo" },
    },
  },

  plan: {
    states: {
      pending: "Waiting for you",
      running: "Applying",
      applied: "Applied",
      cancelled: "Cancelled",
      failed: "Failed",
      partial: "Partly applied",
      reverted: "Reverted",
    },
    results: {
      applied: "Done",
      unchanged: "Already so",
      failed: "Failed",
      undone: "Taken back",
      remains: "Not taken back",
    },
    apply: "Apply",
    applySome: (/** @type {number} */ n, /** @type {number} */ all) => `Apply ${n} of ${all}`,
    shortcut: { mac: "⇧⌘↩", other: "Ctrl+Shift+Enter" },
    revert: "Revert",
    skipped: "Skipped",
    becomes: "becomes",
    overwrites: "Overwrites",
    irreversible: "Only Live’s Undo takes this back",
    showAll: (/** @type {number} */ n) => `Show all ${count(n, "change")}`,
    needed: (/** @type {string} */ step) => `“${step}” needs this step. Untick that one first.`,
    unseen: {
      overwrites: (/** @type {number} */ n) => count(n, "overwrite"),
      irreversible: (/** @type {number} */ n) => `${n} that only Live’s Undo takes back`,
      warning: (/** @type {number} */ n) => count(n, "warning"),
      failed: (/** @type {number} */ n) => `${n} failed`,
      remains: (/** @type {number} */ n) => `${n} not taken back`,
    },
  },

  preview: {
    roll: "Piano roll",
    timeline: "Timeline",
    curve: "Automation",
    marks: { added: "new", kept: "kept", removed: "removed" },
    before: "before",
    after: "after",
    omitted: (/** @type {number} */ n) => `${count(n, "more note")} not drawn`,
  },

  connect: {
    title: "Connect a model",
    intro: "Paste an API key, or use a model that runs on this computer.",
    key: "API key",
    keyPlaceholder: "Paste your key",
    keySaved: "Saved. Paste another to replace it",
    keyOptional: "Only if the server asks for one",
    getKey: "Get a key",
    provider: "Provider",
    custom: "Custom server…",
    url: "Server URL",
    protocol: "Protocol",
    protocols: { chat: "OpenAI Chat Completions", responses: "OpenAI Responses", anthropic: "Anthropic Messages" },
    model: "Model",
    otherModel: "Another model…",
    modelName: "Model name",
    typeModel: "Type a model’s name instead",
    small: { name: "Small model", hint: "Send shorter instructions, for a short context" },
    list: "Continue",
    save: "Connect",
    local: "On this computer",
    searching: "Looking for local servers…",
    noneLocal: "No Ollama, LM Studio or llama.cpp server is running.",
    searchAgain: "Look again",
    models: (/** @type {number} */ n) => count(n, "model"),
    someProvider: "the provider",
    privacy: (/** @type {string} */ host) =>
      `Your messages go to ${host}, with what Live Smith reads of your Set: names, notes, devices and settings. No audio is sent. Your key is stored on this computer and goes nowhere else.`,
  },

  history: { title: "History", empty: "No conversations yet.", untitled: "Untitled", current: "Open now" },

  waiting: {
    asks: (/** @type {string} */ who) => (who ? `Approval needed: ${who}` : "Approval needed"),
    review: "Review",
  },
  mcp: {
    title: "Other apps (MCP)",
    serve: {
      name: "Let other apps use Live Smith",
      hint: "Each app gets its own token and conversation, and asks you before it changes anything.",
    },
    app: "App to add",
    apps: ["Claude Desktop", "Claude Code", "Codex", "Cursor"],
    other: "Another app",
    otherHint: "Give the app this Streamable HTTP address and header.",
    add: "Add",
    setUp: "Set up",
    conversation: "Conversation",
    revoke: "Revoke",
    revokeQuestion: (/** @type {string} */ name) => `Revoke ${name}?`,
    revokeDetail: "Its token stops working, and any plan that it has waiting expires. Its conversation stays.",
    configureFor: "Configuration for",
    configuration: "Configuration",
    classic: { name: "Classic tools", hint: "For prompts that were written for ableton-mcp." },
    copy: "Copy",
    copied: "Copied",
    secret: "It holds a token, so keep it to yourself.",
    note: (/** @type {string} */ name) => `Requests here come from ${name}. Choose what it may change.`,
  },
  settings: {
    title: "Settings",
    model: "Model",
    noModel: "No model is connected.",
    change: "Change",
    forget: "Forget",
    forgetQuestion: "Forget this model?",
    forgetDetail: "Its key is removed from this computer. Your conversations stay.",
    window: "Window",
    openAtStart: "Open when Live starts",
    theme: "Theme",
    themes: { system: "Same as the system", dark: "Dark", light: "Light" },
    smallWindow: "Open as a small window",
    about: "About",
    versions: (/** @type {string} */ own, /** @type {string} */ live) => `Live Smith ${own} in Live ${live}`,
  },

  services: {
    title: "Services",
    add: (/** @type {string} */ provider) => `Add a connection to ${provider}`,
    edit: "Edit",
    save: "Save",
    enabled: "Switched on",
    enabledHint: "Used only when you ask for it",
    forClients: "Let other apps use it",
    forClientsHint: "MCP clients can then spend its quota without asking",
    remove: "Remove",
    removeQuestion: (/** @type {string} */ name) => `Remove “${name}”?`,
    removeDetail: "Its key is removed from this computer.",
  },

  doctor: {
    title: "Doctor",
    verdicts: { true: "Passed", false: "Failed", null: "Not checked" },
    again: "Check again",
    copy: "Copy report",
    copied: "Copied. The report holds no keys.",
    probes: "Probes",
    probesHint: "Probes test how this Live behaves, by making changes in an empty, unsaved Set.",
    runProbes: "Run probes",
    probesQuestion: "Run the probes in this Set?",
    probesDetail: "They create and delete tracks, clips and devices. Open a new, empty Set first.",
  },

  tools: {
    title: "Tools",
    intro:
      "Run any tool or action yourself, with no model. Scope and Approval still apply. Name things like Bass, Bass/slot 2, or Bass/@9 for the clip at bar 9.",
    choose: "Tool or action",
    groups: { tools: "Tools", actions: "Actions" },
    run: "Run",
    result: "Result",
  },

  form: {
    optional: "optional",
    unset: "Not set",
    on: "On",
    off: "Off",
    perLine: "One on each line",
    json: "JSON",
    badJson: (/** @type {string} */ field) => `${field} is not valid JSON.`,
    more: "More values",
    addRow: "Add a value",
    rowName: "Name",
    rowValue: "Value",
    removeRow: "Remove this value",
    twice: (/** @type {string} */ name) => `“${name}” is given twice. Remove one.`,
  },
};
