// One change: its commit, what differs, its samples, and what to do about it.
import { useMemo } from "preact/hooks";
import { stateQuery, useApi, useApis } from "../api/client";
import type { Change } from "../api/types";
import { timelineOf } from "../charts/timeline";
import { Await, Panel } from "../parts/basics";
import { Cause } from "../parts/card";
import {
  ChangeSize,
  CommitLink,
  ForgeLink,
  Origin,
  PolicyName,
  Standing,
  StateName,
} from "../parts/names";
import { PairPanels } from "../parts/pair";
import { TrendPanels } from "../parts/trend-panels";
import { Triage } from "../parts/triage";
import { useTitle } from "../session";
import { stateText } from "../text/axes";
import { evidence, rangeText } from "../text/causes";
import { changeText, percent, quantity, stateWord } from "../text/format";
import { go, linkTo, stateEdits, type View } from "../view";

const causes = {
  policy: "Its policy's parameters changed.",
  code: "Its compiled code, or how that is launched, changed.",
  work: "The work that it is given changed.",
  environment: "The environment changed.",
  unknown: "Nothing that was recorded explains it.",
};

function summaryOf(change: Change): string {
  const [before, after] = [
    quantity(change.before, change.unit),
    quantity(change.after, change.unit),
  ];
  const noise = change.noise ? ` Its noise from run to run is ${percent(change.noise)}.` : "";
  const [isTime, because] = [change.metric === "time", change.message ? `: ${change.message}` : ""];
  const [what, has] = isTime ? ["The time", "takes"] : [change.metric, "has"];
  const was =
    change.before === null ? "It" : `${isTime ? "It took" : `${what} was`} ${before}, and now`;
  const sentences = {
    step: change.tail
      ? `The slowest samples moved the mean from ${before} to ${after}.${noise}`
      : `${what} went from ${before} to ${after}.${noise}`,
    failure: `${was} has no ${isTime ? "time" : "value"}${because}.`,
    missing: `${was} is ${change.status === "skipped" ? `skipped${because}` : "not among its program's results"}.`,
    outpaced: `${change.policy} ${has} ${after}, and ${change.better_policy} ${isTime ? "only " : ""}${before}.`,
  };
  const provisional =
    change.confidence === "provisional" && "A rerun or a later commit will confirm or clear it.";
  // The panels compare an outpaced default with its rival, so what changed in it is told here.
  const cause =
    change.kind === "outpaced"
      ? evidence(change) && `At this commit: ${evidence(change)}.`
      : causes[change.cause];
  const flaky = change.flaky && "The series is flaky: it often jumps or fails, and comes back.";
  return [sentences[change.kind], cause, provisional, flaky].filter(Boolean).join(" ");
}

function Heading({ change }: { change: Change }) {
  const { commit, previous_commit: base, device } = change;
  return (
    <>
      <div class="heading">
        <div>
          <h1>
            <ChangeSize change={change} /> <StateName {...change} />
          </h1>
          <p class="facts">
            <PolicyName {...change} /> <span>{device}</span>
            <Cause cause={change.cause} outpaced={change.kind === "outpaced"} />
            <Standing change={change} always />
          </p>
        </div>
      </div>
      <div class="panel heading">
        <div>
          <p class="subject">
            <Origin
              commit={commit}
              subject={change.commit_subject}
              range={rangeText(change)}
              device={device}
            />
          </p>
          <p>
            {summaryOf(change)}{" "}
            {change.fixed_commit && (
              <>
                {stateWord(change).replace(/^./, (first) => first.toUpperCase())} at{" "}
                <CommitLink commit={change.fixed_commit} device={device} />.
              </>
            )}
          </p>
        </div>
        <div class="controls">
          <ForgeLink commit={commit} base={base} />
          {base && base !== commit && (
            <a class="button" href={linkTo("compare", { base, commit })}>
              Compare every series
            </a>
          )}
        </div>
      </div>
    </>
  );
}

function Around({ change, view }: { change: Change; view: View }) {
  const trends = useApis("trend", [{ ...stateQuery(change), around: change.commit }]);
  const timeline = useMemo(() => timelineOf(trends.data ?? []), [trends.data]);
  const state = stateEdits(change);
  return (
    <Panel
      title="Trend"
      aside={
        <a class="button" href={linkTo("trends", { ...state, around: change.commit })}>
          Open in Trends
        </a>
      }
    >
      <Await loaded={trends} what="the trend">
        {() => (
          <TrendPanels
            view={view}
            facets={[{ device: change.device, benchmark: change.benchmark, axes: change.axes }]}
            timeline={timeline}
            display="time"
            over=""
            height={220}
            onZoom={(from, to) => go(linkTo("trends", { ...state, from, to }))}
          />
        )}
      </Await>
    </Panel>
  );
}

export function ChangePage({ view }: { view: View }) {
  const answer = useApi("change", { id: view.get("id") ?? "" });
  const change = answer.data?.change;
  useTitle(change ? `${changeText(change)}: ${stateText(change)}` : "Change");
  return (
    <Await loaded={answer} what="the change">
      {(data) => (
        <>
          <Heading change={data.change} />
          <Around change={data.change} view={view} />
          <PairPanels state={data.change} pair={data} change={data.change}>
            <Triage key={data.change.id} change={data.change} />
          </PairPanels>
        </>
      )}
    </Await>
  );
}
