// The device and the benchmark that a page is about, and the states to choose from.
import type { ComponentChildren } from "preact";
import { useApi } from "../api/client";
import type { StateOnDevices } from "../api/types";
import { useSession } from "../session";
import { go, type View } from "../view";
import { Await, asOption, Select } from "./basics";

export interface Subject {
  device: string;
  benchmark: string;
  states: StateOnDevices[];
  devicePicker: ComponentChildren;
  benchmarkPicker: ComponentChildren;
}

/** Where the URL names no device or no benchmark, it takes the first. */
export function WithSubject(props: {
  view: View;
  children: (subject: Subject) => ComponentChildren;
}) {
  const { view, children } = props;
  const { devices } = useSession().project;
  const device = view.get("device") ?? devices[0] ?? "";
  const benchmarks = useApi("benchmarks", { device });
  const names = benchmarks.data?.benchmarks.map(({ name }) => name) ?? [];
  const benchmark = view.get("benchmark") ?? (benchmarks.stale ? undefined : (names[0] ?? ""));
  const states = useApi("states", benchmark === undefined ? null : { device, benchmark });

  const fresh = {
    axes: {},
    by: undefined,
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
      options={names.map(asOption)}
      onChange={(value) => go(view.with({ device, benchmark: value, ...fresh }))}
    />
  );
  return (
    <Await
      loaded={
        benchmarks.error ? { ...states, error: benchmarks.error, retry: benchmarks.retry } : states
      }
      what="the benchmarks"
    >
      {(data) =>
        children({
          device,
          // Until the new states are in, the page stays with the benchmark of the old ones.
          benchmark: data.states[0]?.benchmark ?? benchmark ?? "",
          states: data.states,
          devicePicker,
          benchmarkPicker,
        })
      }
    </Await>
  );
}
