#include "lang/vocabulary.h"

#include "lang/actions.h"

#include <string.h>

static const struct {
    const char *source;
    const char *actions;
} foreign_actions[] = {
    {"ETJump", "aiscriptname changeskin damageplayer editentity killplayer setplayerautospawn "
               "setplayerspawn startcam stopcam tracker usetarget wm_announce_private"},
    {"Return to Castle Wolfenstein",
     "wm_set_objective_status wm_objective_axis_desc wm_objective_allied_desc "
     "wm_objective_short_axis_desc wm_objective_short_allied_desc wm_objective_image "
     "wm_mapdescription wm_overview_image"},
    {"Eastern Front", "wm_camo wm_camo_allies wm_camo_axis"},
};

static uint32_t checksum_of(const char *name, bool lowered) {
    uint32_t sum = 0;
    for (uint32_t weight = 119; *name; name++, weight++) {
        sum += (uint32_t)(signed char)(lowered ? ets_lower(*name) : *name) * weight;
    }
    return sum;
}

void ets_index_vocabulary(ets_compiler *compiler) {
    for (int event = 0; event < ETS_EVENT_COUNT; event++) {
        compiler->event_checksums[event] = checksum_of(ets_events[event].name, false);
    }
    for (size_t row = 0; row < ets_action_row_count; row++) {
        const ets_action *action = &ets_action_rows[row].action;
        if (ets_is_in_dialect(action->dialects, compiler->dialect)) {
            uint32_t checksum = checksum_of(action->name, false);
            uint32_t at = checksum % ETS_ACTION_BUCKETS;
            while (compiler->action_buckets[at]) {
                at = (at + 1) % ETS_ACTION_BUCKETS;
            }
            compiler->action_buckets[at] = (uint8_t)(row + 1);
            compiler->action_checksums[at] = checksum;
        }
    }
}

const ets_action *ets_look_up_action(const ets_compiler *compiler, const char *name) {
    const ets_compile_options *options = &compiler->script->options;
    for (size_t i = 0; i < options->action_count; i++) {
        if (strcmp(options->actions[i].name, name) == 0) {
            return &options->actions[i];
        }
    }
    uint32_t checksum = checksum_of(name, false);
    for (uint32_t at = checksum % ETS_ACTION_BUCKETS; compiler->action_buckets[at];
         at = (at + 1) % ETS_ACTION_BUCKETS) {
        const ets_action *action = &ets_action_rows[compiler->action_buckets[at] - 1].action;
        if (compiler->action_checksums[at] == checksum &&
            (ets_dialect_has(compiler->dialect, ETS_NAMES_BY_CHECKSUM) ||
             strcmp(action->name, name) == 0)) {
            return action;
        }
    }
    return NULL;
}

const ets_event *ets_script_find_event(const ets_script *script, const char *name) {
    for (const ets_event *event = ets_events; event < ets_events + ETS_EVENT_COUNT; event++) {
        if (ets_same_name(event->name, name) &&
            ets_is_in_dialect(event->dialects, script->tree.dialect)) {
            return event;
        }
    }
    for (size_t i = 0; i < script->options.event_count; i++) {
        if (ets_same_name(script->options.events[i].name, name)) {
            return &script->options.events[i];
        }
    }
    return NULL;
}

const ets_event *ets_look_up_event(const ets_compiler *compiler, const char *name) {
    const ets_event *event = ets_script_find_event(compiler->script, name);
    if (event || !ets_dialect_has(compiler->dialect, ETS_NAMES_BY_CHECKSUM)) {
        return event;
    }
    uint32_t checksum = checksum_of(name, true);
    for (int id = 0; id < ETS_EVENT_COUNT; id++) {
        if (compiler->event_checksums[id] == checksum) {
            return &ets_events[id];
        }
    }
    return NULL;
}

static const char *first_title(unsigned dialects) {
    return ets_facts_of((ets_dialect)__builtin_ctz(dialects))->title;
}

