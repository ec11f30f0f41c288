export default {
  attachments: {
    attach: "Attach files",
    drop: "Drop to attach",
    tray: "Attached files",
    next: "Next request",
    nextHint: "These go with your next message, to the model's provider.",
    none: "No files. Paste one, drop it on the window, or use the paper clip.",
    /** @type {(name: string, reason: string) => string} */
    refused: (name, reason) => `${name}: ${reason}`,
    unreadable: "This is a folder, or a file that cannot be read.",
    badImage: "This browser cannot read the image. Save it as PNG or JPEG.",
    /** @param {number} percent */
    uploading: (percent) => `Adding… ${percent}%`,
    reading: "Reading…",
    /** @param {string} name */
    cancel: (name) => `Stop adding ${name}`,
    /** @param {string} name */
    remove: (name) => `Remove ${name}`,
    again: "Use again",
    openCopy: "Open a copy",
    opens: { image: "Show larger", midi: "Show the notes", audio: "Select excerpt" },
    /** @type {Record<string, string>} */
    formats: { txt: "Text", mid: "MIDI", jpg: "JPEG", ogg: "Ogg", webp: "WebP" },
    long: "read in parts",
    cut: "Only its first part could be read.",
    cannot: { image: "This model cannot see images.", pdf: "This model cannot read PDFs." },
    heard: "The model will hear this.",
    notHeard: "This model cannot hear it, but can use it with tools.",
    unheard: "The model will not hear it.",
    letHear: "Let it listen…",
    hearsQuestion: (/** @type {string} */ model) => `Does ${model} take audio?`,
    hearsDetail:
      "Its provider does not say. If it does, audio that you attach or ask it to hear is sent to the provider. To take this back, edit its Profile in Settings → Agent.",
    hearsVerb: "Yes, send it audio",
    notHeardAsIs: "To let the model hear it, select an excerpt.",
    /** @param {string} name */
    play: (name) => `Play ${name}`,
    /** @param {string} name */
    pause: (name) => `Pause ${name}`,
    /** @param {string} name */
    position: (name) => `Position in ${name}`,
    undecodable: "This browser cannot decode the audio. Export it as WAV.",
    tooLong: "This is too long to decode here. It can be played and sent whole. For an excerpt, export a shorter WAV.",
    tooSlow: "Decoding took more than 30 seconds. For an excerpt, export a shorter WAV.",
    selectExcerpt: "Select excerpt",
    excerpt: "excerpt",
    /** @type {(start: string, end: string) => string} */
    span: (start, end) => `${start} to ${end}`,
    start: "Start (seconds)",
    end: "End (seconds)",
    loop: "Loop the selection",
    /** @type {(part: string, whole: string) => string} */
    length: (part, whole) => `${part} of ${whole} selected. Drag over the waveform to change it.`,
    /** @param {string} whole */
    badSpan: (whole) => `Choose a start before the end, between 0 and ${whole} seconds.`,
    copiedHint: "The samples are copied as they are. The original stays in the conversation.",
    decodedHint: "The excerpt is a 16-bit WAV at the same rate. The original stays in the conversation.",
    useWhole: "Use whole file",
    useExcerpt: "Use selected excerpt",
    exportExcerpt: "Export selection as WAV and attach",
    useOriginal: "Use original file",
  },
};
