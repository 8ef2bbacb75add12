// Trends laid along one axis of commits, with the lines and marks of each.
import type { Point, Result, Trend } from "../api/types";
import { differences, diffText, machineFacts } from "../text/fields";
import { changeText, hasFailed, isUntimed, stateWord, statusText } from "../text/format";
import { type Display, read } from "./displays";
import { glyphOf, type Mark } from "./marks";
import type { Line } from "./plot";
import { type Policy, penFor } from "./policies";

export interface Measured {
  point: Point;
  results: Result[];
}

/** What stands at one x: a commit of main, one of the branch, or both. */
export interface Slot<T> {
  main?: T;
  branch?: T;
}

export interface Track {
  trend: Trend;
  slots: Slot<Measured>[];
}

export interface Timeline {
  slots: Slot<Point>[];
  tracks: Track[];
  /** Whether any of the trends goes on before, or after, these commits. */
  older: boolean;
  newer: boolean;
}

const keyOf = (point: Point) => (point.dirty ? point.run : point.commit);

function resultsAt(trend: Trend, index: number): Result[] {
  return trend.series.flatMap(({ policy, role, ...columns }) => {
    const values = Object.entries(columns).map(([key, column]) => [key, column[index]]);
    const { metric, unit, better } = trend;
    return columns.status[index]
      ? [{ policy, role, metric, unit, better, ...Object.fromEntries(values) }]
      : [];
  });
}

function distinctPoints(trends: Trend[], onMain: boolean): Point[] {
  const points = trends.flatMap((trend) => trend.points).filter((p) => p.on_main === onMain);
  return [...new Map(points.map((point) => [keyOf(point), point])).values()];
}

/**
 * Each trend has `most` commits of its own, so one that was measured rarely reaches further than the
 * others. This chooses among all their commits as the server does among one trend's, which gives a
 * stretch that every trend covers completely.
 */
function sharedWindow(trends: Trend[], most: number) {
  const all = distinctPoints(trends, true).sort((a, b) => (a.position ?? 0) - (b.position ?? 0));
  const around = trends[0]?.around_position ?? Infinity;
  const upTo = all.filter(({ position }) => (position ?? 0) <= around).length;
  const end = Math.min(all.length, upTo + Math.floor(most / 2));
  const start = Math.max(0, end - most);
  return {
    main: all.slice(start, end),
    older: start > 0 || trends.some((trend) => trend.older),
    newer: end < all.length || trends.some((trend) => trend.newer),
  };
}

/** A branch's commits follow the one of main at which it left, beside main's later ones. */
function slotsOf(main: Point[], branch: Point[], newer: boolean): Slot<Point>[] {
  const slots: Slot<Point>[] = main.map((point) => ({ main: point }));
  const end = newer ? (main.at(-1)?.position ?? 0) : Infinity;
  let next = 0;
  for (const point of branch) {
    const fork = point.position ?? Infinity;
    if (fork > end) continue;
    next = Math.max(next, main.filter(({ position }) => (position ?? 0) <= fork).length);
    slots[next] = { ...slots[next], branch: point };
    next++;
  }
  return slots;
}

/** `most` is the limit with which the trends were requested. */
export function timelineOf(trends: Trend[], most = Infinity): Timeline {
  const { main, older, newer } = sharedWindow(trends, most);
  const slots = slotsOf(main, distinctPoints(trends, false), newer);
  const tracks = trends.map((trend) => {
    const measured = new Map(
      trend.points.map((point, index) => [
        `${point.on_main} ${keyOf(point)}`,
        { point, results: resultsAt(trend, index) },
      ]),
    );
    const find = (point?: Point) => point && measured.get(`${point.on_main} ${keyOf(point)}`);
    return {
      trend,
      slots: slots.map(({ main, branch }) => ({ main: find(main), branch: find(branch) })),
    };
  });
  return { slots, tracks, older, newer };
}

