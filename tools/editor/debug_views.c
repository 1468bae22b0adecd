/* What the editor shows of a round that stands still: threads, frames, variables and watches. */
#include "tools/base/accum_names.h"
#include "tools/base/times.h"
#include "tools/base/words.h"
#include "tools/editor/debug_adapter.h"
#include "tools/story/story.h"
#include "tools/why/why.h"

enum { MOST_FRAMES = 200, SCRIPT_IN_A_PACKAGE = 1 /* its reference */ };

static const ets_vm *view_of(const debug_adapter *self) {
    return self->session.view.vm;
}

static bool is_entity(const debug_adapter *self, int entity) {
    return entity >= 0 && entity < ets_vm_entity_count(view_of(self));
}

static int block_of(const debug_adapter *self, int entity) {
    return is_entity(self, entity) ? ets_vm_entity(view_of(self), entity).block : ETS_NONE;
}

char *describe_stop(const debug_adapter *self) {
    const debugger *session = &self->session;
    const ets_fault *fault = ets_vm_fault(session->round.vm);
    if (session->cursor == end_of_round(session)) {
        SCOPED text_buffer result = {0};
        story_tell_result(session->loaded.script, &session->result, &result);
        return fault ? copy_text(fault->message)
                     : copy_bytes(result.bytes, strcspn(result.bytes, "\n"));
    }
    const journal_entry *stop = entry_of(&session->book, session->cursor);
    const noted_problem *problem = FIND(each, session->problems, each->entry == session->cursor);
    text_buffer text = {0};
    text_printf(&text, "At %s%s", format_exact_time(stop->ms).text,
                stop->kind == ETS_NOTICE_ACTION ? "" : ", ");
    if (problem) {
        text_add(&text, problem->message);
    } else if (stop->kind == ETS_NOTICE_ACCUM) {
        const ets_line_effects *does = effects_at(&session->book, stop->statement);
        text_printf(&text, "%saccum %d has changed from %d to %d", does->is_global ? "global" : "",
                    does->accum, stop->previous, stop->value);
    } else if (stop->kind == ETS_NOTICE_DISCARDED && stop->statement != ETS_NONE) {
        const journal_entry *cause = entry_of(&session->book, stop->cause);
        ets_notice notice = {.entity = stop->entity,
                             .statement = stop->statement,
                             .was_waiting = stop->value,
                             .cause =
                                 cause->kind == ETS_NOTICE_ACTION && cause->entity == stop->entity
                                     ? cause->handler
                                     : ETS_NONE};
        describe_discard(session->loaded.script, view_of(self), &notice, ETS_NONE, &text);
    }
    return text_take(&text);
}

/* ---- Threads and frames --------------------------------------------------------------------- */

json_t *list_threads(debug_adapter *self, const json_t *arguments) {
    (void)arguments;
    json_t *threads = json_array();
    int32_t ms = self->is_launched ? ets_vm_clock(view_of(self)) : 0;
    json_add(threads, "{si so}", "id", ROUND_THREAD, "name",
             json_taken(format_text("The round at %s", format_exact_time(ms).text)));
    for (int entity = 0; self->is_launched && is_entity(self, entity); entity++) {
        int statement = ets_vm_entity(view_of(self), entity).waiting_at;
        SCOPED char *name =
            statement == ETS_NONE ? NULL : handler_name_at(self->session.loaded.script, statement);
        if (name) {
            json_add(
                threads, "{si so}", "id", FIRST_WAITING_THREAD + entity, "name",
                json_taken(format_text("%s, waiting at line %d", name,
                                       statement_line(self->session.loaded.script, statement))));
        }
    }
    return json_pack("{so}", "threads", threads);
}

static json_t *source_of(const debug_adapter *self, const char *file) {
    const char *inside = NULL;
    SCOPED char *on_disk = split_label(file, &inside);
    SCOPED char *path = path_made_absolute(on_disk);
    json_t *described = json_pack("{so}", "name", json_text(path_basename(file)));
    if (inside) {
        json_put(described, "{si}", "sourceReference", SCRIPT_IN_A_PACKAGE);
    } else {
        json_put(described, "{so}", "path",
                 self->wants_uris ? json_taken(uri_of_path(path)) : json_text(path));
    }
    return described;
}

json_t *give_source(debug_adapter *self, const json_t *arguments) {
    (void)arguments;
    return json_pack("{so}", "content", json_text(self->session.loaded.tree->text));
}

/* It takes `name` over. Without a line it has no source. */
static json_t *new_frame(debug_adapter *self, char *name, int entity, source_place place) {
    LIST_ADD(self->frames, entity);
    json_t *frame =
        json_pack("{si so si si}", "id", (int)self->frames.count, "name", json_taken(name), "line",
                  place.line ? place.line - self->counts_lines_from_0 : 0, "column",
                  place.line ? (place.column ? place.column : 1) - self->counts_columns_from_0 : 0);
    if (place.line) {
        json_put(frame, "{so}", "source", source_of(self, place.file));
    }
    return frame;
}

