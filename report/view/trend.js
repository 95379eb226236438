/** Draws the scores of past commits. Below the lowest score the line goes on by the points lost, so that progress shows. */
function renderTrend() {
  const points = data.trend;
  const scored = points.filter((point) => point.score !== null);
  if (points.length < 2) return;
  const worst = Math.max(0, ...scored.map((point) => point.penalty));
  // The axis starts at 100, and ends at a round figure past the worst point.
  const depth = Math.floor(Math.max(10, worst) / 10) * 10 + 10;
  const axis = isBelowFloor(worst) ? ["0", `−${number(depth)}`] : ["100", String(100 - depth)];
  /** @param {number} i */
  const x = (i) => (100 * i) / (points.length - 1);
  /** @param {TrendPoint} point */
  const y = (point) => (point.score === null ? 100 : (100 * point.penalty) / depth);
  const line = points.map((point, i) => (point.score === null ? "" : `${(points[i - 1]?.score ?? null) === null ? "M" : "L"}${x(i)} ${y(point)}`)).join("");
  const readout = el("span.muted", {}, count(points.filter((point) => point.commit).length, "commit"));
  fill(byId("trend"),
    el("div.heading", {}, el("h2", {}, isBelowFloor(worst) ? "Points lost" : "Trend"), readout),
    el("div.chart", { "data-tone": "accent" },
      el("div.axis", { "aria-hidden": true }, axis.map((label) => el("span", {}, label))),
      el("div.plot", { role: "group", "aria-label": "Score by commit", keydown: rove },
        svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": true },
          scored.length === points.length && svg("path", { class: "area", d: `${line}V100H0Z` }),
          svg("path", { class: "line", d: line })),
        points.map((point, i) => {
          const said = `${point.commit ? `${point.date}, ${point.commit}` : "This check"}: ${pointOutcome(point)}`;
          const show = () => void fill(readout, said);
          return button(".point", show, {
            "--x": `${x(i)}%`, "--y": `${y(point)}%`, "data-tone": bandOf(point.score), tabindex: i === points.length - 1 ? 0 : -1,
            "aria-label": said, title: said, focus: show, mouseenter: show,
          });
        }))),
    el("div.dates.muted", {}, el("span", {}, points[0].date), el("span", {}, points[points.length - 1].date)));
}

/**
 * @param {TrendPoint} point
 * @returns {string}
 */
function pointOutcome({ score, penalty, error }) {
  if (score === null) return error ? `not checked: ${error}` : "no instruction files";
  return isBelowFloor(penalty) ? `${score}, ${count(penalty, "point")} lost` : String(score);
}