export function measurementsOf({ slots }: Track): Measured[] {
  return slots.flatMap(({ main, branch }) => [main, branch].filter((m) => m !== undefined));
}

function readingOf(measured: Measured | undefined, policy: string, display: Display) {
  const result = measured?.results.find((candidate) => candidate.policy === policy);
  return measured && result && read(display, result, measured.results);
}

export function linesOf({ slots }: Track, policies: Policy[], known: string[], display: Display) {
  const start = slots.findIndex((slot) => slot.branch);
  const main = policies.map(
    ({ policy, role }): Line => ({
      policy,
      pen: penFor(known, policy, role),
      readings: slots.map((slot) => readingOf(slot.main, policy, display)),
    }),
  );
  const overlays = main.map((line): Line => {
    const readings = slots.map((slot) => readingOf(slot.branch, line.policy, display));
    // It sets out from main, so that the eye sees what it did.
    if (start > 0 && readings.some(Boolean)) readings[start - 1] = line.readings[start - 1];
    return { ...line, readings, overlay: true, fork: start - 1 };
  });
  return [...main, ...overlays].filter((line) => line.readings.some(Boolean));
}

function markFailures({ slots }: Track, shown: Set<string>): Mark[] {
  const marks = (measured: Measured | undefined, index: number) =>
    (measured?.results ?? [])
      .filter(({ status, policy }) => hasFailed(status) && shown.has(policy))
      .map(
        (result): Mark => ({
          shape: "failure",
          index,
          text: `${result.policy} ${statusText(result)}`,
          overlay: !measured?.point.on_main,
        }),
      );
  return slots.flatMap(({ main, branch }, index) => [
    ...marks(main, index),
    ...marks(branch, index),
  ]);
}

/** Policies that changed alike, as the default does with the one it resolves to, share a mark. */
function markRetunings({ trend, slots }: Track, shown: Set<string>): Mark[] {
  const last = new Map<string, string>();
  return slots.flatMap(({ main }, index) => {
    const byDiff = new Map<string, string[]>();
    for (const { policy, params } of main?.results ?? []) {
      const old = last.get(policy);
      if (params) last.set(policy, params);
      if (!params || !old || params === old || !shown.has(policy)) continue;
      const diff = diffText(differences(trend.policy_params[old], trend.policy_params[params]), 2);
      byDiff.set(diff, [...(byDiff.get(diff) ?? []), policy]);
    }
    return [...byDiff].map(
      ([diff, names]): Mark => ({ shape: "policy", index, text: `${diff} (${names.join(", ")})` }),
    );
  });
}

/** Jobs alternate between the cards of a pool, so only a new card gets a mark. */
function markMachines({ slots }: Track): Mark[] {
  const cards = new Set<string | null>();
  let previous: Point | undefined;
  return slots.flatMap(({ main }, index): Mark[] => {
    if (!main) return [];
    const before = previous ?? main.point;
    const card = cards.has(main.point.card) ? before.card : main.point.card;
    const text = diffText(
      differences(machineFacts(before), machineFacts({ ...main.point, card })),
      3,
    );
    cards.add(main.point.card);
    previous = main.point;
    return text ? [{ shape: "environment", index, text }] : [];
  });
}

export function marksOf(track: Track, policies: Policy[], display: Display): Mark[] {
  const shown = new Set(policies.map(({ policy }) => policy));
  const changes = track.trend.changes.flatMap((change): Mark[] => {
    const index = track.slots.findIndex(({ main }) => main?.point.commit === change.commit);
    if (index < 0 || isUntimed(change) || !shown.has(change.policy)) return [];
    const reading = readingOf(track.slots[index]?.main, change.policy, display);
    const value = change.kind === "step" ? reading?.value : undefined;
    const text = `${change.policy} ${changeText(change)} (${change.confidence}, ${stateWord(change)})`;
    return [{ ...glyphOf(change), index, value, text }];
  });
  return [
    ...changes,
    ...markFailures(track, shown),
    ...markRetunings(track, shown),
    ...markMachines(track),
  ];
}
