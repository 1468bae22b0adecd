#include "tools/editor/studio_server.h"

static const struct question {
    const char *name;
    json_t *(*answer)(studio_server *self, const json_t *asked);
    bool needs_round;
} questions[] = {
    {"maps", studio_maps},       {"script", studio_script},     {"text", studio_text},
    {"table", studio_table},     {"cases", studio_cases},       {"round", studio_round},
    {"plan", studio_plan, true}, {"scene", studio_scene, true}, {"play", studio_play, true},
    {"cut", studio_cut, true},   {"test", studio_test, true},
};

const char *text_asked(const json_t *asked, const char *key) {
    const char *text = json_string_value(json_object_get(asked, key));
    return text ? text : "";
}

static json_t *answer(studio_server *self, const json_t *asked) {
    const char *name = text_asked(asked, "ask");
    const struct question *known = FIND_ROW(row, questions, strcmp(row->name, name) == 0);
    if (!known) {
        fail(&self->problems, "there is no request `%s`", name);
    } else if (known->needs_round && !self->round.vm) {
        fail(&self->problems, "`%s` needs a `round` before it", name);
    } else {
        return known->answer(self, asked);
    }
    return NULL;
}

bool studio_feed(studio_server *self, const char *bytes, size_t length) {
    inbox_add(&self->input, bytes, length);
    for (json_t *asked; inbox_take(&self->input, &asked, &self->errors); json_decref(asked)) {
        json_t *result = answer(self, asked);
        json_t *errors =
            JSON_EACH(each, self->problems,
                      json_pack("{so si so}", "file", json_text(each->place.file), "line",
                                each->place.line, "message", json_text(each->message)));
        add_framed(&self->output, json_pack("{so? so}", "result", result, "errors", errors));
        if (self->attachment) {
            add_framed_bytes(&self->output, self->attachment);
            self->attachment = NULL;
        }
        diagnostics_free(&self->problems);
    }
    return self->errors.count == 0;
}

void studio_free(studio_server *self) {
    studio_forget_round(self);
    loaded_map_free(&self->loaded);
    floor_plan_free(&self->plan);
    diagnostics_free(&self->errors);
    free(self->input.pending.bytes);
    free(self->output.bytes);
}
