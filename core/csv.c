#include "core/csv.h"

#include <math.h>
#include <string.h>

#include "core/json.h"
#include "core/text.h"

static bool is_formula(const char *text)
{
    char first = text[strspn(text, " ")];
    double number;

    return first && strchr("=+-@\t\r\n", first) && !ww_parse_real(text, &number);
}

void ww_csv_text(const char *text, ww_buf *out)
{
    text = text ? text : "";
    /* Semicolons and tabs separate cells in some locales. */
    const char *quote = strpbrk(text, ",;\t\"\r\n") ? "\"" : "";

    ww_buf_printf(out, "%s%s", quote, is_formula(text) ? "'" : "");
    for (; *text; text++)
        ww_buf_add(out, *text == '"' ? "\"\"" : text, *text == '"' ? 2 : 1);
    ww_buf_printf(out, "%s,", quote);
}

void ww_csv_number(double value, ww_buf *out)
{
    if (isfinite(value))
        ww_json_print_number(value, out);
    ww_buf_puts(out, ",");
}

void ww_csv_end_row(ww_buf *out)
{
    out->data[out->size - 1] = '\n';
}
