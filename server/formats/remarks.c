#include "server/formats/remarks.h"

#include "core/base/buf.h"

void ww_remark(ww_remarks *remarks, const char *format, ...)
{
    ww_buf text = {0};
    va_list args;

    va_start(args, format);
    ww_buf_vprintf(&text, format, args);
    va_end(args);
    if (!json_object_get(remarks->said, ww_buf_text(&text))) {
        json_object_set_new_nocheck(remarks->said, ww_buf_text(&text), json_true());
        remarks->say("%s", ww_buf_text(&text));
    }
    ww_buf_free(&text);
}
