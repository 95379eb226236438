/** Draws the score ring and the verdict. A dismissal in this browser leaves the base alone, as one in the configuration does. */
function renderHealth() {
  const counted = countedCards();
  const hidden = data.cards.filter((card) => card.points > 0).length - counted.length;
  const penalty = data.penalty - penaltyOf(data.cards) + penaltyOf(counted);
  const score = data.score === null ? null : isSurvey ? averageScore() : scoreAfter(penalty);
  const basePenalty = score === null ? null : data.basePenalty;
  const standing = { green: "Healthy", amber: "Needs attention", red: "In poor health", none: "Nothing to check" }[bandOf(score)];
  const totals = `${counted.length > 0 ? count(counted.length, "finding") : "No findings"}, ${count(data.files.length, "file")} checked`;
  const checked = `the check scored ${data.score}${basePenalty === null ? "" : ` (${scoreMove(basePenalty, data.penalty)})`}`;
  fill(byId("health"),
    ring(score),
    el("div.verdict", {},
      isSurvey ? surveyVerdict() : el("h2", { "data-tone": data.passed ? undefined : "red" }, data.gates.length > 0 ? capital(data.verdict) : standing),
      !isSurvey && isBelowFloor(penalty) && el("p.move", {}, `${count(penalty, "point")} lost; the score stops at ${lowestScore}`),
      score !== null && el("p.move", {}, basePenalty === null ? totals : capital(scoreMove(basePenalty, penalty))),
      data.gates.map((gate) => el("p.gate", {},
        el("span.sign", { "data-tone": gate.passed ? "green" : "red", role: "img", "aria-label": gate.passed ? "Passed" : "Failed" }, gate.passed ? "✓" : "✕"),
        el("span", {}, el("code", {}, gate.name), " ", message(gate.detail)))),
      data.captions.map((caption) => el("p.muted", {}, message(capital(caption)))),
      data.remarks.length > 0 && el("p.muted", {}, button(".link", showNotes, { "data-key": "notes" }, `${count(data.remarks.length, "note")} on this check`)),
      hidden > 0 && el("p.muted", {}, `${count(hidden, "finding")} dismissed in this browser only; ${checked}.`)));
}

/** @returns {Child[]} a heading that counts projects, since a good average can hide a bad one */
function surveyVerdict() {
  const faulty = folderScores().filter(({ penalty }) => penalty > 0).length;
  const failed = data.projects.filter((project) => project.error).length;
  const checked = count(data.projects.length - failed, "project");
  return [
    el("h2", {}, faulty > 0 ? `Findings in ${number(faulty)} of ${checked}` : `${checked} without findings`),
    failed > 0 && el("p.alert", { "data-tone": "red" }, `${count(failed, "more project")} could not be checked.`),
  ];
}

function showNotes() {
  filter({}, "notes");
  revealList();
}

/**
 * @param {number | null} score
 * @returns {HTMLElement}
 */
function ring(score) {
  const circle = { cx: 50, cy: 50, r: 44, pathLength: 100 };
  return el("div.ring", { "data-tone": bandOf(score), role: "img", "aria-label": score === null ? "No score" : `Score ${score} of 100` },
    svg("svg", { viewBox: "0 0 100 100" },
      svg("circle", { ...circle, class: "track" }),
      score !== null && svg("circle", { ...circle, class: "arc", "stroke-dasharray": `${score} 100` })),
    el("strong", {}, String(score ?? "–")),
    score !== null && el("small", {}, isSurvey ? "average" : "of 100"));
}

/** Draws the totals, which also filter. */
function renderTiles() {
  const counted = countedCards();
  const { onlyClean } = state.filters;
  const names = { high: "High", med: "Medium", low: "Low" };
  fill(byId("tiles"),
    severities.map((severity) => {
      const cards = counted.filter((card) => card.severity === severity);
      const fresh = cards.filter((card) => card.isNew).length;
      return button(".tile", () => toggleFilter("severity", severity),
        { "data-key": `tile ${severity}`, "data-tone": cards.length > 0 ? severity : "none", "aria-pressed": state.filters.severity === severity },
        el("span.label", {}, names[severity]),
        el("span.amount", {}, el("strong", {}, number(cards.length)), fresh > 0 && el("span.badge", { "data-tone": "accent" }, `${number(fresh)} new`)));
    }),
    button(".tile", () => { filter({ ...noFilters, onlyClean: !onlyClean }, "files"); revealList(); },
      { "data-key": "tile clean", "data-tone": data.files.length > 0 ? "green" : "none", "aria-pressed": onlyClean },
      el("span.label", {}, "Clean files"),
      el("span.amount", {}, el("strong", {}, number(cleanFiles().length)), el("small", {}, ` of ${number(data.files.length)}`))));
}
