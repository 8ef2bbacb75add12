// What the page shows. It lives in the URL alone, so every view can be linked and Back works.
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Axes } from "./api";

export interface View {
  device?: string;
  benchmark?: string;
  axes: Axes;
  metric: "time" | "bandwidth";
  /** Policies that the chart leaves out. */
  hidden: string[];
  /** The key of the point whose figures the table has; otherwise the one measured last. */
  at?: string;
}

const axisPrefix = "axis.";

function parse(search: string): View {
  const query = new URLSearchParams(search);
  const axes = [...query]
    .filter(([key]) => key.startsWith(axisPrefix))
    .map(([key, value]) => [key.slice(axisPrefix.length), value]);
  return {
    device: query.get("device") ?? undefined,
    benchmark: query.get("benchmark") ?? undefined,
    axes: Object.fromEntries(axes),
    metric: query.get("metric") === "bandwidth" ? "bandwidth" : "time",
    hidden: query.getAll("hide"),
    at: query.get("at") ?? undefined,
  };
}

export function linkTo(view: View): string {
  const query = new URLSearchParams();
  if (view.device) query.set("device", view.device);
  if (view.benchmark) query.set("benchmark", view.benchmark);
  for (const [name, value] of Object.entries(view.axes)) query.set(axisPrefix + name, value);
  if (view.metric !== "time") query.set("metric", view.metric);
  for (const policy of view.hidden) query.append("hide", policy);
  if (view.at) query.set("at", view.at);
  return `?${query}`;
}

export function go(view: View, how: "pushState" | "replaceState" = "pushState") {
  if (linkTo(view) === location.search) return;
  history[how](null, "", linkTo(view));
  dispatchEvent(new PopStateEvent("popstate"));
}

export function useView(): View {
  const [search, setSearch] = useState(location.search);
  useEffect(() => {
    const follow = () => setSearch(location.search);
    addEventListener("popstate", follow);
    return () => removeEventListener("popstate", follow);
  }, []);
  return useMemo(() => parse(search), [search]);
}
