// Numbers, times and changes as people read them.
import type { Event, Timing } from "../api/types";

export interface Unit {
  name: string;
  size: number;
  /** It is a metric's own, so "%" is no fraction, and a whole number has no decimals. */
  plain?: boolean;
}

function unitFor(value: number, names: string[]): Unit {
  const thousands = Math.floor(Math.log10(value * 1.00005) / 3); // 999.96 is printed as 1.000
  const index = Math.max(0, Math.min(names.length - 1, thousands || 0));
  return { name: names[index] ?? "", size: 1000 ** index };
}

export const timeUnit = (ns: number) => unitFor(ns, ["ns", "µs", "ms", "s"]);

/** GPU people count in GB/s, also past 1,000. */
export const rateUnit = (rate: number) => unitFor(rate, ["B/s", "kB/s", "MB/s", "GB/s"]);

const sizeNames = ["B", "KiB", "MiB", "GiB", "TiB"];

/** For values of about this size in a metric's unit. Only nanoseconds and bytes get a prefix. */
export function unitOf(unit: string, value: number): Unit {
  if (unit === "ns") return timeUnit(Math.abs(value));
  if (unit !== "B") return { name: unit.replace(/^1\//, "/"), size: 1, plain: true };
  const power = Math.floor(Math.log2(Math.abs(value) || 1) / 10);
  const index = Math.max(0, Math.min(sizeNames.length - 1, power));
  return { name: sizeNames[index] ?? "", size: 1024 ** index, plain: true };
}

export const none = "–";

/** Four significant digits, and all of the whole part. */
export function digits(value: number | null | undefined, unit: Unit): string {
  if (value == null) return none;
  const scaled = value / unit.size;
  const isWhole = Math.abs(scaled) >= 999.95 || (unit.plain && Number.isInteger(scaled));
  return isWhole ? whole(Math.round(scaled)) : scaled.toPrecision(4);
}

export function inUnit(value: number | null | undefined, unit: Unit): string {
  if (value == null) return none;
  if (unit.plain) return digits(value, unit) + unit.name.replace(/^[^/]/, " $&");
  if (unit.name === "%") return percent(value);
  return unit.name === "×" ? times(value) : `${digits(value, unit)} ${unit.name}`;
}

export const whole = (count: number) => count.toLocaleString("en");
export const duration = (ns: number | null) => inUnit(ns, timeUnit(ns ?? 1));
export const quantity = (value: number | null | undefined, unit = "ns") =>
  inUnit(value, unitOf(unit, value ?? 1));
export const times = (ratio: number) => `${ratio.toFixed(ratio < 10 ? 2 : 1)}×`;

export function bandwidth({ bytes, time_ns }: Timing): string {
  const rate = bytes && time_ns ? (bytes * 1e9) / time_ns : null;
  return inUnit(rate, rateUnit(rate ?? 1));
}

export function percent(fraction: number): string {
  const size = 100 * Math.abs(fraction);
  return `${size >= 999.95 ? whole(Math.round(size)) : size.toFixed(1)}%`;
}

export function signed(fraction: number): string {
  const text = percent(fraction);
  return text === "0.0%" ? text : `${fraction < 0 ? "−" : "+"}${text}`;
}

/** The width of the noise band as a fraction of the value. */
export function noiseOf({ value, low, high }: Timing): number | undefined {
  return value && low != null && high != null ? (high - low) / Math.abs(value) : undefined;
}

export function noiseText(timing: Timing): string {
  const noise = noiseOf(timing);
  return noise === undefined ? none : percent(noise);
}

export const hasFailed = (status: Timing["status"]) => status !== "ok" && status !== "skipped";

export function statusText({ status, message }: Pick<Timing, "status" | "message">): string {
  return message ? `${status}: ${message}` : status;
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${whole(count)} ${count === 1 ? one : many}`;
}

/** Shortens hashes, but not the names that users give to commits. */
export function shortCommit(commit: string): string {
  return /^[0-9a-f]{12,}$/i.test(commit) ? commit.slice(0, 8) : commit;
}

export const day = (utc: string) => utc.slice(0, 10);
export const moment = (utc: string) => `${day(utc)} ${utc.slice(11, 16)} UTC`;
const hoursSince = (utc: string) => (Date.now() - Date.parse(utc)) / 3_600_000;

export function age(utc: string): string {
  const hours = hoursSince(utc);
  if (hours < -1) return moment(utc);
  if (hours < 1 / 60) return "just now";
  if (hours < 1) return `${counted(Math.floor(hours * 60), "minute")} ago`;
  if (hours < 48) return `${counted(Math.floor(hours), "hour")} ago`;
  if (hours < 24 * 730) return `${counted(Math.floor(hours / 24), "day")} ago`;
  return `${counted(Math.floor(hours / 24 / 365), "year")} ago`;
}

/** The words for a time do not fit other metrics. */
export const wordsFor = (isTime: boolean) =>
  isTime
    ? { slower: "slower", faster: "faster", fast: "fast", speed: "Speed", time: "time" }
    : { slower: "worse", faster: "better", fast: "good", speed: "Gain", time: "value" };

export type Words = ReturnType<typeof wordsFor>;

const failures: Record<string, string> = { wrong: "wrong output", timeout: "timed out" };

/** Whether the series has no value after the change, since it failed, was skipped or is gone. */
export const isUntimed = ({ kind }: Pick<Event, "kind">) =>
  kind === "failure" || kind === "missing";

/** The server calls any change that was taken back "fixed", also an improvement. */
export const stateWord = ({ state, direction }: Event) =>
  state === "fixed" && direction === "faster" ? "undone" : state;

export function changeText(change: Event): string {
  if (isUntimed(change)) return failures[change.status] ?? change.status;
  const size = percent(change.change ?? 0);
  if (change.kind === "outpaced") return `${size} behind ${change.better_policy}`;
  if (change.metric === "time") return `${size} ${change.direction}`;
  const step = change.change === null ? "from 0" : signed(change.change);
  return `${change.metric} ${step}, ${wordsFor(false)[change.direction]}`;
}
