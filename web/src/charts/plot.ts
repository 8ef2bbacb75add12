// Lines with noise bands, as uPlot's options and data.
import uPlot from "uplot";
import type { Unit } from "../text/format";
import type { Reading } from "./displays";
import type { Pen } from "./policies";

export interface Line {
  policy: string;
  pen: Pen;
  /** One for each x. Null breaks the line, and undefined is bridged. */
  readings: (Reading | null | undefined)[];
  /** A branch over main: thin and dotted, with hollow points. */
  overlay?: boolean;
  /** The index at which a branch sets out from main; that reading is main's. */
  fork?: number;
}

export interface Picture {
  xs: number[];
  /** For the x of this index; a newline starts a second row. */
  tick: (index: number) => string;
  lines: Line[];
  unit: Unit;
  range: [number, number];
  logarithmic?: boolean;
  height: number;
}

export const laneHeight = 26;
const font = `11px ${getComputedStyle(document.body).fontFamily}`;
const pixelsPerPoint = 14;
const tickCharWidth = 6.6;

/** Noise is not blown up to fill the chart, and one wild band does not flatten the lines. */
export function rangeOf(lines: Line[], fromZero: boolean): [number, number] {
  let [least, most, low, high] = [Infinity, -Infinity, Infinity, -Infinity];
  for (const reading of lines.flatMap((line) => line.readings)) {
    if (!reading) continue;
    [least, most] = [Math.min(least, reading.value), Math.max(most, reading.value)];
    [low, high] = [Math.min(low, reading.low), Math.max(high, reading.high)];
  }
  if (least < 0) {
    const [top, gap] = [fromZero ? Math.max(0, high) : high, 0.08 * (high - low) || -0.02 * low];
    return [low - gap, top + gap];
  }
  if (most <= 0) return [0, 1];
  [low, high] = [Math.max(low, least * 0.8), Math.min(high, most * 1.25)];
  const margin = Math.max(0.08 * (high - low), 0.02 * high);
  return [fromZero ? 0 : Math.max(low - margin, low / 2), high + margin];
}

/** Each reading becomes the median of itself and its two neighbours. The ends stay as they are. */
export function withoutSpikes(line: Line): Line {
  const given = line.readings.filter((reading) => reading != null);
  const readings = given.map((reading, index) => {
    const [before, after] = [given[index - 1], given[index + 1]];
    return before && after
      ? [before, reading, after].sort((a, b) => a.value - b.value)[1]
      : reading;
  });
  return { ...line, readings };
}

const cssColor = (name: string) => getComputedStyle(document.body).getPropertyValue(name).trim();

/** A point without a neighbour makes no line, so it is drawn however dense the chart is. */
function lonePoints(line: Line): number[] {
  const given = line.readings.flatMap((reading, index) => (reading === undefined ? [] : [index]));
  const drawn = (place: number) => Boolean(line.readings[given[place] ?? -1]);
  return given.filter((_, place) => drawn(place) && !drawn(place - 1) && !drawn(place + 1));
}

function seriesOf(line: Line, { xs, lines }: Picture): uPlot.Series[] {
  const stroke = cssColor(line.pen.color);
  const { dash } = line.pen;
  const count = xs.length;
  // A line is broad only in order to show around another policy's.
  const broad = line.pen.broad && lines.some(({ policy }) => policy !== line.policy);
  const sparse = (plot: uPlot) => plot.bbox.width / uPlot.pxRatio / count >= pixelsPerPoint;
  const lone = lonePoints(line);
  const own = line.readings.flatMap((reading, index) =>
    reading && index !== line.fork ? [index] : [],
  );
  const edge = { width: 0, pxAlign: 0, points: { show: false } };
  const value: uPlot.Series = {
    stroke,
    width: line.overlay ? 1.5 : broad ? 5 : 2,
    pxAlign: 0,
    dash: (line.overlay ? [1.5, 2.5] : dash).map((length) => length * uPlot.pxRatio),
    points: {
      show: false, // or else uPlot would draw them all where the filter leaves none

      filter: (plot) => (line.overlay || sparse(plot) ? own : lone),
      size: (line.overlay || count === 1 ? 8 : 5) + (broad ? 4 : 0),
      width: line.overlay ? 2 : 0,
      stroke,
      fill: line.overlay ? cssColor("--surface") : stroke,
    },
  };
  return [value, edge, edge];
}

