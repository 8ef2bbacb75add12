// The server's JSON, as docs/dashboard.md describes it, and a hook that fetches it.
import { useEffect, useState } from "preact/hooks";

export type Axes = Record<string, string>;

export interface Device {
  name: string;
  run_count: number;
  last_run_at: string;
}

export interface State {
  benchmark: string;
  axes: Axes;
}

/** A place on the chart: a commit of the main branch, or one run outside it. */
export interface Point {
  key: string;
  commit: string;
  on_main: boolean;
  subject: string | null;
  commit_time: string | null;
  branch: string | null;
  pull_request: string | null;
  dirty: boolean;
  started_at: string;
}

export interface Result {
  status: "ok" | "skipped" | "wrong" | "crashed" | "timeout";
  message: string | null;
  sample_count: number | null;
  median_ns: number | null;
  mean_ns: number | null;
  q1_ns: number | null;
  q3_ns: number | null;
  bytes_per_second: number | null;
  policy_params_id: string | null;
}

export interface Series {
  policy: string;
  role: "candidate" | "alternative" | "peer" | "ceiling";
  /** One for each point; null where the policy was not measured. */
  results: (Result | null)[];
}

export interface Trend {
  points: Point[];
  series: Series[];
  policy_params: Record<string, object>;
  older_commits: number;
}

export type Diff = Record<string, { old: unknown; new: unknown }>;

export interface Change extends State {
  id: string;
  device: string;
  policy: string;
  kind: "step" | "failure" | "outpaced";
  commit: string;
  direction: "slower" | "faster";
  change: number | null;
  status: Result["status"];
  cause: string;
  policy_diff: Diff;
  environment_diff: Diff;
  confidence: "provisional" | "confirmed";
  state: "open" | "acknowledged" | "ignored" | "fixed";
  better_policy: string | null;
}

export interface Changes {
  changes: Change[];
  more: boolean;
}

export interface Loaded<T> {
  /** While `loading`, the answer to the request before. */
  data?: T;
  error?: string;
  loading: boolean;
  retry: () => void;
}

async function fetchJson<T>(url: string, signal: AbortSignal): Promise<T> {
  const response = await fetch(url, { signal }).catch(() => {
    throw new Error("the server did not answer");
  });
  const body = await response.json().catch(() => undefined);
  if (response.ok && body) return body;
  throw new Error(body?.error ?? `the reply was not warpwatch's (HTTP ${response.status})`);
}

export function useApi<T>(route: string, query: Record<string, string> = {}): Loaded<T> {
  // Relative, so that it works behind a proxy's path prefix.
  const url = `api/v1/${route}?${new URLSearchParams(query)}`;
  const [attempt, setAttempt] = useState(0);
  const [answer, setAnswer] = useState<{ request: string; data?: T; error?: string }>();
  const request = `${attempt} ${url}`;

  useEffect(() => {
    const controller = new AbortController();
    fetchJson<T>(url, controller.signal)
      .then(
        (data) => ({ data }),
        (error: Error) => ({ error: error.message }),
      )
      .then((outcome) => controller.signal.aborted || setAnswer({ request, ...outcome }));
    return () => controller.abort();
  }, [url, request]);

  const loading = answer?.request !== request;
  const retry = () => setAttempt(attempt + 1);
  return { data: answer?.data, error: loading ? undefined : answer?.error, loading, retry };
}
