// Numbers and names as people read them.
import type { Axes, Point, Result } from "./api";

export interface Unit {
  name: string;
  size: number;
}

function unitFor(value: number, names: string[]): Unit {
  const thousands = Math.floor(Math.log10(value * 1.00005) / 3); // 999.96 is printed as 1.000
  const index = Math.max(0, Math.min(names.length - 1, thousands));
  return { name: names[index] ?? "", size: 1000 ** index };
}

export const metrics = {
  time: {
    label: "Time",
    of: (result: Result) => result.median_ns ?? result.mean_ns,
    unit: (ns: number) => unitFor(ns, ["ns", "µs", "ms", "s"]),
  },
  bandwidth: {
    label: "Bandwidth",
    of: (result: Result) => result.bytes_per_second,
    unit: (rate: number) => unitFor(rate, ["B/s", "kB/s", "MB/s", "GB/s", "TB/s"]),
  },
};

export type Metric = (typeof metrics)[keyof typeof metrics];

/** Four significant digits, and all of the whole part. */
export function inUnit(value: number, unit: Unit): string {
  const scaled = value / unit.size;
  return `${scaled >= 999.95 ? scaled.toFixed(0) : scaled.toPrecision(4)} ${unit.name}`;
}

export function percent(fraction: number): string {
  return `${(100 * Math.abs(fraction)).toFixed(1)}%`;
}

/** Large powers of two as 2^24; anything else as it was written. */
export function axisText(value: string): string {
  const bits = /^[1-9]\d{3,19}$/.test(value) ? BigInt(value).toString(2) : "";
  return /^10+$/.test(bits) ? `2^${bits.length - 1}` : value;
}

export function axesText(axes: Axes): string {
  const pairs = Object.entries(axes).map(([name, value]) => `${name}=${axisText(value)}`);
  return pairs.join(" ");
}

/** Shortens hashes, but not the names that users give to commits. */
export function shortCommit(commit: string): string {
  return /^[0-9a-f]{12,}$/i.test(commit) ? commit.slice(0, 7) : commit;
}

export function moment(utc: string): string {
  return `${utc.slice(0, 10)} ${utc.slice(11, 16)} UTC`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function whyOffMain(point: Point): string {
  if (point.commit === "unknown") return "commit unknown";
  if (point.dirty) return "uncommitted changes";
  if (point.pull_request) return `pull request ${point.pull_request}`;
  return point.branch ? `branch ${point.branch}` : "not on the main branch";
}

export function valueText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value ?? null);
}

/** Nested parameters as [dotted name, value] pairs. */
export function flatten(value: unknown, name = ""): [string, string][] {
  if (typeof value !== "object" || value === null || Array.isArray(value))
    return [[name, valueText(value)]];
  return Object.entries(value).flatMap(([key, item]) =>
    flatten(item, name ? `${name}.${key}` : key),
  );
}
