// Which policy wins where, from a single commit's results.
import { useRef } from "preact/hooks";
import { stateQuery, useApi } from "../api/client";
import type { Policies as Answer, Axes } from "../api/types";
import { type Display, displaysOf, offeredDisplays, read } from "../charts/displays";
import { Await, asOption, Notice, type Option, Panel, Select } from "../parts/basics";
import { MetricPicker } from "../parts/metric-picker";
import { Where } from "../parts/names";
import { type Subject, WithSubject } from "../parts/subject";
import { useTitle } from "../session";
import {
  axesText,
  axisText,
  axisValue,
  axisValues,
  sameAxes,
  sizeAxes,
  without,
} from "../text/axes";
import { age, counted, type Unit, whole } from "../text/format";
import { go, linkTo, stateEdits, type View } from "../view";
import { type Contest, contestOf, fewPolicies, type Row } from "./contest";
import { HeatKey, HeatMap } from "./heat-map";
import { BySize, Summary } from "./policy-panels";

const usualRows = 150;

/** By each axis in turn. The size comes last, so that the rows of one chart lie together. */
function arranged(rows: Row[], size: string | undefined): { rows: Row[]; axes: string[] } {
  const axes = [...axisValues(rows)].sort(([a], [b]) => Number(a === size) - Number(b === size));
  const places = (row: Row) =>
    axes.map(([name, all]) => all.indexOf(axisValue(row.axes, name) ?? ""));
  const keyed = rows.map((row) => ({ row, places: places(row) }));
  keyed.sort((a, b) =>
    a.places.reduce((order, place, i) => order || place - (b.places[i] ?? 0), 0),
  );
  return { rows: keyed.map(({ row }) => row), axes: axes.map(([name]) => name) };
}

/** The rows that differ only in size from the one that was picked, or else from the first. */
function chartedRows(rows: Row[], size: string, picked: string | undefined): Row[] {
  const sized = rows.filter((row) => axisValue(row.axes, size) !== undefined);
  const model = sized.find((row) => axesText(row.axes) === picked) ?? sized[0];
  return sized.filter(
    (row) => model && sameAxes(without(row.axes, size), without(model.axes, size)),
  );
}

/** What the table leaves out, or takes from elsewhere. */
function Remarks({ view, contest, most }: { view: View; contest: Contest; most: number }) {
  const { rows, policies } = contest;
  const older = rows.filter((row) => row.older_run).length;
  return (
    <>
      {older > 0 && (
        <p class="hint">
          The newest run lacks {counted(older, "state")}. Each shows its last results, with the
          commit that they are from.
        </p>
      )}
      {rows.length > most && (
        <p class="hint">
          These are the first {whole(most)} states.{" "}
          <a href={view.with({ rows: rows.length })}>Show all {whole(rows.length)}</a>
        </p>
      )}
      {policies.length === 1 && (
        <p class="hint">
          There is only one policy. If these results were imported and one of their axes names the
          variants, import them with <code>--policy-axis NAME</code> to see which wins.
        </p>
      )}
    </>
  );
}

/** Bandwidths are of one size, so all cells share a unit. */
function commonUnit(rows: Row[], display: Display): Unit {
  const values = rows.flatMap(({ results }) =>
    results.map((r) => read(display, r, results)?.value ?? 0),
  );
  return display.unit(values.reduce((a, b) => Math.max(a, b)));
}

