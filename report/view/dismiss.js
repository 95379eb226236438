/** The cards that were dismissed since the page was opened, the latest last. @type {Card[]} */
const dismissedInTurn = [];

/** @param {Card} card */
function dismiss(card) {
  const listed = newFirst(listedCards());
  const at = listed.indexOf(card);
  const neighbour = listed[at + 1] ?? listed[at - 1];
  state.dismissed.set(card.id, "");
  state.ticked.delete(card.id);
  dismissedInTurn.push(card);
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
  const [shownCommand, shownList] = [el("pre.quoted", {}, command()), el("pre.quoted", {}, list())];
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
    card.dismissCommand && [
      el("p.muted", {}, `To dismiss it ${card.ignore ? "for everyone" : "in every report on this machine"}, give a reason and run:`),
      el("div.copyable", {}, shownCommand, button("", copying(command, "the command"), {}, "Copy the command")),
    ],
    card.ignore && [
      el("p.muted", {}, card.dismissCommand ? "Or" : "Give a reason, and", message(" add this to `.claudevet.yml`. If that has an `ignore:` list already, "),
        button(".link", copying(entry, "the entry"), {}, "copy the entry alone"), "."),
      el("div.copyable", {}, shownList, button("", copying(list, "the line"), {}, "Copy the line")),
    ]);
}
