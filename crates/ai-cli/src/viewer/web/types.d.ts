// The server's replies. `WILY_UPDATE_TYPES=1 cargo test -p ai-cli --bin wily types` writes this file.

/**
 * The nodes `first..end` are stopped when this comes about.
 */
export type AbortScope = {
/**
 * `while`, `timeout`, `takeover` or `transition`.
 */
cause: string,
/**
 * The first node's id.
 */
first: number,
/**
 * One past the last.
 */
end: number, };

/**
 * What one agent is doing at one moment, and why.
 */
export type AgentSnapshot = {
/**
 * Who it is and what it is running.
 */
agent: AgentSummary,
/**
 * The last tick that was stepped; zero before the first too.
 */
tick: number,
/**
 * Game time in microseconds.
 */
micros: number,
/**
 * By section.
 */
rows: Array<DebugRow>, };

/**
 * How an agent is getting on.
 */
export type AgentStatus = "busy" | "idle" | "excused" | "held" | "paused";

/**
 * Who an agent is and what it is running: one line of a roster.
 */
export type AgentSummary = {
/**
 * Its id.
 */
id: string,
/**
 * Its name, or else its id.
 */
name: string,
/**
 * The host's id for it.
 */
entity: number,
/**
 * The name of the brain that it is running.
 */
brain: string,
/**
 * Its running action; in a `parallel`, that of the first branch which has one.
 */
action: string | null,
/**
 * How it is getting on.
 */
status: AgentStatus,
/**
 * In the host's space, if the host has given it a pose.
 */
position: [number, number, number] | null, };

/**
 * A brain with every `run` inlined.
 */
export type BrainOutline = {
/**
 * The brain's.
 */
name: string,
/**
 * In pre-order, so a node's id is its index. A domain's goals come before its actions.
 */
nodes: Array<NodeOutline>, };

export type Breakpoint = { id: number, brain: string,
/**
 * In the brain's present outline.
 */
node: number, path: string, agent: Named | null, condition: string | null, is_entry_only: boolean, };

export type Caption = { text: string, colour: string, };

/**
 * A consideration.
 */
export type CurveOutline = {
/**
 * Its name.
 */
name: string,
/**
 * The expression that it reads.
 */
input: string,
/**
 * The inputs that map to x = 0 and to x = 1, unless it has `range_expressions`.
 */
range: [number, number],
/**
 * The two ends as written, if one is an expression. `range` is then 0 to 1, and a snapshot has their values.
 */
range_expressions?: [string, string] | null,
/**
 * Its factor at even steps of x from 0 to 1.
 */
samples: Array<number>, };

/**
 * A name, a reading, and whether it is the live one: the one shape for all three planners.
 */
export type DebugRow = {
/**
 * The question that it answers.
 */
section: DebugSection,
/**
 * What it is about.
 */
kind: RowKind,
/**
 * That thing's name or text.
 */
name: string,
/**
 * Its reading.
 */
value: string,
/**
 * Whether it is the live one.
 */
active: boolean,
/**
 * More about it, such as the values of the keys that it reads.
 */
detail?: string,
/**
 * How far to indent it within its section.
 */
depth: number,
/**
 * Its node in the brain's outline.
 */
node?: number,
/**
 * That node's parent.
 */
parent?: number,
/**
 * The list's candidate, or the perceived or claimed entity.
 */
entity?: number,
/**
 * In place of an entity, the index of a generated point.
 */
point?: number,
/**
 * Where that point is, or the point that is claimed.
 */
position?: [number, number, number],
/**
 * The reading as a finite number; see [`RowKind`].
 */
number?: number,
/**
 * A consideration's input, unless that is unset, or is a `since` before any change.
 */
input?: number,
/**
 * Where that input lies on the curve, from 0 to 1.
 */
x?: number,
/**
 * The ends of that consideration's range as they are now, if they are expressions and are set.
 */
range?: [number, number],
/**
 * A transition's place among those of its machine's outline. A state has the one that led to it.
 */
transition?: number,
/**
 * The seconds since a node of the path was entered, or since a shared key was last changed, where that is known.
 */
age?: number,
/**
 * In place of that, the least that a node's age can be.
 */
least_age?: number,
/**
 * The agent that last changed a shared key. A key with an `age` and no writer was changed by the host.
 */
writer?: string,
/**
 * Which of its node's fields it is about: a condition's keyword, or a consideration's name.
 */
field?: string,
/**
 * What its words say.
 */
mark?: RowMark, };