function Results({ view, subject, answer }: { view: View; subject: Subject; answer: Answer }) {
  const sizes = sizeAxes(answer.states).map(([name]) => name);
  const size = sizes.find((name) => name === view.get("size")) ?? sizes[0];
  const { rows, axes } = arranged(answer.states, size);
  const contest = contestOf(rows, answer, view.get("over"));
  const { policies, reference, comparable } = contest;
  const offered = offeredDisplays(rows.map((row) => row.results));
  const name = offered.find((one) => one === (view.get("metric") ?? "bandwidth")) ?? "time";
  const display = displaysOf(reference, answer)[name];
  const unit = name === "bandwidth" ? commonUnit(rows, display) : undefined;
  const charted = size === undefined ? [] : chartedRows(rows, size, view.get("row"));
  const choice = charted.length > 0 && charted.length < rows.length;
  const sweep = policies.length > fewPolicies; // its table needs the whole width
  const most = view.count("rows", usualRows, Infinity);
  const trendLink = ({ axes }: Row) =>
    linkTo("trends", stateEdits({ ...subject, axes, metric: answer.metric }));
  // On a narrow screen the chart lies above the table, out of sight.
  const chart = useRef<HTMLDivElement>(null);
  const showChart = () => chart.current?.firstElementChild?.scrollIntoView({ block: "nearest" });

  return (
    <div class={sweep ? "stack" : "with-side"}>
      <div ref={chart} class={sweep ? "columns" : "stack side-panels"}>
        {size !== undefined && (
          <BySize
            {...contest}
            {...{ view, size, sizes, choice, trendLink }}
            rows={charted}
            display={name}
          />
        )}
        {comparable && <Summary {...contest} />}
      </div>
      <Panel
        title={`${display.label} of ${counted(rows.length, "state")}${unit ? `, in ${unit.name}` : ""}`}
        aside={comparable && <HeatKey {...contest} />}
      >
        <div class="controls">
          <MetricPicker view={view} value={name} offered={offered} measure={answer} />
          {policies.length > 1 && (
            <Select
              label="Relative to"
              value={reference}
              options={policies.map(({ policy }) => asOption(policy))}
              onChange={(over) => go(view.with({ over }))}
            />
          )}
        </div>
        <Remarks view={view} contest={contest} most={most} />
        {answer.more && <Notice>There are more states; choose axis values to reach them.</Notice>}
        <HeatMap
          {...contest}
          {...{ axes, display, unit, trendLink }}
          rows={rows.slice(0, most)}
          parameters={answer.policy_params}
          isCharted={(row) => choice && charted.includes(row)}
          chartLink={choice ? (row) => view.with({ row: axesText(row.axes) }) : undefined}
          onChart={showChart}
        />
      </Panel>
    </div>
  );
}

function PoliciesOfSubject({ view, subject }: { view: View; subject: Subject }) {
  const { axes } = view;
  const commit = view.get("commit");
  const answer = useApi("policies", {
    ...stateQuery({ ...subject, axes, metric: view.get("of") }),
    commit,
  });
  const run = answer.data?.run;
  const pick = (name: string, value: string): Axes =>
    value ? { ...axes, [name]: value } : without(axes, name);
  useTitle(`Policies of ${subject.benchmark}`);
  return (
    <>
      <div class="controls">
        {subject.devicePicker}
        {subject.benchmarkPicker}
        {[...axisValues(subject.states)].map(
          ([name, values]) =>
            values.length > 1 && (
              <Select
                key={name}
                label={name}
                value={axisValue(axes, name) ?? ""}
                options={[["", "All"], ...values.map((value): Option => [value, axisText(value)])]}
                onChange={(value) => go(view.with({ axes: pick(name, value) }))}
              />
            ),
        )}
        {run && (
          <p class="muted provenance">
            Measured {age(run.started_at)} <Where run={run} device={subject.device} />{" "}
            {commit && <a href={view.with({ commit: undefined })}>Show the newest</a>}
          </p>
        )}
      </div>
      <Await loaded={answer} what="the policies">
        {(data) =>
          data.states.length ? (
            <Results view={view} subject={subject} answer={data} />
          ) : (
            <Notice>
              There are no results for {subject.benchmark} {axesText(axes)} on {subject.device}
              {(commit || data.run) && " at this commit"}.
            </Notice>
          )
        }
      </Await>
    </>
  );
}

export function Policies({ view }: { view: View }) {
  return (
    <>
      <h1 class="unseen">Policies</h1>
      <WithSubject view={view}>
        {(subject) => <PoliciesOfSubject view={view} subject={subject} />}
      </WithSubject>
    </>
  );
}
