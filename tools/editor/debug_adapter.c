#include "tools/editor/debug_adapter.h"

#include "tools/base/times.h"
#include "tools/base/words.h"
#include "tools/story/story.h"

enum { MOST_LINES_OF_STORY = 100 /* for one move */ };

/* ---- Events --------------------------------------------------------------------------------- */

static void send_event(debug_adapter *self, const char *name, json_t *body) {
    json_array_append_new(self->events,
                          json_pack("{ss ss so*}", "type", "event", "event", name, "body", body));
}

static void send_output(debug_adapter *self, const char *text) {
    if (text && *text) {
        SCOPED text_buffer plain = {0};
        for (const char *at = text; *at; at++) { /* a console takes the codes of a terminal */
            text_add_bytes(&plain, (unsigned char)*at < ' ' && *at != '\n' ? " " : at, 1);
        }
        send_event(self, "output",
                   json_pack("{ss so}", "category", "stdout", "output", json_text(plain.bytes)));
    }
}

static bool add_news(const debugger *session, int entry, text_buffer *text) {
    const journal_entry *each = entry_of(&session->book, entry);
    SCOPED text_buffer line = {0};
    if (each->kind == ENTRY_OF_STEP && each->step && each->step->kind != STEP_ESCORT) {
        text_add(&line, "> ");
        log_add_step(&line, each->step);
    } else if (each->kind == ENTRY_OF_PROBLEM) {
        const noted_problem *problem = FIND(known, session->problems, known->entry == entry);
        text_printf(&line, "! log line %d: %s", each->step->line, problem ? problem->message : "");
    } else if (each->kind == ETS_NOTICE_ANNOUNCE && each->statement != ETS_NONE) {
        text_add(&line, "  ");
        add_statement(&line, session->loaded.script, each->statement);
    }
    if (line.length > 0) {
        text_printf(text, "%9s %s\n", format_exact_time(each->ms).text, line.bytes);
    }
    return line.length > 0;
}

static void send_story_since(debug_adapter *self, int entry) {
    SCOPED text_buffer text = {0};
    int lines = 0;
    while (++entry <= self->session.cursor && entry < end_of_round(&self->session) &&
           lines < MOST_LINES_OF_STORY) {
        lines += add_news(&self->session, entry, &text);
    }
    text_add(&text, lines == MOST_LINES_OF_STORY ? "...\n" : "");
    send_output(self, text.bytes);
}

static void send_stop(debug_adapter *self) {
    static const char *const reasons[] = {
        [AFTER_STEP] = "step",          [AT_BREAKPOINT] = "breakpoint",
        [AT_ACCUM] = "data breakpoint", [AT_DISCARD] = "exception",
        [AT_PROBLEM] = "exception",     [AT_FAULT] = "exception",
        [AT_START] = "entry",           [AT_END] = "pause"};
    SCOPED char *words = describe_stop(self);
    self->frames.count = 0;
    send_event(self, "stopped",
               json_pack("{ss si sb so so}", "reason", reasons[self->last_stop], "threadId",
                         ROUND_THREAD, "allThreadsStopped", true, "description", json_text(words),
                         "text", json_text(words)));
}

static void move(debug_adapter *self, motion_kind how, int thread) {
    debugger *session = &self->session;
    int before = session->cursor;
    bool has_seen_end = before == end_of_round(session) && self->last_stop == AT_END;
    int entity = thread >= FIRST_WAITING_THREAD ? thread - FIRST_WAITING_THREAD : ETS_NONE;
    self->last_stop =
        move_cursor(session, how, entity, self->never_stops ? &(breakpoint_set){0} : &self->breaks);
    send_story_since(self, before);
    if (session->cursor == end_of_round(session) && before != session->cursor) {
        SCOPED text_buffer result = {0};
        story_tell_result(session->loaded.script, &session->result, &result);
        const ets_fault *fault = ets_vm_fault(session->round.vm);
        if (fault) {
            text_printf(&result, "  %s\n", fault->message);
        }
        send_output(self, result.bytes);
    }
    if (self->last_stop != AT_END || (self->stops_at_end && !has_seen_end)) {
        send_stop(self);
        return;
    }
    bool has_failed = (ets_vm_fault(session->round.vm) && !session->result.fault_expected) ||
                      session->result.problems[PROBLEM_EXPECTATION] > 0;
    send_event(self, "exited", json_pack("{si}", "exitCode", has_failed));
    send_event(self, "terminated", NULL);
}

