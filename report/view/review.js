/** Draws Claude's review, or the saved run that is selected. */
function renderReview() {
  const review = state.run ?? data.review;
  if (!review) return;
  const tone = reviewTone(review);
  const gaps = review.gaps.map((gap) => el("li", {}, message(capital(gap))));
  fill(byId("review"),
    el("div.said", {},
      el("div.heading", {},
        el("h2", {}, state.run ? `Claude's review of ${runTime(state.run)}` : "Claude's review"),
        el("span.badge", { "data-tone": tone }, review.status),
        state.run && button(".link", () => selectRun(null), { "data-key": "newest" }, "Show the newest")),
      review.status !== "complete" && el("p.alert", { "data-tone": tone }, message(review.outcome)),
      review.retry && copyable(review.retry, "the retry command"),
      review.summary && el("p.summary", {}, message(review.summary)),
      review.facts && el("p.muted", {}, message(capital(review.facts))),
      gaps.length > 3 ? el("details", {}, el("summary", {}, "Files without a current review"), el("ul", {}, gaps))
        : gaps.length > 0 && el("ul", {}, gaps)),
    data.runs.length > 0 && el("div.history", {},
      el("div.runs", { role: "group", "aria-label": "Saved runs, oldest first" }, data.runs.map(runColumn).reverse()),
      el("p.muted", {}, count(data.runs.length, "saved run"))));
}

/**
 * @param {Review} review
 * @returns {string}
 */
function reviewTone(review) {
  return { complete: "green", partial: "amber", skipped: "none" }[review.status] ?? "red";
}

/**
 * @param {Review} run
 * @param {number} i
 * @returns {HTMLElement} a column of the run's findings, stacked by severity
 */
function runColumn(run, i) {
  const tallest = Math.max(1, ...data.runs.map((other) => other.cards.length));
  const said = `${runTime(run)}: ${run.status}, ${count(run.cards.length, "finding")}`;
  return button(".run", () => selectRun(state.run === run ? null : run), { "data-key": `run ${i}`, "aria-pressed": state.run === run, "aria-label": said, title: said },
    el("span.total", { "data-tone": reviewTone(run) }, run.status === "failed" ? "✕" : String(run.cards.length)),
    [...groupBy(run.cards, (card) => card.severity)].map(([severity, cards]) => el("span.stack", { "data-tone": severity, "--size": cards.length / tallest })));
}

/**
 * @param {Review} run
 * @returns {string}
 */
function runTime(run) {
  return run.started ? new Date(run.started).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" }) : "an unknown time";
}

/** @param {Review | null} run */
function selectRun(run) {
  state.run = run;
  filter({ kind: "" });
}

/**
 * @param {string} path
 * @returns {ReviewedFile | undefined}
 */
function reviewOf(path) {
  return (state.run ?? data.review)?.files.find((file) => file.path === path);
}

/**
 * @param {string} path
 * @returns {Child} what Claude said of a file as a whole
 */
function fileReview(path) {
  const review = reviewOf(path);
  if (!review || (!review.summary && !review.unchecked)) return null;
  return el("div.inline", { "data-tone": "accent" },
    el("p", {}, el("span.badge", { "data-tone": "accent" }, review.changed ? "Claude, changed since" : "Claude"), " ", message(review.summary ?? "")),
    review.unchecked?.map((claim) => el("p.muted", {}, "Unchecked: ", message(claim))));
}
