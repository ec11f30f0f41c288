/** @typedef {(name: string) => string} Named */
/** @typedef {(n: number) => string} Counted */

export default {
  artifacts: {
    title: "作品",
    empty: "你或模型保存的 MIDI 和音频都在这里，每个版本都会保留。可以请模型把想法存为作品，也可以保存一个片段。",
    saveClip: "保存所选片段",
    search: "搜索作品",
    noMatch: "没有这个名称的作品。",
    /** @type {Counted} */
    more: (n) => `显示更多（${n}）`,
    all: "全部作品",
    kinds: { midi: "MIDI", audio: "音频" },
    /** @type {Counted} */
    versions: (n) => `${n} 个版本`,
    /** @type {Counted} */
    stems: (n) => `${n} 条分轨`,
    /** @type {Counted} */
    bars: (n) => `${n} 小节`,
    /** @type {Counted} */
    parts: (n) => `${n} 个声部`,
    version: "版本",
    stemGroup: "分轨",
    primary: "主版本",
    makePrimary: "设为主版本",
    clearPrimary: "取消主版本",
    /** @type {Named} */
    from: (name) => `源自 ${name}`,
    missing: "数据文件夹中已找不到此版本的文件。",
    export: { midi: "导出 MIDI", audio: "导出" },
    attach: "附加到消息",
    open: "打开作品",
    workFrom: { midi: "创建下一版本", audio: "在对话中继续" },
    drafts: {
      /** @type {Named} */
      midi: (name) => `为 ${name} 做一个新版本：`,
      /** @type {Named} */
      audio: (name) => `以 ${name} 为起点：`,
    },
    /** @type {Named} */
    source: (name) => `来源：${name}`,
    clearSource: "清除来源",
    comparison: "版本对比",
    baseline: "对比版本",
    /** @type {Named} */
    itsSource: (name) => `${name}（来源）`,
    parameters: "生成参数",
    noParameters: "此版本没有生成参数。",
  },
};
