/** Draws a cell for each file, coloured by its worst finding. */
function renderMap() {
  if (data.files.length === 0) return;
  const cardsOf = groupBy(countedCards(), (card) => card.file);
  const adviceOf = groupBy(openCards().filter((card) => card.points === 0), (card) => card.file);
  const groups = [...groupBy(data.files, (file) => file.group)].sort(([a], [b]) => a - b);
  const tabStop = filesByPath.get(state.filters.file) ?? groups[0][1][0];
  /** @param {InstructionFile} file */
  const cell = (file) => {
    const cards = cardsOf.get(file.path) ?? [];
    const advice = adviceOf.get(file.path);
    const standing = cards.length > 0 ? `${count(cards.length, "finding")}, worst ${cards[0].severity}` : "clean";
    const said = `${nameOf(file.path)}: ${standing}${advice ? `; ${count(advice.length, "advisory finding")} from Claude` : ""}`;
    return button(".cell", () => toggleFile(file), {
      "data-key": `cell ${file.path}`, "data-tone": cards[0]?.severity ?? "clean", "data-count": cards.length > 9 ? "9+" : cards.length || undefined,
      "aria-label": said, title: said, "aria-pressed": state.filters.file === file.path, tabindex: file === tabStop ? 0 : -1,
    });
  };
  const isDense = data.files.length > 150;
  // Two such groups share a row.
  const fewInGroup = isDense ? 16 : 5;
  fill(byId("map"),
    el("div.heading", {}, el("h2", {}, "File map"), el("span.muted", {}, count(data.files.length, "file"))),
    el(isDense ? "div.groups.dense" : "div.groups", { keydown: rove },
      groups.map(([group, files]) => el(files.length <= fewInGroup ? "div.few" : "div", {},
        el("h3", {}, el("span.clipped", {}, el("bdi", {}, isSurvey ? data.groups[group] : capital(data.groups[group]))), el("span.muted", {}, ` ${number(files.length)}`)),
        el("div.cells", {}, files.map(cell))))),
    el("p.foot.legend.muted", {}, [...severities, "clean"].map((tone) => el("span.swatch", { "data-tone": tone }, tone))));
}

/** Draws what loads at launch, the largest part first. */
function renderLaunch() {
  const shades = 5;
  if (data.files.length === 0 || isSurvey) return;
  const listed = data.files.filter((file) => file.launchTokens > 0 && file.loads !== "launch");
  /** @param {InstructionFile[]} files */
  const sum = (files) => files.reduce((total, file) => total + file.launchTokens, 0);
  const parts = [
    ...data.files.filter((file) => file.loads === "launch").map((file) => ({ name: file.path, tokens: file.launchTokens, isFile: true })),
    { name: "Skill and agent descriptions", tokens: sum(listed), isFile: false },
    { name: "Files outside this report", tokens: data.launchTokens - sum(data.files), isFile: false },
  ].filter((part) => part.tokens > 0).sort((a, b) => b.tokens - a.tokens).map((part, i) => ({ ...part, shade: part.isFile ? i % shades : "other" }));
  fill(byId("launch"),
    el("div.heading", {}, el("h2", {}, "Loaded at launch"), el("span.muted", {}, `about ${count(data.launchTokens, "token")}`)),
    parts.length === 0 && el("p.muted", {}, "Nothing loads until Claude Code needs it."),
    parts.length > 0 && el("div.bar", { "aria-hidden": true }, parts.map((part) => el("span", { "--size": part.tokens, "data-shade": part.shade, title: part.name }))),
    paged(parts, (part) => el("div.share", { "data-shade": part.shade },
      part.isFile ? fileLink(part.name) : el("span", {}, part.name),
      el("span.figure", {}, number(part.tokens))), { shown: shades, step: 50 }),
    data.launchMove && el("p.foot.muted", {}, `${capital(data.launchMove)}.`));
}

const folderPaging = { shown: 8, step: 50 };

/** Draws each folder's or project's own score, the lowest first. A project with one folder has no such panel. */
function renderFolders() {
  const folders = folderScores();
  if (folders.length < 2 && !isSurvey) return;
  const noun = isSurvey ? "project" : "folder";
  fill(byId("folders"),
    el("div.heading", {}, el("h2", {}, `Score by ${noun}`), el("span.muted", {}, count(folders.length, noun))),
    data.projects.filter((project) => project.error).map(({ name, error }) => button(".folder", showNotes, { "data-tone": "red", title: `${name}: ${error}` },
      el("span.path", {}, el("bdi", {}, name)), el("span.badge", {}, "not checked"))),
    paged(folders, folderRow, folderPaging),
    data.projects.some((project) => project.fixCommand) && el("p.foot.muted", {}, "Pick a project to get the command that fixes it."));
}

/**
 * @param {FolderScore} scored
 * @returns {HTMLElement}
 */
function folderRow({ folder, files, penalty }) {
  const score = scoreAfter(penalty);
  const choose = () => toggleFilter("folder", folder, { file: "" }, state.tab === "files" ? "files" : "findings");
  return button(".folder", choose, {
    "data-key": `folder ${folder}`, "data-tone": bandOf(score), "aria-pressed": state.filters.folder === folder,
    title: `${folder}: ${count(files, "file")}, ${count(penalty, "point")} lost`,
  },
  el("span.path", {}, el("bdi", {}, folder === "." ? "(root)" : folder)),
  isBelowFloor(penalty) ? el("span.figure", {}, `${number(penalty)} lost`) : el("span.meter", { "--size": `${score}%` }),
  el("span.figure", {}, String(score)));
}
