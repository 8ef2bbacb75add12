// Requests, and hooks that keep their answers.
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Cell, useCell } from "../cell";
import { revoke, token } from "./token";
import type { Api, State } from "./types";

type Get = Api["get"];
type Post = Api["post"];
export type Query<Route extends keyof Get> = Get[Route]["input"];

export interface Loaded<T> {
  /** While `stale`, the answer to the request before. */
  data?: T;
  stale: boolean;
  error?: Error;
}

/** The server's failure and not the request's, so other requests are likely to share it. */
export class Outage extends Error {}

/** Someone else has changed what the request would change. */
export class Conflict extends Error {}

/** Of the requests that the page is waiting for or showing the old answers of. */
export const outages = new Cell<Outage[]>([]);

const mostKept = 100;

/** More than the server lets a query wait for its turn and then run. */
const patienceSeconds = 45;

/** Answers by URL, oldest first. Back shows them at once, while they are fetched again. */
const kept = new Map<string, unknown>();
const generation = new Cell(0);

/** Fetches everything on the page again. */
export function refresh() {
  generation.set(generation.value + 1);
}

token.follow(refresh);

export function useRefresh(seconds: number) {
  useEffect(() => {
    const timer = setInterval(() => document.hidden || refresh(), 1000 * seconds);
    return () => clearInterval(timer);
  }, [seconds]);
}

interface Options {
  body?: object;
  signal?: AbortSignal;
  bearer?: string;
  parse?: (json: string) => unknown;
}

async function exchange<T>(route: string, options: Options) {
  const { body, signal, bearer = token.value, parse = JSON.parse } = options;
  const headers = new Headers(body && { "Content-Type": "application/json" });
  if (bearer) headers.set("Authorization", `Bearer ${bearer}`);
  // Relative, so that it works behind a proxy's path prefix.
  const response = await fetch(`api/v1/${route}`, {
    method: body ? "POST" : "GET",
    body: body && JSON.stringify(body),
    headers,
    signal,
  }).catch(() => {
    throw new Outage("the server did not answer");
  });
  const answer = await response
    .text()
    .then(parse)
    .catch(() => undefined);
  if (response.ok && answer) return answer as T;
  if (!answer?.error) throw new Outage(`the reply was not warpwatch's (HTTP ${response.status})`);
  if (response.status === 401 && bearer && bearer === token.value) revoke();
  if (response.status === 409) throw new Conflict(answer.error);
  throw new (response.status >= 500 ? Outage : Error)(answer.error);
}

/** A browser would wait for minutes on a server that hangs. */
async function request<T>(route: string, options: Options = {}) {
  const controller = new AbortController();
  options.signal?.addEventListener("abort", () => controller.abort());
  const timer = setTimeout(() => controller.abort(), 1000 * patienceSeconds);
  try {
    return await exchange<T>(route, { ...options, signal: controller.signal });
  } catch (error) {
    if (!controller.signal.aborted || options.signal?.aborted) throw error;
    throw new Outage(`the server did not answer in ${patienceSeconds} s`);
  } finally {
    clearTimeout(timer);
  }
}

function urlOf(route: string, query: object): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  const text = new URLSearchParams(given.map(([name, value]) => [name, `${value}`])).toString();
  return text ? `${route}?${text}` : route;
}

export function get<Route extends keyof Get>(route: Route, query: Query<Route>, options?: Options) {
  return request<Get[Route]["answer"]>(urlOf(route, query), options);
}

export function post<Route extends keyof Post>(
  route: Route,
  body: Post[Route]["input"],
  options?: Options,
) {
  return request<Post[Route]["answer"]>(route, { ...options, body });
}

/** An unchanged answer keeps its identity, so that no chart is drawn again for it. */
function keep(url: string, answer: unknown) {
  const old = kept.get(url);
  kept.delete(url);
  kept.set(url, old && JSON.stringify(old) === JSON.stringify(answer) ? old : answer);
  for (const oldest of kept.keys()) if (kept.size > mostKept) kept.delete(oldest);
}

/** Several requests, whose answers appear together. */
export function useApis<Route extends keyof Get>(
  route: Route,
  queries: Query<Route>[],
): Loaded<Get[Route]["answer"][]> {
  type T = Get[Route]["answer"];
  const urls = queries.map((query) => urlOf(route, query));
  const key = urls.join(" ");
  const [outcome, setOutcome] = useState<{ key: string; error?: Error }>();
  const shown = useRef<{ key: string; data: T[] } | undefined>(undefined);
  // An error stays through a refresh, as the old data does, until an answer replaces it.
  const error = outcome?.key === key ? outcome.error : undefined;

  useLayoutEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    Promise.all(urls.map(async (url) => keep(url, await request(url, { signal })))).then(
      () => signal.aborted || setOutcome({ key }),
      (failure: Error) => signal.aborted || setOutcome({ key, error: failure }),
    );
    return () => controller.abort();
  }, [key, useCell(generation)]);

  useLayoutEffect(() => {
    if (!(error instanceof Outage)) return undefined;
    outages.set([...outages.value, error]);
    return () => outages.set(outages.value.filter((other) => other !== error));
  }, [error]);

  if (urls.every((url) => kept.has(url))) {
    const data = urls.map((url) => kept.get(url) as T);
    const old = shown.current;
    if (old?.key !== key || data.some((answer, i) => answer !== old.data[i]))
      shown.current = { key, data };
  }
  return { data: shown.current?.data, stale: shown.current?.key !== key, error };
}

/** A query of null asks for nothing. */
export function useApi<Route extends keyof Get>(
  route: Route,
  query: Query<Route> | null,
): Loaded<Get[Route]["answer"]> {
  const loaded = useApis(route, query ? [query] : []);
  return { ...loaded, data: loaded.data?.[0] };
}

/** For a request that can only be made with the answer to an earlier one. */
export function after<T>(earlier: Loaded<unknown>, loaded: Loaded<T>): Loaded<T> {
  return { ...loaded, stale: earlier.stale || loaded.stale, error: earlier.error ?? loaded.error };
}

export function stateQuery(state: State & { device: string; metric?: string }) {
  const { device, benchmark, metric } = state;
  return { device, benchmark, axes: JSON.stringify(state.axes), metric };
}