/* ---- Breakpoints ---------------------------------------------------------------------------- */

static char *path_at(const debug_adapter *self, const json_t *object, const char *key) {
    const char *text = text_at(object, key);
    char *path = text && self->wants_uris ? path_of_uri(text) : NULL;
    return path ? path : copy_text(text);
}

/* A script in a package has no path. */
static bool is_the_script(const debug_adapter *self, const char *path) {
    SCOPED char *own = path_made_absolute(self->session.loaded.script_file);
    SCOPED char *other = path ? path_made_absolute(path) : NULL;
    return !path || same_name(own, other);
}

static void take_line_breakpoints(debug_adapter *self) {
    const source_breakpoints *own = FIND(each, self->sources, is_the_script(self, each->path));
    memset(&self->breaks.lines, 0, sizeof self->breaks.lines);
    if (own) {
        self->breaks.lines = own->points.lines;
    }
    forget_hits(&self->session);
}

static json_t *judge_breakpoint(debug_adapter *self, debugger *in, const line_breakpoint *point) {
    int statement = in ? statement_for_breakpoint(in->loaded.script, point->line) : ETS_NONE;
    SCOPED text_buffer error = {0};
    bool is_usable = statement != ETS_NONE;
    text_add(&error, !in ? "this is not the script of the round" : "no line of a handler is here");
    if (is_usable && point->condition) {
        const ets_tree *tree = in->loaded.tree;
        SCOPED_BY(conditions_free) condition_set set = conditions_copy(&in->definitions);
        is_usable = read_own_condition(in, &set, point->condition,
                                       tree->handlers[tree->statements[statement].handler].block,
                                       text_clear(&error)) != ETS_NONE;
    }
    int line = statement == ETS_NONE ? point->line : statement_line(in->loaded.script, statement);
    return json_pack("{sb si so*}", "verified", is_usable, "line", line - self->counts_lines_from_0,
                     "message", is_usable ? NULL : json_text(error.bytes));
}

static source_breakpoints *breakpoints_of(debug_adapter *self, char *path) {
    source_breakpoints *known = FIND(
        each, self->sources, each->path && path ? same_name(each->path, path) : each->path == path);
    if (known) {
        free(path);
        forget_line_breakpoints(&known->points);
        return known;
    }
    LIST_ADD(self->sources, (source_breakpoints){path});
    return &self->sources.items[self->sources.count - 1];
}

/* Before the launch, the file is loaded just to judge them. */
static json_t *set_breakpoints(debug_adapter *self, const json_t *arguments) {
    const json_t *file = json_object_get(arguments, "source");
    const json_t *points = json_object_get(arguments, "breakpoints");
    source_breakpoints *own = breakpoints_of(
        self, integer_at(file, "sourceReference") ? NULL : path_at(self, file, "path"));
    for (size_t i = 0; i < json_array_size(points); i++) {
        const json_t *point = json_array_get(points, i);
        LIST_ADD(own->points.lines,
                 (line_breakpoint){integer_at(point, "line") + self->counts_lines_from_0,
                                   copy_text(text_at(point, "condition"))});
    }
    SCOPED_BY(debugger_close) debugger early = {0};
    debugger *in = self->is_launched && is_the_script(self, own->path) ? &self->session : NULL;
    if (self->is_launched) {
        take_line_breakpoints(self);
    } else if (own->path && own->points.lines.count > 0) {
        SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
        round_setup setup = *self->options;
        setup.script = own->path;
        in = debugger_open(&early, &setup, NULL, NULL, &errors) ? &early : NULL;
    }
    return json_pack("{so}", "breakpoints",
                     JSON_EACH(each, own->points.lines, judge_breakpoint(self, in, each)));
}

