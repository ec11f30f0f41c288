export default {
  services: {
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
};