/** Ticks stand at data points, as many as fit. */
function xAxis({ xs, tick }: Picture, common: uPlot.Axis): uPlot.Axis {
  const rows = xs.flatMap((_, index) => tick(index).split("\n"));
  const spacing = 16 + tickCharWidth * Math.max(0, ...rows.map((row) => row.length));
  const splits = (plot: uPlot) => {
    const { min = 0, max = 1 } = plot.scales.x ?? {};
    const width = plot.bbox.width / uPlot.pxRatio;
    let last = Infinity;
    return [...xs].reverse().flatMap((x) => {
      const pixel = ((x - min) / (max - min)) * width;
      if (last - pixel < spacing || pixel + spacing / 2 > width + 24) return [];
      last = pixel;
      return [x];
    });
  };
  return {
    ...common,
    size: rows.length > xs.length ? 42 : 28,
    splits: (plot) => splits(plot).reverse(),
    values: (_, ticks) => ticks.map((x) => tick(xs.indexOf(x))),
  };
}

/** Without a line there is no scale to show. */
function yAxis({ logarithmic, lines }: Picture, common: uPlot.Axis): uPlot.Axis {
  const text = (value: number | null) =>
    value?.toLocaleString("en", { maximumSignificantDigits: 6 }) ?? "";
  return {
    ...common,
    space: logarithmic ? 20 : 36,
    values: (_, ticks) => ticks.map((y) => (lines.length ? text(y) : "")),
    size: (_, texts) => 14 + tickCharWidth * Math.max(5, ...(texts ?? []).map((t) => t.length)),
    grid: { ...common.grid, filter: (_, ticks) => ticks.map((y) => (isGridded(y) ? y : null)) },
  };

  function isGridded(y: number) {
    return lines.length > 0 && (!logarithmic || /^1e/.test(y.toExponential()));
  }
}

export function draw(picture: Picture, into: HTMLElement, more: Partial<uPlot.Options>): uPlot {
  const { xs, lines, unit, range } = picture;
  const [first = 0, last = 0] = [xs[0], xs.at(-1)];
  const margin = last > first ? (last - first) / Math.min(60, 4 * xs.length) : 1;
  const common: uPlot.Axis = {
    font,
    stroke: cssColor("--muted"),
    grid: { stroke: cssColor("--grid"), width: 1 },
    ticks: { show: false },
  };
  const column = (line: Line, key: keyof Reading) =>
    line.readings.map((reading) => reading && reading[key] / unit.size);
  const options: uPlot.Options = {
    width: into.clientWidth,
    height: picture.height,
    padding: [laneHeight, 24, 0, 0],
    legend: { show: false },
    scales: {
      x: { time: false, range: () => [first - margin, last + margin] },
      y: {
        distr: picture.logarithmic ? 3 : 1,
        range: () => [range[0] / unit.size, range[1] / unit.size],
      },
    },
    axes: [xAxis(picture, common), yAxis(picture, common)],
    series: [{}, ...lines.flatMap((line) => seriesOf(line, picture))],
    bands: lines.map((line, index) => ({
      series: [3 * index + 2, 3 * index + 3],
      fill: `${cssColor(line.pen.color)}2e`,
    })),
    ...more,
  };
  const columns = lines.flatMap((line) =>
    (["value", "high", "low"] as const).map((key) => column(line, key)),
  );
  return new uPlot(options, [xs, ...columns], into);
}
