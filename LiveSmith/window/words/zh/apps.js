export default {
  apps: {
    open: "打开界面",
    all: "界面",
    title: "界面",
    loading: "正在加载…",
    run: "运行工具",
    wants: "此界面想访问以下网站，并可能把它显示的内容发送给这些网站。",
    allow: "允许并打开",
    /** @type {(connection: string, sites: number) => string} */
    reach: (connection, sites) => (sites ? `来自 ${connection} · 可访问 ${sites} 个网站` : `来自 ${connection}`),
    allowed: "已允许",
    refused: "已拦截：只允许公开的 HTTPS 网站",
    /** @param {string} host */
    link: (host) => `要打开 ${host} 上的页面吗？`,
    follow: "打开链接",
    download: "要保存到下载文件夹吗？",
    save: "保存",
    drafted: "已加入你的消息草稿。",
    saved: "已保存到对话中。",
    flooded: "此界面向 Live Smith 发送了过多消息，已被停止。",
    left: "此界面试图加载其他页面，已被停止。",
  },
};
