export default {
  tools: {
    intro:
      "Run any tool or action yourself, with no model. Scope and Approval still apply. Name things like Bass, Bass/slot 2, or Bass/@9 for the clip at bar 9.",
    choose: "Tool or action",
    groups: { tools: "Tools", actions: "Actions" },
    run: "Run",
    result: "Result",
  },
};
