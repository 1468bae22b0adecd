/* Records the compiler's diagnostics. */
#include "lang/compiler.h"

#include <string.h>

/* A file that is no script at all would otherwise draw a message for each word. */
enum { MOST_DIAGNOSTICS = 1000 };

static const struct {
    const char *name;
    ets_severity severity;
} codes[] = {
#define CODE(id, name, severity, ...) {name, ETS_##severity},
#include "lang/errors.def"
#undef CODE
};

bool ets_is_flooded(const ets_compiler *compiler) {
    return compiler->diagnostics.count > MOST_DIAGNOSTICS;
}

int ets_report(ets_compiler *compiler, ets_code code, ets_when when, int block, ets_span span,
               const char *format, ...) {
    if (ets_is_flooded(compiler)) {
        return MOST_DIAGNOSTICS;
    }
    if (!ETS_MAKE_ROOM(compiler->arena, compiler->diagnostics)) {
        return ETS_NONE;
    }
    int index = compiler->diagnostics.count++;
    code = index == MOST_DIAGNOSTICS ? ETS_CODE_TOO_MANY_ERRORS : code;
    va_list arguments;
    va_start(arguments, format);
    compiler->diagnostics.items[index] = (ets_diagnostic){
        .code = codes[code].name,
        .severity = codes[code].severity,
        .when = when,
        .block = block,
        .span = span,
        .message = index == MOST_DIAGNOSTICS
                       ? "there are over 1,000 errors, and the rest are not listed"
                       : ets_arena_vformat(compiler->arena, format, arguments),
    };
    va_end(arguments);
    return index;
}

ets_diagnostic *ets_reported(ets_compiler *compiler, int diagnostic) {
    if (diagnostic == ETS_NONE || diagnostic == MOST_DIAGNOSTICS) {
        compiler->spare = (ets_diagnostic){.message = ""};
        return &compiler->spare;
    }
    return &compiler->diagnostics.items[diagnostic];
}

const char *ets_with_aside(ets_arena *arena, const char *message, const char *aside) {
    const char *consequence = strstr(message, ", so ");
    consequence = consequence ? consequence : strstr(message, "; ");
    int length = (int)(consequence ? (size_t)(consequence - message) : strlen(message));
    return ets_arena_format(arena, "%.*s (%s)%s", length, message, aside, message + length);
}

const char *ets_with_suggestion(ets_arena *arena, const char *message, const char *word) {
    return ets_with_aside(arena, message, ets_arena_format(arena, "did you mean '%s'?", word));
}

void ets_suggest(ets_compiler *compiler, int diagnostic, ets_span span, const char *word) {
    if (!word || ets_is_flooded(compiler)) {
        return;
    }
    ets_diagnostic *reported = ets_reported(compiler, diagnostic);
    reported->message = ets_with_suggestion(compiler->arena, reported->message, word);
    reported->fix = word;
    reported->fix_span = span;
}
