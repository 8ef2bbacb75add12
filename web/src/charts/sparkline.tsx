// A series around one change, as small as a word.
import type { Event, Spark } from "../api/types";
import { useSession } from "../session";
import { glyphOf } from "./marks";
import { penFor } from "./policies";

const [width, height, margin] = [132, 30, 4];

const median = (values: (number | null)[]) => {
  const sorted = values.filter((ns) => ns !== null).sort((a, b) => a - b);
  return sorted[sorted.length >> 1];
};

/** Spikes far beyond the two levels of a step are cut off, since they would flatten the step. */
function withoutSpikes({ time_ns, at }: Spark): Spark["time_ns"] {
  const levels = [median(time_ns.slice(0, at)), time_ns[at], median(time_ns.slice(at))];
  const known = levels.filter((ns) => ns != null);
  const [low, high] = [Math.min(...known), Math.max(...known)];
  const reach = 1.5 * (high - low);
  return reach > 0
    ? time_ns.map((ns) => ns && Math.max(low - reach, Math.min(high + reach, ns)))
    : time_ns;
}

export function Sparkline({ spark, change }: { spark: Spark; change: Event }) {
  const { rival_ns, at } = spark;
  const time_ns = change.kind === "step" ? withoutSpikes(spark) : spark.time_ns;
  const known = [...time_ns, ...(rival_ns ?? [])].filter((ns) => ns !== null);
  const [least, most] = [Math.min(...known), Math.max(...known)];
  // Without a least span, the noise before a failure would look like a wild ride.
  const span = Math.max(most - least, most * (change.kind === "failure" ? 0.2 : 0.02));
  const x = (index: number) =>
    margin + ((width - 2 * margin) * index) / Math.max(1, time_ns.length - 1);
  const y = (ns: number) => height / 2 - ((ns - (least + most) / 2) / span) * (height - 2 * margin);
  const path = (values: (number | null)[], first: number, last: number) =>
    values
      .map((ns, index) => {
        if (ns === null || index < first || index > last) return "";
        const joined = index > first && values[index - 1] !== null;
        return `${joined ? "L" : "M"}${x(index).toFixed(1)} ${y(ns).toFixed(1)}${joined ? "" : "h0"}`;
      })
      .join("");
  const crosses = time_ns.map((ns, index) =>
    ns === null && index >= at ? `M${x(index) - 2} ${height / 2 - 2}l4 4m0-4l-4 4` : "",
  );
  const { shape, provisional } = glyphOf(change);
  const rival = penFor(useSession().project.policies, change.better_policy ?? "");
  const there = time_ns[at];

  return (
    <svg
      class={`sparkline ${shape} ${provisional ? "provisional" : ""}`}
      viewBox={`0 0 ${width} ${height}`}
      aria-hidden="true"
    >
      {rival_ns && (
        <path style={{ stroke: `var(${rival.color})` }} d={path(rival_ns, 0, Infinity)} />
      )}
      <path class="before" d={path(time_ns, 0, at - 1)} />
      <path class="after" d={path(time_ns, Math.max(0, at - 1), Infinity)} />
      {change.kind === "failure" && <path class="crosses" d={crosses.join("")} />}
      {there != null && <circle cx={x(at)} cy={y(there)} r="2.75" />}
    </svg>
  );
}
