export default {
  helper: {
    intro:
      "A small program beside Live that measures audio and runs local MCP servers. Everything else works without it.",
    needed: "That needs the helper",
    askAgain: "The helper is ready. Ask again.",
    states: {
      missing: {
        name: "Not set up",
        hint: "Uses a Python or uv on this computer, and downloads about 20 MB from PyPI.",
      },
      outdated: { name: "Needs an update", hint: "It was set up for another version of Live Smith." },
      ready: { name: "Ready", hint: "It starts when it is needed, and ends with Live." },
      chosen: { name: "Ready", hint: "It runs on the Python that LIVESMITH_HELPER_PYTHON names." },
    },
    verbs: { missing: "Set up", outdated: "Update", ready: "Set up again" },
    settingUp: "Setting up",
    stages: {
      looking: "Looking for Python…",
      creating: "Making its environment…",
      downloading: "Downloading its packages…",
      checking: "Checking that it works…",
    },
  },
};