static json_t *set_data_breakpoints(debug_adapter *self, const json_t *arguments) {
    const json_t *points = json_object_get(arguments, "breakpoints");
    json_t *answers = json_array();
    self->breaks.accums.count = 0;
    for (size_t i = 0; i < json_array_size(points); i++) {
        accum_breakpoint point;
        bool is_read = read_data_id(text_at(json_array_get(points, i), "dataId"), &point);
        if (is_read) {
            LIST_ADD(self->breaks.accums, point);
        }
        json_add(answers, "{sb}", "verified", is_read);
    }
    return json_pack("{so}", "breakpoints", answers);
}

static json_t *set_exception_breakpoints(debug_adapter *self, const json_t *arguments) {
    const json_t *filters = json_object_get(arguments, "filters");
    self->breaks.on_discard = self->breaks.on_fault = self->breaks.on_problem = false;
    for (size_t i = 0; i < json_array_size(filters); i++) {
        const char *name = json_string_value(json_array_get(filters, i));
        self->breaks.on_discard |= same_name(name, "discard");
        self->breaks.on_fault |= same_name(name, "fatal");
        self->breaks.on_problem |= same_name(name, "expectation");
    }
    return NULL;
}

/* ---- Starting ------------------------------------------------------------------------------- */

static json_t *initialize(debug_adapter *self, const json_t *arguments) {
    self->counts_lines_from_0 = json_is_false(json_object_get(arguments, "linesStartAt1"));
    self->counts_columns_from_0 = json_is_false(json_object_get(arguments, "columnsStartAt1"));
    self->wants_uris = same_name(text_at(arguments, "pathFormat"), "uri");
    self->breaks.on_fault = true;
    send_event(self, "initialized", NULL);
    return json_pack("{sb sb sb sb sb sb s[{ss ss sb} {ss ss sb} {ss ss sb}]}",
                     "supportsConfigurationDoneRequest", true, "supportsConditionalBreakpoints",
                     true, "supportsDataBreakpoints", true, "supportsStepBack", true,
                     "supportsExceptionInfoRequest", true, "supportsDelayedStackTraceLoading", true,
                     "exceptionBreakpointFilters", "filter", "fatal", "label",
                     "Errors that stop the server", "default", true, "filter", "discard", "label",
                     "Discarded handlers", "default", false, "filter", "expectation", "label",
                     "Failed expectations and refused plays", "default", true);
}

static void begin_if_ready(debug_adapter *self) {
    if (!self->is_launched || !self->is_configured || self->has_begun) {
        return;
    }
    self->has_begun = true;
    move(self, self->stops_on_entry ? RUN_BACK : RUN_ON, ROUND_THREAD);
}

static json_t *launch(debug_adapter *self, const json_t *arguments) {
    SCOPED_BY(setup_free) round_setup setup = {0};
    SCOPED char *script = path_at(self, arguments, "script");
    SCOPED char *map = path_at(self, arguments, "map");
    SCOPED char *events = path_at(self, arguments, "events");
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    if (self->is_launched || (!script && !events) || same_name(script, "-") ||
        same_name(events, "-") || same_name(map, "-")) {
        text_add(&self->refusal, self->is_launched
                                     ? "a round is launched already"
                                     : "give the paths of `script`, of `events`, or of both");
        return NULL;
    }
    setup_override(&setup, self->options);
    setup_override(&setup, &(round_setup){.script = script, .map = map});
    self->is_launched =
        debugger_open(&self->session, &setup, events, text_at(arguments, "case"), &errors);
    if (!self->is_launched) {
        SCOPED char *cause = diagnostic_as_line(errors.items);
        text_add(&self->refusal, cause);
        debugger_close(&self->session);
        return NULL;
    }
    self->never_stops = json_is_true(json_object_get(arguments, "noDebug"));
    self->stops_on_entry =
        json_is_true(json_object_get(arguments, "stopOnEntry")) && !self->never_stops;
    self->stops_at_end =
        json_is_true(json_object_get(arguments, "stopAtEnd")) && !self->never_stops;
    take_line_breakpoints(self);
    begin_if_ready(self);
    return NULL;
}

static json_t *end_configuration(debug_adapter *self, const json_t *arguments) {
    (void)arguments;
    self->is_configured = true;
    begin_if_ready(self);
    return NULL;
}

