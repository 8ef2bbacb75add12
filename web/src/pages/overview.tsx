// Is anything slower? Each device's state, and the changes by commit and cause.
import { useState } from "preact/hooks";
import { useApi, useRefresh } from "../api/client";
import type { Device } from "../api/types";
import { Await, asOption, Notice, type Option, Panel, Search, Select } from "../parts/basics";
import { Card } from "../parts/card";
import { StateName } from "../parts/names";
import { useSession, useTitle } from "../session";
import { whole } from "../text/format";
import { type Edits, go, linkTo, stateEdits, type View } from "../view";
import { DeviceTile, doubtsAbout } from "./device-tile";
import { FlakySeries } from "./flaky";

const refreshSeconds = 60;
const [usualCards, mostCards] = [10, 200];
const mostMatches = 8;

const shows = {
  open: { label: "Open regressions", state: "open", direction: "slower" },
  faster: { label: "Improvements", direction: "faster" },
  acknowledged: { label: "Acknowledged", state: "acknowledged" },
  ignored: { label: "Ignored", state: "ignored" },
  fixed: { label: "Fixed", state: "fixed" },
  lapsed: { label: "Lapsed", state: "lapsed" },
  all: { label: "Everything" },
} as const;
const showNames = Object.keys(shows) as ["open", ...(keyof typeof shows)[]];
const showOptions = showNames.map((name): Option => [name, shows[name].label]);

const any: Option = ["", "Any"];
const filters: [name: string, label: string, options: Option[]][] = [
  [
    "kind",
    "Kind",
    [
      any,
      ["step", "Step"],
      ["failure", "Failure"],
      ["missing", "Missing series"],
      ["outpaced", "Outpaced default"],
    ],
  ],
  [
    "cause",
    "Cause",
    [
      any,
      ["policy", "Policy"],
      ["code", "Code"],
      ["work", "Work"],
      ["environment", "Environment"],
      ["unknown", "Unknown"],
    ],
  ],
  ["confidence", "Confidence", [any, ["confirmed", "Confirmed"], ["provisional", "Provisional"]]],
  [
    "order",
    "Order",
    [
      ["", "Worst first"],
      ["newest", "Newest first"],
    ],
  ],
];

/** A search also finds the states to which nothing happened. */
function MatchingTrends({ search, device }: { search: string; device?: string }) {
  const found = useApi("states", { search, device, limit: mostMatches });
  if (!found.data?.states.length) return null;
  return (
    <Panel title="Matching trends">
      <ul class="links">
        {found.data.states.map((state) => {
          const href = linkTo(
            "trends",
            stateEdits({ ...state, device: state.timed_on[0] ?? state.devices[0] ?? "" }),
          );
          return (
            <li key={href}>
              <a class="plain" href={href}>
                <StateName {...state} />
              </a>
            </li>
          );
        })}
      </ul>
      {found.data.more && <p class="muted">There are more; add a word to narrow them down.</p>}
    </Panel>
  );
}

function NoCards({ filtered, devices }: { filtered: boolean; devices: Device[] }) {
  if (!useSession().project.has_history)
    return (
      <Notice>
        Changes need results from two commits of the main branch. Until then, see{" "}
        <a href={linkTo("policies")}>which policy wins</a>.
      </Notice>
    );
  const everything = (
    <a href={linkTo("overview", { show: "all", order: "newest" })}>Show every change</a>
  );
  if (filtered) return <Notice>No change matches. {everything}</Notice>;
  const doubtful = devices.filter((device) => doubtsAbout(device).length);
  if (!doubtful.length) return <Notice>No regression is open. {everything}</Notice>;
  return (
    <Panel title="No regression is open, but the results are incomplete" aside={everything}>
      <ul class="links">
        {doubtful.map((device) => (
          <li key={device.name}>
            On {device.name}, {doubtsAbout(device).join(", and ")}.
          </li>
        ))}
      </ul>
    </Panel>
  );
}

/** Another filter starts again with the usual number of cards. */
const linkWith = (view: View, edits: Edits) =>
  view.with({ page: "overview", cards: undefined, ...edits });

function Filters({ view, show, filtered }: { view: View; show: string; filtered: boolean }) {
  const { devices } = useSession().project;
  const [unfolded, setUnfolded] = useState(filtered); // on a phone
  const select = (name: string, label: string, options: Option[], value = view.get(name) ?? "") => (
    <Select
      key={name}
      label={label}
      value={value}
      options={options}
      onChange={(to) => go(linkWith(view, { [name]: to }))}
    />
  );
  return (
    <div class={unfolded ? "controls" : "controls folded"}>
      <Search
        value={view.get("search") ?? ""}
        hint="benchmark, T=I32, policy field, commit, change id…"
        onChange={(search) => go(linkWith(view, { search }), "replaceState")}
      />
      <button
        type="button"
        class="unfold"
        aria-expanded={unfolded}
        onClick={() => setUnfolded(!unfolded)}
      >
        Filters
      </button>
      {select("show", "Show", showOptions, show)}
      {(devices.length > 1 || view.get("device")) &&
        select("device", "Device", [any, ...devices.map(asOption)])}
      {filters.map(([name, label, options]) => select(name, label, options))}
    </div>
  );
}

function Changes({ view, tiles }: { view: View; tiles: Device[] }) {
  // A search must also find a change that is no longer open.
  const show = view.get("search") && !view.get("show") ? "all" : view.oneOf("show", showNames);
  const { label, ...standing } = shows[show];
  const names = ["device", "search", ...filters.map(([name]) => name)];
  const chosen = Object.fromEntries(names.map((name) => [name, view.get(name)]));
  const filtered = show !== "open" || Object.values(chosen).some(Boolean);
  const limit = view.count("cards", usualCards, mostCards);
  const groups = useApi("change-groups", { ...standing, ...chosen, limit });
  return (
    <section class="stack" aria-label="Changes">
      <Filters view={view} show={show} filtered={filtered} />
      <h2 class="unseen">{label}</h2>
      <Await loaded={groups} what="the changes">
        {(data) => (
          <>
            {data.groups.map((group) => (
              <Card
                key={`${group.commit} ${group.cause} ${group.outpaced}`}
                group={group}
                more={
                  <a href={linkTo("commit", { commit: group.commit })}>
                    and {whole(group.count - group.changes.length)} more
                  </a>
                }
              />
            ))}
            {!data.groups.length && <NoCards filtered={filtered} devices={tiles} />}
            {data.more && limit < mostCards && (
              <a class="button more" href={linkWith(view, { cards: 2 * limit })}>
                Show more
              </a>
            )}
            {data.more && limit === mostCards && (
              <Notice>There are more; search or filter to reach them.</Notice>
            )}
          </>
        )}
      </Await>
      {chosen.search && <MatchingTrends search={chosen.search} device={chosen.device} />}
    </section>
  );
}

export function Overview({ view }: { view: View }) {
  const devices = useApi("devices", {});
  const order = useSession().project.devices;
  useTitle("Overview");
  useRefresh(refreshSeconds);
  return (
    <>
      <h1 class="unseen">Overview</h1>
      <Await loaded={devices} what="the devices">
        {(data) => (
          <ul class="tiles" aria-label="Devices">
            {[...data.devices]
              .sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name))
              .map((device) => (
                <DeviceTile key={device.name} device={device} />
              ))}
          </ul>
        )}
      </Await>
      <Changes view={view} tiles={devices.data?.devices ?? []} />
      <FlakySeries device={view.get("device")} />
    </>
  );
}
