/* Records the compiler's diagnostics. */
#include "lang/compiler.h"

#include <string.h>

/* A file that is no script at all would otherwise draw a message for each word. */
enum { MAX_DIAGNOSTICS = 1000 };

static const struct {
    const char *name;
    ets_severity severity;
} codes[] = {
#define CODE(id, name, severity, ...) {name, ETS_##severity},
#include "lang/errors.def"
#undef CODE
};

bool ets_is_flooded(const ets_compiler *compiler) {
    return compiler->diagnostics.count > MAX_DIAGNOSTICS;
}

static void set_problem(ets_compiler *compiler, ets_diagnostic *diagnostic, const char *problem) {
    diagnostic->problem = problem;
    diagnostic->message =
        ets_arena_format(compiler->arena, "%s%s", problem,
                         ets_failure_text(ets_failure_at(diagnostic->when), true, true));
}

int ets_report(ets_compiler *compiler, ets_code code, ets_when when, int block, ets_span span,
               const char *format, ...) {
    if (ets_is_flooded(compiler)) {
        return MAX_DIAGNOSTICS;
    }
    if (!ETS_MAKE_ROOM(compiler->arena, compiler->diagnostics)) {
        return ETS_NONE;
    }
    int index = compiler->diagnostics.count++;
    code = index == MAX_DIAGNOSTICS ? ETS_CODE_TOO_MANY_ERRORS : code;
    ets_diagnostic *diagnostic = &compiler->diagnostics.items[index];
    *diagnostic = (ets_diagnostic){codes[code].name, codes[code].severity, when, block, span};
    va_list arguments;
    va_start(arguments, format);
    set_problem(compiler, diagnostic,
                index == MAX_DIAGNOSTICS
                    ? "there are more than 1,000 errors, and the rest are not shown"
                    : ets_arena_vformat(compiler->arena, format, arguments));
    va_end(arguments);
    return index;
}

ets_diagnostic *ets_reported(ets_compiler *compiler, int diagnostic) {
    if (diagnostic == ETS_NONE || diagnostic == MAX_DIAGNOSTICS) {
        compiler->spare = (ets_diagnostic){.problem = ""};
        return &compiler->spare;
    }
    return &compiler->diagnostics.items[diagnostic];
}

/* Not a mark that was meant to start a comment, a word of prose such as "kills", or "nequal". */
static bool is_slip_of_a_finger(const char *written, const char *meant) {
    size_t length = strlen(written);
    size_t same = 0;
    while (written[same] && ets_lower(written[same]) == ets_lower(meant[same])) {
        same++;
    }
    int extra = length > strlen(meant) ? ets_lower(written[same]) : 0;
    bool is_a_word = strspn(written, "abcdefghijklmnopqrstuvwxyz0123456789_") == length;
    bool is_doubled = extra && same > 0 && extra == written[same - 1];
    return is_a_word &&
           (is_doubled || (!(extra == 's' && same + 1 == length) &&
                           !(extra == 'n' && (same == 0 || written[same - 1] == '_'))));
}

void ets_suggest(ets_compiler *compiler, int diagnostic, ets_span span, ets_nearest meant) {
    const char *word = meant.best;
    if (!word || ets_is_flooded(compiler)) {
        return;
    }
    ets_diagnostic *reported = ets_reported(compiler, diagnostic);
    set_problem(
        compiler, reported,
        ets_arena_format(compiler->arena, "%s (" ETS_SUGGESTION ")", reported->problem, word));
    reported->fix = word;
    reported->fix_span = span;
    reported->fix_is_sure = meant.distance == 0 || (meant.distance == 1 && !meant.has_rival &&
                                                    is_slip_of_a_finger(meant.word, word));
}
