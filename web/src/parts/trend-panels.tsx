// One or more trends over the same commits, with one legend.
import { useMemo } from "preact/hooks";
import type { Series, Trend } from "../api/types";
import { type DisplayName, displaysOf } from "../charts/displays";
import { MarkKey } from "../charts/marks";
import { rangeOf, withoutSpikes } from "../charts/plot";
import { distinctPolicies, type Policy } from "../charts/policies";
import { linesOf, marksOf, type Timeline, type Track } from "../charts/timeline";
import { TrendChart } from "../charts/trend-chart";
import { useSession } from "../session";
import { stateText } from "../text/axes";
import { go, type View } from "../view";
import { PolicyName } from "./names";

export interface Facet extends Omit<Series, "policy"> {
  /** Of a small multiple, with the link that shows it alone. */
  title?: string;
  link?: string;
}

interface Props {
  view: View;
  facets: Facet[];
  timeline: Timeline;
  display: DisplayName;
  over: string;
  height: number;
  onZoom?: (from: string, to: string) => void;
}

export const scales = ["fit", "typical", "zero", "same"] as const;

export const policiesOf = (trends: Trend[]) => distinctPolicies(trends.flatMap((t) => t.series));

export function Legend({ view, policies }: { view: View; policies: Policy[] }) {
  const hidden = view.all("hide");
  const toggle = (policy: string) => {
    const others = hidden.filter((name) => name !== policy);
    go(view.with({ hide: others.length < hidden.length ? others : [...hidden, policy] }));
  };
  return (
    <>
      {policies.map(({ policy, role }) => (
        <button
          key={policy}
          type="button"
          aria-pressed={!hidden.includes(policy)}
          onClick={() => toggle(policy)}
        >
          <PolicyName policy={policy} role={role} />
        </button>
      ))}
    </>
  );
}

export function TrendPanels({
  view,
  facets,
  timeline,
  display: name,
  over,
  height,
  onZoom,
}: Props) {
  const known = useSession().project.policies;
  const hidden = view.all("hide");
  const scale = view.oneOf("scale", scales);
  const { all, policies, charts } = useMemo(() => {
    const all = policiesOf(timeline.tracks.map((track) => track.trend));
    const policies = all.filter(({ policy }) => !hidden.includes(policy));
    const displayOf = ({ trend }: Track) => displaysOf(over, trend)[name];
    const lines = timeline.tracks.map((track) => linesOf(track, policies, known, displayOf(track)));
    const fitted = scale === "typical" ? lines.map((own) => own.map(withoutSpikes)) : lines;
    const charts = timeline.tracks.map((track, index) => ({
      track,
      lines: lines[index] ?? [],
      display: displayOf(track),
      marks: marksOf(track, policies, displayOf(track)),
      range: rangeOf(scale === "same" ? lines.flat() : (fitted[index] ?? []), scale === "zero"),
    }));
    return { all, policies, charts };
  }, [timeline, JSON.stringify(hidden), name, over, scale, known]);
  const branch =
    timeline.slots.some((slot) => slot.branch) &&
    charts.find((c) => c.track.trend.branch)?.track.trend.branch;

  return (
    <>
      <div class="legend">
        <Legend view={view} policies={all} />
        {branch && (
          <span class="branch-key">
            <i /> {branch}
          </span>
        )}
        <MarkKey
          marks={charts.flatMap((chart) => chart.marks)}
          ofTime={charts.every(({ track }) => track.trend.metric === "time")}
        />
      </div>
      <div class={charts.length === 4 ? "columns multiples" : "multiples"}>
        {charts.map((chart, index) => {
          const facet = facets[index];
          return (
            facet && (
              <div key={facet.title}>
                {facet.title && (
                  <h3>
                    <a class="plain" href={facet.link}>
                      {facet.title}
                    </a>
                  </h3>
                )}
                <TrendChart
                  {...chart}
                  state={facet}
                  label={`${chart.display.label} of ${stateText(facet)} on ${facet.device}, by commit`}
                  slots={timeline.slots}
                  policies={policies}
                  height={height}
                  onZoom={onZoom}
                  syncKey={charts.length > 1 ? "multiples" : undefined}
                />
              </div>
            )
          );
        })}
      </div>
    </>
  );
}
