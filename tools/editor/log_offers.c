/* Completion in event logs and rules files. log_phrases.c says what kinds of word may come next,
 * and this finds the words of each kind: in the parsers' tables, the script and the map. */
#include "tools/base/accum_names.h"
#include "tools/base/words.h"
#include "tools/driver/driver.h"
#include "tools/editor/log_phrases.h"
#include "tools/editor/probe.h"
#include "tools/events/playable.h"

typedef struct {
    string_list words;        /* of the line, before the one that is being typed */
    const loaded_map *loaded; /* these three are NULL without a script */
    const ets_tree *tree;
    const ets_vm *vm;
    offer_list offers;
} log_finder;

/* 1 is the last. */
static const char *word_back(const log_finder *self, size_t steps) {
    return steps <= self->words.count ? self->words.items[self->words.count - steps] : "";
}

static void add(log_finder *self, offer_kind kind, const char *word, const char *detail) {
    offers_add(&self->offers, kind, word, detail, NULL);
}

static void add_keyword(log_finder *self, const char *word) {
    add(self, OFFER_KEYWORD, word, NULL);
}

static void add_keywords(log_finder *self, const char *(*word_at)(size_t index)) {
    for (size_t i = 0; word_at(i); i++) {
        add_keyword(self, word_at(i));
    }
}

/* ---- Words that need no script -------------------------------------------------------------- */

static const char *team_at(size_t index) {
    return index <= ETS_ALLIES ? team_word((ets_team)index) : NULL;
}

static const char *dialect_word_at(size_t index) {
    return index < ETS_DIALECT_COUNT ? ets_facts_of((ets_dialect)index)->word : NULL;
}

static const char *cvar_at(size_t index) {
    return round_cvar_at(index) ? round_cvar_at(index)->name : NULL;
}

static const char *fault_at(size_t index) {
    return index < FAULT_BROKEN_RULE ? fault_code((fault_kind)index) : NULL;
}

static const char *ending_at(size_t index) {
    ets_phase phase = (ets_phase)(ETS_ENDED_BY_SCRIPT + index);
    return phase <= ETS_FAULTED ? phase_word(phase) : NULL;
}

static const char *status_at(size_t index) {
    return index <= 2 ? objective_word((int)index) : NULL;
}

static void offer_roles(log_finder *self) {
    for (ets_role role = 0; role < ETS_ROLE_COUNT; role++) {
        add_keyword(self, may_be_guessed(role) ? role_word(role) : NULL);
    }
}

static void offer_joints(log_finder *self) {
    const char *first = self->words.items[0];
    add_keyword(self, "and");
    add_keyword(self, "or");
    add_keyword(self, "before");
    if (same_name(first, "never")) {
        add_keyword(self, "while");
        add_keyword(self, "after");
    } else if (same_name(first, "whenever")) {
        add_keyword(self, FIND(each, self->words, same_name(*each, "then")) ? "within" : "then");
    }
}

/* ---- Plays and entities --------------------------------------------------------------------- */

/* The line's last. */
static ets_team team_of_play(const log_finder *self) {
    ets_team team = ETS_ALLIES;
    FOR_EACH (each, self->words) {
        team = team_named(*each) == ETS_NO_TEAM ? team : team_named(*each);
    }
    return team;
}

static void offer_verbs(log_finder *self) {
    SCOPED playable_list all =
        self->vm ? find_playables(self->loaded, self->vm) : (playable_list){0};
    ets_team team = team_of_play(self);
    for (ets_verb verb = 0; verb < ETS_VERB_COUNT; verb++) {
        if (!self->vm || FIND(each, all, each->verbs[team] & ETS_VERB_BIT(verb))) {
            add(self, OFFER_ACTION, ets_verb_name(verb), NULL);
        }
    }
}

static void offer_playables(log_finder *self) {
    ets_verb verb = verb_named(word_back(self, 1));
    verb = verb == ETS_VERB_COUNT ? ETS_ENTER : verb; /* an escort stands in an area */
    ets_team team = team_of_play(self);
    SCOPED playable_list all = find_playables(self->loaded, self->vm);
    FOR_EACH (each, all) {
        if (each->verbs[team] & ETS_VERB_BIT(verb)) {
            add(self, OFFER_NAME, ets_vm_play_name(self->vm, verb, each->number),
                role_word(each->entity.role));
        }
    }
}

