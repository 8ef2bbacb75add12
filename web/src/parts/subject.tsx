// The device and the benchmark that a page is about, and the states to choose from.
import type { ComponentChildren } from "preact";
import { useApi } from "../api/client";
import type { StateOnDevices } from "../api/types";
import { useSession } from "../session";
import { naturalOrder } from "../text/axes";
import { go, type View } from "../view";
import { Await, asOption, Select } from "./basics";

/** A few benchmarks keep their suite's order. Among more, a reader looks for one by name. */
const mostUnsorted = 20;

export interface Subject {
  device: string;
  benchmark: string;
  states: StateOnDevices[];
  devicePicker: ComponentChildren;
  benchmarkPicker: ComponentChildren;
}

/** Where the URL names no benchmark or no device, it takes the first that has a time to show. */
export function WithSubject(props: {
  view: View;
  children: (subject: Subject) => ComponentChildren;
}) {
  const { view, children } = props;
  const { devices } = useSession().project;
  const benchmarks = useApi("benchmarks", { device: view.get("device") });
  const all = benchmarks.data?.benchmarks ?? [];
  const first = all.find(({ timed }) => timed) ?? all[0];
  const benchmark = view.get("benchmark") ?? (benchmarks.stale ? undefined : (first?.name ?? ""));
  const states = useApi("states", benchmark === undefined ? null : { benchmark });
  const firstIn = (list: "timed_on" | "devices") =>
    devices.find((name) => states.data?.states.some((state) => state[list].includes(name)));
  const device =
    view.get("device") ?? firstIn("timed_on") ?? firstIn("devices") ?? devices[0] ?? "";

  const names = all.map(({ name }) => name);
  const fresh = {
    axes: {},
    by: undefined,
    of: undefined,
    over: undefined,
    hide: [],
    size: undefined,
    row: undefined,
  };
  const devicePicker = (
    <Select
      label="Device"
      value={device}
      options={devices.map(asOption)}
      onChange={(value) => go(view.with({ device: value }))}
    />
  );
  const benchmarkPicker = (
    <Select
      label="Benchmark"
      value={benchmark ?? ""}
      options={(names.length > mostUnsorted ? names.sort(naturalOrder) : names).map(asOption)}
      onChange={(value) => go(view.with({ benchmark: value, ...fresh }))}
    />
  );
  return (
    <Await loaded={{ ...states, error: benchmarks.error ?? states.error }} what="the benchmarks">
      {(data) =>
        children({
          device,
          // Until the new states are in, the page stays with the benchmark of the old ones.
          benchmark: data.states[0]?.benchmark ?? benchmark ?? "",
          states: data.states.filter((state) => state.devices.includes(device)),
          devicePicker,
          benchmarkPicker,
        })
      }
    </Await>
  );
}
