// What stands in for the pages: while the database is empty, or the token is missing.
import { useRefresh } from "../api/client";
import { Commands, Panel } from "../parts/basics";
import { TokenForm } from "../parts/token";
import { useSession, useTitle } from "../session";
import { quoted } from "../text/shell";
import { serverUrl } from "../view";

const refreshSeconds = 5;

export function Empty() {
  const { server, project } = useSession();
  const db = `--db ${quoted(project.database)}`;
  useTitle("No results yet");
  useRefresh(refreshSeconds);
  return (
    <div class="stack alone">
      <h1>No results yet</h1>
      <p class="muted">
        This page shows the first results as soon as they arrive. Run a command that has --db in the
        folder of {project.database}, or put that folder before the name.
      </p>
      <Panel title="Measure the server's machine">
        <Commands text={`warpwatch-bench --quick ${db}`} />
      </Panel>
      <Panel title="Import what you have">
        <p>Files of nvbench and Google Benchmark are recognised by their content:</p>
        <Commands text={`warpwatch import ${db} --commit HEAD results.json`} />
      </Panel>
      <Panel title="Send results from another machine">
        {server.writable ? (
          <>
            <p>Set $WARPWATCH_TOKEN to the server's token, and run:</p>
            <Commands
              text={`warpwatch-bench --json run.json\nwarpwatch push --url ${quoted(serverUrl())} run.json`}
            />
          </>
        ) : (
          <p>This server is read-only. To let it accept results, start it with $WARPWATCH_TOKEN.</p>
        )}
      </Panel>
    </div>
  );
}

export function Private() {
  useTitle("Sign in");
  return (
    <div class="stack alone">
      <h1>This server is private</h1>
      <Panel title="Its results need a token">
        <TokenForm wanted="read" />
      </Panel>
    </div>
  );
}
