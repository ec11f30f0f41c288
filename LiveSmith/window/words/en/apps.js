export default {
  apps: {
    open: "Open interface",
    all: "Interfaces",
    title: "Interface",
    loading: "Loading…",
    run: "Run tool",
    wants: "This interface wants to reach these sites, and can send them whatever it shows.",
    allow: "Allow and open",
    /** @type {(connection: string, sites: number) => string} */
    reach: (connection, sites) =>
      sites ? `From ${connection} · Can reach ${sites} ${sites === 1 ? "site" : "sites"}` : `From ${connection}`,
    allowed: "Allowed",
    refused: "Blocked, since only public HTTPS sites are allowed",
    /** @param {string} host */
    link: (host) => `Open a page on ${host}?`,
    follow: "Open link",
    download: "Save to your downloads?",
    save: "Save",
    drafted: "Added to your message.",
    saved: "Saved in the conversation.",
    flooded: "The interface flooded Live Smith with messages, so it was stopped.",
    left: "The interface tried to load another page, so it was stopped.",
  },
};
