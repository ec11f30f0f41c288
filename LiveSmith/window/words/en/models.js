import { count } from "./numbers.js";

export default {
  profiles: {
    model: "Model",
    noModel: "No model is connected.",
    change: "Change",
    forget: "Forget",
    forgetQuestion: "Forget this model?",
    forgetDetail: "Its key is removed from this computer. Your conversations stay.",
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
};