/* The game or mod that has an action which this dialect lacks, or NULL. */
static const char *source_of(ets_compiler *compiler, const char *name) {
    const char *version = NULL;
    for (size_t row = 0; row < ets_action_row_count; row++) {
        if (strcmp(ets_action_rows[row].action.name, name) == 0) {
            version = first_title(ets_action_rows[row].action.dialects);
        }
    }
    for (size_t i = 0; i < ETS_COUNT_OF(foreign_actions); i++) {
        if (ets_word_index(foreign_actions[i].actions, name) != ETS_NONE) {
            const char *source = foreign_actions[i].source;
            return version ? ets_arena_format(&compiler->scratch, "%s and %s", version, source)
                           : source;
        }
    }
    return version;
}

/* Suggests a space before a brace that touches a name. */
static bool suggest_parting(ets_compiler *compiler, int diagnostic, const char *name,
                            ets_span span) {
    size_t length = strcspn(name, "{}");
    if (!name[length] || ets_is_flooded(compiler)) {
        return false;
    }
    ets_diagnostic *reported = ets_reported(compiler, diagnostic);
    reported->note = "a brace that touches a word is part of that word";
    reported->note_span = span;
    reported->fix = "\n";
    reported->fix_is_sure = length > 0;
    reported->fix_span = (ets_span){span.start + (uint32_t)length, span.start + (uint32_t)length};
    return true;
}

int ets_report_unknown_action(ets_compiler *compiler, const ets_statement *statement, int block) {
    const char *name = statement->name;
    ets_span span = statement->name_span;
    const char *source = ets_is_flooded(compiler) ? NULL : source_of(compiler, name);
    if (source) {
        return ets_report(compiler, ETS_CODE_FOREIGN_ACTION, ETS_WHEN_READ, block, span,
                          "'%s' is an action of %s, and %s does not have it", name, source,
                          ets_facts_of(compiler->dialect)->title);
    }
    ets_nearest nearest = {.word = name};
    for (size_t row = 0; row < ets_action_row_count && !ets_is_flooded(compiler); row++) {
        if (ets_is_in_dialect(ets_action_rows[row].action.dialects, compiler->dialect)) {
            ets_nearest_offer(&nearest, ets_action_rows[row].action.name);
        }
    }
    for (size_t i = 0; i < compiler->script->options.action_count; i++) {
        ets_nearest_offer(&nearest, compiler->script->options.actions[i].name);
    }
    bool is_remark = *name && strchr("#;/\\*-", *name);
    bool only_case = nearest.best && nearest.distance == 0;
    int diagnostic = ets_report(compiler, ETS_CODE_UNKNOWN_ACTION, ETS_WHEN_READ, block, span,
                                "unknown action '%.60s'%s", name,
                                only_case   ? ": capital letters matter in an action's name"
                                : is_remark ? ": only // starts a comment"
                                            : "");
    if (!is_remark && !suggest_parting(compiler, diagnostic, name, span)) {
        ets_suggest(compiler, diagnostic, span, nearest);
    }
    return diagnostic;
}

int ets_report_unknown_event(ets_compiler *compiler, const ets_handler *handler) {
    const char *name = handler->name;
    ets_nearest nearest = {.word = name};
    const char *detail = ets_look_up_action(compiler, name)
                             ? ": it is an action, but it is not inside a handler"
                             : "";
    for (const ets_event *event = ets_events; event < ets_events + ETS_EVENT_COUNT; event++) {
        if (ets_is_in_dialect(event->dialects, compiler->dialect)) {
            ets_nearest_offer(&nearest, event->name);
        } else if (ets_same_name(event->name, name)) {
            detail = ets_arena_format(&compiler->scratch, ": %s has it, but %s does not",
                                      first_title(event->dialects),
                                      ets_facts_of(compiler->dialect)->title);
        }
    }
    for (size_t i = 0; i < compiler->script->options.event_count; i++) {
        ets_nearest_offer(&nearest, compiler->script->options.events[i].name);
    }
    int diagnostic = ets_report(compiler, ETS_CODE_UNKNOWN_EVENT, ETS_WHEN_READ, handler->block,
                                handler->name_span, "unknown event '%.60s'%s", name, detail);
    if (!suggest_parting(compiler, diagnostic, name, handler->name_span) && !*detail) {
        ets_suggest(compiler, diagnostic, handler->name_span, nearest);
    }
    return diagnostic;
}
