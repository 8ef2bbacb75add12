// Short names for the server's JSON. `npm run typecheck` generates the types from docs/openapi.json.
import type * as api from "../../generated/api";

export type {
  Api,
  Change,
  KernelDifference,
  Pair,
  Report,
  Server,
  Spark,
} from "../../generated/api";

export type Project = api.ProjectAnswer;
export type PullRequest = api.PullRequest;
export type Device = api.DevicesAnswer["devices"][number];
export type StateOnDevices = api.StatesAnswer["states"][number];
export type Group = api.ChangeGroupsAnswer["groups"][number];
export type Trend = api.TrendAnswer;
export type Point = Trend["points"][number];
export type Policies = api.PoliciesAnswer;
export type Result = Policies["states"][number]["results"][number];
export type FullResult = NonNullable<api.ResultInFull>;
export type Commit = api.CommitAnswer;
export type ListedCommit = api.CommitsAnswer["commits"][number];
export type Run = Commit["runs"][number];
export type Note = Commit["notes"][number];
export type Rows = api.Answer;

export type Axes = api.Change["axes"];
export type Role = api.Change["role"];
export type Diff = api.Change["policy_diff"];
export type State = Pick<api.Change, "benchmark" | "axes">;
/** Without a metric it is the main one of its result. */
export type Series = State & Pick<api.Change, "device" | "policy"> & { metric?: string };
/** What a series measures. */
export type Measure = Pick<Result, "metric" | "unit" | "better">;
export type Timing = Omit<Result, "policy" | "role" | "params">;
export type Machine = Pick<Run, "environment" | "driver" | "card">;
export type RunOfCommit = NonNullable<Policies["run"]>;

/** The part of a change that a trend includes. */
export type Event = Trend["changes"][number];
