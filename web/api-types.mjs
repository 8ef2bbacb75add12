// Writes generated/api.d.ts, the types of the requests and answers in docs/openapi.json.
// Only the type checker reads that file, so bundling the dashboard does not need it.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { compile } from "json-schema-to-typescript";

const { paths, components } = JSON.parse(await readFile("../docs/openapi.json", "utf8"));
const prefix = "/api/v1/";

const objectOf = (entries, required = entries.map(([name]) => name)) => ({
  type: "object",
  properties: Object.fromEntries(entries),
  required,
});
const schemaOf = (message) => message.content["application/json"].schema;

/** What a client sends: the body, or else the parameters of the URL. */
function inputOf({ requestBody, parameters = [] }) {
  if (requestBody) return schemaOf(requestBody);
  const all = parameters.map((one) => components.parameters[one.$ref?.split("/").pop()] ?? one);
  return objectOf(
    all.map(({ name, schema }) => [name, schema]),
    all.filter(({ required }) => required).map(({ name }) => name),
  );
}

function routesOf(method) {
  const routes = Object.entries(paths).filter(
    ([path, by]) => path.startsWith(prefix) && by[method],
  );
  return objectOf(
    routes.map(([path, { [method]: operation }]) => [
      path.slice(prefix.length),
      objectOf([
        ["input", inputOf(operation)],
        ["answer", schemaOf(operation.responses[200])],
      ]),
    ]),
  );
}

const api = objectOf(["get", "post"].map((method) => [method, routesOf(method)]));
const types = await compile({ ...api, components }, "Api", {
  additionalProperties: false,
  bannerComment: "// Generated from docs/openapi.json by api-types.mjs.",
});
await mkdir("generated", { recursive: true });
await writeFile("generated/api.d.ts", types);
