/* Google Benchmark writes its JSON by hand, one member to a line, and not all of it parses: console
 * text gets in, a crash leaves it unclosed, strings lack escapes, numbers follow the locale, and a
 * counter may repeat a key. Reading it line by line gets past all of these. */
#ifndef WW_SERVER_FORMATS_GBENCH_SALVAGE_H
#define WW_SERVER_FORMATS_GBENCH_SALVAGE_H

#include "server/formats/importer.h"

/* The format's ww_importer.salvage. */
int ww_gbench_salvage(const char *text, json_t **document, ww_result_file *file, ww_err *err);

#endif
