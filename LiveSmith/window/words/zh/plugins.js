/** @type {typeof import("../en/plugins.js").default} */
export default {
  plugins: {
    intro:
      "插件可以添加技能和 MCP 工具。请选择 Agent Plugin、Claude Code 或 Codex 结构的 ZIP。安装时不会运行任何内容。",
    install: "从 ZIP 安装",
    file: "插件 ZIP",
    tooLarge: (megabytes) => `插件的 ZIP 不能超过 ${megabytes} MB。`,
    sending: (percent) => `正在读取… ${percent}%`,
    unpacking: "正在解压…",
    installed: (name) => `已安装 ${name}。`,
    updated: (name) => `已更新 ${name}。`,
    updateQuestion: (name) => `更新“${name}”？`,
    updateDetail: (from, to) =>
      `${from && to ? `${to} 将替换 ${from}。` : ""}新版本会沿用已保存的参数（包括保密参数）和插件数据。它的连接需要重新审核。`,
    update: "更新",
    enabled: "启用",
    skills: (count) => `${count} 个技能`,
    servers: (count) => `${count} 个 MCP 服务器`,
    nothing: "其中没有 Live Smith 可用的技能或服务器。",
    needs: (titles) => `启用前请填写：${titles}`,
    connect: "连接它的工具",
    parameters: "参数",
    secretSaved: "已保存，不再显示",
    clear: "清除",
    clearOne: (title) => `清除 ${title}`,
    leftOut: (count) => `${count} 项内容未使用`,
    unsupported: "不支持",
    parts: {
      commands: "命令",
      agents: "子智能体",
      hooks: "钩子",
      lspServers: "LSP 服务器",
      outputStyles: "输出样式",
      apps: "OpenAI 应用",
    },
    removeOne: (name) => `移除 ${name}`,
    removeQuestion: (name) => `移除“${name}”？`,
    removeDetail: (connections) =>
      `它的技能、参数和数据${connections ? `，以及 ${connections} 个连接` : ""}将被删除。它生成的作品会保留。`,
  },
};
