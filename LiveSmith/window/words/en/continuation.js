/** @typedef {(n: number) => string} Counted */

export default {
  continuation: {
    title: "MIDI continuation",
    intro: "Has the next sections written ahead from your clips. You audition them, and add them one at a time.",
    open: "Open the buffer",
    setUp: "Set up",
    setUpAgain: "Set up again",
    sources: "Source clips",
    /** @type {(n: number, most: number) => string} */
    chosen: (n, most) => `${n} of at most ${most}`,
    /** @type {(place: string) => string} */
    place: (place) => place.replace("@", "bar "),
    noClips: "This Set has no MIDI clips yet.",
    noGenerator: "Connect a model first.",
    generator: "Generator",
    bars: "Bars in a section",
    capacity: "Sections in the buffer",
    direction: "Direction (optional)",
    directionExample: "Build slowly, and keep the bass",
    save: "Save setup",
    replaces: "This starts a new buffer. The sections so far stay in Artifacts.",
    clear: "Clear the setup",
    buffer: "Buffer",
    /** @type {Counted} */
    section: (n) => `Section ${n}`,
    next: "Next",
    vacant: "Vacant",
    writing: "Writing…",
    /** @type {(ready: number, capacity: number) => string} */
    ready: (ready, capacity) => `${ready} of ${capacity} ready`,
    fill: "Fill buffer",
    stop: "Stop filling",
    import: "Import next section",
    waiting: "The import is waiting in the chat.",
  },
};
