// The series that often jump or fail and come back, so that their owners can mend them.
import { useApi } from "../api/client";
import { Panel, Table } from "../parts/basics";
import { SeriesDetails, StateName } from "../parts/names";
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
        <thead>
          <tr>
            <th>Series</th>
            <th class="number">Jumps</th>
            <th class="number">Largest</th>
            <th class="number">Failures</th>
            <th class="number">Commits</th>
          </tr>
        </thead>
        <tbody>
          {flaky.slice(0, mostRows).map((series) => (
            <tr key={JSON.stringify(series)}>
              <td>
                <a class="plain" href={linkTo("trends", stateEdits(series))}>
                  <StateName {...series} />
                </a>{" "}
                <SeriesDetails series={series}>
                  {series.metric !== "time" && <span>{series.metric}</span>}
                </SeriesDetails>
              </td>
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
