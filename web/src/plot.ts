// The uPlot set-up of a trend: main's commits as lines, then the other runs as dots on a shaded strip.
import uPlot from "uplot";
import type { Point } from "./api";
import { type Metric, shortCommit, type Unit } from "./format";
import type { Line } from "./lines";

export interface PlotContent {
  points: Point[];
  lines: Line[];
  metric: Metric;
  unit: Unit;
}

const font = "12px system-ui, sans-serif";
const labelLength = 10;

function cssColor(property: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(property);
}

/** uPlot bridges undefined, which suits a run that left a policy out, and breaks the line at null. */
function valuesOf(line: Line, onMain: boolean, { points, metric, unit }: PlotContent) {
  return line.results.map((result, index) => {
    if (!result || points[index]?.on_main !== onMain) return undefined;
    const value = metric.of(result);
    return value === null ? null : value / unit.size;
  });
}

function seriesOf(line: Line, onMain: boolean, pixelsPerPoint: number): uPlot.Series {
  const color = cssColor(line.color);
  const dot = Math.min(9, Math.max(onMain ? 2 : 5, pixelsPerPoint / 6));
  return {
    stroke: color,
    pxAlign: 0,
    width: line.broad ? 4.5 : 1.5,
    dash: line.dash.map((length) => length * devicePixelRatio),
    points: { show: true, size: dot + (line.broad ? 3.5 : 0), width: 0, fill: color },
    ...(onMain ? {} : { paths: () => null }),
  };
}

function axesOf({ points, metric, unit }: PlotContent): uPlot.Axis[] {
  const common = { font, stroke: cssColor("--muted"), ticks: { show: false } };
  const label = (index: number) => {
    const name = shortCommit(points[index]?.commit ?? "");
    return name.length > labelLength ? `${name.slice(0, labelLength - 1)}…` : name;
  };
  return [
    {
      ...common,
      size: 28,
      space: 76,
      incrs: [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000],
      values: (_, indexes) => indexes.map(label),
      grid: { show: false },
    },
    {
      ...common,
      size: 46,
      label: `${metric.label} (${unit.name})`,
      labelFont: font,
      labelSize: 18,
      values: (_, values) => values.map((value) => String(Number(value.toPrecision(6)))),
      grid: { stroke: cssColor("--border"), width: 1 },
    },
  ];
}

/** Leaves room for the marks, and spans at least 5%, so that noise does not look like a cliff. */
function yRange(_: uPlot, low: number | null, high: number | null): uPlot.Range.MinMax {
  if (low === null || high === null) return [0, 1];
  const margin = Math.max(0.14 * (high - low), 0.025 * high);
  return [Math.max(0, low - margin), high + margin];
}

export function plotSize(host: HTMLElement) {
  return { width: host.clientWidth, height: host.clientHeight };
}

export function createPlot(host: HTMLElement, content: PlotContent, hooks: uPlot.Hooks.Arrays) {
  const { points, lines } = content;
  const parts = lines.flatMap((line) => [true, false].map((onMain) => ({ line, onMain })));
  const pixelsPerPoint = host.clientWidth / points.length;
  const options: uPlot.Options = {
    ...plotSize(host),
    padding: [6, 14, 0, 0],
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { x: false, y: false } },
    scales: { x: { time: false, range: () => [-0.5, points.length - 0.5] }, y: { range: yRange } },
    axes: axesOf(content),
    series: [{}, ...parts.map(({ line, onMain }) => seriesOf(line, onMain, pixelsPerPoint))],
    hooks,
  };
  const data: uPlot.AlignedData = [
    points.map((_, index) => index),
    ...parts.map(({ line, onMain }) => valuesOf(line, onMain, content)),
  ];
  return new uPlot(options, data, host);
}