static json_t *frame_of_line(debug_adapter *self, int entity, int statement) {
    const loaded_map *loaded = &self->session.loaded;
    ets_position position =
        ets_script_position(loaded->script, loaded->tree->statements[statement].span.start);
    return new_frame(self, handler_name_at(loaded->script, statement), entity,
                     (source_place){loaded->script_file, position.line, position.column});
}

/* For a moment at which no line runs. */
static json_t *frame_between_lines(debug_adapter *self) {
    const debugger *session = &self->session;
    const journal_entry *stop =
        session->cursor < end_of_round(session) ? entry_of(&session->book, session->cursor) : NULL;
    const ets_fault *fault = stop ? NULL : ets_vm_fault(session->round.vm);
    int statement = stop ? stop->statement : ets_vm_round(session->round.vm).end_statement;
    int manager = ets_vm_find(view_of(self), "game_manager");
    if (statement != ETS_NONE && stop) {
        return frame_of_line(self, stop->entity, statement);
    }
    source_place place = fault ? locate_fault(&session->loaded, fault).place
                         : stop && stop->step
                             ? (source_place){session->log.path, stop->step->line}
                             : (source_place){session->loaded.script_file,
                                              statement_line(session->loaded.script, statement)};
    return new_frame(self, describe_stop(self), manager, place);
}

json_t *list_frames(debug_adapter *self, const json_t *arguments) {
    const debugger *session = &self->session;
    int entity = integer_at(arguments, "threadId") - FIRST_WAITING_THREAD;
    int line = entity >= 0 ? ETS_NONE : line_at_entry(session, session->cursor);
    int waiting_at =
        is_entity(self, entity) ? ets_vm_entity(view_of(self), entity).waiting_at : ETS_NONE;
    json_t *all = json_array();
    if (waiting_at != ETS_NONE || (entity < 0 && line == ETS_NONE)) {
        json_array_append_new(all, entity < 0 ? frame_between_lines(self)
                                              : frame_of_line(self, entity, waiting_at));
    }
    for (; line != ETS_NONE && json_array_size(all) < MOST_FRAMES;
         line = caller_of(session, line)) {
        json_array_append_new(all, frame_of_line(self, entry_of(&session->book, line)->entity,
                                                 entry_of(&session->book, line)->statement));
    }
    int total = (int)json_array_size(all);
    int first = integer_at(arguments, "startFrame");
    int levels = integer_at(arguments, "levels");
    json_t *frames = JSON_RANGE(i, levels > 0 && levels < total ? levels : total,
                                json_incref(json_array_get(all, (size_t)(first + i))));
    json_decref(all);
    return json_pack("{so si}", "stackFrames", frames, "totalFrames", total);
}

/* ---- Variables ------------------------------------------------------------------------------ */

/* A reference is an entity, or ETS_NONE for the round, and one of these. */
enum {
    ITS_ACCUMS = 1,
    ITS_STATE,
    BITS_OF_FIRST_ACCUM,
    PARTS = BITS_OF_FIRST_ACCUM + ETS_ACCUM_COUNT
};

static int reference_to(int entity, int part) {
    return (entity + 1) * PARTS + part;
}

static int entity_of_frame(const debug_adapter *self, const json_t *arguments) {
    size_t number = (size_t)integer_at(arguments, "frameId");
    return number > 0 && number <= self->frames.count ? self->frames.items[number - 1] : ETS_NONE;
}

static void add_scope(json_t *scopes, char *name, int reference) {
    json_add(scopes, "{so si sb}", "name", json_taken(name), "variablesReference", reference,
             "expensive", false);
}

json_t *list_scopes(debug_adapter *self, const json_t *arguments) {
    int entity = entity_of_frame(self, arguments);
    json_t *scopes = json_array();
    if (is_entity(self, entity)) {
        add_scope(scopes, format_text("Accums of %s", entity_label(view_of(self), entity)),
                  reference_to(entity, ITS_ACCUMS));
    }
    add_scope(scopes, copy_text("Global accums"), reference_to(ETS_NONE, ITS_ACCUMS));
    if (is_entity(self, entity)) {
        add_scope(scopes, copy_text("The entity"), reference_to(entity, ITS_STATE));
    }
    add_scope(scopes, copy_text("The round"), reference_to(ETS_NONE, ITS_STATE));
    return json_pack("{so}", "scopes", scopes);
}

/* It takes both strings over. */
static void add_variable(json_t *list, char *name, char *value, int reference) {
    json_add(list, "{so so si}", "name", json_taken(name), "value", json_taken(value),
             "variablesReference", reference);
}

