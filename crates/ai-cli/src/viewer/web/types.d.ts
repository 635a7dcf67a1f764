// The server's replies. Their Rust side is ../reply.rs, and ai-debug's snapshots and outlines.

export interface Moment {
  tick: number;
  micros: number;
}

export interface Session {
  title: string;
  /** From the first tick to the last, close enough together to interpolate between. */
  clock: Moment[];
  brains: string[];
  actions: string[];
  warnings: string[];
  findings: number;
  /** How much of the log has been diagnosed, from 0 to 1. */
  diagnosed: number;
  /** How much of it is quick to jump to, likewise. */
  indexed: number;
  /** Rises each time that the log is opened again. */
  opening?: number;
  /** Whether the file has been written since it was opened. */
  has_newer?: boolean;
  /** Whether its stats are held against other logs. */
  has_good_logs?: boolean;
  /** How much of the stats is worked out, from 0 to 1. */
  counted?: number;
  live: Live | null;
}

export interface Live {
  /** Why the game cannot be reached. */
  lost: string | null;
  has_control: boolean;
  breakpoints: Breakpoint[];
  held: { id: string; name: string; node: string }[];
  held_count: number;
}

export interface Breakpoint {
  brain: string;
  node: number;
  label: string;
  agent: string | null;
}

export interface Page<Item> {
  total: number;
  offset: number;
  items: Item[];
}

export interface Member {
  id: string;
  name: string;
  brain: string;
  action: string | null;
  status: string;
  symptoms: string[];
}

export interface Finding {
  symptom: string;
  agent: string;
  name: string;
  summary: string;
  first: Moment;
  last: Moment;
}

/** The findings with one symptom at one place of one brain. */
export interface FindingGroup {
  id: string;
  brain: string;
  place: string;
  findings: number;
  agents: number;
  earliest: Finding;
}

export interface Run {
  /** An index into the timeline's `actions`. */
  action: number;
  start: number;
  end: number;
  ending: string;
  /** Parallel runs lie in different rows. */
  row: number;
  /** More than one if runs too short to draw were merged. */
  count: number;
}

export interface Lane {
  agent: string;
  runs: Run[];
  notes: { tick: number; kind: string; text: string }[];
  findings: Finding[];
}

export interface Timeline {
  actions: string[];
  lanes: Lane[];
}

export interface Row {
  section: string;
  kind: string;
  name: string;
  value: string;
  active: boolean;
  detail?: string;
  depth: number;
  node?: number;
  parent?: number;
  point?: number;
  number?: number;
  input?: number;
  x?: number;
  range?: [number, number];
  /** An index into its machine's `transitions`. */
  transition?: number;
}

export interface Snapshot extends Moment {
  agent: Omit<Member, "symptoms">;
  rows: Row[];
}

export interface Ground {
  /** Left, top, right and bottom of the dots and the selected agent's candidates, in metres. */
  bounds: [number, number, number, number] | null;
  /** How many agents are in view, be they sent or not. */
  in_view: number;
  actions: string[];
  /** Id, x, y, an index into `actions`, and whether it is held. */
  dots: [string, number, number, number | null, boolean][];
  lines: { from: [number, number]; to: [number, number]; colour: string }[];
  /** That of a candidate or a claim has no agent. */
  labels: { agent: string | null; at: [number, number]; text: string; colour: string }[];
  screen: { text: string; colour: string }[];
}

export interface Frame {
  at: Moment;
  snapshot: Snapshot | null;
  /** The same agent's rows a moment earlier. */
  previous: Row[] | null;
  /** Changes when the agent's outline does. */
  outline: string | null;
  /** Why there is no snapshot. */
  problem: string | null;
  /** Why the frame has only what was recorded, and no brain. */
  recorded_only: string | null;
  ground: Ground;
}

export interface ScoreSample {
  tick: number;
  /** The option's node, its name, and its score. */
  scores: [number, string, number][];
}

export interface Property {
  name: string;
  text: string;
}

export interface Curve {
  name: string;
  input: string;
  range: [number, number];
  range_expressions?: [string, string];
  samples: number[];
}

export interface Transition {
  /** A state's id, or null for one of `from_any`. */
  from: number | null;
  /** Null if it ends the machine. */
  to: number | null;
  finish: boolean | null;
  /** When it is taken. */
  text: string;
}

export interface BrainNode {
  id: number;
  parent: number | null;
  end: number;
  kind: string;
  label: string;
  path: string;
  properties: Property[];
  decorators: Property[];
  aborts: { cause: string; first: number; end: number }[];
  curves: Curve[];
  transitions?: Transition[];
}

export interface Outline {
  name: string;
  nodes: BrainNode[];
}

export interface Stats {
  /** How much of the logs has been replayed, from 0 to 1. The rest is empty until then. */
  counted: number;
  warnings: string[];
  brains: { name: string; agents: number; agent_seconds: number; never_ran: number }[];
  comparison: Comparison | null;
}

export interface Comparison {
  changes: Page<Change>;
  doubts: Page<Change>;
  edits: Page<Edit>;
}

export interface Change {
  brain: string;
  path: string;
  /** The places of its brain and of its node, unless that is gone. */
  at: [number, number] | null;
  runs: number;
  good_runs: number;
  differences: Difference[];
  is_edited: boolean;
  /** How many nodes differ as would follow from this. */
  followers: number;
}

export interface Difference {
  measure: "rate" | "runs_per_parent" | "ending" | "undelivered" | "duration" | "longest" | "time_share";
  ending?: string;
  value: number;
  good: number;
}

export interface Edit {
  brain: string;
  path: string;
  edit: "new" | "gone" | "altered";
  fields: { name: string; text: string | null; good: string | null }[];
}

export interface NodeStats {
  path: string;
  label: string;
  kind: string;
  depth: number;
  runs: number;
  succeeded: number;
  failed: number;
  undelivered: number;
  stopped: Record<string, number>;
  unfinished: number;
  begun_earlier: number;
  mean_seconds: number | null;
  longest_seconds: number;
  time_share: number;
  is_changed: boolean;
}
