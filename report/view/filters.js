/** @returns {string[]} the words of the text filter in lower case, without the "./" and ":" that come with a pasted path */
function filterWords() {
  return state.filters.text.toLowerCase().split(/\s+/).map((word) => word.replace(/^\.\/|:$/g, "")).filter(Boolean);
}

/**
 * @param {string} text
 * @returns {boolean} whether it holds each word of the text filter
 */
function hasWords(text) {
  const lower = text.toLowerCase();
  return filterWords().every((word) => lower.includes(word));
}

/**
 * @param {string} word of the text filter
 * @returns {(card: Card) => boolean} a severity and a FILE:LINE match as a whole, so that "low" does not find "workflow"
 */
function wordTest(word) {
  const severity = severities.find((name) => name === (word === "medium" ? "med" : word));
  if (severity) return (card) => card.severity === severity;
  /** @param {Card} card */
  const inText = (card) => [
    card.file, nameOf(card.file), card.id, card.rule, card.kind, card.title, card.detail, card.suggestion, card.quoted?.join(""),
    ...card.evidence.flatMap(({ file, quote, absent }) => [file, quote, absent]),
  ].join("\n").toLowerCase().includes(word);
  const [, file = word, line] = word.match(/^(.*):(\d+)$/) ?? [];
  const isWholePath = data.files.some(({ path }) => path.toLowerCase() === file);
  const isPasted = [`./${word}`, `${word}:`].some((path) => state.filters.text.toLowerCase().includes(path));
  if (!line) return isPasted && isWholePath ? (card) => card.file.toLowerCase() === file : inText;
  /** @param {string} path */
  const isNamed = (path) => (isWholePath ? path === file : path.endsWith(file));
  /** @param {Card} card */
  const isAtPlace = (card) => isNamed(card.file.toLowerCase()) && card.marks.some((mark) => mark.line === Number(line));
  return (card) => isAtPlace(card) || (!isWholePath && inText(card));
}

/** @returns {Card[]} the open cards that pass the filters */
function matchingCards() {
  const { severity, kind, file, folder, onlyNew, onlyInstalled } = state.filters;
  const wordTests = filterWords().map(wordTest);
  return openCards().filter((card) =>
    (!severity || card.severity === severity) &&
    (!kind || card.kind === kind) &&
    (!onlyNew || card.isNew) &&
    (!onlyInstalled || card.installed) &&
    (!file || card.file === file) &&
    (!folder || folderOf(card.file) === folder) &&
    wordTests.every((passes) => passes(card)));
}

/**
 * @param {Card} card
 * @returns {boolean} whether it is left to the group of findings in installed files, which holds until the reader asks for it
 */
function isFolded(card) {
  const { file, text, onlyInstalled } = state.filters;
  return Boolean(card.installed) && !(file || text || onlyInstalled);
}

/** @returns {Card[]} those that pass the filters and have a card of their own in the list */
function listedCards() {
  return matchingCards().filter((card) => !isFolded(card));
}

/** @returns {boolean} */
function isFiltered() {
  return Object.values(state.filters).some(Boolean);
}

/**
 * Sets filters and shows what passes them.
 * @param {Partial<Filters>} change
 * @param {string} tab
 */
function filter(change, tab = "findings") {
  Object.assign(state.filters, change);
  state.filters.onlyClean &&= tab === "files";
  state.tab = tab;
  state.paging.shown = state.paging.step;
  render();
}

/**
 * Sets a filter, or clears it if it is set so already.
 * @param {"severity" | "file" | "folder"} name
 * @param {string} value
 * @param {Partial<Filters>} others those that would hide what the reader asks for
 * @param {string} tab
 */
function toggleFilter(name, value, others = {}, tab = "findings") {
  if (state.filters[name] === value) return filter({ [name]: "" }, tab);
  filter({ ...others, [name]: value }, tab);
  revealList();
}

/** @param {InstructionFile} file is shown with all the findings that its cell counts */
function toggleFile(file) {
  const { folder } = state.filters;
  toggleFilter("file", file.path, { ...noFilters, folder: folder === folderOf(file.path) ? folder : "" });
}

/** Clears the filters, and keeps the card that the reader is at where it is on the screen. */
function clearFilters() {
  if (!isFiltered()) return;
  const isScrolled = byId("list").getBoundingClientRect().top < 0;
  const anchor = isScrolled ? [...byId("list").querySelectorAll("article")].find((card) => card.getBoundingClientRect().bottom > 0) : undefined;
  const top = anchor?.getBoundingClientRect().top ?? 0;
  const id = anchor?.dataset.id;
  Object.assign(state.filters, noFilters);
  state.paging.shown = Math.max(state.paging.shown, newFirst(listedCards()).findIndex((card) => card.id === id) + state.paging.step);
  render();
  const redrawn = id && byId("list").querySelector(`[data-id="${CSS.escape(id)}"]`);
  if (redrawn) scrollBy(0, redrawn.getBoundingClientRect().top - top);
}

/** On a phone, and below a long map, the list is out of sight. */
function revealList() {
  const { top } = byId("tabs").getBoundingClientRect();
  if (top < 0 || top > innerHeight - 160) byId("tabs").scrollIntoView();
}
