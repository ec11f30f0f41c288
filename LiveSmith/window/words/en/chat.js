import { count } from "./numbers.js";

export default {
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
  history: { title: "History", empty: "No conversations yet.", untitled: "Untitled", current: "Open now" },
};
