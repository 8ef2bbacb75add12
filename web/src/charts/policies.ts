// How each policy is drawn. The colours are the custom properties --line-N of styles/theme.css.
import type { Role } from "../api/types";
import { naturalOrder } from "../text/axes";

export interface Policy {
  policy: string;
  role: Role;
}

export interface Pen {
  color: string;
  dash: number[];
  /** The default is broad and drawn first, so it shows around a policy with the same results. */
  broad: boolean;
}

const builtIn = ["default", "lookback", "lookahead", "cub", "copy"];
/** For the answers that give no role. */
const builtInRoles = new Map<string, Role>([
  ["cub", "peer"],
  ["copy", "ceiling"],
]);
const spareColors = 6;
const roles: Role[] = ["candidate", "alternative", "peer", "ceiling"];
const dashOfRole = { candidate: [], alternative: [], peer: [7, 4], ceiling: [2, 4] };
const dashOfRound = [undefined, [10, 3, 2, 3], [4, 3], [14, 4]];

/**
 * `known` is the project's policies in order of arrival, so a name has one colour on every page,
 * and those that came with one benchmark differ. Once the colours are used up, the dashes change.
 */
export function penFor(known: string[], policy: string, role?: Role): Pen {
  const pen = {
    dash: dashOfRole[role ?? builtInRoles.get(policy) ?? "candidate"],
    broad: policy === "default",
  };
  if (builtIn.includes(policy)) return { ...pen, color: `--line-${builtIn.indexOf(policy)}` };
  const index = Math.max(0, known.filter((name) => !builtIn.includes(name)).indexOf(policy));
  const dash = dashOfRound[Math.floor(index / spareColors) % dashOfRound.length] ?? pen.dash;
  return { ...pen, dash, color: `--line-${builtIn.length + (index % spareColors)}` };
}

/** Each name once: the default, the other candidates, then alternatives, peers and the ceiling. */
export function distinctPolicies(all: Policy[]): Policy[] {
  const rank = ({ policy, role }: Policy) => (policy === "default" ? -1 : roles.indexOf(role));
  const place = ({ policy }: Policy) => (builtIn.includes(policy) ? builtIn.indexOf(policy) : 9);
  const byName = new Map(all.map(({ policy, role }) => [policy, { policy, role }]));
  return [...byName.values()].sort(
    (a, b) => rank(a) - rank(b) || place(a) - place(b) || naturalOrder(a.policy, b.policy),
  );
}