static void offer_goals(log_finder *self) {
    for (int i = 0; i < ets_vm_entity_count(self->vm); i++) {
        if (ets_vm_entity(self->vm, i).role == ETS_ROLE_GOAL) {
            add(self, OFFER_NAME, ets_vm_play_name(self->vm, ETS_SECURE, i), "goal");
        }
    }
}

static void offer_receivers(log_finder *self) {
    for (int i = 0; i < ets_vm_entity_count(self->vm); i++) {
        ets_entity entity = ets_vm_entity(self->vm, i);
        add(self, OFFER_BLOCK, entity.block == ETS_NONE ? NULL : entity.scriptname,
            entity.classname);
    }
}

static void offer_entities(log_finder *self) {
    offer_receivers(self);
    for (int i = 0; i < ets_vm_entity_count(self->vm); i++) {
        ets_entity entity = ets_vm_entity(self->vm, i);
        if (entity.role != ETS_ROLE_NONE) {
            add(self, OFFER_NAME, entity.scriptname, entity.classname);
            add(self, OFFER_NAME, entity.targetname, entity.classname);
        }
    }
}

/* ---- The script ----------------------------------------------------------------------------- */

static int block_named_at(const log_finder *self, size_t steps_back) {
    return ets_script_find_block(self->loaded->script, word_back(self, steps_back));
}

static void offer_blocks(log_finder *self) {
    for (int i = 0; i < self->tree->block_count; i++) {
        add(self, OFFER_BLOCK, self->tree->blocks[i].name, NULL);
    }
}

static void offer_events(log_finder *self) {
    int block = block_named_at(self, 1);
    for (int i = 0; i < self->tree->handler_count; i++) {
        const ets_handler *handler = &self->tree->handlers[i];
        if (handler->block == block && handler->event) {
            offers_add(&self->offers, OFFER_EVENT, handler->event->name, NULL,
                       handler->event->help);
        }
    }
}

static void offer_parameters(log_finder *self) {
    int block = block_named_at(self, 2);
    for (int i = 0; i < self->tree->handler_count; i++) {
        const ets_handler *handler = &self->tree->handlers[i];
        if (handler->block == block && same_name(handler->name, word_back(self, 1))) {
            add(self, OFFER_TRIGGER, handler->parameters, NULL);
        }
    }
}

static void offer_actions(log_finder *self) {
    int block = block_named_at(self, 1);
    for (int i = 0; i < self->tree->statement_count; i++) {
        const ets_statement *line = &self->tree->statements[i];
        if (self->tree->handlers[line->handler].block == block) {
            add(self, OFFER_ACTION, line->name, NULL);
        }
    }
}

static void offer_accums(log_finder *self) {
    bool is_global = same_name(word_back(self, 1), "globalaccum");
    int block = is_global ? ETS_NONE : block_named_at(self, 1);
    bool is_used[ETS_ACCUM_COUNT] = {0};
    for (int i = 0; i < self->tree->statement_count; i++) {
        ets_line_effects line = ets_effects_of_line(self->loaded->script, i);
        int owner = self->tree->handlers[self->tree->statements[i].handler].block;
        if (line.accum >= 0 && line.accum < ETS_ACCUM_COUNT && line.is_global == is_global &&
            (is_global || owner == block)) {
            is_used[line.accum] = true;
        }
    }
    for (int index = 0; index < ETS_ACCUM_COUNT; index++) {
        if (is_used[index]) {
            SCOPED char *name = accum_name(self->loaded->script, block, index, ETS_NONE);
            add(self, OFFER_NUMBER, (char[]){(char)('0' + index), '\0'}, name);
        }
    }
}

static void offer_texts(log_finder *self, condition_kind kind) {
    for (int i = 0; i < self->tree->statement_count; i++) {
        const char *written = text_for_condition(&self->tree->statements[i], kind);
        SCOPED char *plain = written ? comparable_text(written) : NULL;
        add(self, OFFER_TEXT, plain, NULL);
    }
}

static void offer_announcements(log_finder *self) {
    offer_texts(self, CONDITION_ANNOUNCED);
}

static void offer_spawn_points(log_finder *self) {
    offer_texts(self, CONDITION_AUTOSPAWN);
}

/* ---- The list ------------------------------------------------------------------------------- */

static void offer_conditions(log_finder *self, const log_case *round) {
    add_keyword(self, "not");
    add_keywords(self, condition_keyword_at);
    FOR_EACH (each, round->conditions.definitions) {
        add(self, OFFER_KEY, each->name, "let");
    }
    if (self->vm) {
        offer_entities(self);
    }
}

