// The ways to display a metric: as it is, as a bandwidth, or relative to another policy. In a URL,
// the parameter `metric` chooses among these, and `of` chooses the metric.
import type { Measure, Result } from "../api/types";
import { rateUnit, type Unit, unitOf } from "../text/format";

export interface Display {
  label: string;
  /** Of the result's value, or of an edge of its band. `beside` has every policy's. */
  of: (value: number, result: Result, beside: Result[]) => number | undefined;
  unit: (largest: number) => Unit;
}

export const displayNames = ["time", "bandwidth", "ceiling", "speedup"] as const;
export type DisplayName = (typeof displayNames)[number];

/** Like a time, a cost is lower when it is better. Undefined where ratios would mean nothing. */
function costAt(value: number | null, { better }: Measure): number | undefined {
  if (!value || value < 0 || better === "none") return undefined;
  return better === "higher" ? 1 / value : value;
}

export const costOf = (result?: Result) => result && costAt(result.value, result);

function against(reference: Result | undefined, value: number, own: Result) {
  const [other, cost] = [costOf(reference), costAt(value, own)];
  return other && cost ? other / cost : undefined;
}

const theTime: Measure = { metric: "time", unit: "ns", better: "lower" };

/** `over` is the policy that a speed-up refers to. The entry `time` shows the measure itself. */
export function displaysOf(over: string, measure = theTime): Record<DisplayName, Display> {
  const isTime = measure.metric === "time";
  return {
    time: {
      label: isTime ? "Time" : measure.metric,
      of: (value) => value,
      unit: (largest) => unitOf(measure.unit, largest),
    },
    bandwidth: {
      label: "Bandwidth",
      of: (ns, { bytes }) => (bytes ? (bytes * 1e9) / ns : undefined),
      unit: rateUnit,
    },
    ceiling: {
      label: "Share of ceiling",
      of: (value, own, beside) =>
        against(
          beside.find(({ role }) => role === "ceiling"),
          value,
          own,
        ),
      unit: () => ({ name: "%", size: 0.01 }),
    },
    speedup: {
      label: isTime ? "Speed-up" : "Gain",
      of: (value, own, beside) =>
        against(
          beside.find(({ policy }) => policy === over),
          value,
          own,
        ),
      unit: () => ({ name: "×", size: 1 }),
    },
  };
}

export interface Reading {
  value: number;
  low: number;
  high: number;
}

export function read(display: Display, result: Result, beside: Result[]): Reading | null {
  const value = result.value === null ? undefined : display.of(result.value, result, beside);
  if (value === undefined) return null;
  const edges = [result.low, result.high].map(
    (edge) => (edge && display.of(edge, result, beside)) || value,
  );
  return { value, low: Math.min(...edges), high: Math.max(...edges) };
}

/** Those that the results allow. Each entry of `measured` has the policies of one measurement. */
export function offeredDisplays(measured: Result[][]): DisplayName[] {
  const any = (test: (result: Result) => unknown) => measured.some((all) => all.some(test));
  const offered = {
    time: true,
    bandwidth: any(({ bytes, time_ns }) => bytes && time_ns),
    ceiling: any(({ role, better }) => role === "ceiling" && better !== "none"),
    speedup: measured.some((all) => all.length > 1 && all[0]?.better !== "none"),
  };
  return displayNames.filter((name) => offered[name]);
}

/** The peer, if there is one, since beating it is the point. */
export function usualReference(policies: { policy: string; role: string }[]): string {
  return (policies.find(({ role }) => role === "peer") ?? policies[0])?.policy ?? "default";
}
