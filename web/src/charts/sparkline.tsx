// A series around one change, as small as a word.

import type { Change, Spark } from "../api/types";
import { useSession } from "../session";
import { isUntimed } from "../text/format";
import { glyphOf } from "./marks";
import { penFor } from "./policies";

const [width, height, margin] = [132, 30, 4];

/** Values far beyond the two levels of a step are cut off, since they would flatten the step. */
function withoutSpikes({ values, at }: Spark, { before, after }: Change): Spark["values"] {
  const levels = [before, values[at - 1], values[at], after];
  const known = levels.filter((value) => value != null);
  const [low, high] = [Math.min(...known), Math.max(...known)];
  const reach = 1.5 * (high - low);
  return reach > 0
    ? values.map((value) => value && Math.max(low - reach, Math.min(high + reach, value)))
    : values;
}

export function Sparkline({ spark, change }: { spark: Spark; change: Change }) {
  const { rivals, at } = spark;
  const values = change.kind === "step" ? withoutSpikes(spark, change) : spark.values;
  const known = [...values, ...(rivals ?? [])].filter((value) => value !== null);
  const [least, most] = [Math.min(...known), Math.max(...known)];
  // The span has a minimum, or else small noise would fill the whole height.
  const span = Math.max(most - least, Math.abs(most) * (isUntimed(change) ? 0.2 : 0.02)) || 1;
  const x = (index: number) =>
    margin + ((width - 2 * margin) * index) / Math.max(1, values.length - 1);
  const y = (value: number) =>
    height / 2 - ((value - (least + most) / 2) / span) * (height - 2 * margin);
  const path = (line: (number | null)[], first: number, last: number) =>
    line
      .map((value, index) => {
        if (value === null || index < first || index > last) return "";
        const joined = index > first && line[index - 1] !== null;
        return `${joined ? "L" : "M"}${x(index).toFixed(1)} ${y(value).toFixed(1)}${joined ? "" : "h0"}`;
      })
      .join("");
  const crosses = values.map((value, index) =>
    value === null && index >= at ? `M${x(index) - 2} ${height / 2 - 2}l4 4m0-4l-4 4` : "",
  );
  const { shape, provisional, settled } = glyphOf(change);
  const rival = penFor(useSession().project.policies, change.better_policy ?? "");
  const there = values[at];

  return (
    <svg
      class={`sparkline ${settled ? "settled" : shape} ${provisional ? "provisional" : ""}`}
      viewBox={`0 0 ${width} ${height}`}
      aria-hidden="true"
    >
      {rivals && <path style={{ stroke: `var(${rival.color})` }} d={path(rivals, 0, Infinity)} />}
      <path class="before" d={path(values, 0, at - 1)} />
      <path class="after" d={path(values, Math.max(0, at - 1), Infinity)} />
      {isUntimed(change) && <path class="crosses" d={crosses.join("")} />}
      {there != null && <circle cx={x(at)} cy={y(there)} r="2.75" />}
    </svg>
  );
}