/**
 * The question that a row answers.
 */
export type DebugSection = "doing" | "why" | "data" | "senses";

/**
 * One measure of a node, on the two sides.
 */
export type Difference = {
/**
 * Which.
 */
measure: Measure,
/**
 * For an ending: `success`, `failure`, or the reason of a stop.
 */
ending?: string,
/**
 * On the side under test.
 */
value: number,
/**
 * On the good one.
 */
good: number, };

/**
 * An agent: its id, x, y, an index into `actions`, whether it is held, and its name.
 */
export type Dot = [string, number, number, number | null, boolean, string];

export type EarlierRun = {
/**
 * Runs are counted from 1, from when the viewer attached.
 */
number: number,
/**
 * Its first tick, and its last.
 */
from: number, to: number, };

/**
 * A node that is not written alike on the two sides. That is no change unless it behaves otherwise.
 */
export type Edit = {
/**
 * Its brain's name.
 */
brain: string,
/**
 * On the side under test, unless it is gone.
 */
path: string,
/**
 * What has become of it.
 */
edit: EditKind,
/**
 * For one that is altered, those that differ.
 */
fields: Array<EditedField>,
/**
 * On the side under test.
 */
runs: number,
/**
 * On the good one.
 */
good_runs: number, };

/**
 * What has become of a node.
 */
export type EditKind = "new" | "gone" | "altered";

/**
 * One field of a node, on the sides that have it; or the declaration of a name that it uses.
 */
export type EditedField = {
/**
 * Its name in an asset, or one such as `key health`.
 */
name: string,
/**
 * On the side under test.
 */
text: string | null,
/**
 * On the good one.
 */
good: string | null, };

export type Ending = { "kind": "running" } | { "kind": "succeeded" } | { "kind": "failed" } | { "kind": "stopped", reason: string, };

export type Finding = { symptom: string, agent: string, name: string, summary: string, first: Moment, last: Moment,
/**
 * Whether it had not ended by the end of the log.
 */
is_ongoing: boolean, };

/**
 * The findings with one symptom at one place of one brain.
 */
export type FindingGroup = { id: string, brain: string, place: string, findings: number, ongoing: number, agents: number, earliest: Finding, };

export type Frame = { at: Moment,
/**
 * Who was asked for, if the log has such an agent at any time.
 */
agent: Named | null, snapshot: AgentSnapshot | null,
/**
 * The same agent's rows a moment earlier.
 */
previous: Array<DebugRow> | null,
/**
 * What to ask for its outline by.
 */
outline: string | null, problem: Problem | null,
/**
 * Why the frame has only what was recorded, and no brain.
 */
recorded_only: string | null, ground: Ground, };

/**
 * A running game, as last heard.
 */
export type Game = {
/**
 * Null until it has answered.
 */
has_control: boolean | null,
/**
 * The digit and the name of each of the map's categories that it draws itself.
 */
categories: Array<[number, string]>, breakpoints: Array<Breakpoint>, held: Array<Held>, held_count: number,
/**
 * The agents that will be held at their next node.
 */
stepping: Array<string>, };

export type Ground = {
/**
 * Left, top, right and bottom of the agents, and of the selected one's candidates and what it senses.
 */
bounds: [number, number, number, number] | null,
/**
 * How many agents are in view, be they sent or not.
 */
in_view: number, actions: Array<string>, dots: Array<Dot>,
/**
 * The other entities in view, and the points that are claimed.
 */
things: Array<Thing>, sensed: Array<Sensed>,
/**
 * Whatever matches the search, in view or not.
 */
found: Page<Thing> | null,
/**
 * The findings that go on at this moment.
 */
findings: Array<Finding>,
/**
 * What to ask for the level's lines by, if it has any.
 */
level: string | null, lines: Array<Line>, labels: Array<Label>, screen: Array<Caption>, };

export type Held = { agent: Named, brain: string, path: string, };

export type Label = {
/**
 * Null for that of a candidate or a claim.
 */
agent: string | null, at: [number, number], text: string, colour: string, };

export type Lane = { agent: string, runs: Array<Run>, notes: Array<Note>, findings: Array<Finding>, };

/**
 * The x and y of each line's two ends.
 */
export type Level = Array<[number, number, number, number]>;

export type Line = { from: [number, number], to: [number, number], colour: string,
/**
 * Whether it is of the senses of another agent than the selected one.
 */
is_anothers: boolean, };

export type ListedBrain = { name: string, agents: number, agent_seconds: number, never_ran: number, };

