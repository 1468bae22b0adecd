/* Sets a matcher up: it sorts the log's marks by meaning, and decides which a replay must make. */
#include "tools/import/matcher.h"

#include <ctype.h>

/* ---- Keys ----------------------------------------------------------------------------------- */

/* Case, colours, quotes, blanks and the encoding of letters beyond ASCII make no difference. */
static void add_essence(text_buffer *key, const char *text) {
    for (const char *at = text; *at; at++) {
        if (at[0] == '^' && at[1] && at[1] != '^') {
            at++;
        } else if ((signed char)*at > ' ' && *at != '"') {
            char small = (char)tolower(*at);
            text_add_bytes(key, &small, 1);
        }
    }
}

static bool starts_with_word(const char *text, const char *word) {
    return has_prefix(text, word) && (text[strlen(word)] == ' ' || !text[strlen(word)]);
}

/* Some words are followed by what a play cannot be expected to give again, or a log to show. */
const char *key_for(matcher *self, mark_kind kind, const char *name, const char *text) {
    static const char *const lone_words[] = {"pain", "set", "create", "delete"};
    for (size_t i = 0; kind <= MARK_ACTION && i < COUNT_OF(lone_words); i++) {
        text = starts_with_word(text, lone_words[i]) ? lone_words[i] : text;
    }
    char letter = (char)('A' + kind);
    self->scratch.length = 0;
    text_add_bytes(&self->scratch, &letter, 1);
    add_essence(&self->scratch, name);
    text_add_bytes(&self->scratch, " ", 1);
    add_essence(&self->scratch, text);
    return self->scratch.bytes;
}

/* A key that no mark has stands for each name that the log has. */
const char *key_for_name(matcher *self, const char *name) {
    return key_for(self, MARK_KIND_COUNT, name, "");
}

static void index_marks(matcher *self) {
    const logged_round *round = self->round;
    for (size_t i = 0; i < round->marks.count; i++) {
        const log_mark *mark = &round->marks.items[i];
        const char *name = pool_text(&round->strings, mark->name);
        pool_add(&self->keys, key_for_name(self, name));
        self->states[i].key = pool_add(
            &self->keys, key_for(self, mark->kind, name, pool_text(&round->strings, mark->text)));
        self->has_kind[mark->kind] = true;
    }
    self->has_kind[MARK_ANNOUNCE] |= round->has_announces;
    self->has_kind[MARK_EXIT] = true;
    self->key_states = allocate(self->keys.strings.count + 1, sizeof *self->key_states);
    for (size_t i = 0; i < round->marks.count; i++) {
        self->key_states[self->states[i].key].count++;
    }
    for (size_t key = 0, first = 0; key < self->keys.strings.count; key++) {
        self->key_states[key].first = first;
        first += self->key_states[key].count;
        self->key_states[key].count = 0;
    }
    for (size_t i = 0; i < round->marks.count; i++) {
        key_state *key = &self->key_states[self->states[i].key];
        self->by_key[key->first + key->count++] = i;
    }
}

static void find_announcers(matcher *self) {
    const ets_tree *tree = ets_script_tree(self->config->script);
    for (int i = 0; i < tree->statement_count; i++) {
        const ets_statement *statement = &tree->statements[i];
        for (int k = 0; has_prefix(statement->name, "wm_announce") && k < statement->argument_count;
             k++) {
            const char *text = statement->arguments[k].text;
            int key = pool_find(&self->keys, key_for(self, MARK_ANNOUNCE, "", text));
            if (key >= 0) {
                self->key_states[key].is_scripted = true;
            }
        }
    }
}

bool matcher_is_foreign(const matcher *self, size_t mark) {
    return self->round->marks.items[mark].kind == MARK_ANNOUNCE &&
           !self->key_states[self->states[mark].key].is_scripted;
}

/* ---- What the log's marks call for ---------------------------------------------------------- */

int handler_for_mark(const matcher *self, size_t mark, const ets_event **event,
                     const char **parameters) {
    const logged_round *round = self->round;
    const ets_script *script = self->config->script;
    const char *text = pool_text(&round->strings, round->marks.items[mark].text);
    size_t length = strcspn(text, " ");
    SCOPED char *word = copy_bytes(text, length);
    *event = ets_script_find_event(script, word);
    *parameters = text + length + (text[length] != '\0');
    int block =
        ets_script_find_block(script, pool_text(&round->strings, round->marks.items[mark].name));
    return *event && block != ETS_NONE ? ets_script_find_handler(script, block, *event, *parameters)
                                       : ETS_NONE;
}

