// One state, or small multiples of it, along the commits.
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { stateQuery, useApi, useApis } from "../api/client";
import type { Axes, Trend } from "../api/types";
import { displayNames, offeredDisplays, usualReference } from "../charts/displays";
import { measurementsOf, type Timeline, timelineOf } from "../charts/timeline";
import { Await, asOption, Notice, type Option, Panel, Select } from "../parts/basics";
import { MetricPicker } from "../parts/metric-picker";
import { type Subject, WithSubject } from "../parts/subject";
import { type Facet, policiesOf, scales, TrendPanels } from "../parts/trend-panels";
import { useSession, useTitle } from "../session";
import {
  axesText,
  axisText,
  axisValue,
  axisValues,
  hasValues,
  largestSize,
  nearest,
  sameAxes,
  stateText,
  without,
} from "../text/axes";
import { type Edits, go, stateEdits, type View } from "../view";
import { TrendTables } from "./trend-tables";

const [usualCommits, mostCommits] = [60, 1000];
const windows = [15, 30, usualCommits, 120, 250, 500, mostCommits];
const mostFacets = 24;
const byAxis = "axis:";
const scaleLabels = {
  fit: "Fit all",
  typical: "Ignore spikes",
  zero: "From zero",
  same: "Same for all",
};
const directions = {
  lower: "Lower is better.",
  higher: "Higher is better.",
  none: "This metric is not judged.",
};
const newest = { from: undefined, to: undefined, around: undefined };

function facetsOf(view: View, subject: Subject, axes: Axes, devices: string[]): Facet[] {
  const { device, benchmark, states } = subject;
  const by = view.get("by") ?? "";
  const alone = (facet: Facet) => ({
    ...facet,
    link: view.with({ ...stateEdits(facet), by: undefined }),
  });
  const having = states.find((state) => sameAxes(state.axes, axes))?.devices;
  if (by === "device")
    return devices
      .filter((name) => having?.includes(name))
      .map((name) => alone({ device: name, benchmark, axes, title: name }));
  const axis = by.slice(byAxis.length);
  const alike = states.filter((state) => sameAxes(without(state.axes, axis), without(axes, axis)));
  const values = by.startsWith(byAxis) ? axisValues(alike).get(axis) : undefined;
  if (!values) return [{ device, benchmark, axes }];
  return values.map((value) =>
    alone({
      device,
      benchmark,
      axes: { ...axes, [axis]: value },
      title: axesText({ [axis]: value }),
    }),
  );
}

function StatePickers({ view, subject, axes }: { view: View; subject: Subject; axes: Axes }) {
  const { devices } = useSession().project;
  const by = view.get("by") ?? "";
  const all = [...axisValues(subject.states)];
  const pick = (name: string, value: string) => {
    const having = subject.states.filter((state) => (axisValue(state.axes, name) ?? "") === value);
    go(view.with({ axes: nearest(having, axes)?.axes }));
  };
  const layouts: Option[] = [
    ["", "One chart"],
    ...all
      .filter(([, values]) => values.length > 1)
      .map(([name]): Option => [byAxis + name, `By ${name}`]),
    ...(devices.length > 1 ? [["device", "By device"] as const] : []),
  ];
  return (
    <div class="controls">
      {by !== "device" && subject.devicePicker}
      {subject.benchmarkPicker}
      {all.map(([name, values]) => {
        const optional = subject.states.some((state) => axisValue(state.axes, name) === undefined);
        const options = values.map((value): Option => [value, axisText(value)]);
        return (
          by !== byAxis + name && (
            <Select
              key={name}
              label={name}
              value={axisValue(axes, name) ?? ""}
              options={optional ? [["", "(none)"], ...options] : options}
              onChange={(value) => pick(name, value)}
            />
          )
        );
      })}
      {layouts.length > 1 && (
        <Select
          label="Layout"
          value={by}
          options={layouts}
          onChange={(value) => go(view.with({ by: value }))}
        />
      )}
    </div>
  );
}

