export default {
  helper: {
    intro: "在 Live 之外运行的小程序，用于测量音频和运行本地 MCP 服务器。其他功能不需要它。",
    needed: "此操作需要辅助程序",
    askAgain: "辅助程序已就绪，请重新发送请求。",
    states: {
      missing: { name: "尚未安装", hint: "使用这台电脑上的 Python 或 uv，并从 PyPI 下载约 20 MB。" },
      outdated: { name: "需要更新", hint: "它是为另一个版本的 Live Smith 安装的。" },
      ready: { name: "已就绪", hint: "需要时自动启动，随 Live 一起退出。" },
      chosen: { name: "已就绪", hint: "使用 LIVESMITH_HELPER_PYTHON 指定的 Python 运行。" },
    },
    verbs: { missing: "安装", outdated: "更新", ready: "重新安装" },
    settingUp: "正在安装",
    stages: {
      looking: "正在查找 Python…",
      creating: "正在创建运行环境…",
      downloading: "正在下载所需的软件包…",
      checking: "正在检查能否运行…",
    },
  },
};
