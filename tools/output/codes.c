#include "tools/output/reference.h"

static const ets_code_help tool_codes[] = {
#define CODE(name, severity, summary, explanation) {name, ETS_##severity, summary, explanation},
#include "tools/output/tool_codes.def"
#undef CODE
};

const ets_code_help *code_at(size_t index) {
    if (ets_code_at(index)) {
        return ets_code_at(index);
    }
    size_t in_library = 0;
    while (ets_code_at(in_library)) {
        in_library++;
    }
    return index - in_library < COUNT_OF(tool_codes) ? &tool_codes[index - in_library] : NULL;
}
