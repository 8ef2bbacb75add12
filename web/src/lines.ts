// How each policy is drawn. The colours, from Okabe and Ito's palette for colour-blind readers, are
// the custom properties --line-N of app.css.
import type { Series } from "./api";
import { naturalOrder } from "./states";

export interface Line extends Series {
  color: string;
  dash: number[];
  /** The default is broad and drawn first, so it shows around a policy with the same results. */
  broad: boolean;
}

const colorCount = 7;
const builtIn = ["default", "lookback", "lookahead", "cub"];
const roles = ["candidate", "alternative", "peer", "ceiling"];
const dashes = { candidate: [], alternative: [], peer: [7, 4], ceiling: [2, 4] };
const dashForRepeatedColor = [10, 3, 2, 3];

function rank(series: Series): number {
  return series.policy === "default" ? -1 : roles.indexOf(series.role);
}

/** A name keeps its colour from chart to chart, unless another on the same chart has taken it. */
function freeColor(policy: string, taken: Set<number>): number {
  const hash = [...policy].reduce((sum, c) => (sum * 31 + c.charCodeAt(0)) % 65521, 0);
  const own = builtIn.length + (hash % (colorCount - builtIn.length));
  for (let step = 0; step < colorCount - 1; step++) {
    const color = 1 + ((own - 1 + step) % (colorCount - 1));
    if (!taken.has(color)) return color;
  }
  return own;
}

export function linesFor(all: Series[]): Line[] {
  const taken = new Set(all.map((series) => builtIn.indexOf(series.policy)));
  const sorted = [...all].sort((a, b) => rank(a) - rank(b) || naturalOrder(a.policy, b.policy));

  return sorted.map((series) => {
    const line = { ...series, dash: dashes[series.role], broad: series.policy === "default" };
    if (series.role === "ceiling") return { ...line, color: "--muted" };
    if (builtIn.includes(series.policy))
      return { ...line, color: `--line-${builtIn.indexOf(series.policy)}` };
    const color = freeColor(series.policy, taken);
    const dash = taken.has(color) ? dashForRepeatedColor : line.dash;
    taken.add(color);
    return { ...line, dash, color: `--line-${color}` };
  });
}
