/** @returns {InstructionFile[]} those without a finding that counts */
function cleanFiles() {
  const faulty = new Set(countedCards().map((card) => card.file));
  return data.files.filter((file) => !faulty.has(file.path));
}

/** @returns {InstructionFile[]} the files that pass the filters; the words may stand in a file's name or its text */
function listedFiles() {
  const { folder, onlyClean, text } = state.filters;
  return (onlyClean ? cleanFiles() : data.files).filter((file) =>
    (!folder || folderOf(file.path) === folder) &&
    (!text || hasWords([file.path, nameOf(file.path), file.type, loadTime(file), file.text].join("\n"))));
}

/** @returns {HTMLElement} */
function fileList() {
  const cardsOf = groupBy(countedCards(), (card) => card.file);
  const files = listedFiles().toSorted((a, b) => rank(cardsOf.get(a.path)?.[0]) - rank(cardsOf.get(b.path)?.[0]));
  if (files.length === 0) return emptyList("No file passes these filters", "");
  return el("div.panel.files", {}, paged(files, (file) => {
    const cards = cardsOf.get(file.path) ?? [];
    return el("div.file", {},
      el("div", {}, fileLink(file.path), el("p.muted", {}, fileFacts(file)), bestLine(file)),
      el("span.badge", { "data-tone": cards[0]?.severity ?? "green" }, cards.length > 0 ? count(cards.length, "finding") : "clean"));
  }, state.paging));
}

/**
 * @param {InstructionFile} file
 * @returns {Child} the line that holds the most words of the text filter
 */
function bestLine(file) {
  const [shownBefore, shownAfter] = [60, 120];
  const words = filterWords();
  if (words.length === 0 || !file.text) return null;
  const lines = file.text.split("\n");
  const held = lines.map((line) => words.filter((word) => line.toLowerCase().includes(word)));
  const best = held.reduce((most, found, i) => (found.length > held[most].length ? i : most), 0);
  const [line, [word]] = [lines[best], held[best]];
  if (!word) return null;
  const from = line.toLowerCase().indexOf(word);
  const to = from + word.length;
  return el("p.hit", { "data-tone": "amber" }, fileLink(file.path, best + 1, `line ${best + 1}`), " ",
    from > shownBefore && "…", line.slice(Math.max(0, from - shownBefore), from), el("mark", {}, line.slice(from, to)),
    line.slice(to, to + shownAfter), line.length > to + shownAfter && "…");
}
