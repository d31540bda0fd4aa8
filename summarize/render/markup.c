#include "summarize/render/markup.h"

void markup_add_text(Text *out, Str text) {
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    text = without_log_commands(out->arena, printable(out->arena, text));
    for (size_t i = 0; i < text.len; i++) {
        const char *found = strchr(special, text.data[i]);
        text_add(out, found ? str(entities[found - special]) : (Str){text.data + i, 1});
    }
}
