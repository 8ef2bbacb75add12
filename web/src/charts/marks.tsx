// Marks for what happened. Each has its own shape, so none depends on colour.
import type uPlot from "uplot";
import type { Event } from "../api/types";
import { wordsFor } from "../text/format";
import { laneHeight, type Picture } from "./plot";

const shapes = {
  slower: { label: "slower", path: "M8 2l6.5 11.5h-13z" },
  faster: { label: "faster", path: "M8 14L1.5 2.5h13z" },
  outpaced: { label: "default outpaced", path: "M8 1.5L14.5 8 8 14.5 1.5 8z" },
  failure: {
    label: "failed",
    path: "M4.5 2L8 5.5 11.5 2 14 4.5 10.5 8l3.5 3.5-2.5 2.5L8 10.5 4.5 14 2 11.5 5.5 8 2 4.5z",
  },
  policy: { label: "policy changed", path: "M2.5 2.5h11v11h-11zM6.5 11.5v-7h2a2 2 0 010 4h-2" },
  environment: {
    label: "environment changed",
    path: "M8 1.5a6.5 6.5 0 100 13 6.5 6.5 0 000-13zM10.3 5H6v6h4.3M6 8h3.6",
  },
};

interface Glyph {
  shape: keyof typeof shapes;
  provisional?: boolean;
  /** Fixed, lapsed or ignored. */
  settled?: boolean;
}

export interface Mark extends Glyph {
  index: number;
  /** Where on the line it sits; without it, in the lane above the chart. */
  value?: number;
  /** A branch's, and not main's. */
  overlay?: boolean;
  text: string;
}

export function glyphOf(change: Event): Glyph {
  return {
    shape:
      change.kind === "step"
        ? change.direction
        : change.kind === "missing"
          ? "failure"
          : change.kind,
    provisional: change.confidence === "provisional",
    settled: change.state !== "open" && change.state !== "acknowledged",
  };
}

export function Icon({ shape, provisional, settled }: Glyph) {
  const classes = ["mark", shape, provisional && "provisional", settled && "settled"];
  return (
    <svg class={classes.filter(Boolean).join(" ")} viewBox="0 0 16 16" aria-hidden="true">
      <path d={shapes[shape].path} />
    </svg>
  );
}

/** Explains the marks that occur. */
export function MarkKey({ marks, ofTime }: { marks: Glyph[]; ofTime: boolean }) {
  const labels: Record<string, string> = wordsFor(ofTime);
  const used = (Object.keys(shapes) as Glyph["shape"][])
    .filter((shape) => marks.some((mark) => mark.shape === shape))
    .map((shape): [Glyph, string] => [{ shape }, labels[shape] ?? shapes[shape].label]);
  if (marks.some((mark) => mark.provisional))
    used.push([{ shape: "slower", provisional: true }, "hollow: provisional"]);
  if (marks.some((mark) => mark.settled))
    used.push([{ shape: "slower", settled: true }, "grey: ended or ignored"]);
  return (
    <span class="mark-key">
      {used.map(([glyph, label]) => (
        <span key={label}>
          <Icon {...glyph} /> {label}
        </span>
      ))}
    </span>
  );
}

export function Marks({ plot, picture, marks }: { plot: uPlot; picture: Picture; marks: Mark[] }) {
  const { offsetLeft, offsetTop, offsetHeight } = plot.over;
  const left = (index: number) => `${offsetLeft + plot.valToPos(picture.xs[index] ?? 0, "x")}px`;
  const within = (value: number) => Math.max(picture.range[0], Math.min(picture.range[1], value));
  const top = (value: number) =>
    `${offsetTop + plot.valToPos(within(value) / picture.unit.size, "y")}px`;
  const lanes = new Map<number, Map<string, Mark>>();
  for (const mark of marks)
    if (mark.value === undefined)
      lanes.set(mark.index, (lanes.get(mark.index) ?? new Map()).set(mark.shape, mark));

  return (
    <div class="marks">
      {[...lanes].map(([index, lane]) => (
        <span key={index} class="lane" style={{ left: left(index), top: `${laneHeight / 2}px` }}>
          {[...lane.values()].map((mark) => (
            <Icon key={mark.shape} {...mark} />
          ))}
          {(lane.has("policy") || lane.has("environment")) && (
            <i style={{ height: `${offsetHeight + 4}px` }} />
          )}
        </span>
      ))}
      {marks.map(
        ({ value, ...mark }) =>
          value !== undefined && (
            <span
              key={`${mark.index} ${mark.text}`}
              style={{ left: left(mark.index), top: top(value) }}
            >
              <Icon {...mark} />
            </span>
          ),
      )}
    </div>
  );
}
