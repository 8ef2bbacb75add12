// Why and where a change came about, in words.
import type { Change } from "../api/types";
import { diffText } from "./fields";
import { whole } from "./format";

/** The difference that was taken as the cause. */
export function evidence(change: Change): string {
  const { cause, kernel_diff } = change;
  if (cause === "code") return kernel_diff?.[0]?.summary ?? "";
  if (cause !== "unknown") return diffText(change[`${cause}_diff`], 2);
  return kernel_diff?.length === 0 ? "the device code did not change" : "";
}

export const whyText = (change: Change) => evidence(change) || `cause: ${change.cause}`;

/** Leads up to the change's commit, unless that commit alone can be the cause. */
export function rangeText({ commit_count, previous_commit, gradual }: Change): string | undefined {
  if (!previous_commit || (commit_count === 1 && !gradual)) return undefined;
  const count = commit_count ? `${whole(commit_count)} ` : "";
  return `${gradual ? "Gradually, over" : "Among"} the ${count}commits up to`;
}
