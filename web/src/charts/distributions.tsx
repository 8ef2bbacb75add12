// The samples of two results as histograms over one axis of time.
import type { FullResult } from "../api/types";
import { useSession } from "../session";
import { counted, inUnit, timeUnit, type Unit } from "../text/format";
import { penFor } from "./policies";

export interface Side {
  name: string;
  result: FullResult;
}

type Span = [number, number];

const binCount = 72;

/** Where the bulk of the samples lies: a few stragglers must not squeeze the rest into one bar. */
function bulkOf({ samples_ns, time_ns, low_ns, high_ns }: FullResult): Span {
  const [low, high] = [low_ns ?? time_ns ?? 0, high_ns ?? time_ns ?? 0];
  const reach = Math.max(4 * (high - low), high * 0.005);
  const near = samples_ns.filter((ns) => ns >= low - reach && ns <= high + reach);
  return [Math.min(low, near[0] ?? low), Math.max(high, near.at(-1) ?? high)];
}

/** Results that lie far apart get a stretch of the axis each, at the same scale. */
function stretchesOf(sides: Side[]): Span[] {
  const bulks = sides.map(({ result }) => bulkOf(result)).sort((a, b) => a[0] - b[0]);
  const whole: Span = [Math.min(...bulks.flat()), Math.max(...bulks.flat())];
  const widest = Math.max(...bulks.map(([low, high]) => high - low), whole[1] * 0.002);
  const around = ([low, high]: Span, width: number): Span => [
    Math.max(0, (low + high) / 2 - 0.6 * width),
    (low + high) / 2 + 0.6 * width,
  ];
  const width = Math.max(whole[1] - whole[0], widest);
  return width > 5 * widest ? bulks.map((bulk) => around(bulk, widest)) : [around(whole, width)];
}

function ticksOf([low, high]: Span, most: number): number[] {
  const decade = 10 ** Math.floor(Math.log10((high - low) / most));
  const step = [1, 2, 5, 10].map((n) => n * decade).find((n) => (high - low) / n <= most) ?? decade;
  const first = Math.ceil((low + 0.06 * (high - low)) / step);
  const ticks = Array.from({ length: most + 1 }, (_, index) => (first + index) * step);
  return ticks.filter((tick) => tick < high - 0.06 * (high - low));
}

function Histogram({ result, span, bins }: { result: FullResult; span: Span; bins: number }) {
  const place = (ns: number) => ((ns - span[0]) / (span[1] - span[0])) * bins;
  const counts = new Array<number>(bins).fill(0);
  for (const ns of result.samples_ns) {
    const bin = Math.floor(place(ns));
    if (bin >= 0 && bin < bins) counts[bin] = (counts[bin] ?? 0) + 1;
  }
  const inside = result.time_ns !== null && result.time_ns >= span[0] && result.time_ns <= span[1];
  const tallest = inside ? Math.max(1, ...counts) : result.samples_ns.length / 10 + 1;
  const bars = counts.map((count, bin) =>
    count ? `M${bin + 0.08} 100v${-Math.max(3, (92 * count) / tallest)}h.84V100z` : "",
  );
  const [low, high] = [place(result.low_ns ?? 0), place(result.high_ns ?? 0)];
  return (
    <svg viewBox={`0 0 ${bins} 100`} preserveAspectRatio="none" aria-hidden="true">
      {inside && <rect class="band" x={low} width={high - low} y="0" height="100" />}
      <path class="bars" d={bars.join("")} />
      {inside && <path class="middle" d={`M${place(result.time_ns ?? 0)} 0V100`} />}
    </svg>
  );
}

function Axis({ span, unit, most }: { span: Span; unit: Unit; most: number }) {
  return (
    <div class="axis">
      {ticksOf(span, most).map((ns) => (
        <span key={ns} style={{ left: `${(100 * (ns - span[0])) / (span[1] - span[0])}%` }}>
          {Number((ns / unit.size).toPrecision(7))}
        </span>
      ))}
    </div>
  );
}

export function Distributions({ sides: all }: { sides: Side[] }) {
  const known = useSession().project.policies;
  // A policy's earlier self is grey.
  const isEarlier = (side: Side) =>
    side !== all.at(-1) && side.result.policy === all.at(-1)?.result.policy;
  const colorOf = (side: Side) =>
    isEarlier(side) ? "--line-4" : penFor(known, side.result.policy).color;
  const sides = all.filter(({ result }) => result.time_ns);
  // Without samples or a spread there is only the one figure, which the table gives.
  if (!sides.some(({ result }) => result.samples_ns.length || result.low_ns != null)) return null;
  const spans = stretchesOf(sides);
  const unit = timeUnit(Math.max(...spans.flat()));
  const samples = sides.flatMap(({ result }) => result.samples_ns);
  const outside = samples.filter((ns) => !spans.some(([low, high]) => ns >= low && ns <= high));
  const notes = [
    `Time in ${unit.name}.`,
    sides.every(({ result }) => result.median_ns)
      ? "The line is the median, and the shaded band is the noise."
      : "The line is the mean or the median, and the shaded band is the noise.",
    spans.length > 1 && "The axis leaves out the gap between the two.",
    outside.length > 0 && `Not shown: ${counted(outside.length, "outlier")}.`,
  ];

  return (
    <figure class="distributions">
      {sides.map((side) => (
        <div key={side.name} class="side" style={{ color: `var(${colorOf(side)})` }}>
          <p>
            <b>{side.name}</b> {inUnit(side.result.time_ns, unit)}
            {!side.result.samples_ns.length && <span class="muted"> (no samples were kept)</span>}
          </p>
          <div class="stretches">
            {spans.map((span) => (
              <Histogram
                key={span[0]}
                result={side.result}
                span={span}
                bins={binCount / spans.length}
              />
            ))}
          </div>
        </div>
      ))}
      <div class="stretches">
        {spans.map((span) => (
          <Axis key={span[0]} span={span} unit={unit} most={spans.length > 1 ? 4 : 6} />
        ))}
      </div>
      <figcaption>{notes.filter(Boolean).join(" ")}</figcaption>
    </figure>
  );
}
