// Context sizes are quoted in K in Chinese too.
import { compact } from "../en/numbers.js";

/** @param {number} n */
const whole = (n) => n.toLocaleString("zh-Hans");

/** @type {typeof import("../en/guidance.js").default} */
export default {
  meter: {
    tokens: (n) => `${compact.format(n)} token`,
    outOf: (used, size) => `${compact.format(used)} / ${compact.format(size)}`,
    label: (amount) => `上下文用量：${amount}`,
    usage: (used) =>
      `模型调用 ${whole(used.calls)} 次：输入 ${whole(used.input)} token（缓存 ${whole(used.cached)}），输出 ${whole(used.output)}`,
  },
  contextUsage: {
    title: "上下文用量",
    nothing: "尚未发送任何内容。",
    amount: (used, size, estimated) =>
      `${estimated ? "约 " : ""}${whole(used)}${size ? ` / ${whole(size)} token（${Math.round((100 * used) / size)}%）` : " token"}`,
    automatic: (n) => `达到 ${whole(n)} token 时，较早的消息会被压缩为摘要。`,
    unknown: "此模型的上下文大小未知，因此只在用尽时才压缩消息。",
    compacted: "模型现在读到的是较早消息的摘要。",
    figures: { calls: "模型调用", input: "输入 token", cached: "其中缓存", output: "输出 token" },
    compact: "立即压缩",
    limits: "设置模型上限",
  },
  writing: {
    length: (n, most) => `${whole(n)} / ${whole(most)}`,
    saved: "已保存",
    unsaved: "未保存",
    tooLong: "过长",
    discard: "放弃",
    conflict: "已保存的内容有变动",
    conflictDetail: "开始这份草稿之后，已保存的内容有了变动。现在是：",
    empty: "（空）",
    keepDraft: "保留我的草稿",
    useSaved: "使用已保存的内容",
  },
  brief: {
    title: "创作简报",
    hint: "这首歌想做成什么样。模型会在整个对话中记住它。",
    example: "风格、参考曲目、段落结构、各轨道的作用，以及必须保留的内容",
    save: "保存简报",
    suggested: "建议的简报",
    yours: "只有你能保存它。",
    edit: "编辑建议",
    replaceQuestion: "替换你的简报草稿？",
    replaceDetail: "未保存的内容将会丢失。已保存的简报保持不变。",
    replace: "替换",
  },
  instructions: {
    title: "自定义指令",
    hint: "适用于所有对话的长期偏好。每次请求仍可另作要求。",
    example: "保留原始片段，在副本上修改。使用自带设备。用通俗的话解释乐理。",
    save: "保存指令",
  },
  skills: {
    title: "技能",
    intro: "技能教给模型一种工作方法。可为此对话启用，也可在消息中输入 $ 使用一次。",
    libraryIntro: "技能是给模型的指引，不会授予任何工具或权限。",
    notForClients: "此对话属于另一个应用，它使用自己的指令。",
    builtIn: {
      "instrument-roles": "让每个声部各司其职、各有空间，消除浑浊并找出缺失的部分。",
      "section-energy": "塑造段落之间的起伏，让副歌或 Drop 更有冲击力。",
      variation: "把循环发展成乐句、加花和应答，同时保持原有的乐思。",
    },
    sources: { built_in: "内置", user: "我的" },
    plugin: (name, on) => `插件：${name}${on ? "" : "（已停用）"}`,
    gone: "已不在技能库中",
    tally: (n, most) => `已启用 ${n} 个，最多 ${most} 个`,
    manage: "管理技能",
    view: "查看",
    viewOne: (id) => `查看 ${id}`,
    import: "导入 SKILL.md",
    file: "技能文件",
    imported: (ids) => `已导入 ${ids}`,
    replace: "替换",
    replaceQuestion: (id) => `替换 ${id}？`,
    replaceDetail: "已有同名技能。使用它的对话将改用新的内容。",
    remove: "移除",
    removeOne: (id) => `移除 ${id}`,
    removeQuestion: (id) => `移除 ${id}？`,
    removeDetail: "使用它的对话将不再使用它。你导入的原文件不受影响。",
  },
};
