// What the page shows. It lives in the URL alone, so every view can be linked and Back works.
import type { Axes, Series } from "./api/types";
import { Cell } from "./cell";

/** A value of undefined or "" removes the parameter. `axes` replaces all the axes. */
export interface Edits {
  axes?: Axes;
  [name: string]: string | number | string[] | Axes | undefined;
}

const axisPrefix = "axis.";

export class View {
  private readonly query: URLSearchParams;
  readonly fragment: string;

  constructor({ search, hash }: { search: string; hash: string }) {
    this.query = new URLSearchParams(search);
    // Unlike decodeURIComponent, this takes a link that a chat program cut short.
    this.fragment =
      new URLSearchParams(`f=${hash.slice(1).replace(/[&+]/g, encodeURIComponent)}`).get("f") ?? "";
  }

  get(name: string): string | undefined {
    return this.query.get(name) || undefined;
  }

  all(name: string): string[] {
    return this.query.getAll(name);
  }

  /** The first of `known` stands in for anything else. */
  oneOf<T extends string>(name: string, known: readonly [T, ...T[]]): T {
    return known.find((value) => value === this.get(name)) ?? known[0];
  }

  count(name: string, usual: number, most: number): number {
    const value = Number.parseInt(this.get(name) ?? "", 10);
    return value > 0 ? Math.min(value, most) : usual;
  }

  get axes(): Axes {
    const given = [...this.query].filter(([name]) => name.startsWith(axisPrefix));
    return Object.fromEntries(given.map(([name, value]) => [name.slice(axisPrefix.length), value]));
  }

  get series(): Series | undefined {
    const [device, benchmark] = [this.get("device"), this.get("benchmark")];
    if (!device || !benchmark) return undefined;
    const policy = this.get("policy") ?? "default";
    return { device, benchmark, axes: this.axes, policy, metric: this.get("of") };
  }

  /** The link to this view with some parameters changed. */
  with({ axes, ...edits }: Edits): string {
    const query = new URLSearchParams(this.query);
    for (const [name, value] of Object.entries(edits)) {
      if (Array.isArray(value)) {
        query.delete(name);
        for (const item of value) query.append(name, item);
      } else if (value === undefined || value === "") query.delete(name);
      else query.set(name, `${value}`);
    }
    if (axes) for (const name of Object.keys(this.axes)) query.delete(axisPrefix + name);
    for (const [name, value] of Object.entries(axes ?? {})) query.set(axisPrefix + name, value);
    return `?${query}`;
  }
}

/** With a proxy's path prefix, as --url takes it. */
export const serverUrl = () => new URL(".", location.href).href;

export const view = new Cell(new View(location));

export function linkTo(page: string, edits: Edits = {}): string {
  return new View({ search: "", hash: "" }).with({ page, ...edits });
}

/** The parameter `of` names the metric, unless it is the time. A state without one leaves it alone. */
export function stateEdits(state: Omit<Series, "policy">): Edits {
  const { device, benchmark, axes, metric } = state;
  return { device, benchmark, axes, ...(metric && { of: metric === "time" ? "" : metric }) };
}

export function seriesEdits(series: Series): Edits {
  return { ...stateEdits(series), policy: series.policy };
}

export function go(link: string, how: "pushState" | "replaceState" = "pushState") {
  if (new URL(link, location.href).href === location.href) return;
  const old = view.value;
  history[how](null, "", link);
  view.set(new View(location));
  if (how === "pushState" && view.value.get("page") !== old.get("page")) scrollTo(0, 0);
}

addEventListener("popstate", () => view.set(new View(location)));

// Links within the dashboard are plain anchors, so they also open in a new tab.
addEventListener("click", (event) => {
  const link = (event.target as Element).closest("a")?.getAttribute("href");
  const modified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!link?.startsWith("?") || modified || event.defaultPrevented) return;
  event.preventDefault();
  go(link);
});
