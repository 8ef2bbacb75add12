// The frame around the pages, and which of them the URL asks for.
import { type FunctionComponent, render } from "preact";
import { useEffect, useErrorBoundary, useMemo, useRef } from "preact/hooks";
import { refresh, useApi } from "./api/client";
import type { Project } from "./api/types";
import { useCell } from "./cell";
import { ChangePage } from "./pages/change";
import { CommitPage } from "./pages/commit";
import { Compare } from "./pages/compare";
import { Overview } from "./pages/overview";
import { Policies } from "./pages/policies";
import { Pulls } from "./pages/pulls";
import { Sql } from "./pages/sql";
import { Trends } from "./pages/trends";
import { Empty, Private } from "./pages/welcome";
import { Await, OutageBanner, Problem } from "./parts/basics";
import { SignOut } from "./parts/token";
import { useRenames } from "./renames";
import { type Session, SessionContext } from "./session";
import { setAxisOrder } from "./text/axes";
import { theme, toggleTheme } from "./theme";
import { view as currentView, linkTo, type View } from "./view";

const pages = new Map<string, { Page: FunctionComponent<{ view: View }>; tab?: string }>([
  ["overview", { Page: Overview, tab: "Overview" }],
  ["trends", { Page: Trends, tab: "Trends" }],
  ["policies", { Page: Policies, tab: "Policies" }],
  ["compare", { Page: Compare, tab: "Compare" }],
  ["pulls", { Page: Pulls, tab: "Pull requests" }],
  ["sql", { Page: Sql, tab: "SQL" }],
  ["change", { Page: ChangePage }],
  ["commit", { Page: CommitPage }],
]);

/** Without a history there is nothing to give an overview of, but one run shows which policy wins. */
function pageName(view: View, project?: Project): string | undefined {
  const single = project?.devices.length && !project.has_history;
  return view.get("page") ?? (project && (single ? "policies" : "overview"));
}

/** Trends and Policies hand each other the device and the benchmark. */
function tabLink(name: string, view: View): string {
  if (name !== "trends" && name !== "policies") return linkTo(name);
  return linkTo(name, { device: view.get("device"), benchmark: view.get("benchmark") });
}

function Bar({ view, current, skip }: { view: View; current?: string; skip: () => void }) {
  const dark = useCell(theme) === "dark";
  return (
    <header class="bar">
      <button type="button" class="skip" onClick={skip}>
        Skip to the content
      </button>
      <a class="brand" href="?">
        <img src="icon.svg" alt="" width="22" height="22" />
        warpwatch
      </a>
      <nav aria-label="Pages">
        {[...pages].map(
          ([name, { tab }]) =>
            tab && (
              <a
                key={name}
                href={tabLink(name, view)}
                aria-current={name === current ? "page" : undefined}
              >
                {tab}
              </a>
            ),
        )}
      </nav>
      <div class="controls">
        <SignOut />
        <button
          type="button"
          class="theme"
          aria-label="Dark theme"
          title="Light or dark"
          aria-pressed={dark}
          onClick={toggleTheme}
        >
          <svg viewBox="0 0 16 16" aria-hidden="true">
            <circle cx="8" cy="8" r="6.25" />
            <path d="M8 1.75a6.25 6.25 0 010 12.5z" />
          </svg>
        </button>
      </div>
    </header>
  );
}

function Content({ view, server, project }: Session & { view: View }) {
  const session = useMemo(() => ({ server, project }), [server, project]);
  setAxisOrder(project.axes);
  useRenames(view);
  const [error, recover] = useErrorBoundary();
  useEffect(() => {
    if (error) recover();
  }, [view]);
  const name = pageName(view, project) ?? "";
  const Page = pages.get(name)?.Page;
  if (error) return <Problem>This page could not be drawn: {`${error}`}</Problem>;
  if (!Page) return <Problem>There is no page called “{name}”.</Problem>;
  return (
    <SessionContext.Provider value={session}>
      {project.devices.length || name === "sql" ? <Page view={view} /> : <Empty />}
    </SessionContext.Provider>
  );
}

function App() {
  const view = useCell(currentView);
  const server = useApi("server", {});
  const admitted = !server.stale && server.data?.rights.includes("read");
  const project = useApi("project", admitted ? {} : null);
  const main = useRef<HTMLElement>(null);
  const focusMain = () => main.current?.focus({ preventScroll: true });

  // The link that led to another page is gone, and would take the focus with it.
  const page = view.get("page");
  const first = useRef(true);
  useEffect(() => {
    if (!first.current && document.activeElement === document.body) focusMain();
    first.current = false;
  }, [page]);

  return (
    <>
      <Bar view={view} current={pageName(view, project.data)} skip={focusMain} />
      <main ref={main} tabIndex={-1}>
        <OutageBanner />
        <Await loaded={server} what="the dashboard">
          {(known) =>
            known.rights.includes("read") ? (
              <Await loaded={project} what="the project">
                {(data) => <Content view={view} server={known} project={data} />}
              </Await>
            ) : (
              <Private />
            )
          }
        </Await>
      </main>
      <footer class="foot">
        warpwatch {server.data?.version} · <a href="api/v1/openapi.json">API</a> ·{" "}
        <a href="licenses.txt">Third-party licences</a>
      </footer>
    </>
  );
}

document.addEventListener("visibilitychange", () => document.hidden || refresh());

addEventListener("keydown", (event) => {
  const search = document.querySelector<HTMLElement>("input[type=search]");
  if (event.key !== "/" || !search || (event.target as Element).matches("input, textarea, select"))
    return;
  event.preventDefault();
  search.focus();
});

document.body.replaceChildren();
render(<App />, document.body);
