export default {
  measurement: {
    title: "测量结果",
    sound: "声音",
    figures: {
      lufs: "响度",
      lra: "响度范围",
      true_peak_db: "真峰值",
      rms_db: "RMS",
      correlation: "相关度",
    },
    over: "高于 0 dBTP，可能削波",
    reference: "参考",
    loudness: "响度随时间的变化，LUFS",
    spectrum: "频谱，dB",
    matched: "等响度下的频谱，dB",
  },
};
