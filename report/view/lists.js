/** @returns {{id: string, name: string, size: number, draw: () => Child}[]} the lists that have something to show */
function tabs() {
  const dismissed = allCards().filter((card) => !isOpen(card));
  return [
    { id: "findings", name: "Findings", size: openCards().length, draw: findingList },
    { id: "files", name: "Files", size: data.files.length, draw: fileList },
    { id: "risk", name: "At risk", size: data.atRisk.length, draw: riskList },
    { id: "fixed", name: "Fixed", size: data.fixed.length, draw: () => paged(data.fixed, fixedCard, state.paging) },
    {
      id: "dismissed", name: "Dismissed", size: dismissed.length + data.dismissed.length,
      draw: () => paged([...dismissed, ...data.dismissed], (card) => (card.reason ? settledCard(card) : dismissedCard(card)), state.paging),
    },
    { id: "notes", name: "Notes", size: data.remarks.length, draw: () => el("ul.panel.notes", {}, data.remarks.map((remark) => el("li", {}, message(capital(remark))))) },
  ].filter((tab) => tab.size > 0 || tab.id === "findings");
}

/** Draws the tabs, the filters and the chosen list. */
function renderLists() {
  const all = tabs();
  const chosen = all.find((tab) => tab.id === state.tab) ?? all[0];
  state.tab = chosen.id;
  fill(byId("tabs"), all.map((tab) => button(".tab", () => filter({}, tab.id),
    { id: `tab-${tab.id}`, role: "tab", "data-key": `tab ${tab.id}`, "aria-selected": tab === chosen, "aria-controls": "tab-panel", tabindex: tab === chosen ? 0 : -1 },
    tab.name, " ", el("span.size", {}, number(tab.size)))));
  byId("tab-panel").setAttribute("aria-labelledby", `tab-${chosen.id}`);
  byId("toolbar").hidden = chosen.size === 0 || !["findings", "files"].includes(chosen.id);
  const search = /** @type {HTMLInputElement} */ (byId("search"));
  search.placeholder = chosen.id === "files" ? "Search names and text" : "Filter by text";
  if (search.value !== state.filters.text) search.value = state.filters.text;
  fill(byId("filters"), chosen.id === "findings" && filterControls());
  fill(byId("narrowed"), !byId("toolbar").hidden && narrowing());
  fill(byId("list"), el("h2.unseen", {}, chosen.name), chosen.draw());
}

/** @returns {Child[]} */
function filterControls() {
  const cards = openCards();
  const listed = listedCards();
  /**
   * @param {"severity" | "kind"} name
   * @param {string[]} values
   */
  const choice = (name, values) => el("select", { "aria-label": `Filter by ${name}`, "data-key": name, change: (event) => filter({ [name]: event.target.value }) },
    el("option", { value: "" }, `Any ${name}`),
    values.map((value) => el("option", { value, selected: state.filters[name] === value }, `${value} (${number(cards.filter((card) => card[name] === value).length)})`)));
  return [
    choice("severity", severities),
    choice("kind", [...new Set(allCards().map((card) => card.kind))].sort()),
    data.hasBase && button(".toggle", () => filter({ onlyNew: !state.filters.onlyNew }), { "data-key": "new", "aria-pressed": state.filters.onlyNew }, "New only"),
    button(".primary", () => copyPlan(listed), { "data-key": "copy all", disabled: listed.length === 0, title: "Copy one fix prompt for all that is listed" },
      listed.length === cards.length ? "Copy all prompts" : `Copy ${count(listed.length, "prompt")}`),
  ];
}

/** @returns {Child} what the filters leave, and a way out of them */
function narrowing() {
  const { file, folder, text, onlyClean, onlyInstalled } = state.filters;
  const ofFiles = state.tab === "files";
  if (ofFiles ? !(folder || text || onlyClean) : !isFiltered()) return null;
  const left = ofFiles ? `${number(listedFiles().length)} of ${count(data.files.length, "file")}` : `${number(matchingCards().length)} of ${count(openCards().length, "finding")}`;
  return [
    el("span", { role: "status" }, left, onlyClean && ", clean only", onlyInstalled && !ofFiles && ", in installed files"),
    file && !ofFiles && el("span", {}, "in ", fileLink(file)),
    folder && (ofFiles || !file) && el("span", {}, "in ", el("code", {}, folder === "." ? "(root)" : folder)),
    button(".link", clearFilters, {}, "Clear filters"),
  ];
}

/** @returns {Child} */
function findingList() {
  const listed = newFirst(listedCards());
  const { file } = state.filters;
  const folded = matchingCards().filter(isFolded);
  const repair = data.projects.find((project) => project.name === state.filters.folder)?.fixCommand;
  if (listed.length + folded.length > 0) return [repair && copyable(repair, "the command that fixes this project"), paged(listed, findingCard, state.paging), folded.length > 0 && installedGroup(folded)];
  if (data.files.length === 0 && isSurvey) return emptyList("No memory could be read", "The notes say why.");
  if (data.files.length === 0) return emptyList("No instruction files", "There is no `CLAUDE.md`, `AGENTS.md`, rule, skill or subagent to check.");
  if (file && !openCards().some((card) => card.file === file)) {
    return emptyList("No findings in this file", "", button("", () => openFile(file), { "data-key": "read" }, "Read it"));
  }
  if (openCards().length > 0) return emptyList("No finding passes these filters", "", filesInstead());
  if (allCards().length > 0) return emptyList("Every finding is dismissed", "The dismissals hold in this browser only.");
  return emptyList("No findings", `${count(data.files.length, "file")} checked.${data.remarks.length > 0 ? " The notes say what was left out." : ""}`);
}

/**
 * @param {Card[]} cards
 * @returns {HTMLElement} one card for all findings in files that the team installed rather than wrote
 */
function installedGroup(cards) {
  const show = () => {
    filter({ onlyInstalled: true });
    revealList();
  };
  return el("article.card.installed", {},
    el("h3", {}, `${count(cards.length, "low finding")} in files that look installed, not written here`),
    [...groupBy(cards, (card) => card.installed)].map(([evidence, kit]) =>
      el("p.muted", {}, message(`${count(kit.length, "finding")} in ${count(new Set(kit.map((card) => card.file)).size, "file")}, ${evidence}`))),
    el("p", {}, button("", show, {}, "Show them")));
}

/** @returns {Child[]} */
function riskList() {
  return [
    el("p.muted", {}, "This change may have made these lines untrue. They are not findings and cost no points."),
    data.atRisk.map(({ file, line, text, reason }) => el("article.card", {},
      el("p.places", {}, fileLink(file, line), el("span.muted", {}, message(reason))),
      el("div.quoted", {}, quotedLine(String(line), [text], "none")))),
  ];
}

/** @returns {Child} a way to the files that the folder and the words select */
function filesInstead() {
  const { folder, text } = state.filters;
  const files = folder || text ? listedFiles().length : 0;
  return files > 0 && button("", () => filter({}, "files"), {}, `Show ${count(files, "matching file")}`);
}

/**
 * @param {string} title
 * @param {string} detail
 * @param {Child} [action]
 * @returns {HTMLElement}
 */
function emptyList(title, detail, action) {
  return el("div.panel.empty", {}, el("h3", {}, title), detail && el("p.muted", {}, message(detail)), action);
}
