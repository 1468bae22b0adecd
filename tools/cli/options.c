/* Reads the values of the options on a parsed command line. */
#include "tools/base/threads.h"
#include "tools/base/times.h"
#include "tools/cli/cli.h"

#include <math.h>

#include <errno.h>
#include <inttypes.h>

enum { MAX_THREADS = 256 };

exit_status complain(const char *format, ...) {
    SCOPED text_buffer message = {0};
    TEXT_ADD_FORMATTED(&message, format);
    fail(sink_errors(), "%s", message.bytes);
    return STATUS_UNUSABLE;
}

static const given_option *last_given(const invocation *call, option_id id) {
    for (size_t i = call->options.count; i-- > 0;) {
        if (call->options.items[i].id == id) {
            return &call->options.items[i];
        }
    }
    return NULL;
}

bool option_given(const invocation *call, option_id id) {
    return last_given(call, id) != NULL;
}

const char *option_text(const invocation *call, option_id id) {
    const given_option *option = last_given(call, id);
    return option ? option->value : NULL;
}

bool option_number(const invocation *call, option_id id, int64_t least, int64_t most,
                   int64_t *value) {
    const char *text = option_text(call, id);
    if (!text) {
        return true;
    }
    char *end = NULL;
    errno = 0;
    int64_t number = strtoll(text, &end, 10);
    if (errno || end == text || *end || number < least || number > most) {
        return fail(sink_errors(),
                    "--%s takes a whole number from %" PRId64 " to %" PRId64 ", not `%s`",
                    option_at(id)->name, least, most, text);
    }
    *value = number;
    return true;
}

bool option_time(const invocation *call, option_id id, int32_t *ms) {
    const char *text = option_text(call, id);
    if (text && !parse_time(text, strlen(text), ms)) {
        return fail(sink_errors(), "--%s takes a time such as " TIME_FORMS ", not `%s`",
                    option_at(id)->name, text);
    }
    return true;
}

bool option_threads(const invocation *call, int *count) {
    int64_t threads = processor_count() < MAX_THREADS ? processor_count() : MAX_THREADS;
    bool usable = option_number(call, OPTION_THREADS, 1, MAX_THREADS, &threads);
    *count = (int)threads;
    return usable;
}

bool is_named_like_a_script(const char *operand) {
    return has_suffix(operand, ".script") || has_suffix(operand, ".pk3");
}

static bool read_assignment(round_setup *setup, const char *assignment) {
    const char *equals = strchr(assignment, '=');
    if (!equals || equals == assignment) {
        return false;
    }
    SCOPED char *name = copy_bytes(assignment, (size_t)(equals - assignment));
    setup_add_cvar(setup, name, equals + 1);
    return true;
}

static bool read_option(round_setup *setup, given_option option) {
    switch (option.id) {
    case OPTION_MAP:
        setup_replace(&setup->map, option.value);
        return true;
    case OPTION_NO_MAP:
        setup->no_map = true;
        return true;
    case OPTION_MAP_NAME:
        setup_replace(&setup->map_name, option.value);
        return true;
    case OPTION_CONFIG:
        LIST_ADD(setup->configs, copy_text(option.value));
        return true;
    case OPTION_ACTIONS:
        setup_replace(&setup->actions, option.value);
        return true;
    case OPTION_HOME:
        setup_replace(&setup->home, option.value);
        return true;
    case OPTION_MOD:
        setup_replace(&setup->mod, option.value);
        return true;
    case OPTION_WINDOWS:
        setup->is_on_windows = true;
        return true;
    case OPTION_SET:
        return read_assignment(setup, option.value);
    case OPTION_DIALECT:
        return setup_read_dialect(setup, option.value);
    case OPTION_RANDOM:
        return setup_read_random(setup, option.value);
    default:
        return true;
    }
}

static bool read_form(const invocation *call, output_form *form) {
    static const char *const names[] = {[FORM_TEXT] = "text",
                                        [FORM_LINE] = "line",
                                        [FORM_JSON] = "json",
                                        [FORM_SARIF] = "sarif",
                                        [FORM_MARKDOWN] = "markdown"};
    bool compares = same_name(call->command->name, "diff");
    const char *asked = option_text(call, OPTION_FORMAT);
    bool json = option_given(call, OPTION_JSON);
    for (*form = 0; *form < COUNT_OF(names); ++*form) {
        bool is_offered =
            compares ? *form != FORM_LINE && *form != FORM_SARIF : *form != FORM_MARKDOWN;
        if (is_offered && same_name(names[*form], asked ? asked : json ? "json" : "text")) {
            return !json || *form == FORM_JSON ||
                   fail(sink_errors(), "--json and --format %s cannot be used together; remove one",
                        asked);
        }
    }
    return fail(sink_errors(), "--format takes %s, not `%s`",
                compares ? "text|json|markdown" : "text|line|json|sarif", asked);
}

bool read_shared_options(invocation *call, sink_options *output) {
    if (option_given(call, OPTION_MAP) && option_given(call, OPTION_NO_MAP)) {
        return fail(sink_errors(), "--map and --no-map cannot be used together; remove one");
    }
    for (size_t i = 0; i < call->options.count; i++) {
        given_option option = call->options.items[i];
        if (!read_option(&call->setup, option)) {
            return fail(sink_errors(), "--%s takes %s, not `%s`", option_at(option.id)->name,
                        option_at(option.id)->value, option.value);
        }
    }
    output->junit_path = option_text(call, OPTION_JUNIT);
    output->page_path = option_text(call, OPTION_REPORT);
    output->log_path =
        option_text(call, option_given(call, OPTION_SAVE) ? OPTION_SAVE : OPTION_OUTPUT);
    return read_form(call, &output->form);
}

enum { DEFAULT_SECONDS = 30, DEFAULT_MEGABYTES = 700 };

static bool read_seconds(const invocation *call, double *seconds) {
    const char *text = option_text(call, OPTION_MAX_SECONDS);
    char *end = NULL;
    *seconds = text ? strtod(text, &end) : DEFAULT_SECONDS;
    if (text && (end == text || *end || !isfinite(*seconds) || *seconds < 0)) {
        return fail(sink_errors(),
                    "--max-seconds takes a number of seconds, such as 10 or 0.5, not `%s`", text);
    }
    return true;
}

bool option_search_limits(const invocation *call, search_limits *limits, int *threads) {
    double seconds = 0;
    int64_t megabytes = DEFAULT_MEGABYTES;
    if (!read_seconds(call, &seconds) ||
        !option_number(call, OPTION_MAX_MEMORY, 1, 100000, &megabytes) ||
        !option_threads(call, threads)) {
        return false;
    }
    *limits = (search_limits){seconds, MEGABYTES(megabytes)};
    return true;
}