static json_t *describe_exception(debug_adapter *self, const json_t *arguments) {
    (void)arguments;
    const ets_fault *fault =
        self->last_stop == AT_FAULT ? ets_vm_fault(self->session.round.vm) : NULL;
    return json_pack("{ss so ss}", "exceptionId",
                     fault                           ? fault->code
                     : self->last_stop == AT_DISCARD ? "discard"
                                                     : "event log",
                     "description", json_taken(describe_stop(self)), "breakMode", "always");
}

/* ---- Requests ------------------------------------------------------------------------------- */

static const struct request {
    const char *command;
    json_t *(*answer)(debug_adapter *self,
                      const json_t *arguments); /* or NULL, if there is nothing to do */
    bool needs_round;
} requests[] = {
    {"initialize", initialize},
    {"launch", launch},
    {"setBreakpoints", set_breakpoints},
    {"setDataBreakpoints", set_data_breakpoints},
    {"setExceptionBreakpoints", set_exception_breakpoints},
    {"configurationDone", end_configuration},
    {"threads", list_threads},
    {"pause"},
    {"disconnect"},
    {"stackTrace", list_frames, true},
    {"scopes", list_scopes, true},
    {"variables", list_variables, true},
    {"source", give_source, true},
    {"evaluate", evaluate_text, true},
    {"dataBreakpointInfo", describe_data, true},
    {"exceptionInfo", describe_exception, true},
};

static const char *const motions[] = {
    [STEP_IN] = "stepIn",     [STEP_OVER] = "next",  [STEP_OUT] = "stepOut",
    [STEP_BACK] = "stepBack", [RUN_ON] = "continue", [RUN_BACK] = "reverseContinue"};

static json_t *carry_out(debug_adapter *self, const char *command, const json_t *arguments) {
    const char *const *motion = FIND_ROW(each, motions, strcmp(*each, command) == 0);
    const struct request *row = FIND_ROW(each, requests, strcmp(each->command, command) == 0);
    if (!row && !motion) {
        text_add(&self->refusal, "etscript does not have this request");
    } else if (!self->is_launched && (motion || row->needs_round)) {
        text_add(&self->refusal, "`launch` must come first");
    } else if (motion) {
        move(self, (motion_kind)(motion - motions), integer_at(arguments, "threadId"));
        return motion - motions == RUN_ON ? json_pack("{sb}", "allThreadsContinued", true) : NULL;
    } else if (row->answer) {
        return row->answer(self, arguments);
    }
    return NULL;
}

static void send_message(debug_adapter *self, json_t *message) {
    json_put(message, "{si}", "seq", ++self->messages_sent);
    add_framed(&self->output, message);
}

/* False for `disconnect`. */
static bool serve(debug_adapter *self, const json_t *message) {
    const char *command = text_at(message, "command");
    if (!command || !same_name(text_at(message, "type"), "request")) {
        return true;
    }
    self->events = json_array();
    text_clear(&self->refusal);
    json_t *body = carry_out(self, command, json_object_get(message, "arguments"));
    bool is_refused = self->refusal.length > 0;
    send_message(self,
                 json_pack("{ss si ss sb so* so*}", "type", "response", "request_seq",
                           integer_at(message, "seq"), "command", command, "success", !is_refused,
                           "message", is_refused ? json_text(self->refusal.bytes) : NULL, "body",
                           body ? body : json_object()));
    for (size_t i = 0; i < json_array_size(self->events); i++) {
        send_message(self, json_incref(json_array_get(self->events, i)));
    }
    json_decref(self->events);
    return strcmp(command, "disconnect") != 0;
}

bool adapter_feed(debug_adapter *self, const char *bytes, size_t length) {
    inbox_add(&self->input, bytes, length);
    bool going_on = true;
    json_t *message = NULL;
    while (going_on && inbox_take(&self->input, &message, &self->errors)) {
        going_on = serve(self, message);
        json_decref(message);
    }
    return going_on && self->errors.count == 0;
}

void adapter_free(debug_adapter *self) {
    FOR_EACH (each, self->sources) {
        forget_line_breakpoints(&each->points);
        free(each->points.lines.items);
        free(each->path);
    }
    debugger_close(&self->session);
    diagnostics_free(&self->errors);
    void *lists[] = {self->sources.items, self->breaks.accums.items, self->frames.items,
                     self->output.bytes,  self->input.pending.bytes, self->refusal.bytes};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        free(lists[i]);
    }
}