/** Moves the window by half its width. */
function Paging({ view, timeline }: { view: View; timeline: Timeline }) {
  const { older, newer } = timeline;
  const main = timeline.slots.flatMap((slot) => slot.main ?? []);
  const link = (label: string, edits: Edits) => (
    <a class="button" href={view.with({ ...newest, ...edits })}>
      {label}
    </a>
  );
  if (view.get("from") || view.get("to"))
    return <div class="controls">{link("Reset zoom", {})}</div>;
  if (!older && !newer) return null;
  // All three keep their places, so that a second click does what the first did.
  const step = (possible: boolean, label: string, edits: Edits) =>
    possible ? (
      link(label, edits)
    ) : (
      <button type="button" disabled>
        {label}
      </button>
    );
  return (
    <div class="controls">
      {step(older, "← Older", { around: main[0]?.commit })}
      {step(newer, "Newer →", { around: main.at(-1)?.commit })}
      {step(newer, "Newest", {})}
    </div>
  );
}

function Charts(props: { view: View; facets: Facet[]; limit: number; trends: Trend[] }) {
  const { view, facets, limit, trends } = props;
  const timeline = useMemo(() => timelineOf(trends, limit), [trends, limit]);
  const [first, track] = [facets[0], timeline.tracks[0]];
  const policies = policiesOf(trends);
  const offered = offeredDisplays(timeline.tracks.flatMap(measurementsOf).map((m) => m.results));
  const display = offered.find((name) => name === view.oneOf("metric", displayNames)) ?? "time";
  const over =
    policies.find(({ policy }) => policy === view.get("over"))?.policy ?? usualReference(policies);

  const branches = [...new Set(trends.flatMap((trend) => trend.branches))];
  const metrics = [...new Set(trends.flatMap((trend) => trend.metrics))];
  const banded = trends.some(({ series }) => series.some(({ low }) => low.some(Boolean)));
  const several = facets.length > 1;
  const set = (name: string) => (value: string) => go(view.with({ [name]: value }));
  if (!first || !track) return null;

  const axis = view.get("by")?.slice(byAxis.length);
  const state = stateText({ ...first, axes: several ? without(first.axes, axis) : first.axes });
  const title = track.trend.metric === "time" ? state : `${track.trend.metric} of ${state}`;
  return (
    <>
      <Panel title={title} aside={<Paging view={view} timeline={timeline} />}>
        <div class="controls">
          <MetricPicker
            view={view}
            value={display}
            offered={offered}
            measure={{ ...track.trend, metrics }}
          />
          {display === "speedup" && (
            <Select
              label="Over"
              value={over}
              options={policies.map(({ policy }) => asOption(policy))}
              onChange={set("over")}
            />
          )}
          <span class="grow" />
          {(branches.length > 0 || view.get("branch")) && (
            <Select
              label="Overlay a branch"
              value={view.get("branch") ?? track.trend.branch ?? ""}
              options={[["", "None"], ...branches.map(asOption)]}
              onChange={set("branch")}
            />
          )}
          <Select
            label="Scale"
            value={view.oneOf("scale", scales)}
            options={scales
              .filter((name) => several || name !== "same" || view.get("scale") === name)
              .map((name) => [name, scaleLabels[name]])}
            onChange={set("scale")}
          />
          <Select
            label="Commits"
            value={`${view.count("commits", usualCommits, mostCommits)}`}
            options={windows.map((count) => asOption(`${count}`))}
            onChange={(commits) => go(view.with({ commits, from: undefined, to: undefined }))}
          />
        </div>
        {timeline.slots.length ? (
          <TrendPanels
            view={view}
            facets={facets}
            timeline={timeline}
            display={display}
            over={over}
            height={several ? 230 : 400}
            onZoom={(from, to) => go(view.with({ ...newest, from, to }))}
          />
        ) : (
          <Notice>There are no results in this range of commits.</Notice>
        )}
        <p class="hint">
          {track.trend.metric !== "time" && `${directions[track.trend.better]} `}
          {banded && "Bands show the noise. "}
          {timeline.slots.length > 1 && "Drag sideways to zoom. "}Click a point, or tap it twice, to
          open its commit. The keys ←, →, + and Enter do the same.
        </p>
      </Panel>
      {!several && <TrendTables state={first} track={track} policies={policies} over={over} />}
    </>
  );
}

