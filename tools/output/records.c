/* Builds the JSON records of diagnostics, notices and results. */
#include "tools/base/words.h"
#include "tools/output/forms.h"

#include <math.h>

json_t *diagnostic_record(const diagnostic *message, size_t count) {
    /* A whole line is at fault from its first column. */
    const source_place *place = &message->place;
    int column = place->column == 0 && place->line > 0 ? 1 : place->column;
    json_t *record = json_pack("{ss so si si ss ss so}", "type", "diagnostic", "file",
                               json_text(place->file), "line", place->line, "column", column,
                               "severity", severity_word(message->severity), "code", message->code,
                               "message", json_text(message->message));
    if (message->note) {
        const source_place *at = &message->note_place;
        json_put(record, "{s{so si si so}}", "note", "file", json_text(at->file), "line", at->line,
                 "column", at->column, "message", json_text(message->note));
    }
    if (message->fix) {
        const source_place *at = &message->fix_place;
        json_put(record, "{s{so si si si so}}", "fix", "file", json_text(at->file), "line",
                 at->line, "column", at->column, "length", (int)at->width, "text",
                 json_text(message->fix));
    }
    if (count > 1) {
        const diagnostic *more = message + 1;
        json_put(
            record, "{so}", "repeats",
            JSON_RANGE(i, count - 1,
                       json_pack("{si si so}", "line", more[i].place.line, "column",
                                 more[i].place.column, "message", json_text(more[i].message))));
    }
    return record;
}

static json_t *line_of(const ets_script *script, int statement) {
    return statement == ETS_NONE ? json_null() : json_integer(statement_line(script, statement));
}

static json_t *name_of(const ets_script *script, int handler) {
    return handler == ETS_NONE ? json_null() : json_taken(handler_name(script, handler));
}

/* The type, and the keys that are particular to it. */
static json_t *particulars(const ets_script *script, const ets_notice *notice, const char **type) {
    const ets_tree *tree = ets_script_tree(script);
    switch (notice->kind) {
    case ETS_NOTICE_HANDLER:
        *type = "handler";
        return json_pack("{so so si}", "event", json_text(tree->handlers[notice->handler].name),
                         "params", json_text(tree->handlers[notice->handler].parameters), "line",
                         handler_line(script, notice->handler));
    case ETS_NOTICE_ACTION: {
        const ets_statement *line = &tree->statements[notice->statement];
        *type = "action";
        return json_pack("{so}", "action",
                         json_text(line->action ? line->action->name : line->name));
    }
    case ETS_NOTICE_ACCUM:
        *type = notice->global ? "globalaccum" : "accum";
        return json_pack("{si si si}", "index", notice->index, "value", notice->value, "previous",
                         notice->previous);
    case ETS_NOTICE_DISCARDED:
        *type = "discarded";
        return json_pack("{so so}", "handler", name_of(script, notice->handler), "by",
                         name_of(script, notice->cause));
    case ETS_NOTICE_ANNOUNCE:
    case ETS_NOTICE_PRINT:
        *type = notice->kind == ETS_NOTICE_ANNOUNCE ? "announce" : "print";
        return json_pack("{so}", "text", json_text(notice->text));
    case ETS_NOTICE_OBJECTIVE:
        *type = "objective";
        return json_pack("{si ss si}", "number", notice->index, "team", team_word(notice->team),
                         "status", notice->value);
    case ETS_NOTICE_WINNER:
        *type = "winner";
        return json_pack("{ss}", "winner", team_word(notice->team));
    case ETS_NOTICE_AUTOSPAWN:
        *type = "autospawn";
        return json_pack("{ss so}", "team", team_word(notice->team), "text",
                         json_text(notice->text));
    case ETS_NOTICE_SETTING:
    case ETS_NOTICE_WORLD:
        *type = "news";
        return json_object();
    default:
        return NULL;
    }
}

json_t *notice_record(const ets_script *script, const ets_vm *vm, const ets_notice *notice,
                      const char *message) {
    const char *type = NULL;
    json_t *keys = particulars(script, notice, &type);
    if (!keys) {
        return NULL;
    }
    const char *entity = notice->entity == ETS_NONE ? NULL : entity_label(vm, notice->entity);
    json_t *record = json_pack("{ss si so so}", "type", type, "ms", notice->ms, "entity",
                               json_text(entity), "line", line_of(script, notice->statement));
    json_object_update_new(record, keys);
    if (notice->kind != ETS_NOTICE_HANDLER && notice->kind != ETS_NOTICE_ACTION &&
        notice->kind != ETS_NOTICE_ACCUM && notice->kind != ETS_NOTICE_ANNOUNCE) {
        json_object_set_new(record, "message", json_text(message));
    }
    return record;
}

static json_t *entity_accums(const ets_vm *vm) {
    json_t *accums = json_array();
    for (int entity = 0; entity < ets_vm_entity_count(vm); entity++) {
        for (int index = 0; index < ETS_ACCUM_COUNT; index++) {
            int32_t value = ets_vm_accum(vm, entity, index);
            if (value != 0 && ets_vm_entity(vm, entity).live) {
                json_add(accums, "{so si si}", "entity", json_text(entity_label(vm, entity)),
                         "index", index, "value", value);
            }
        }
    }
    return accums;
}

static json_t *objectives(const ets_round *round) {
    json_t *list = json_array();
    for (int index = 0; index < ETS_OBJECTIVE_COUNT; index++) {
        for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
            int status = round->objectives[team][index];
            if (status != 0 || index < round->objective_count) {
                json_add(list, "{si ss si}", "number", index + 1, "team", team_word(team), "status",
                         status);
            }
        }
    }
    return list;
}

json_t *minutes_record(float timelimit) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.7g", isfinite(timelimit) ? (double)timelimit : 0);
    double value = strtod(digits, NULL);
    return fabs(value) < INT32_MAX && value == (int32_t)value ? json_integer((int32_t)value)
                                                              : json_real(value);
}

json_t *result_record(const ets_script *script, const replay_result *result) {
    const ets_vm *vm = result->vm;
    ets_round round = ets_vm_round(vm);
    return json_pack(
        "{ss si si ss ss? so so so so s{si si} so so sb}", "type", "result", "ms", round.ms,
        "clock_ms", clock_of(&round), "reason", phase_word(round.phase), "winner",
        is_past_limit(vm) ? NULL : team_word(round.winner), "accums", entity_accums(vm),
        "globalaccums", JSON_RANGE(i, ETS_ACCUM_COUNT, json_integer(ets_vm_accum(vm, ETS_NONE, i))),
        "objectives", objectives(&round), "timelimit", minutes_record(round.timelimit),
        "respawn_ms", "axis", round.respawn_ms[ETS_AXIS], "allies", round.respawn_ms[ETS_ALLIES],
        "winner_line", line_of(script, round.winner_statement), "end_line",
        line_of(script, round.end_statement), "endless", result->endless != ENDLESS_NO);
}