/* Whether an action such as `trigger NAME X` or `accum 0 trigger_if_equal 1 NAME X` sends `event`.
 */
static bool sends(const logged_round *round, const log_mark *action, const log_mark *event) {
    const char *text = pool_text(&round->strings, action->text);
    if (!starts_with_word(text, "trigger") && !strstr(text, " trigger_if_equal ")) {
        return false;
    }
    const char *trigger = pool_text(&round->strings, event->text) + strlen("trigger");
    const char *const targets[] = {pool_text(&round->strings, event->name), "global",
                                   action->name == event->name ? "self" : "global"};
    bool does = false;
    for (size_t i = 0; !does && i < COUNT_OF(targets); i++) {
        SCOPED char *ending = format_text(" %s%s", targets[i], trigger);
        does = has_suffix(text, ending);
    }
    return does;
}

static bool is_inside(const logged_round *round, size_t index) {
    enum { FARTHEST_SENDER = 200 };
    const log_mark *event = &round->marks.items[index];
    const char *text = pool_text(&round->strings, event->text);
    if (same_name(text, "spawn") || same_name(text, "trigger timelimit_hit")) {
        return true;
    }
    for (size_t back = 1; has_prefix(text, "trigger ") && back <= index && back < FARTHEST_SENDER &&
                          event[-(ptrdiff_t)back].ms == event->ms;
         back++) {
        const log_mark *earlier = event - back;
        if (earlier->kind == MARK_ACTION && sends(round, earlier, event)) {
            return true;
        }
    }
    return false;
}

static bool is_needed(const matcher *self, size_t index) {
    const log_mark *mark = &self->round->marks.items[index];
    const ets_event *event = NULL;
    const char *parameters = NULL;
    switch (mark->kind) {
    case MARK_EVENT:
        return self->round->setup.dialect == ETS_LEGACY
                   ? !mark->unhandled
                   : handler_for_mark(self, index, &event, &parameters) != ETS_NONE;
    case MARK_ACTION:
    case MARK_ANNOUNCE:
    case MARK_AUTOSPAWN:
        return true;
    case MARK_DROP:
    case MARK_REPAIR:
        return false;
    case MARK_EXIT:
        return self->round->summary.ending <= ENDING_TIMELIMIT;
    default:
        return self->config->map != NULL;
    }
}

/* An action that blocks may be printed twice, and without the map there is one entity of a name
 * where the game had several. So of what the script does at one instant, one copy is needed. */
static void weigh_marks(matcher *self) {
    const log_mark *marks = self->round->marks.items;
    for (size_t at = 0; at < self->round->marks.count; at++) {
        size_t i = self->by_key[at];
        size_t before = self->by_key[at > 0 ? at - 1 : 0];
        mark_state *state = &self->states[i];
        bool repeats =
            at > 0 && self->states[before].key == state->key && marks[before].ms == marks[i].ms;
        state->inside = marks[i].kind == MARK_EVENT &&
                        ((repeats && self->states[before].inside) || is_inside(self->round, i));
        state->needed =
            !(repeats && (state->inside || marks[i].kind == MARK_ACTION)) && is_needed(self, i);
    }
}

void matcher_open(matcher *self, const logged_round *round, const ets_vm_config *config) {
    size_t blocks = (size_t)ets_script_tree(config->script)->block_count;
    *self = (matcher){
        .round = round,
        .config = config,
        .states = allocate(round->marks.count + 1, sizeof *self->states),
        .by_key = allocate(round->marks.count + 1, sizeof *self->by_key),
        .by_chance = allocate(blocks + 1, sizeof *self->by_chance),
        .watched = SIZE_MAX,
    };
    index_marks(self);
    find_announcers(self);
    weigh_marks(self);
    matcher_rewind(self, (match_tally){0});
}

void matcher_close(matcher *self) {
    free(self->states);
    free(self->by_key);
    free(self->by_chance);
    free(self->key_states);
    free(self->trail.items);
    free(self->doubts.items);
    free(self->first_extra.bytes);
    free(self->scratch.bytes);
    free(self->words.bytes);
    pool_free(&self->keys);
}
