// What a chart can show of a result.
import type { Result } from "../api/types";
import { rateUnit, timeUnit, type Unit } from "../text/format";

export interface Metric {
  label: string;
  /** Of `ns`, which is the result's time or an edge of its band. `beside` has every policy's. */
  of: (ns: number, result: Result, beside: Result[]) => number | undefined;
  unit: (largest: number) => Unit;
}

export const metricNames = ["time", "bandwidth", "ceiling", "speedup"] as const;
export type MetricName = (typeof metricNames)[number];

function against(reference: Result | undefined, ns: number) {
  return reference?.time_ns ? reference.time_ns / ns : undefined;
}

/** `over` is the policy that a speed-up refers to. */
export function metricsOver(over: string): Record<MetricName, Metric> {
  return {
    time: { label: "Time", of: (ns) => ns, unit: timeUnit },
    bandwidth: {
      label: "Bandwidth",
      of: (ns, { bytes }) => (bytes ? (bytes * 1e9) / ns : undefined),
      unit: rateUnit,
    },
    ceiling: {
      label: "Share of ceiling",
      of: (ns, _, beside) =>
        against(
          beside.find(({ role }) => role === "ceiling"),
          ns,
        ),
      unit: () => ({ name: "%", size: 0.01 }),
    },
    speedup: {
      label: "Speed-up",
      of: (ns, _, beside) =>
        against(
          beside.find(({ policy }) => policy === over),
          ns,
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

export function read(metric: Metric, result: Result, beside: Result[]): Reading | null {
  const value = result.time_ns ? metric.of(result.time_ns, result, beside) : undefined;
  if (value === undefined) return null;
  const edges = [result.low_ns, result.high_ns].map(
    (ns) => (ns && metric.of(ns, result, beside)) || value,
  );
  return { value, low: Math.min(...edges), high: Math.max(...edges) };
}

/** Those that the results allow. Each entry of `measured` has the policies of one measurement. */
export function offeredMetrics(measured: Result[][]): MetricName[] {
  const any = (test: (result: Result) => unknown) => measured.some((all) => all.some(test));
  const offered = {
    time: true,
    bandwidth: any(({ bytes }) => bytes),
    ceiling: any(({ role }) => role === "ceiling"),
    speedup: measured.some((all) => all.length > 1),
  };
  return metricNames.filter((name) => offered[name]);
}

/** The peer, if there is one, since beating it is the point. */
export function usualReference(policies: { policy: string; role: string }[]): string {
  return (policies.find(({ role }) => role === "peer") ?? policies[0])?.policy ?? "default";
}
