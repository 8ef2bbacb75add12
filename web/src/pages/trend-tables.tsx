// Below a single trend: its last figures and its changes.
import type { Result, Series } from "../api/types";
import { displaysOf, offeredDisplays, read } from "../charts/displays";
import type { Policy } from "../charts/policies";
import { measurementsOf, type Track } from "../charts/timeline";
import { Heads, Panel, Table } from "../parts/basics";
import { ChangeSize, CommitLink, PolicyName, Standing } from "../parts/names";
import { inUnit, noiseText, shortCommit, statusText } from "../text/format";
import { linkTo, stateEdits } from "../view";

interface Props {
  state: Omit<Series, "policy">;
  track: Track;
  policies: Policy[];
  over: string;
}

function Figures({ state, track, policies, over }: Props) {
  const last = track.slots.filter((slot) => slot.main).at(-1)?.main ?? measurementsOf(track).at(-1);
  if (!last) return null;
  const { point, results } = last;
  const displays = displaysOf(over, track.trend);
  const labels = {
    time: displays.time.label,
    bandwidth: "Bandwidth",
    ceiling: "Of ceiling",
    speedup: `${displays.speedup.label} over ${over}`,
  };
  const columns = offeredDisplays([results]).map((name) => {
    const display = displays[name];
    const value = (result: Result) => read(display, result, results)?.value;
    const unit = display.unit(Math.max(...results.map((result) => value(result) ?? 0)));
    return { label: labels[name], text: (result: Result) => inUnit(value(result), unit) };
  });
  const run = point.on_main ? undefined : point.run;
  return (
    <Panel
      title={point.commit === "unknown" ? "Figures" : `Figures at ${shortCommit(point.commit)}`}
    >
      <Table label="figures">
        <Heads names={["Policy", ...columns.map(({ label }) => `>${label}`), ">Noise"]} />
        <tbody>
          {policies
            .flatMap(({ policy }) => results.filter((result) => result.policy === policy))
            .map((result) => (
              <tr key={result.policy}>
                <th scope="row">
                  <a
                    class="plain"
                    href={linkTo("commit", {
                      commit: point.commit,
                      ...stateEdits({ ...state, metric: result.metric }),
                      policy: result.policy,
                      run,
                    })}
                  >
                    <PolicyName {...result} />
                  </a>
                </th>
                {result.status === "ok" ? (
                  [...columns.map(({ text }) => text(result)), noiseText(result)].map(
                    (text, index) => (
                      <td key={columns[index]?.label} class="number">
                        {text}
                      </td>
                    ),
                  )
                ) : (
                  <td colSpan={columns.length + 1} class="muted">
                    {statusText(result)}
                  </td>
                )}
              </tr>
            ))}
        </tbody>
      </Table>
    </Panel>
  );
}

function Changes({ track }: Props) {
  const { changes } = track.trend;
  return (
    <Panel title="Changes in this range">
      {changes.length ? (
        <Table label="changes">
          <Heads names={["Change", "Policy", "Commit", "Cause", "State"]} />
          <tbody>
            {changes.map((change) => (
              <tr key={change.id}>
                <td>
                  <a class="plain" href={linkTo("change", { id: change.id })}>
                    <ChangeSize change={change} />
                  </a>
                </td>
                <td>
                  <PolicyName policy={change.policy} />
                </td>
                <td>
                  <CommitLink commit={change.commit} />
                </td>
                <td>{change.cause}</td>
                <td>
                  {change.state === "open" && change.confidence === "confirmed" ? (
                    "open"
                  ) : (
                    <Standing change={change} />
                  )}
                </td>
              </tr>
            ))}
          </tbody>
        </Table>
      ) : (
        <p class="muted">No change was found.</p>
      )}
    </Panel>
  );
}

export function TrendTables(props: Props) {
  return (
    <div class="columns">
      <Figures {...props} />
      <Changes {...props} />
    </div>
  );
}
