// The command that measures results again, with the two parts of it that only the reader knows.
import { useState } from "preact/hooks";
import type { Change, Pair, State } from "../api/types";
import { useSession } from "../session";
import { recall, remember } from "../storage";
import { type Recipe, recipeFor, usualBuild } from "../text/reproduce";
import { commandLine } from "../text/shell";
import { serverUrl } from "../view";
import { Commands, Panel } from "./basics";

/** The browser remembers what is typed, under `name`. Left empty, it stands for `usual`. */
function useField(label: string, name: string, usual: string) {
  const [typed, setTyped] = useState<{ name: string; text: string }>();
  const text = typed?.name === name ? typed.text : (recall("localStorage", name) ?? usual);
  const onInput = (event: Event) => {
    const { value } = event.currentTarget as HTMLInputElement;
    remember("localStorage", name, value || undefined);
    setTyped({ name, text: value });
  };
  const field = (
    <label class="field">
      <span>{label}</span>
      <input value={text} placeholder={usual} spellcheck={false} onInput={onInput} />
    </label>
  );
  return [text.trim() || usual, field] as const;
}

function caveats({ guessed, oldOptions, options, words }: Recipe): string[] {
  const listed = (all: string[]) => commandLine(...all) || "none";
  const outside = words.filter((word) => /^(--[^=]*=)?\//.test(word));
  return [
    guessed && "The run does not say where your build puts the program, so check its path.",
    oldOptions &&
      `The options were ${listed(oldOptions)} before and ${listed(options)} after. ` +
        "That may be the cause, and the command cannot show it, since it uses the newer ones.",
    outside.length > 0 && `Every commit gets the same ${outside.join(" and ")}.`,
  ].filter((text) => typeof text === "string");
}

export function Reproduce({ state, pair, change }: { state: State; pair: Pair; change?: Change }) {
  const { server } = useSession();
  const recipe = recipeFor(state, pair, serverUrl(), change);
  const [build, buildField] = useField("Build command", "build", usualBuild);
  const [program, programField] = useField(
    "Benchmark program, from the top of the checkout",
    `program ${recipe.program}`,
    recipe.program,
  );
  return (
    <Panel title="Reproduce">
      <p>{recipe.explanation} Run it in a checkout, on this model of device.</p>
      <Commands text={recipe.command(build, program)} />
      {caveats(recipe).map((text) => (
        <p key={text} class="hint">
          {text}
        </p>
      ))}
      {change && server.private && <p class="hint">It needs the token in $WARPWATCH_TOKEN.</p>}
      <details open={recipe.guessed}>
        <summary>Set the build command and the program</summary>
        <div class="stack">
          {buildField}
          {programField}
        </div>
      </details>
    </Panel>
  );
}
