// The server's JSON, as docs/openapi.json describes it. Keys that no page reads are left out.

export type Axes = Record<string, string>;
export type Role = "candidate" | "alternative" | "peer" | "ceiling";
export type Status = "ok" | "skipped" | "wrong" | "crashed" | "timeout";
export type Diff = Record<string, { old: unknown; new: unknown }>;

export interface Server {
  version: string;
  private: boolean;
  writable: boolean;
  access: "public" | "read" | "write";
}

export interface Project {
  devices: string[];
  policies: string[];
  axes: string[];
  has_history: boolean;
  forge: string | null;
}

export interface Device {
  name: string;
  regressions: number;
  provisional: number;
  failures: number;
  outpaced: number;
  last_run: RunOfCommit & { on_main: boolean; result_count: number; failed_count: number };
}

export interface RunOfCommit {
  commit: string;
  subject: string | null;
  branch: string | null;
  started_at: string;
}

export interface State {
  benchmark: string;
  axes: Axes;
}

export interface Series extends State {
  device: string;
  policy: string;
}

export interface States {
  states: (State & { devices: string[] })[];
  more: boolean;
}

export interface Benchmarks {
  benchmarks: { name: string }[];
}

/** What a trend tells of a change. */
export interface Event {
  id: string;
  policy: string;
  kind: "step" | "failure" | "outpaced";
  commit: string;
  direction: "slower" | "faster";
  change: number | null;
  status: Status;
  cause: "policy" | "code" | "environment" | "unknown";
  better_policy: string | null;
  confidence: "provisional" | "confirmed";
  state: "open" | "acknowledged" | "ignored" | "fixed";
}

export interface Change extends Event, Series {
  role: Role;
  commit_subject: string | null;
  previous_commit: string | null;
  commit_count: number | null;
  gradual: boolean;
  before_ns: number | null;
  after_ns: number | null;
  noise: number | null;
  message: string | null;
  policy_diff: Diff;
  environment_diff: Diff;
  fixed_commit: string | null;
  note: string | null;
  link: string | null;
}

export interface Spark {
  time_ns: (number | null)[];
  rival_ns: (number | null)[] | null;
  at: number;
}

export interface Group {
  commit: string;
  subject: string | null;
  time: string;
  cause: Event["cause"];
  outpaced: boolean;
  count: number;
  confirmed: number;
  slower: number;
  faster: number;
  failures: number;
  open: number;
  devices: string[];
  changes: (Change & { spark: Spark })[];
}

export interface Groups {
  groups: Group[];
  more: boolean;
}

export interface Machine {
  environment: object | null;
  driver: string | null;
  card: string | null;
}

export interface Point extends Machine {
  commit: string;
  subject: string | null;
  commit_time: string | null;
  on_main: boolean;
  position: number | null;
  run: string;
  started_at: string;
  dirty: boolean;
}

export interface Timing {
  status: Status;
  message: string | null;
  time_ns: number | null;
  low_ns: number | null;
  high_ns: number | null;
  bytes: number | null;
}

export interface Result extends Timing {
  policy: string;
  role: Role;
  /** A key of the answer's policy_params. */
  params: string | null;
}

type Columns = { [Key in keyof Timing | "params"]: (Result[Key] | null)[] };

export interface Trend {
  points: Point[];
  series: (Columns & { policy: string; role: Role })[];
  policy_params: Record<string, object>;
  changes: Event[];
  older: boolean;
  newer: boolean;
  branches: string[];
  branch: string | null;
}

export interface Policies {
  run: RunOfCommit | null;
  states: { axes: Axes; results: Result[] }[];
  policy_params: Record<string, object>;
  more: boolean;
}

/** Where a run came from, if it says. */
export interface Source {
  format?: string;
  program?: string;
  labels?: string[];
  policy_axis?: string;
}

export interface FullResult extends Timing, Machine {
  policy: string;
  role: Role;
  commit: string;
  started_at: string;
  dirty: boolean;
  device_kind: string | null;
  policy_params: object | null;
  code_hash: string | null;
  median_ns: number | null;
  min_ns: number | null;
  sample_count: number | null;
  throttled_samples: number | null;
  samples_ns: number[];
  extra: Record<string, unknown> | null;
  run_extra: Record<string, unknown> | null;
}

export interface Pair {
  before: FullResult | null;
  after: FullResult;
  policy_diff: Diff;
  environment_diff: Diff;
}

export interface Run extends Machine {
  id: string;
  device: string;
  started_at: string;
  branch: string | null;
  pull_request: string | null;
  dirty: boolean;
  on_main: boolean;
  excluded: boolean;
  shard_index: number | null;
  shard_count: number | null;
  result_count: number;
}

export interface Commit {
  commit: string;
  subject: string | null;
  time: string | null;
  on_main: boolean;
  base: string | null;
  next: string | null;
  runs: Run[];
  failures: (Series & { run: string; status: Status; message: string | null })[];
}

export interface Commits {
  commits: { commit: string; subject: string | null; branch: string | null; on_main: boolean }[];
}

export interface Judged extends Series {
  verdict: "same" | "slower" | "faster" | "failed";
  change: number | null;
  before_ns: number | null;
  after_ns: number | null;
}

export interface Report {
  changes: Change[];
  series: Judged[];
  not_judged: (Series & { reason: string })[];
  /** Skipped now, and not measured at the base either. */
  skipped: (Series & { reason: string })[];
  missing: Series[];
}

interface Explained {
  name: string;
  description: string;
}

export interface Schema {
  views: (Explained & { columns: Explained[] })[];
}

export interface Rows {
  columns: string[];
  rows: (string | number | null)[][];
  truncated: boolean;
}
