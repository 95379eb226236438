/**
 * @param {Card[]} cards worst first
 * @returns {string} the prompt that `--format prompt` writes for them
 */
function planText(cards) {
  const closing = data.promptClosings[cards[cards.length - 1].severity];
  return [data.promptOpening, ...cards.map((card, i) => `${i + 1}. ${card.prompt}`), closing].join("\n\n") + "\n";
}

/** @param {Card[]} cards */
function copyPlan(cards) {
  copy(planText(cards), cards.length === 1 ? "the fix prompt" : `a fix plan for ${count(cards.length, "finding")}`);
}

/** Draws the bar that appears while cards are ticked. */
function renderPlan() {
  const cards = openCards().filter((card) => state.ticked.has(card.id));
  fill(byId("plan"), cards.length > 0 && [
    el("strong", {}, `${number(cards.length)} in the plan`),
    button(".quiet", () => { state.ticked.clear(); render(); }, {}, "Clear"),
    button(".quiet", () => showText("Fix plan", planText(cards)), {}, "Preview"),
    button(".primary", () => copyPlan(cards), { id: "copy-plan", "aria-keyshortcuts": "p" }, "Copy fix plan", keyHint("P")),
  ]);
}

/**
 * Where the browser refuses the clipboard, the text is shown selected.
 * @param {string} text
 * @param {string} what
 */
async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    toast(`Copied ${what}.`);
  } catch {
    getSelection()?.selectAllChildren(showText("The browser refused the clipboard; copy this yourself", text));
  }
}

/**
 * @param {string} title
 * @param {string} text
 * @returns {HTMLElement} the element that holds the text
 */
function showText(title, text) {
  const block = el("pre", {}, text);
  openSheet({}, title, null, block);
  return block;
}

let toastTimer = 0;

/**
 * @param {string} text
 * @param {...HTMLElement} actions
 */
function toast(text, ...actions) {
  fill(byId("toast"), el("span", {}, text), actions);
  clearTimeout(toastTimer);
  const leave = () => {
    if (byId("toast").matches(":hover, :focus-within")) toastTimer = setTimeout(leave, 3000);
    else fill(byId("toast"));
  };
  toastTimer = setTimeout(leave, actions.length > 0 ? 10000 : 3000);
}
