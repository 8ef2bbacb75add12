// One device on the overview: its open changes, and whether its last run can be trusted.
import type { Device } from "../api/types";
import { Ago, Where } from "../parts/names";
import { age, counted, whole } from "../text/format";
import { linkTo } from "../view";

const hoursText = (hours: number) =>
  hours < 48 ? counted(Math.round(hours), "hour") : counted(Math.floor(hours / 24), "day");

function Late({ late }: { late: NonNullable<Device["late"]> }) {
  return (
    <p class="late">
      Late: no run on main for {hoursText(late.silent_hours)}
      {late.usual_hours && `, though it usually runs at least every ${hoursText(late.usual_hours)}`}
      .
    </p>
  );
}

/** What the last run failed to measure. No change shows these, since they leave no time to judge. */
function gapsOf({ last_run: run }: Device): string[] {
  const allSkipped = run.result_count > 0 && run.skipped_count === run.result_count;
  const reported = run.shard_count - run.missing_shard_count;
  return [
    run.failed_count > 0 && `${counted(run.failed_count, "result")} failed`,
    allSkipped && "every result was skipped",
    run.missing_shard_count > 0 &&
      `only ${reported} of ${counted(run.shard_count, "shard")} finished`,
    run.lost_count > 0 &&
      !allSkipped &&
      `${counted(run.lost_count, "series", "series")} of the commit before went unmeasured`,
  ].filter((gap) => gap !== false);
}

/** Why the absence of regressions says too little about the device. */
export function doubtsAbout(device: Device): string[] {
  const late = `the last run was ${age(device.last_run.started_at)}`;
  return [...gapsOf(device), ...(device.late ? [late] : [])];
}

export function DeviceTile({ device }: { device: Device }) {
  const { name, last_run: run } = device;
  const gaps = gapsOf(device);
  const counts = [
    ["step", "slower", device.regressions, "regression", "regressions"],
    ["failure", "failure", device.failures, "failure", "failures"],
    ["outpaced", "outpaced", device.outpaced, "outpaced", "outpaced"],
  ] as const;
  return (
    <li class={gaps.length ? "tile incomplete" : "tile"}>
      <h2>
        <a class="plain" href={linkTo("trends", { device: name })}>
          {name}
        </a>
      </h2>
      <p class="muted">
        Last run <Ago time={run.started_at} />{" "}
        <Where run={{ ...run, branch: run.on_main ? null : run.branch }} device={name} />
      </p>
      {device.late && <Late late={device.late} />}
      <div class="counts">
        {counts.map(([kind, tone, count, one, many]) => (
          <a
            key={kind}
            class={count ? tone : undefined}
            href={linkTo("overview", { device: name, kind })}
          >
            <b>{whole(count)}</b> {count === 1 ? one : many}
          </a>
        ))}
      </div>
      <p class="muted">
        {counted(run.result_count, "result")}
        {run.skipped_count > 0 && `, ${whole(run.skipped_count)} skipped`}
        {device.provisional > 0 &&
          ` · ${counted(device.provisional, "regression is", "regressions are")} provisional`}
      </p>
      {gaps.map((gap) => (
        <a key={gap} class="gap" href={linkTo("commit", { commit: run.commit, device: name })}>
          {gap}
        </a>
      ))}
    </li>
  );
}
