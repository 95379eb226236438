// The formula of check.Score, for a folder and for what is left after a dismissal.
const lowestScore = 2;
const mostForLows = 20;

/**
 * @param {Card[]} cards
 * @returns {number} the points that they cost, however far below the lowest score that is
 */
function penaltyOf(cards) {
  const worstOfEach = [...groupBy(cards, (card) => card.cause).values()].map((alike) => alike.reduce((worst, card) => (card.points > worst.points ? card : worst)));
  /** @param {boolean} lows */
  const cost = (lows) => worstOfEach.reduce((sum, card) => sum + ((card.severity === "low") === lows ? card.points : 0), 0);
  return cost(false) + Math.min(cost(true), mostForLows);
}

/**
 * @param {number} penalty
 * @returns {number}
 */
function scoreAfter(penalty) {
  return Math.max(100 - penalty, lowestScore);
}

/**
 * @param {number} penalty
 * @returns {boolean} whether the score no longer tells how many points were lost
 */
function isBelowFloor(penalty) {
  return 100 - penalty < lowestScore;
}

/**
 * @param {number} from the penalty at the base
 * @param {number} to the penalty now
 * @returns {string} such as "down 3 from 90"
 */
function scoreMove(from, to) {
  if (isBelowFloor(from) && isBelowFloor(to)) {
    if (from === to) return "as many points lost as at the base";
    return `${count(Math.abs(to - from), "point")} ${to < from ? "better" : "worse"} than the base, which lost ${number(from)}`;
  }
  const move = scoreAfter(to) - scoreAfter(from);
  return move === 0 ? "score unchanged" : `${move < 0 ? "down" : "up"} ${Math.abs(move)} from ${scoreAfter(from)}`;
}

/** @returns {FolderScore[]} the worst first */
function folderScores() {
  const cardsOf = groupBy(countedCards(), (card) => folderOf(card.file));
  return [...groupBy(data.files, (file) => folderOf(file.path))]
    .map(([folder, files]) => ({ folder, files: files.length, penalty: penaltyOf(cardsOf.get(folder) ?? []) }))
    .sort((a, b) => b.penalty - a.penalty || b.files - a.files);
}

/** @returns {number} the score of a page on all projects, rounded down so that 100 means that all are clean */
function averageScore() {
  const folders = folderScores();
  return Math.floor(folders.reduce((sum, { penalty }) => sum + scoreAfter(penalty), 0) / folders.length);
}

/**
 * @param {number | null} score
 * @returns {string}
 */
function bandOf(score) {
  if (score === null) return "none";
  return score >= 80 ? "green" : score >= 50 ? "amber" : "red";
}