static const struct kind_of_word {
    const char *name;
    const char *(*word_at)(size_t index); /* It has one of these two. */
    void (*offer)(log_finder *self);
    bool needs_script;
} kinds[] = {
    {"HEADER", header_word_at},
    {"RULE", rule_word_at},
    {"STATE", entity_state_word_at},
    {"TEAM", team_at},
    {"DIALECT", dialect_word_at},
    {"CVAR", cvar_at},
    {"FAULT", fault_at},
    {"ENDING", ending_at},
    {"STATUS", status_at},
    {"ROLE", NULL, offer_roles},
    {"JOINT", NULL, offer_joints},
    {"VERB", NULL, offer_verbs},
    {"PLAYABLE", NULL, offer_playables, true},
    {"GOAL", NULL, offer_goals, true},
    {"RECEIVER", NULL, offer_receivers, true},
    {"ENTITY", NULL, offer_entities, true},
    {"BLOCK", NULL, offer_blocks, true},
    {"EVENT", NULL, offer_events, true},
    {"PARAMETER", NULL, offer_parameters, true},
    {"ACTION", NULL, offer_actions, true},
    {"ACCUM", NULL, offer_accums, true},
    {"ANNOUNCEMENT", NULL, offer_announcements, true},
    {"SPAWN", NULL, offer_spawn_points, true},
};

static void offer_sequel(log_finder *self, const char *next, const log_case *round) {
    SCOPED char *words = copy_text(next);
    char *rest = NULL;
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        const struct kind_of_word *kind = FIND_ROW(row, kinds, strcmp(row->name, word) == 0);
        if (strcmp(word, "CONDITION") == 0) {
            offer_conditions(self, round);
        } else if (!kind) {
            add_keyword(self, word);
        } else if (kind->word_at) {
            add_keywords(self, kind->word_at);
        } else if (self->vm || !kind->needs_script) {
            kind->offer(self);
        }
    }
}

static size_t length_of_word(const char *at) {
    if (*at == '"') {
        size_t inside = strcspn(at + 1, "\"\r\n");
        return 1 + inside + (at[1 + inside] == '"');
    }
    size_t sign = strspn(at, "=<>!");
    return sign > 0 ? sign : strcspn(at, " \t\r\n()=<>!\"");
}

/* Finds the word at the cursor, and those before it. Fails in a comment, and after a NUL. */
static bool read_line(source *text, size_t cursor, string_list *words, probe *found) {
    const char *bytes = text->text.bytes;
    size_t at = source_line_span(text, cursor).start;
    found->typed = (ets_span){(uint32_t)cursor, (uint32_t)cursor};
    while ((at += strspn(bytes + at, " \t()")) < cursor) {
        size_t length = length_of_word(bytes + at);
        bool is_quoted = bytes[at] == '"';
        if (length == 0 || (at + length < cursor && !bytes[at + length]) || bytes[at] == '#' ||
            has_prefix(bytes + at, "//")) {
            return false;
        }
        if (at + length >= cursor && !strchr("=<>!", bytes[at])) {
            found->typed = (ets_span){(uint32_t)at, (uint32_t)(at + length)};
            found->quoted = is_quoted;
            break;
        }
        LIST_ADD(*words, is_quoted ? copy_bytes(bytes + at + 1, length - 2)
                                   : copy_bytes(bytes + at, length));
        at += length;
    }
    return true;
}

offer_list offers_in_log(document *file, size_t cursor, bool only_if_needed, probe *found) {
    *found = (probe){0};
    log_finder self = {0};
    log_sequel sequel = read_line(&file->source, cursor, &self.words, found)
                            ? sequel_of(&self.words, file->log->is_rules)
                            : (log_sequel){""};
    if (*sequel.next && !(only_if_needed && sequel.may_end)) {
        const log_case *events =
            log_file_case_at(file->log, (int)source_line(&file->source, cursor) + 1);
        const loaded_map *loaded = log_file_map_of(file->log, events);
        SCOPED_BY(driver_close) driver round = {0};
        SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
        if (loaded && driver_open(&round, loaded, NULL, &errors)) {
            driver_start(&round);
            driver_advance(&round, SETTLED_MS);
            self = (log_finder){self.words, loaded, loaded->tree, round.vm};
        }
        offer_sequel(&self, sequel.next, events);
    }
    string_list_free(&self.words);
    return offers_sorted(&self.offers);
}
