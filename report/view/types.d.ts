// What html_data.go and html_cards.go put into the page. Messages hold code between backticks, and no other markup.

type Severity = "high" | "med" | "low";

interface Mark {
  line: number;
  from?: number;
  to?: number;
  outdated?: boolean;
}

interface Card {
  id: string;
  rule: string;
  kind: string;
  severity: Severity;
  scope: string;
  byClaude?: boolean;
  isNew?: boolean;
  failsGate?: boolean;
  points: number;
  cause: string;
  installed?: string;
  linkedFrom?: string;
  file: string;
  marks: Mark[];
  related: { file: string; line: number }[];
  title: string;
  detail?: string;
  suggestion?: string;
  quoted?: string[];
  repaired?: string[];
  /** A quote at a line of a file, or a message about what is absent. */
  evidence: { file: string; line: number; quote: string; absent?: string }[];
  confirmed?: boolean;
  sureFix?: boolean;
  tokensSaved?: number;
  prompt: string;
  fixCommand?: string;
  dismissCommand?: string;
  ignore: string;
  reason?: string;
  added?: boolean;
}

interface InstructionFile {
  path: string;
  name?: string;
  type: string;
  group: number;
  folder: string;
  loads: string;
  why: string;
  lines: number;
  tokens: number;
  launchTokens: number;
  importChain: string[];
  cutLine: number;
  text: string | null;
}

interface LineAtRisk {
  file: string;
  line: number;
  text: string;
  reason: string;
}

interface TrendPoint {
  commit: string;
  date: string;
  score: number | null;
  penalty: number;
  error: string;
}

interface ReviewedFile {
  path: string;
  changed: boolean;
  summary?: string;
  unchecked?: string[];
}

interface Review {
  started?: string;
  status: string;
  outcome: string;
  retry: string;
  facts: string;
  summary: string;
  gaps: string[];
  files: ReviewedFile[];
  cards: Card[];
}

interface ViewData {
  name: string;
  key: string;
  pathKey: string;
  source: string;
  score: number | null;
  penalty: number;
  basePenalty: number | null;
  hasBase: boolean;
  passed: boolean;
  verdict: string;
  gates: { name: string; passed: boolean; detail: string }[];
  captions: string[];
  launchTokens: number;
  launchMove: string;
  projects: { name: string; error: string; fixCommand: string }[];
  groups: string[];
  files: InstructionFile[];
  cards: Card[];
  fixed: Card[];
  dismissed: Card[];
  atRisk: LineAtRisk[];
  remarks: string[];
  trend: TrendPoint[];
  review: Review | null;
  runs: Review[];
  rules: Record<string, string>;
  units: string[][];
  analyzeCommand: string;
  promptOpening: string;
  /** By the mildest severity in the prompt. */
  promptClosings: Record<Severity, string>;
}

/** What `el` takes as a child. A string becomes a text node, and what is false or missing is left out. */
type Child = Node | string | false | null | undefined | Child[];

/** A function is a listener for the event of that name; what is false or missing is left out. */
type Attributes = Record<string, string | number | boolean | undefined | ((event: any) => void)>;

/** An empty string lets everything through. */
interface Filters {
  severity: string;
  kind: string;
  file: string;
  folder: string;
  text: string;
  onlyNew: boolean;
  onlyClean: boolean;
  onlyInstalled: boolean;
}

/** A file at a line, or without a path a note. */
interface Sheet {
  path?: string;
  line?: number;
}

/** What an entry in the browser's history holds. */
interface Place {
  key: string;
  tab: string;
  filters: Filters;
  shown: number;
  ticked: string[];
  sheet: Sheet | null;
  /** Indexes into the saved runs and the controls, or -1. */
  run: number;
  focus: number;
}

interface FolderScore {
  folder: string;
  files: number;
  penalty: number;
}
