/**
 * Draws all that depends on the state. Controls are made anew, so the focus is handed on by their keys.
 * @param {string} [focusKey] the control that gets the focus, instead of the one that has it
 */
function render(focusKey) {
  const focused = document.activeElement;
  const key = focusKey ?? (focused instanceof HTMLElement ? focused.dataset.key : undefined);
  for (const part of [renderHealth, renderTiles, renderMap, renderFolders, renderReview, renderLists, renderPlan]) part();
  const heir = key ? document.querySelector(`[data-key="${CSS.escape(key)}"]`) : null;
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: !focusKey });
  else if (focused && !focused.isConnected) byId("work").focus({ preventScroll: true });
  keepPlace();
}

/** @param {KeyboardEvent} event */
function obeyShortcut(event) {
  if (state.sheet || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") return clearFilters();
  /** @type {Record<string, () => void>} */
  const shortcuts = {
    "/": () => byId("search").focus(),
    u: undoDismissal,
    p: () => document.getElementById("copy-plan")?.focus(),
  };
  const shortcut = shortcuts[event.key.toLowerCase()];
  const isTyping = event.target instanceof HTMLElement && event.target.matches("select, input:not([type=checkbox])");
  if (!shortcut || isTyping) return;
  event.preventDefault();
  shortcut();
}

/** Lets a double click on a button, or a held Enter, count once: the first press may have put something else in its place. */
function ignoreRepeatedPresses() {
  let wasOnButton = false;
  /**
   * @param {Event} event
   * @param {boolean} isRepeat
   */
  const guard = (event, isRepeat) => {
    if (!isRepeat) wasOnButton = event.target instanceof Element && event.target.closest("button") !== null;
    if (!isRepeat || !wasOnButton) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("mousedown", (event) => guard(event, event.detail > 1), { capture: true });
  addEventListener("click", (event) => guard(event, event.detail > 1), { capture: true });
  addEventListener("keydown", (event) => guard(event, event.repeat && event.key === "Enter"), { capture: true });
}

/** Runs once all scripts are read. */
function start() {
  const sheet = /** @type {HTMLDialogElement} */ (byId("sheet"));
  if (isSurvey) byId("map").before(byId("folders"));
  fill(byId("source"), message(data.source));
  equip(byId("search"), { input: (event) => filter({ text: event.target.value }, state.tab) });
  equip(byId("tabs"), { keydown: rove });
  // Only the backdrop lies outside the sheet's children.
  equip(sheet, { mousedown: (event) => event.target === sheet && closeSheet() });
  equip(sheet, { cancel: closeSheet });
  ignoreRepeatedPresses();
  addEventListener("keydown", obeyShortcut);
  // Another tab of the same project would otherwise undo this one's dismissals.
  addEventListener("storage", (event) => {
    if (event.key !== dismissedKey) return;
    state.dismissed = loadDismissed();
    render();
  });
  renderTrend();
  renderLaunch();
  renderAnalyze();
  startHistory();
}
