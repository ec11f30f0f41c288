/** @typedef {(n: number) => string} Counted */

export default {
  continuation: {
    title: "MIDI 续写",
    intro: "根据你的片段预先写出后续段落。试听之后，再逐段添加到工程。",
    open: "打开缓冲区",
    setUp: "设置",
    setUpAgain: "重新设置",
    sources: "来源片段",
    /** @type {(n: number, most: number) => string} */
    chosen: (n, most) => `已选 ${n} 个，最多 ${most} 个`,
    /** @type {(place: string) => string} */
    place: (place) => place.replace(/^@(.+)/, "第 $1 小节").replace("slot", "片段槽"),
    noClips: "此工程还没有 MIDI 片段。",
    noGenerator: "请先连接模型。",
    generator: "生成器",
    bars: "每段小节数",
    capacity: "缓冲区段数",
    direction: "方向（可选）",
    directionExample: "逐渐推进，保留贝斯",
    save: "保存设置",
    replaces: "这会开始新的缓冲区。已有的段落仍保留在作品中。",
    clear: "清除设置",
    buffer: "缓冲区",
    /** @type {Counted} */
    section: (n) => `第 ${n} 段`,
    next: "下一段",
    vacant: "空位",
    writing: "正在生成…",
    /** @type {(ready: number, capacity: number) => string} */
    ready: (ready, capacity) => `已就绪 ${ready}/${capacity}`,
    fill: "填充缓冲区",
    stop: "停止填充",
    import: "导入下一段",
    waiting: "导入正在对话中等待确认。",
  },
};
