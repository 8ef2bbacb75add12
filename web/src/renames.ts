// A link that was made before a rename leads to the new names.
import { useLayoutEffect } from "preact/hooks";
import { useApi } from "./api/client";
import type { Axes } from "./api/types";
import { sameAxes } from "./text/axes";
import { go, type View } from "./view";

export function useRenames(view: View) {
  const [device, benchmark] = [view.get("device"), view.get("benchmark")];
  const any = useApi("renames", device || benchmark ? {} : null).data?.renames.length;
  const axes = benchmark && JSON.stringify(view.axes);
  const { data, stale } = useApi("renames", any ? { device, benchmark, axes } : null);
  const names = stale ? undefined : data?.names;
  useLayoutEffect(() => {
    if (!names) return;
    const now: Axes = names.axes ? JSON.parse(names.axes) : view.axes;
    if (names.device !== device || names.benchmark !== benchmark || !sameAxes(now, view.axes))
      go(
        view.with({ device: names.device, benchmark: names.benchmark, axes: now }),
        "replaceState",
      );
  }, [names]);
}