export type ListedChange = { brain: string, path: string,
/**
 * The places of its brain and of its node, unless that is gone.
 */
at: [number, number] | null, runs: number, good_runs: number, differences: Array<Difference>, is_edited: boolean,
/**
 * How many nodes differ as would follow from this.
 */
followers: number, };

export type ListedComparison = { changes: Page<ListedChange>, doubts: Page<ListedChange>, edits: Page<Edit>, };

export type ListedNode = { is_changed: boolean,
/**
 * As saves and breakpoints know it.
 */
path: string,
/**
 * Its name, or else a few words.
 */
label: string,
/**
 * Its word in an asset.
 */
kind: string,
/**
 * How many nodes it is inside.
 */
depth: number,
/**
 * How often it was entered, past its gate. Each pass of its `repeat` or `retry` is one.
 */
runs: number,
/**
 * How many of those ended in success.
 */
succeeded: number,
/**
 * How many successes of a GOAP action left its plan without something that it was to give.
 */
undelivered: number,
/**
 * How many runs ended in failure.
 */
failed: number,
/**
 * How many were stopped, by reason.
 */
stopped: { [key in string]: number },
/**
 * How many were not seen to end.
 */
unfinished: number,
/**
 * The runs that were found under way. They are not among `runs`.
 */
begun_earlier: number,
/**
 * Of the runs that were seen to end.
 */
mean_seconds: number | null,
/**
 * Of any run, as far as it was seen.
 */
longest_seconds: number,
/**
 * The share of its brain's `agent_seconds` that was spent in it.
 */
time_share: number, };

/**
 * What is compared of a node.
 */
export type Measure = "rate" | "runs_per_parent" | "ending" | "undelivered" | "duration" | "longest" | "time_share";

export type Member = { id: string, name: string, brain: string, action: string | null, status: AgentStatus, symptoms: Array<string>, };

export type Moment = { tick: number, micros: number, };

export type Named = { id: string, name: string, };

export type NewRun = "rewritten" | "restarted" | "interrupted";

/**
 * The kinds of node, as an asset spells them.
 */
export type NodeKind = "do" | "wait" | "until" | "check" | "set" | "log" | "finish" | "run" | "sequence" | "selector" | "priority" | "random" | "parallel" | "utility" | "goap" | "goal" | "forget" | "states";

/**
 * A node or a goal.
 */
export type NodeOutline = {
/**
 * Its [`NodeId`]'s index.
 */
id: number,
/**
 * `None` for the root.
 */
parent: number | null,
/**
 * Its subtree is `id..end`.
 */
end: number,
/**
 * What it does.
 */
kind: NodeKind,
/**
 * Its name, or else a few words such as its action's name.
 */
label: string,
/**
 * As [`Library::node_path`] gives it.
 */
path: string,
/**
 * What its kind is given, such as `do` and `with`; and what it has as an option, a GOAP action or a goal.
 */
properties: Array<Property>,
/**
 * Outermost first.
 */
decorators: Array<Property>,
/**
 * What it can interrupt.
 */
aborts: Array<AbortScope>,
/**
 * An option's considerations.
 */
curves: Array<CurveOutline>,
/**
 * A machine's: `from_any`, and then each state's `go`. Its states are its children.
 */
transitions?: Array<TransitionOutline>, };

/**
 * An event that is no action's start or end.
 */
export type Note = { tick: number, kind: NoteKind,
/**
 * A marker's text, or the goal, node or action concerned.
 */
subject: string,
/**
 * A plan's length.
 */
steps: number, };

export type NoteKind = "marker" | "planned" | "no_plan" | "held" | "stop_timed_out" | "despawned" | "brain_changed" | "resumed" | "paused" | "unpaused";

/**
 * Something that is so now. It goes from the list when it is no longer.
 */
export type Notice = { "kind": "damaged", places: Array<string>, more: number, } | { "kind": "diagnosis_stopped", cause: string, } | { "kind": "not_copied", cause: string, } | { "kind": "not_following", cause: string, } | { "kind": "newer", cause: NewRun, } | { "kind": "earlier", cause: NewRun, runs: Array<EarlierRun>, dropped: number, } | { "kind": "findings_left_out", shown: number, total: number, } | { "kind": "unreachable", cause: string, has_answered: boolean, } | { "kind": "refused_reload", cause: string, } | { "kind": "reloaded", report: ReloadReport, } | { "kind": "dropped_breakpoints", count: number, } | { "kind": "edit_undone", name: string, key: string, edit: string, value: string, at: Moment, };

