/** What `--only` takes as a type, with the name that the panel gives it. */
const reviewTypes = new Map([
  ["claude-md", "CLAUDE.md"], ["claude-local-md", "CLAUDE.local.md"], ["agents-md", "AGENTS.md"], ["import", "Imports"], ["rule", "Rules"],
  ["skill", "Skills"], ["skill-file", "Skills' other files"], ["command", "Commands"], ["subagent", "Subagents"], ["memory", "Memory"],
  ["other-agent", "Other agents' files"], ["included", "Included files"], ["linked", "Linked documents"],
]);

/**
 * @param {string[]} types
 * @returns {number} how many files `--only` reviews for them, since each comes with all of its unit
 */
function reviewedCount(types) {
  return data.units.filter((unit) => unit.some((type) => types.includes(type))).flat().length;
}

/** Draws the panel that builds the command for Claude's review. */
function renderAnalyze() {
  const types = [...reviewTypes.keys()].filter((type) => data.units.some(([leader]) => leader === type));
  if (types.length === 0 || isSurvey) return;
  const usual = types.filter((type) => type !== "linked");
  const ticked = new Set(usual);
  let model = "";
  const [total, result] = [el("span.muted"), el("div.ask")];
  const update = () => {
    const chosen = types.filter((type) => ticked.has(type));
    // Under a base, a review without --only reads just the lines that the change affects.
    const only = !data.hasBase && chosen.join() === usual.join() ? [] : chosen;
    const command = [data.analyzeCommand, ...only.map((type) => `--only ${type}`), model && `--model ${model}`].join(" ").trim();
    fill(total, count(reviewedCount(chosen), "file"));
    fill(result, chosen.length === 0 ? el("p.muted", {}, "Pick at least one type of file.") : copyable(command, "the review command"));
  };
  /** @param {string} type */
  const choice = (type) => el("label.tick", {},
    el("input", { type: "checkbox", checked: ticked.has(type), change: () => { if (!ticked.delete(type)) ticked.add(type); update(); } }),
    reviewTypes.get(type), " ", el("span.figure", {}, number(reviewedCount([type]))));
  fill(byId("analyze"),
    el("div.heading", {}, el("h2", {}, "Ask Claude for a review"), total),
    el("p.muted", {}, "The command runs your own Claude Code, at your cost. A file comes with its imports or supporting files."),
    el("div.types", { role: "group", "aria-label": "Files to review" }, types.map(choice)),
    el("label.model", {}, "Model", el("select", { change: (event) => { model = event.target.value; update(); } },
      ["", "sonnet", "opus", "fable"].map((value) => el("option", { value }, value || "as configured")))),
    result);
  update();
}

/**
 * @param {string} command
 * @param {string} what
 * @returns {HTMLElement} the command, in which no line breaks inside a flag, and a button that copies it
 */
function copyable(command, what) {
  return el("div.copyable", {},
    el("pre.quoted", {}, command.split(/( )/).map((word) => (word.startsWith("--") ? el("span.flag", {}, word) : word))),
    button("", () => copy(command, what), {}, `Copy ${what}`));
}
