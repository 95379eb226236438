/** What `--only` takes as a type, with the name that the panel gives it. Settings get no review. */
const reviewTypes = new Map([
  ["claude-md", "CLAUDE.md"], ["claude-local-md", "CLAUDE.local.md"], ["agents-md", "AGENTS.md"], ["import", "Imports"], ["rule", "Rules"],
  ["skill", "Skills"], ["skill-file", "Skills' other files"], ["command", "Commands"], ["subagent", "Subagents"], ["memory", "Memory"],
  ["other-agent", "Other agents' files"], ["linked", "Linked documents"], ["included", "Other files"],
]);
const reviewModels = ["sonnet", "opus", "fable"];

/** Draws the panel that builds the command for Claude's review. */
function renderAnalyze() {
  const filesOf = groupBy(data.files, (file) => (file.type.startsWith("memory-") ? "memory" : file.type));
  const types = [...reviewTypes.keys()].filter((type) => filesOf.has(type));
  if (types.length === 0 || isSurvey) return;
  const chosen = new Set(types);
  /** @param {string} type */
  const size = (type) => filesOf.get(type)?.length ?? 0;
  const command = () => {
    // Under a base, a review without --only reads just what the change affects.
    const everything = data.hasBase ? ["'**'"] : [];
    const only = chosen.size === types.length ? everything : types.filter((type) => chosen.has(type));
    return [data.analyzeCommand, ...only.map((what) => `--only ${what}`), `--model ${model.value}`].join(" ");
  };
  const [total, result] = [el("span.muted"), el("div.ask")];
  const update = () => {
    fill(total, count([...chosen].reduce((sum, type) => sum + size(type), 0), "file"));
    fill(result, chosen.size === 0 ? el("p.muted", {}, "Pick at least one type of file.")
      : [el("pre.evidence", {}, commandWords(command())), button("", () => copy(command(), "the command"), {}, "Copy the review command")]);
  };
  const model = /** @type {HTMLSelectElement} */ (el("select", { change: update }, reviewModels.map((name) => el("option", {}, name))));
  /** @param {string} type */
  const choice = (type) => el("label.tick", {},
    el("input", { type: "checkbox", checked: true, change: () => { if (!chosen.delete(type)) chosen.add(type); update(); } }),
    reviewTypes.get(type), " ", el("span.figure", {}, number(size(type))));
  fill(byId("analyze"),
    el("div.heading", {}, el("h2", {}, "Ask Claude for a review"), total),
    el("p.muted", {}, "Claude finds problems that need judgement. The command runs your own Claude Code, at your cost."),
    el("div.types", { role: "group", "aria-label": "Files to review" }, types.map(choice)),
    el("label.model", {}, "Model", model),
    result);
  update();
}

/**
 * @param {Review} review
 * @returns {Child} the command that tries a failed review again
 */
function retryCommand({ retry }) {
  return retry && el("div.copyable", {}, el("pre.evidence", {}, commandWords(retry)), button("", () => copy(retry, "the command"), {}, "Copy the retry command"));
}

/**
 * @param {string} command
 * @returns {Child[]} its words, so that a line does not break inside a flag
 */
function commandWords(command) {
  return command.split(/( )/).map((word) => (word.startsWith("--") ? el("span.flag", {}, word) : word));
}
