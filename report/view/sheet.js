/**
 * Shows something over the page.
 * @param {Sheet} shown
 * @param {string} title
 * @param {Child} about stays in view under the title
 * @param {...Child} body
 */
function openSheet(shown, title, about, ...body) {
  const sheet = /** @type {HTMLDialogElement} */ (byId("sheet"));
  const scrolled = el("div.body", { tabindex: 0, role: "region", "aria-labelledby": "sheet-title" }, body);
  sheet.className = shown.path ? "file-sheet" : "note-sheet";
  fill(sheet,
    el("div.head", {}, el("div", {}, el("h2", { id: "sheet-title" }, title), about), button("", closeSheet, {}, "Close")),
    scrolled);
  if (!sheet.open) sheet.showModal();
  scrolled.focus();
  state.sheet = shown;
  keepPlace();
}

function closeSheet() {
  // Closing moves the focus, which records the place at once.
  state.sheet = null;
  /** @type {HTMLDialogElement} */ (byId("sheet")).close();
  keepPlace();
}

/**
 * @param {string} path
 * @param {number} line 0 for the top
 * @param {string} label
 * @returns {HTMLElement} a button that opens the file, or its name where the page does not hold it
 */
function fileLink(path, line = 0, label = line > 0 ? `${nameOf(path)}:${line}` : nameOf(path)) {
  if (!filesByPath.has(path)) return el("span.path", {}, el("bdi", {}, label));
  return button(".link.path", () => openFile(path, line), { title: `Open ${path}` }, el("bdi", {}, label));
}

/**
 * @param {InstructionFile} file
 * @returns {string}
 */
function loadTime(file) {
  return { launch: "loads at launch", "on-demand": "loads on demand", never: "never loads" }[file.loads] ?? file.loads;
}

/**
 * @param {InstructionFile} file
 * @returns {Child[]}
 */
function fileFacts(file) {
  return message([file.type, count(file.lines, "line"), `about ${count(file.tokens, "token")}`, loadTime(file) + (file.why && `: ${file.why}`)].join(" · "));
}

/**
 * Shows a file's text with its findings in place.
 * @param {string} path
 * @param {number} line 0 for the top
 */
function openFile(path, line = 0) {
  const file = filesByPath.get(path);
  if (!file) return;
  const lines = file.text ? file.text.replace(/\n$/, "").split("\n") : [];
  const marks = openCards().filter((card) => card.file === path).flatMap((card) => card.marks.map((mark) => ({ card, mark })));
  // Line 0 holds the findings that have no line in today's text.
  const marksOn = groupBy(marks, ({ mark }) => (mark.outdated || mark.line > lines.length ? 0 : mark.line));
  /** @param {number} at */
  const notes = (at) => [...new Set(marksOn.get(at)?.map(({ card }) => card))].map(inlineNote);
  /** @param {number} at */
  const row = (at) => [
    at === file.cutLine && el("p.cut", {}, "Claude Code cuts the index here: what follows never loads"),
    el(file.cutLine > 0 && at >= file.cutLine ? "div.row.unread" : "div.row",
      { "data-line": at, "data-tone": marksOn.get(at)?.[0].card.severity, "aria-current": at === line ? "location" : undefined },
      el("span", {}, highlight(lines[at - 1], marksOn.get(at)?.map(({ mark }) => mark) ?? []))),
    notes(at),
  ];
  openSheet({ path, line }, path,
    [
      el("p.muted", {}, fileFacts(file)),
      file.importChain.length > 0 && el("p.places.chain", {}, el("span.muted", {}, "Imported by"), file.importChain.map((importer) => [fileLink(importer), el("span.muted", {}, "→")]), el("span.muted", {}, "this file")),
    ],
    fileReview(path),
    notes(0),
    lines.length === 0 && el("p.empty.muted", {}, file.text === null ? "The page leaves out this file's text." : "The file is empty."),
    stretches(lines.length, line, row));
  byId("sheet").querySelector(`.row[data-line="${line}"]`)?.scrollIntoView({ block: "center" });
}

/**
 * Draws the lines around one at once, and each other stretch as it nears the screen, so that a long file opens quickly.
 * @param {number} total
 * @param {number} wanted
 * @param {(line: number) => Child} row
 * @returns {HTMLElement[]}
 */
function stretches(total, wanted, row) {
  const size = 500;
  return Array.from({ length: Math.ceil(total / size) }, (_, i) => {
    const length = Math.min(size, total - i * size);
    const stretch = el("div.stretch", { "--size": length });
    const draw = () => fill(stretch, Array.from({ length }, (_, j) => row(i * size + j + 1)));
    if (Math.abs(i - Math.floor(wanted / size)) <= 1) return draw();
    const watcher = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      watcher.disconnect();
      draw();
    });
    watcher.observe(stretch);
    return stretch;
  });
}

/**
 * @param {string} text
 * @param {Mark[]} marks
 * @returns {Child[]}
 */
function highlight(text, marks) {
  let done = 0;
  const parts = marks.sort((a, b) => (a.from ?? 0) - (b.from ?? 0)).map(({ from = 0, to = 0 }) => {
    if (from < done || to <= from) return null;
    const before = text.slice(done, from);
    done = to;
    return [before, el("mark", {}, text.slice(from, to))];
  });
  return [parts, text.slice(done)];
}

/**
 * @param {Card} card
 * @returns {HTMLElement}
 */
function inlineNote(card) {
  return el("div.inline", { "data-tone": card.severity },
    el("p", {}, el("span.badge", { "data-tone": card.severity }, card.severity), " ", message(capital(card.title))),
    explanation(card.byClaude && card.repaired ? card : { ...card, quoted: undefined }));
}
