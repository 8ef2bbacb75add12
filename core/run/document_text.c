/* Lays run documents out as the text of a file. */
#include "core/base/json.h"
#include "core/run/document.h"

/* One line for each result: short enough to read and to diff, without a line for every sample. */
void ww_run_print(const ww_run *run, ww_buf *out)
{
    ww_run head = *run;
    const char *key;
    json_t *value;

    head.results.count = 0;
    head.machine_code = NULL; /* it is long, so it goes last */
    json_t *document = ww_run_to_json(&head);
    json_object_del(document, "results");
    ww_buf_puts(out, "{");
    json_object_foreach (document, key, value) {
        json_t *name = json_string(key);

        ww_json_print(name, 0, out);
        ww_buf_puts(out, ": ");
        ww_json_print_readable(value, out);
        ww_buf_puts(out, ",\n ");
        json_decref(name);
    }
    ww_buf_puts(out, "\"results\": [");
    for (size_t i = 0; i < run->results.count; i++) {
        json_t *result = ww_result_to_json(&run->results.at[i]);

        ww_buf_puts(out, i ? ",\n  " : "\n  ");
        ww_json_print_readable(result, out);
        json_decref(result);
    }
    ww_buf_puts(out, "]");
    if (run->machine_code) {
        ww_buf_puts(out, ",\n \"machine_code\": ");
        ww_json_print(run->machine_code, 0, out);
    }
    ww_buf_puts(out, "}");
    json_decref(document);
}

void ww_runs_print(const ww_runs *runs, ww_buf *out)
{
    ww_buf_puts(out, runs->count == 1 ? "" : "[");
    for (size_t i = 0; i < runs->count; i++) {
        ww_buf_puts(out, i ? ",\n" : "");
        ww_run_print(&runs->at[i], out);
    }
    ww_buf_puts(out, runs->count == 1 ? "\n" : "]\n");
}
