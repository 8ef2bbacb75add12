// The page: turns the view in the URL into a device and a state that exist, and shows them.
import { render } from "preact";
import { useEffect } from "preact/hooks";
import { type Device, type State, useApi } from "./api";
import { ChangeList } from "./changes";
import { axesText, counted, moment } from "./format";
import { Pending } from "./parts";
import { Select, StatePickers } from "./pickers";
import { hasValues, nearestState } from "./states";
import { TrendPanel } from "./trend";
import { go, useView, type View } from "./view";

function Welcome() {
  return (
    <section>
      <h2>No results yet</h2>
      <p>Measure this machine:</p>
      <pre>warpwatch-bench --quick</pre>
      <p>Or store runs that were measured elsewhere:</p>
      <pre>warpwatch import run.json</pre>
      <p>
        If this server was started with <code>--db FILE</code>, give them the same. Then reload this
        page.
      </p>
    </section>
  );
}

/** A link must never pass one series off as another. */
function Substitution({ view, device, state }: { view: View; device: Device; state: State }) {
  const sameState = (view.benchmark ?? state.benchmark) === state.benchmark;
  if ((view.device ?? device.name) === device.name && sameState && hasValues(state, view.axes))
    return null;
  const wanted = [view.benchmark, axesText(view.axes), view.device && `on ${view.device}`];
  return (
    <p class="notice" role="status">
      There are no results for {wanted.filter(Boolean).join(" ")}. This is the nearest match.
    </p>
  );
}

function DevicePage({ device, devices, view }: { device: Device; devices: Device[]; view: View }) {
  const loaded = useApi<{ states: State[] }>("states", { device: device.name });
  const states = loaded.loading ? [] : (loaded.data?.states ?? []);
  const benchmark = (states.find((one) => one.benchmark === view.benchmark) ?? states[0])
    ?.benchmark;
  const state = nearestState(
    states.filter((one) => one.benchmark === benchmark),
    view.axes,
  );
  const shown = { ...view, ...state, device: device.name };
  const title = state ? `${state.benchmark} ${axesText(state.axes)} · ${device.name} · ` : "";

  useEffect(() => {
    document.title = `${title}warpwatch`;
  }, [title]);

  return (
    <>
      <div class="pickers">
        <Select
          label="Device"
          value={device.name}
          options={devices.map((one) => one.name)}
          onPick={(name) => go({ ...shown, device: name })}
        />
        {state && <StatePickers view={shown} state={state} states={states} />}
        <p class="muted">
          {counted(device.run_count, "run")}, the last on {moment(device.last_run_at)}
        </p>
      </div>
      {state && <Substitution view={view} device={device} state={state} />}
      {state ? (
        <TrendPanel device={device.name} state={state} view={shown} />
      ) : (
        <Pending what="the benchmarks" loaded={loaded} />
      )}
      <ChangeList key={device.name} device={device.name} view={shown} />
    </>
  );
}

function App() {
  const view = useView();
  const loaded = useApi<{ devices: Device[] }>("devices");
  if (!loaded.data) return <Pending what="the devices" loaded={loaded} />;
  const { devices } = loaded.data;
  const device = devices.find((one) => one.name === view.device) ?? devices[0];
  return device ? <DevicePage device={device} devices={devices} view={view} /> : <Welcome />;
}

render(<App />, document.querySelector("main") ?? document.body);