export type Page<Item> = { total: number, offset: number, items: Array<Item>, };

/**
 * Why there is no snapshot.
 */
export type Problem = { "kind": "no_agent" } | { "kind": "no_tick" } | { "kind": "unreplayable", cause: string, };

/**
 * One field of a node, such as `while` and `health < 60`.
 */
export type Property = {
/**
 * Its name in an asset.
 */
name: string,
/**
 * Its value.
 */
text: string, };

/**
 * A reload's [`Losses`] as a client gets them.
 */
export type ReloadReport = {
/**
 * Which of the world's reloads it was, from 1.
 */
number: number,
/**
 * The keys that are gone or have lost their values.
 */
keys: Array<string>,
/**
 * The brains that are gone, whose agents were despawned.
 */
brains: Array<string>,
/**
 * How many running actions were stopped.
 */
stopped_actions: number,
/**
 * The breakpoints that were cleared, each as its brain and its node's path.
 */
breakpoints: Array<string>, };

export type Roster = { page: Page<Member>,
/**
 * Those that some agent has at that tick.
 */
brains: Array<string>, };

/**
 * What a row is about.
 */
export type RowKind = "node" | "option" | "goal" | "step" | "obstacle" | "fact" | "condition" | "consideration" | "key" | "belief" | "target" | "candidate" | "question" | "claim" | "let" | "cooldown" | "state" | "transition" | "resume";

/**
 * What a row's words say, for a tool that must tell it from others of its kind.
 */
export type RowMark = "held" | "enclosing" | "vetoed" | "done" | "outscored" | "no_choice" | "true" | "false" | "unseen" | "sensed" | "unused";

export type Run = {
/**
 * An index into the timeline's `actions`.
 */
action: number, start: number, end: number, ending: Ending,
/**
 * Parallel runs lie in different rows.
 */
row: number,
/**
 * More than one if runs too short to draw were merged.
 */
count: number, };

export type ScoreSample = { tick: number,
/**
 * The option's node, its name, and its score.
 */
scores: Array<[number, string, number]>, };

/**
 * Something that the selected agent senses or remembers, where it believes that to be.
 */
export type Sensed = { thing: Thing, sense: string,
/**
 * Seconds, or null while it is sensed.
 */
age: number | null, };

export type Session = { title: string,
/**
 * Rises each time that another run takes the place of the one shown.
 */
opening: number,
/**
 * From the first tick to the last, close enough together to interpolate between. Empty until there is a log.
 */
clock: Array<Moment>,
/**
 * Changes whenever the log gains anything, as that of a paused game may.
 */
bytes: number,
/**
 * Whether the log has grown since it was opened, and has not been closed.
 */
is_growing: boolean, actions: Array<string>, notices: Array<Notice>,
/**
 * Changes whenever the findings do.
 */
findings_version: number,
/**
 * How much of the log has been diagnosed, from 0 to 1.
 */
diagnosed: number,
/**
 * How much of it is quick to jump to, likewise.
 */
indexed: number,
/**
 * How much of its stats is worked out, likewise.
 */
counted: number,
/**
 * Whether its stats are held against other logs.
 */
has_good_logs: boolean, game: Game | null, };

export type Stats = {
/**
 * How much of the logs has been replayed, from 0 to 1. The lists are empty until then.
 */
counted: number,
/**
 * How far the log went when the count began.
 */
until: Moment, warnings: Array<string>, brains: Array<ListedBrain>, comparison: ListedComparison | null, };

export type Thing = {
/**
 * The host's id, which a number of JavaScript may not hold. A point has none.
 */
entity: string | null, name: string | null,
/**
 * Only among those found.
 */
agent: string | null, at: [number, number],
/**
 * The names of the first few who have claimed it.
 */
holders: Array<string>, };

export type Timeline = { actions: Array<string>, lanes: Array<Lane>, };

/**
 * A transition of a state machine. It has either `to` or `finish`.
 */
export type TransitionOutline = {
/**
 * The id of the state that it leaves; `None` for one of `from_any`.
 */
from: number | null,
/**
 * The id of the state that it leads to.
 */
to: number | null,
/**
 * Whether the machine then ends in success.
 */
finish: boolean | null,
/**
 * `success`, `failure` or `end`.
 */
on: string | null,
/**
 * Its `if`.
 */
condition: string | null,
/**
 * Its `after`.
 */
after: string | null,
/**
 * Those three together, as in `on success if tired`.
 */
text: string, };
