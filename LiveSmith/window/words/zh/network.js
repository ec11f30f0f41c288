export default {
  proxy: {
    title: "网络",
    mode: "代理",
    modes: { none: "不使用代理", system: "系统代理", manual: "手动代理" },
    hint: "用于模型、登录、服务和远程 MCP 服务器。本机地址始终直连。",
    address: "代理地址",
    addressHint: "以 http://、https:// 或 socks5:// 开头，不含用户名和密码。",
    save: "保存代理",
  },
};
