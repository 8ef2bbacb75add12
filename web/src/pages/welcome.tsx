// What stands in for the pages: while the database is empty, or the token is missing.
import { Commands, Panel } from "../parts/basics";
import { TokenForm } from "../parts/token";
import { useTitle } from "../session";
import { serverUrl } from "../view";

export function Empty() {
  useTitle("No results yet");
  const url = serverUrl();
  return (
    <div class="stack alone">
      <h1>No results yet</h1>
      <p class="muted">Fill the database in any of these ways, and come back to this tab.</p>
      <Panel title="Measure this machine">
        <p>In the folder of the database:</p>
        <Commands text="warpwatch-bench --quick" />
      </Panel>
      <Panel title="Import what you have">
        <p>Files of nvbench and Google Benchmark are recognised by their content:</p>
        <Commands text="warpwatch import --commit HEAD results.json" />
      </Panel>
      <Panel title="Push from another machine">
        <p>With the server's token in $WARPWATCH_TOKEN:</p>
        <Commands text={`warpwatch-bench --json run.json\nwarpwatch push --url ${url} run.json`} />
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
