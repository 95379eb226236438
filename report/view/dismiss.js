/** The cards that were dismissed since the page was opened, the latest last. @type {Card[]} */
const dismissedInTurn = [];

/** Set when the last press took a card out of the list, which puts another card's button under the pointer and the focus. */
let hasListShifted = false;

/** Lets a double click, or a key that is held down, act on one card only. */
function ignoreRepeatedPresses() {
  /**
   * @param {Event} event
   * @param {boolean} isRepeat
   */
  const guard = (event, isRepeat) => {
    hasListShifted &&= isRepeat;
    if (!hasListShifted) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", (event) => guard(event, event.detail > 1), { capture: true });
  addEventListener("keydown", (event) => guard(event, event.repeat), { capture: true });
}

/** @param {Card} card */
function dismiss(card) {
  const listed = newFirst(listedCards());
  const at = listed.indexOf(card);
  const neighbour = listed[at + 1] ?? listed[at - 1];
  state.dismissed.set(card.id, "");
  state.ticked.delete(card.id);
  dismissedInTurn.push(card);
  hasListShifted = true;
  const kept = saveDismissed();
  render(`dismiss ${neighbour?.id}`);
  toast(kept ? "Dismissed in this browser." : "Dismissed until you reload: this browser keeps nothing for the page.",
    button(".link", undoDismissal, { "aria-keyshortcuts": "u" }, "Undo", keyHint("U")),
    button(".link", () => { state.tab = "dismissed"; render(`reason ${card.id}`); revealList(); }, {}, "Make it permanent"));
}

/** Restores the card that was dismissed last. */
function undoDismissal() {
  const card = dismissedInTurn.findLast((dismissed) => !isOpen(dismissed));
  if (card) restore(card);
}

/** @param {Card} card */
function restore(card) {
  state.dismissed.delete(card.id);
  hasListShifted = true;
  saveDismissed();
  render(`dismiss ${card.id}`);
  toast("Restored.");
}

/**
 * @param {Card} card
 * @returns {HTMLElement} a finding that is dismissed in this browser, with the ways to dismiss it for good
 */
function dismissedCard(card) {
  const reason = () => String(state.dismissed.get(card.id)).trim();
  const command = () => `${card.dismissCommand} --reason ${shellWord(reason())}\n`;
  const entry = () => `  - {${card.ignore}, reason: ${JSON.stringify(reason())}}\n`;
  const list = () => `ignore:\n${entry()}`;
  const [shownCommand, shownList] = [el("pre.evidence", {}, command()), el("pre.evidence", {}, list())];
  const field = el("input", {
    type: "text", value: reason(), placeholder: "Why is this fine?", "aria-label": "Reason", "data-key": `reason ${card.id}`,
    input: (event) => {
      state.dismissed.set(card.id, event.target.value);
      saveDismissed();
      fill(shownCommand, command());
      fill(shownList, list());
    },
  });
  /**
   * @param {() => string} text
   * @param {string} what
   */
  const copying = (text, what) => () => {
    if (reason()) return copy(text(), what);
    field.focus();
    toast("A dismissal needs a reason.");
  };
  return cardFrame(card, [card.marks[0].line],
    el("div.actions", {}, field, button("", () => restore(card), {}, "Restore")),
    el("p.muted", {}, card.ignore ? "To dismiss it for everyone, give a reason and run:" : "To dismiss it in every report on this machine, give a reason and run:"),
    el("div.copyable", {}, shownCommand, button("", copying(command, "the command"), {}, "Copy the command")),
    card.ignore && [
      el("p.muted", {}, message("Or add this to `.claudevet.yml`. If that has an `ignore:` list already, "),
        button(".link", copying(entry, "the entry"), {}, "copy the entry alone"), "."),
      el("div.copyable", {}, shownList, button("", copying(list, "the line"), {}, "Copy the line")),
    ]);
}
