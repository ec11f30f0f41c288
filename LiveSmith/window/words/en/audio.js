export default {
  measurement: {
    title: "Measurement",
    sound: "Sound",
    figures: {
      lufs: "Loudness",
      lra: "Range",
      true_peak_db: "True peak",
      rms_db: "RMS",
      correlation: "Correlation",
    },
    over: "Above 0 dBTP, so it may clip",
    reference: "Reference",
    loudness: "Loudness over time, LUFS",
    spectrum: "Spectrum, dB",
    matched: "Spectrum at equal loudness, dB",
  },
};
