export default {
  proxy: {
    title: "Network",
    mode: "Proxy",
    modes: { none: "No proxy", system: "System proxy", manual: "Manual proxy" },
    hint: "For models, sign-in, services and remote MCP servers. This computer is always reached directly.",
    address: "Proxy address",
    addressHint: "http://, https:// or socks5://, without a user name or password.",
    save: "Save proxy",
  },
};