/* The bits of an accum that lines set or test one by one. */
static uint32_t flags_of(const debug_adapter *self, int entity, int index) {
    const ets_tree *tree = self->session.loaded.tree;
    int block = block_of(self, entity);
    uint32_t flags = 0;
    for (int i = 0; i < tree->statement_count; i++) {
        const ets_line_effects *does = effects_at(&self->session.book, i);
        bool is_its =
            does->accum == index && does->bits != UINT32_MAX &&
            (does->is_global ? entity == ETS_NONE
                             : entity != ETS_NONE &&
                                   tree->handlers[tree->statements[i].handler].block == block);
        flags |= is_its ? does->bits : 0;
    }
    return flags;
}

static char *name_with_meaning(const debug_adapter *self, int entity, int index, int bit) {
    int block = block_of(self, entity);
    SCOPED char *meaning = entity == ETS_NONE || block != ETS_NONE
                               ? accum_name(self->session.loaded.script, block, index, bit)
                               : NULL;
    return format_text("%s %d%s%s%s",
                       bit != ETS_NONE      ? "bit"
                       : entity == ETS_NONE ? "globalaccum"
                                            : "accum",
                       bit == ETS_NONE ? index : bit, meaning ? " (" : "", meaning ? meaning : "",
                       meaning ? ")" : "");
}

static void add_accums(const debug_adapter *self, int entity, json_t *list) {
    for (int index = 0; index < ETS_ACCUM_COUNT; index++) {
        int32_t value = ets_vm_accum(view_of(self), entity, index);
        bool has_flags = flags_of(self, entity, index) != 0;
        text_buffer text = {0};
        text_printf(&text, "%d", value);
        for (uint32_t bits = has_flags ? (uint32_t)value : 0; bits; bits &= bits - 1) {
            bool is_first = bits == (uint32_t)value;
            text_printf(&text, "%s%d%s",
                        !is_first           ? ", "
                        : bits & (bits - 1) ? " (bits "
                                            : " (bit ",
                        __builtin_ctz(bits), bits & (bits - 1) ? "" : ")");
        }
        add_variable(list, name_with_meaning(self, entity, index, ETS_NONE), text_take(&text),
                     has_flags ? reference_to(entity, BITS_OF_FIRST_ACCUM + index) : 0);
    }
}

static void add_bits(const debug_adapter *self, int entity, int index, json_t *list) {
    uint32_t value = (uint32_t)ets_vm_accum(view_of(self), entity, index);
    for (uint32_t bits = flags_of(self, entity, index) | value; bits; bits &= bits - 1) {
        add_variable(list, name_with_meaning(self, entity, index, __builtin_ctz(bits)),
                     copy_text(value & bits & -bits ? "1 (set)" : "0 (clear)"), 0);
    }
}

static void add_fact(json_t *list, const char *name, const char *value) {
    if (value) {
        add_variable(list, copy_text(name), copy_text(value), 0);
    }
}

static void add_entity(const debug_adapter *self, int entity, json_t *list) {
    ets_entity facts = ets_vm_entity(view_of(self), entity);
    SCOPED char *health = format_text("%d", facts.health);
    SCOPED char *stage = format_text("%d of %d", facts.stage, facts.stage_count);
    add_fact(list, "classname", facts.classname);
    add_fact(list, "targetname", facts.targetname);
    add_fact(list, "state",
             !facts.live       ? "removed"
             : facts.destroyed ? "destroyed"
                               : state_word(facts.present ? facts.state : ETS_STATE_INVISIBLE));
    add_fact(list, "owner", facts.owner == ETS_NO_TEAM ? NULL : team_title(facts.owner));
    add_fact(list, "health", facts.health ? health : NULL);
    add_fact(list, "stages built", facts.stage_count ? stage : NULL);
}

static void add_round(const debug_adapter *self, json_t *list) {
    ets_round round = ets_vm_round(view_of(self));
    add_fact(list, "time", format_exact_time(round.ms).text);
    add_variable(list, copy_text("time limit"), format_text("%g minutes", (double)round.timelimit),
                 0);
    add_fact(list, "winner", team_title(round.winner));
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        add_variable(list, format_text("respawn %s", team_word(team)),
                     format_text("%g s", round.respawn_ms[team] / 1000.0), 0);
        add_variable(list, format_text("autospawn %s", team_word(team)),
                     copy_text(round.autospawn[team] ? round.autospawn[team] : "not set"), 0);
        for (int i = 0; i < ETS_OBJECTIVE_COUNT; i++) {
            if (i < round.objective_count || round.objectives[team][i]) {
                add_variable(list, format_text("objective %d %s", i + 1, team_word(team)),
                             copy_text(objective_word(round.objectives[team][i])), 0);
            }
        }
    }
}

