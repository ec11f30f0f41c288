/** @type {typeof import("../en/listening.js").default} */
export default {
  placing: {
    as: "添加为",
    forms: {
      arrangement: "编曲视图片段",
      session: "Session 视图片段",
      simpler: "Simpler 采样",
      pad: "鼓垫",
    },
    where: "位置",
    newTrack: {
      arrangement: "新建音频轨道",
      session: "新建音频轨道",
      simpler: "新建 MIDI 轨道",
      pad: "新建带 Drum Rack 的轨道",
    },
    copied: "Live 会使用一份独立的副本，因此删除此对话不会影响工程。",
  },
  heard: {
    sentTo: (model) => `音频已发送给 ${model}`,
    at: (host) => `发送至 ${host}，仅用于本次请求`,
  },
};
