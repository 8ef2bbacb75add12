/* Google Benchmark prints each row of its JSON as that benchmark ends. So the program's own output
 * can stand between the rows, and a crash leaves the document unclosed. The rows are valid JSON
 * objects all the same, and are parsed one by one. */
#ifndef WW_SERVER_FORMATS_GBENCH_OUTPUT_H
#define WW_SERVER_FORMATS_GBENCH_OUTPUT_H

#include "server/formats/importer.h"

/* The format's ww_importer.read_text. */
int ww_gbench_read_output(const char *text, ww_result_file *file, ww_err *err);

#endif