/* Returns the part, or 0 if there is no such thing. */
static int read_reference(const debug_adapter *self, const json_t *arguments, int *entity) {
    int reference = integer_at(arguments, "variablesReference");
    *entity = reference / PARTS - 1;
    return *entity == ETS_NONE || is_entity(self, *entity) ? reference % PARTS : 0;
}

json_t *list_variables(debug_adapter *self, const json_t *arguments) {
    int entity = ETS_NONE;
    int part = read_reference(self, arguments, &entity);
    json_t *list = json_array();
    if (part == ITS_ACCUMS) {
        add_accums(self, entity, list);
    } else if (part >= BITS_OF_FIRST_ACCUM) {
        add_bits(self, entity, part - BITS_OF_FIRST_ACCUM, list);
    } else if (part == ITS_STATE) {
        entity == ETS_NONE ? add_round(self, list) : add_entity(self, entity, list);
    }
    return json_pack("{so}", "variables", list);
}

/* The id is "ENTITY INDEX BITS". Without a reference, the name is of the frame's entity. */
json_t *describe_data(debug_adapter *self, const json_t *arguments) {
    int entity = ETS_NONE;
    int part = read_reference(self, arguments, &entity);
    const char *name = text_at(arguments, "name") ? text_at(arguments, "name") : "";
    int32_t number = ets_integer_of(name + strcspn(name, " "));
    bool is_bit =
        part >= BITS_OF_FIRST_ACCUM && has_prefix(name, "bit ") && number >= 0 && number < 32;
    entity = has_prefix(name, "globalaccum ") ? ETS_NONE
             : part == 0                      ? entity_of_frame(self, arguments)
                                              : entity;
    bool is_accum =
        (entity == ETS_NONE ? has_prefix(name, "globalaccum ") : has_prefix(name, "accum ")) &&
        number >= 0 && number < ETS_ACCUM_COUNT;
    if (!is_bit && !is_accum) {
        return json_pack("{sn ss}", "dataId", "description",
                         "only an accum or a bit of one can be watched");
    }
    return json_pack(
        "{so so s[s]}", "dataId",
        json_taken(format_text("%d %d %u", entity, is_bit ? part - BITS_OF_FIRST_ACCUM : number,
                               is_bit ? 1U << number : UINT32_MAX)),
        "description",
        json_taken(format_text("%s%s%s", name, entity == ETS_NONE ? "" : " of ",
                               entity == ETS_NONE ? "" : entity_label(view_of(self), entity))),
        "accessTypes", "write");
}

bool read_data_id(const char *id, accum_breakpoint *point) {
    char *end = NULL;
    point->entity = id ? (int)strtol(id, &end, 10) : 0;
    point->index = id ? (int)strtol(end, &end, 10) : 0;
    point->bits = id ? (uint32_t)strtoul(end, &end, 10) : 0;
    return point->bits != 0 && !*end;
}

/* ---- The console and watches ---------------------------------------------------------------- */

static bool ask_why(debugger *session, const char *typed, int block, text_buffer *answer) {
    SCOPED char *condition = with_block_names(session, typed, block);
    SCOPED_BY(explanation_free) explanation told = {0};
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    why_question asked = {condition, ETS_NONE, session->cursor};
    if (!explain_condition(&told, &session->loaded, session->events, asked, NULL, &errors)) {
        text_add(answer, errors.items->message);
        return false;
    }
    text_printf(answer, told.holds ? "It holds." : "It does not hold: %s.", told.facts);
    add_causes(answer, &told);
    return true;
}

/* In the console, what is no condition is a play. */
json_t *evaluate_text(debug_adapter *self, const json_t *arguments) {
    debugger *session = &self->session;
    const char *text = text_at(arguments, "expression") ? text_at(arguments, "expression") : "";
    const char *context = text_at(arguments, "context");
    bool is_typed = !context || same_name(context, "repl");
    int entity = entity_of_frame(self, arguments);
    int line = line_at_entry(session, session->cursor);
    entity =
        entity == ETS_NONE && line != ETS_NONE ? entry_of(&session->book, line)->entity : entity;
    SCOPED text_buffer answer = {0};
    SCOPED text_buffer of_play = {0};
    bool is_question = is_typed && has_prefix(text, "why ");
    bool is_done = is_question
                       ? ask_why(session, text + strlen("why "), block_of(self, entity), &answer)
                       : evaluate(session, text, block_of(self, entity), &answer);
    bool is_play = !is_done && is_typed && !is_question && !strstr(text, " is ") &&
                   !strpbrk(text, "=<>") && strchr(text, ' ');
    is_done = is_play ? add_play(session, text, &of_play) : is_done;
    if (!is_done) {
        text_add(&self->refusal, is_play ? of_play.bytes : answer.bytes);
        return NULL;
    }
    return json_pack("{so si}", "result", json_text(is_play ? of_play.bytes : answer.bytes),
                     "variablesReference", 0);
}