function TrendsOfState({ view, subject, axes }: { view: View; subject: Subject; axes: Axes }) {
  const { devices } = useSession().project;
  const all = facetsOf(view, subject, axes, devices);
  const lacking = devices.filter((name) => !all.some(({ device }) => device === name));
  const facets = all.slice(0, mostFacets);
  const [from, to, around, branch] = ["from", "to", "around", "branch"].map((name) =>
    view.get(name),
  );
  const limit = from ? mostCommits : view.count("commits", usualCommits, mostCommits);
  const trends = useApis(
    "trend",
    facets.map((facet) => ({
      ...stateQuery({ ...facet, metric: view.get("of") }),
      limit,
      from,
      to,
      around,
      branch,
    })),
  );
  // Old answers stay under the titles that they came with.
  const answered = useRef({ facets, limit });
  if (!trends.stale) answered.current = { facets, limit };
  return (
    <>
      <StatePickers view={view} subject={subject} axes={axes} />
      {all.length > mostFacets && (
        <Notice>
          These are the first {mostFacets} of {all.length} charts.
        </Notice>
      )}
      <Await loaded={trends} what="the trend">
        {(data) => <Charts view={view} {...answered.current} trends={data} />}
      </Await>
      {view.get("by") === "device" && lacking.length > 0 && (
        <p class="muted">This state was never measured on {lacking.join(", ")}.</p>
      )}
    </>
  );
}

function TrendsOfSubject({ view, subject }: { view: View; subject: Subject }) {
  const wanted = view.axes;
  const matching = subject.states.filter((state) => hasValues(state.axes, wanted));
  const eligible = matching.length ? matching : subject.states;
  const timed = eligible.filter(({ timed_on }) => timed_on.includes(subject.device));
  const choices = timed.length ? timed : eligible;
  const state =
    matching.find(({ axes }) => sameAxes(axes, wanted)) ??
    nearest(choices, { ...largestSize(choices), ...wanted });
  const asked = stateText({ benchmark: subject.benchmark, axes: wanted });
  useTitle(state ? stateText(state) : "Trends");
  return (
    <>
      {!state && (
        <div class="controls">
          {subject.devicePicker}
          {subject.benchmarkPicker}
        </div>
      )}
      {!matching.length && (
        <Notice>
          There are no results for {asked} on {subject.device}.
          {state && " This is the nearest state that has some."}
        </Notice>
      )}
      {state && <TrendsOfState view={view} subject={subject} axes={state.axes} />}
    </>
  );
}

/** Without a benchmark in the URL, it opens on the worst open regression. */
export function Trends({ view }: { view: View }) {
  const chosen = view.get("benchmark") !== undefined;
  const query = {
    state: "open",
    direction: "slower",
    device: view.get("device"),
    limit: 1,
    members: 1,
  } as const;
  const groups = useApi("change-groups", chosen ? null : query);
  const worst = chosen || groups.stale ? undefined : groups.data?.groups[0]?.changes[0];
  useLayoutEffect(() => {
    if (worst) go(view.with({ ...stateEdits(worst), around: worst.commit }), "replaceState");
  }, [worst]);
  const waits = !chosen && !groups.error && (groups.stale || worst);
  return (
    <>
      <h1 class="unseen">Trends</h1>
      {waits ? (
        <p class="loading">Loading the trend…</p>
      ) : (
        <WithSubject view={view}>
          {(subject) => <TrendsOfSubject view={view} subject={subject} />}
        </WithSubject>
      )}
    </>
  );
}
