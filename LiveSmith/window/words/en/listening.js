export default {
  placing: {
    as: "Add as",
    forms: {
      arrangement: "Arrangement clip",
      session: "Session clip",
      simpler: "Simpler sample",
      pad: "Drum pad",
    },
    where: "Where",
    newTrack: {
      arrangement: "New audio track",
      session: "New audio track",
      simpler: "New MIDI track",
      pad: "New track with a Drum Rack",
    },
    copied: "Live gets a copy of its own, so deleting this conversation never breaks the Set.",
  },
  heard: {
    sentTo: (/** @type {string} */ model) => `Audio sent to ${model}`,
    at: (/** @type {string} */ host) => `At ${host}, for this request only`,
  },
};
