// A text area over a coloured copy of its text.
import type { RefObject } from "preact";

const keywords =
  "all and as asc between by case cast cross desc distinct else end except exists filter from glob " +
  "group having in inner intersect is join left like limit materialized not null offset on or order over " +
  "partition recursive select then union using values when where window with";
const tokens = new RegExp(
  `(--.*|'[^']*'?|"[^"]*"?|\\b(?:${keywords.replaceAll(" ", "|")})\\b)`,
  "i",
);

function classOf(token: string): string | undefined {
  if (token.startsWith("--")) return "comment";
  return token.startsWith("'") ? "string" : token.startsWith('"') ? undefined : "keyword";
}

interface Props {
  area: RefObject<HTMLTextAreaElement | null>;
  text: string;
  onInput: (text: string) => void;
  onRun: () => void;
}

export function SqlEditor({ area, text, onInput, onRun }: Props) {
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    onRun();
  };
  // Splitting at a group leaves its matches at the odd places.
  const pieces = text
    .split(tokens)
    .map((piece, index) => (index % 2 ? <span class={classOf(piece)}>{piece}</span> : piece));
  return (
    <div class="editor">
      <pre aria-hidden="true">{[...pieces, "\n"]}</pre>
      <textarea
        ref={area}
        aria-label="SQL"
        value={text}
        spellcheck={false}
        autocapitalize="off"
        onInput={(event) => onInput(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
    </div>
  );
}
