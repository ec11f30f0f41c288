import { count } from "./numbers.js";

export default {
  context: {
    label: "Selected in Live",
    nothing: "Nothing selected",
    playing: "Playing",
    tempo: (/** @type {number} */ bpm) => `${Number(bpm.toFixed(2))} BPM`,
    title: "Live object",
    /** @type {Record<string, string>} */
    kinds: { track: "Track", clip: "Clip", device: "Device", scene: "Scene" },
    pinVerb: "Pin",
    pin: (/** @type {string} */ kind, /** @type {string} */ name) => `Pin the ${kind.toLowerCase()} “${name}”`,
    pinned: (/** @type {string} */ kind) => `Pinned ${kind.toLowerCase()}`,
    unpin: "Unpin",
    unpinNamed: (/** @type {string} */ name) => `Unpin “${name}”`,
    gone: "Unavailable",
    pinAgain: "Pin again…",
    followsHint: "“This” means what you select in Live. Pin an object to keep the conversation on it.",
    pinnedHint: "“This” means it, whatever you select in Live. A pin does not limit what can be changed.",
    goneHint:
      "It was deleted, or the Set was reopened. Another of the same name is never taken for it. Select it in Live and pin it again, or unpin to follow the selection.",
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
    resend: "Edit and resend",
    earlier: "Show earlier messages",
    steps: (/** @type {number} */ n) => count(n, "step"),
    stepsFailed: (/** @type {number} */ n) => `${n} failed`,
    plansApplied: (/** @type {number} */ n) => `${count(n, "plan")} applied`,
    steered: "Sent during the reply",
    copy: "Copy",
    copied: "Copied",
    notCopied: "The browser did not allow copying",
    useAsDraft: "Use as draft",
    latest: "Jump to latest",
    tool: { running: "Running", done: "Done", failed: "Failed" },
  },

  composer: {
    label: "Message",
    placeholder: "Ask about your Set, or for a change",
    send: "Send",
    stop: "Stop",
    stopHint: "Stop (Esc)",
    /** @type {Record<string, string>} */
    placeholders: { queue: "Queue a follow-up", steer: "Steer this reply" },
    /** @type {Record<string, string>} */
    followUps: { queue: "Queue", steer: "Steer" },
    replaceQuestion: "Replace your draft?",
    replaceDetail: "What you have written and not sent will be lost.",
    replace: "Replace",
    resending: "This replaces the request that failed",
    keepFailed: "Send as a new message instead",
    commandsLabel: "Commands",
    commands: {
      steer: "Guide the reply under way",
      queue: "Send when this reply has ended",
      compact: "Summarise; add what to preserve",
      clear: "Start a new conversation",
    },
  },

  queue: {
    label: "Waiting messages",
    turns: { steer: "Steering", queue: "Queued", paused: "Paused" },
    steer: "Steer with it now",
    send: "Send it now",
    edit: "Edit the waiting message",
    text: "Text",
    remove: "Remove the waiting message",
  },

  belonging: {
    offer: (/** @type {number} */ n, /** @type {string} */ set) =>
      `Carry ${count(n, "conversation")} over from “${set}” to this Set?`,
    carry: "Carry over",
    leave: "Leave there",
    elsewhere: (/** @type {string} */ set) =>
      `This conversation is from “${set}”. It goes on with the Set that is open.`,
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

  history: {
    title: "History",
    empty: "No conversations yet.",
    untitled: "Untitled",
    unsaved: "Not started",
    current: "Open now",
    draft: "Draft",
    search: "Search conversations",
    nothingFound: "No conversation has those words.",
    here: "This Set",
    others: (/** @type {number} */ n) => `Other Sets (${n})`,
    noSet: "Unsaved Set",
    client: "Another app",
    more: "Show more",
    rename: (/** @type {string} */ title) => `Rename “${title}”`,
    renaming: "Rename the conversation",
    name: "Title",
    export: (/** @type {string} */ title) => `Export “${title}” as Markdown`,
    delete: (/** @type {string} */ title) => `Delete “${title}”`,
    deleteQuestion: (/** @type {string} */ title) => `Delete “${title}”?`,
    deleteDetail: "Its messages, attachments and artifacts go for good, and its work stops. The Set is not changed.",
    deleteVerb: "Delete",
  },
};
