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

/** Follows the system's theme until the reader picks one. */
function startTheme() {
  const key = "claudevet:theme";
  const system = matchMedia("(prefers-color-scheme: dark)");
  let picked = recall(key);
  const isDark = () => (picked ? picked === "dark" : system.matches);
  const apply = () => {
    document.documentElement.dataset.theme = isDark() ? "dark" : "light";
    fill(byId("theme"), isDark() ? "Light theme" : "Dark theme");
  };
  byId("theme").addEventListener("click", () => {
    picked = isDark() ? "light" : "dark";
    remember(key, picked);
    apply();
  });
  system.addEventListener("change", apply);
  apply();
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

/** Runs once all scripts are read. */
function start() {
  const sheet = /** @type {HTMLDialogElement} */ (byId("sheet"));
  startTheme();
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
