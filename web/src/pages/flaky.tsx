// The series that often jump or fail and come back, so that their owners can mend them.
import { useApi } from "../api/client";
import { Heads, Panel, Table } from "../parts/basics";
import { SeriesCell } from "../parts/names";
import { percent, whole } from "../text/format";
import { linkTo, stateEdits } from "../view";

const mostRows = 50;

export function FlakySeries({ device }: { device?: string }) {
  const all = useApi("flaky", {}).data?.flaky ?? [];
  const flaky = all.filter((series) => !device || series.device === device);
  if (!flaky.length) return null;
  return (
    <Panel title="Flaky series">
      <p class="muted">
        These often jump or fail and come back, so a slowdown in them takes more runs to confirm.
        {flaky.length > mostRows && ` The worst ${mostRows} of ${whole(flaky.length)} are shown.`}
      </p>
      <Table label="flaky series" tall>
        <Heads names={["Series", ">Jumps", ">Largest", ">Failures", ">Commits"]} />
        <tbody>
          {flaky.slice(0, mostRows).map((series) => (
            <tr key={JSON.stringify(series)}>
              <SeriesCell series={series} href={linkTo("trends", stateEdits(series))} />
              <td class="number">{whole(series.jumps)}</td>
              <td class="number">{series.largest_jump !== null && percent(series.largest_jump)}</td>
              <td class="number">{whole(series.failures)}</td>
              <td class="number">{whole(series.commits)}</td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Panel>
  );
}
