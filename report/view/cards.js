/**
 * @param {Card} card
 * @returns {HTMLElement} an open finding, with all that can be done about it
 */
function findingCard(card) {
  const mostRelated = 12;
  const tick = el("input", {
    type: "checkbox", "data-key": `tick ${card.id}`, checked: state.ticked.has(card.id),
    change: () => {
      if (!state.ticked.delete(card.id)) state.ticked.add(card.id);
      renderPlan();
      keepPlace();
    },
  });
  return cardFrame(card, card.marks.map((mark) => mark.line),
    explanation(card),
    card.related.length > 0 && el("p.places", {}, el("span.muted", {}, "See also"),
      card.related.slice(0, mostRelated).map((place) => fileLink(place.file, place.line)),
      card.related.length > mostRelated && el("span.muted", {}, `and ${count(card.related.length - mostRelated, "more place")}`)),
    card.fixCommand && el("p.muted", {}, el("code", {}, card.fixCommand), card.sureFix ? " makes this edit." : " offers an edit."),
    el("div.actions", {},
      el("label.tick", {}, tick, "Add to plan"),
      button(".quiet", () => copyPlan([card]), { "data-key": `copy ${card.id}` }, "Copy fix prompt"),
      button(".quiet", () => dismiss(card), { "data-key": `dismiss ${card.id}` }, "Dismiss"),
      data.rules[card.rule]
        ? button(".link.rule", () => explain(card.rule), { "data-key": `rule ${card.id}`, title: "Explain this rule" }, card.rule)
        : el("span.rule", {}, card.rule)));
}

/**
 * @param {Card} card
 * @returns {HTMLElement} a finding that the change has put right
 */
function fixedCard(card) {
  return el("article.card.fixed", { "data-tone": "green" },
    el("div.badges", {},
      el("span.badge", {}, "✓ fixed"),
      el("span.places", {}, el("span.path", {}, card.file)),
      el("span.tags", {}, el("span.tag", {}, `was ${card.severity}`), el("span.tag", { title: "Kind" }, card.kind))),
    el("h3", {}, el("s", {}, message(capital(card.title)))));
}

/**
 * @param {Card} card
 * @returns {HTMLElement} a finding that a file has dismissed
 */
function settledCard(card) {
  return cardFrame(card, [card.marks[0].line], el("p.fix", {}, el("strong", {}, "Reason"), el("span", {}, message(card.reason ?? ""))));
}

/**
 * @param {Card} card
 * @param {number[]} lines those that open the file
 * @param {...Child} body
 * @returns {HTMLElement} a card's badges, places and title, and then the body
 */
function cardFrame(card, lines, ...body) {
  const mostLines = 8;
  const [first, ...others] = new Set(lines);
  const changed = card.byClaude && reviewOf(card.file)?.changed;
  return el("article.card", { "data-tone": card.severity, "data-id": card.id },
    el("div.badges", {},
      el("span.badge", { "data-tone": card.severity }, card.severity),
      card.isNew && el("span.badge", { "data-tone": "accent" }, "new"),
      card.added && el("span.badge", { "data-tone": "amber" }, "dismissed by this change"),
      el("span.places", {},
        fileLink(card.file, first),
        others.slice(0, mostLines).map((line) => fileLink(card.file, line, `:${line}`)),
        others.length > mostLines && el("span.muted", {}, `and ${count(others.length - mostLines, "more line")}`)),
      el("span.tags", {},
        card.failsGate && el("span.badge", { "data-tone": "red" }, "fails the check"),
        changed && el("span.badge", { "data-tone": "amber" }, "changed since"),
        card.sureFix && el("span.badge", { "data-tone": "green" }, "sure fix"),
        card.confirmed && el("span.badge", { "data-tone": "green", title: "A second request upheld it" }, "confirmed"),
        card.linkedFrom && el("span.tag", {}, `linked from ${card.linkedFrom}`),
        card.installed && el("span.tag", { title: capital(card.installed.replaceAll("`", "")) }, "installed"),
        card.byClaude && el("span.tag", {}, card.points > 0 ? "Claude" : "Claude, not in the score"),
        el("span.tag", { title: "Kind" }, card.kind),
        el("span.tag", { title: "Scope" }, card.scope))),
    el("h3", {}, message(capital(card.title))),
    body);
}

/**
 * @param {string} gutter
 * @param {string[]} parts the text before, in and after the span
 * @param {string} tone
 * @returns {HTMLElement}
 */
function quotedLine(gutter, [before, span, after], tone) {
  return el("div.row", { "data-line": gutter, "data-tone": tone }, el("span", {}, before, span && el("mark", {}, span), after));
}

/**
 * @param {Card} card
 * @returns {Child[]} why it is wrong, with what claudevet verified of Claude's case, and what to do
 */
function explanation({ detail, quoted, repaired, marks, severity, evidence, suggestion, tokensSaved }) {
  const saved = tokensSaved ? el("span.muted", {}, ` (saves about ${count(tokensSaved, "token")})`) : null;
  return [
    detail && el("p", {}, message(detail)),
    quoted && (repaired
      ? el("div.quoted.diff", {}, quotedLine("−", quoted, "red"), repaired.join("") && quotedLine("+", repaired, "green"))
      : el("div.quoted", {}, quotedLine(String(marks[0].line), quoted, severity))),
    evidence.map(({ file, line, quote, absent }) => el("div.evidence", {},
      el("p.places", {}, el("strong", {}, "Evidence"), absent ? el("span", {}, message(capital(absent))) : fileLink(file, line)),
      quote && el("div.quoted", {}, quotedLine(String(line), [quote], "none")))),
    suggestion && el("p.fix", {}, el("strong", {}, "Fix"), el("span", {}, message(capital(suggestion)), saved)),
  ];
}

/** @param {string} rule */
function explain(rule) {
  openSheet({}, rule, null,
    el("p", {}, message(data.rules[rule])),
    el("p.muted", {}, message(`\`claudevet explain ${rule}\` says more.`)));
}
