/** @type {Severity[]} */
const severities = ["high", "med", "low"];
const filesByPath = new Map(data.files.map((file) => [file.path, file]));
/** The page covers the memory of all projects, and a file's folder is its project. */
const isSurvey = data.projects.length > 0;

/** @type {Filters} */
const noFilters = { severity: "", kind: "", file: "", folder: "", text: "", onlyNew: false, onlyClean: false, onlyInstalled: false };

const state = {
  tab: "findings",
  filters: { ...noFilters },
  paging: { shown: 50, step: 50 },
  /** The saved run whose findings stand in for Claude's newest. @type {Review | null} */
  run: null,
  /** The ids of the cards that are ticked for the fix plan. @type {Set<string>} */
  ticked: new Set(),
  dismissed: loadDismissed(),
  /** What is shown over the page. @type {Sheet | null} */
  sheet: null,
  /** The place among the controls of the one that last had the focus. */
  focus: -1,
};

/** @returns {Card[]} all cards, worst first */
function allCards() {
  if (!state.run) return data.cards;
  return [...data.cards.filter((card) => !card.byClaude), ...state.run.cards].sort((a, b) => rank(a) - rank(b));
}

/**
 * @param {Card} card
 * @returns {boolean}
 */
function isOpen(card) {
  return !state.dismissed.has(card.id);
}

/** @returns {Card[]} the cards that are not dismissed */
function openCards() {
  return allCards().filter(isOpen);
}

/** @returns {Card[]} the open cards that count: the totals, the map and the score describe the check, whichever run is selected */
function countedCards() {
  return data.cards.filter((card) => card.points > 0 && isOpen(card));
}

/**
 * @param {Card | undefined} card
 * @returns {number} lower is worse
 */
function rank(card) {
  return card ? severities.indexOf(card.severity) : severities.length;
}

/**
 * @param {Card[]} cards
 * @returns {Card[]} in the order of the list, which leads with what the change brought
 */
function newFirst(cards) {
  return cards.toSorted((a, b) => Number(b.isNew ?? false) - Number(a.isNew ?? false));
}

/**
 * @param {string} path
 * @returns {string} the folder that a file instructs, "." for the root
 */
function folderOf(path) {
  return filesByPath.get(path)?.folder || ".";
}

/**
 * @param {string} path
 * @returns {string} what the page calls a file
 */
function nameOf(path) {
  return filesByPath.get(path)?.name || path;
}
