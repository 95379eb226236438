/** @type {ViewData} */
const data = JSON.parse(byId("data").textContent ?? "");

const dismissedKey = `claudevet:dismissed:${data.key}`;

/**
 * A browser may refuse storage to a file, and the page then remembers nothing.
 * @param {string} key
 * @returns {string | null}
 */
function recall(key) {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {string} value
 * @returns {boolean} whether it was kept
 */
function remember(key, value) {
  try {
    localStorage.setItem(key, value);
    return true;
  } catch {
    return false;
  }
}

/** Dismissals that are filed under the folder's path alone go to the first repository that is opened from there. */
function adoptDismissalsOfPath() {
  const pathKey = `claudevet:dismissed:${data.pathKey}`;
  const filed = recall(pathKey);
  if (filed === null || recall(dismissedKey) !== null) return;
  if (remember(dismissedKey, filed)) localStorage.removeItem(pathKey);
}

/** @returns {Map<string, string>} the reason for each card that is dismissed in this browser, by id */
function loadDismissed() {
  adoptDismissalsOfPath();
  try {
    return new Map(JSON.parse(recall(dismissedKey) ?? "[]"));
  } catch {
    return new Map();
  }
}

/** @returns {boolean} whether they were kept */
function saveDismissed() {
  return remember(dismissedKey, JSON.stringify([...state.dismissed]));
}
