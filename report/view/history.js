// The browser's history holds the reader's place, so a reload keeps it. An open sheet has an entry of its own, so Back closes it.

/** Set from the page's own step back until the browser has made it. */
let isSteppingBack = false;

/** @returns {Place | null} nothing for an entry of another report that had this address */
function storedPlace() {
  return history.state?.key === data.key ? history.state : null;
}

/** @returns {HTMLElement[]} all that can have the focus, in an order that a reload keeps */
function controls() {
  return [...document.querySelectorAll("a, button, input, select, summary")].filter((control) => control instanceof HTMLElement);
}

/** Brings the history in line with the state. */
function keepPlace() {
  if (isSteppingBack) return;
  /** @type {Place} */
  const place = {
    key: data.key, tab: state.tab, filters: state.filters, shown: state.paging.shown, ticked: [...state.ticked], sheet: state.sheet,
    run: data.runs.findIndex((run) => run === state.run), focus: state.focus,
  };
  const hadSheet = Boolean(storedPlace()?.sheet);
  try {
    if (hadSheet && !state.sheet) {
      history.back();
      isSteppingBack = true;
    } else if (state.sheet && !hadSheet) history.pushState(place, "");
    else history.replaceState(place, "");
  } catch {
    // Browsers limit how often a page may write its history; the next change catches up.
  }
}

/** Opens the file that the history's entry names, or else closes the sheet. */
function followHistory() {
  const sheet = storedPlace()?.sheet;
  if (sheet?.path && filesByPath.has(sheet.path)) openFile(sheet.path, sheet.line);
  else closeSheet();
}

/** Draws the page as it was before a reload, and keeps following the history. */
function startHistory() {
  const place = storedPlace();
  if (place) {
    Object.assign(state, { tab: place.tab, filters: { ...noFilters, ...place.filters }, ticked: new Set(place.ticked), sheet: place.sheet });
    Object.assign(state, { run: data.runs[place.run] ?? null, focus: place.focus });
    state.paging.shown = place.shown;
  }
  render();
  controls()[state.focus]?.focus();
  followHistory();
  addEventListener("focusin", () => {
    if (byId("sheet").matches("[open]")) return;
    state.focus = controls().findIndex((control) => control === document.activeElement);
    keepPlace();
  });
  addEventListener("popstate", () => {
    const wasOwnStep = isSteppingBack;
    isSteppingBack = false;
    if (wasOwnStep) keepPlace();
    else followHistory();
  });
}
