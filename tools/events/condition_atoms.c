/* Parses what conditions are made of: numbers, states and happenings. */
#include "tools/base/times.h"
#include "tools/base/words.h"
#include "tools/events/condition_parser.h"

enum { HIGHEST_BIT = 31 };

/* Words that end a condition or go on with it, and so are no optional argument. */
static const char *const joining_words[] = {
    "and", "or", "not", "before", "is", "then", "within", "after", "while",
};

static const struct property_word {
    const char *word;
    entity_property property;
} properties[] = {
    {"visible", PROPERTY_VISIBLE},
    {"default", PROPERTY_VISIBLE},
    {"invisible", PROPERTY_INVISIBLE},
    {"hidden", PROPERTY_INVISIBLE},
    {"underconstruction", PROPERTY_UNDER_CONSTRUCTION},
    {"removed", PROPERTY_REMOVED},
    {"built", PROPERTY_BUILT},
    {"destroyed", PROPERTY_DESTROYED},
    {"carried", PROPERTY_CARRIED},
    {"dropped", PROPERTY_DROPPED},
    {"secured", PROPERTY_SECURED},
    {"active", PROPERTY_ACTIVE},
    {"inactive", PROPERTY_INACTIVE},
    {"owner", PROPERTY_OWNER},
    {"owned", PROPERTY_OWNER},
};

/* An atom is added before its operands are read, so that the set owns them even after a fault. No
 * reader adds another node until it has finished with `node`. */
typedef struct {
    condition_parser *parser;
    const char *start;
    condition_node *node;
    int index;
} atom;

/* ---- Operands ------------------------------------------------------------------------------- */

static bool read_name(atom *self, char **name, const char *what) {
    *name = parser_take_name(self->parser);
    if (!*name && *self->parser->at == '"') {
        parser_fail(self->parser, "this quote is never closed");
    } else if (!*name) {
        parser_expected(self->parser, what);
    }
    return *name != NULL;
}

static void read_optional_name(atom *self, char **name) {
    condition_parser ahead = *self->parser;
    if (!FIND_ROW(word, joining_words, parser_accept(&ahead, *word)) &&
        (*ahead.at == '"' || parser_word_length(&ahead) > 0)) {
        *name = parser_take_name(self->parser);
    }
}

/* `neither` is the word for no team, or NULL. */
static bool read_team(atom *self, const char *neither) {
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        if (parser_accept(self->parser, team_word(team))) {
            self->node->team = team;
            return true;
        }
    }
    if (neither && parser_accept(self->parser, neither)) {
        return true;
    }
    SCOPED char *what = neither ? format_text("`axis`, `allies` or `%s`", neither)
                                : copy_text("`axis` or `allies`");
    parser_expected(self->parser, what);
    return false;
}

static bool read_index(condition_parser *parser, const char *what, int least, int most,
                       int64_t *index) {
    size_t length = strspn(parser->at, "0123456789");
    *index = strtoll(parser->at, NULL, 10);
    if (length == 0 || length != parser_word_length(parser) || *index < least || *index > most) {
        SCOPED char *expected = format_text("%s from %d to %d", what, least, most);
        parser_expected(parser, expected);
        return false;
    }
    parser_skip(parser, length);
    return true;
}

/* Notes how the atom was written, once the cursor is past it. */
static int finish(atom *self, bool succeeded) {
    size_t length = (size_t)(self->parser->at - self->start);
    while (length > 0 && strchr(" \t", self->start[length - 1])) {
        length--;
    }
    self->node->source = copy_bytes(self->start, length);
    return succeeded ? self->index : ETS_NONE;
}

static int equal_to(condition_parser *parser, int left, int64_t number) {
    return parser_add_binary(parser, CONDITION_EQUAL, left, parser_add_number(parser, number));
}

static int negated_if(condition_parser *parser, bool negated, int node) {
    return negated ? parser_add_unary(parser, CONDITION_NOT, node) : node;
}

/* Steps over `is`, `==`, `is not` or `!=`, if there is one, and tells whether it denies. */
static bool accept_is(condition_parser *parser) {
    if (!parser_accept(parser, "is") && !parser_accept(parser, "==")) {
        parser_accept(parser, "=");
    }
    return parser_accept(parser, "not") || parser_accept(parser, "!=");
}

/* A whole number, or a time, which counts in ms. */
static int parse_number(condition_parser *parser) {
    size_t digits = strspn(parser->at, "0123456789");
    size_t length = strcspn(parser->at, " \t()=<>!+-*");
    condition_node node = blank_node(CONDITION_NUMBER);
    int32_t ms = 0;
    if (digits == length && digits > 0) {
        node.number = strtoll(parser->at, NULL, 10);
        if (node.number > UINT32_MAX) {
            return parser_fail(parser, "this number is larger than any accum can be");
        }
    } else if (parse_time(parser->at, length, &ms)) {
        node.number = ms;
    } else {
        return parser_expected(parser, "a whole number, or a time such as 1:30, 90s or 12.5m");
    }
    node.text = copy_bytes(parser->at, length);
    parser_skip(parser, length);
    return parser_add(parser, node);
}

/* ---- States --------------------------------------------------------------------------------- */

static int parse_bare(atom *self) {
    return finish(self, true);
}

static int parse_winner(atom *self) {
    bool negated = accept_is(self->parser);
    return negated_if(self->parser, negated, finish(self, read_team(self, "draw")));
}

static bool read_ending(atom *self) {
    for (ets_phase phase = ETS_ENDED_BY_SCRIPT; phase <= ETS_FAULTED; phase++) {
        if (parser_accept(self->parser, phase_word(phase))) {
            self->node->kind = CONDITION_PHASE;
            self->node->number = phase;
            return true;
        }
    }
    parser_expected(self->parser, "`script`, `timelimit`, `wipeout` or `error`");
    return false;
}

static int parse_ended(atom *self) {
    condition_parser *parser = self->parser;
    int ended = finish(self, !parser_accept(parser, "by") || read_ending(self));
    if (ended == ETS_NONE || !parser_accept(parser, "at")) {
        return ended;
    }
    int clock = parser_add(parser, blank_node(CONDITION_CLOCK));
    int on_time = parser_add_binary(parser, CONDITION_EQUAL, clock, parse_number(parser));
    return parser_add_binary(parser, CONDITION_AND, ended, on_time);
}

static int parse_bit(condition_parser *parser, int accum) {
    condition_node node = blank_node(CONDITION_BIT);
    node.left = accum;
    if (!read_index(parser, "a bit", 0, HIGHEST_BIT, &node.number)) {
        return ETS_NONE;
    }
    int bit = parser_add(parser, node);
    condition_parser ahead = *parser;
    bool negated = accept_is(&ahead);
    bool clear = parser_accept(&ahead, "clear");
    if (clear || parser_accept(&ahead, "set")) {
        *parser = ahead;
        return negated_if(parser, negated != clear, bit);
    }
    return bit;
}

static int parse_global_accum(atom *self) {
    int accum = finish(self, read_index(self->parser, "the number of an accum", 0,
                                        ETS_ACCUM_COUNT - 1, &self->node->number));
    return accum != ETS_NONE && parser_accept(self->parser, "bit") ? parse_bit(self->parser, accum)
                                                                   : accum;
}

static int parse_accum(atom *self) {
    condition_parser start = *self->parser;
    if (!read_name(self, &self->node->name, "a script name")) {
        return ETS_NONE;
    }
    if (strlen(self->node->name) == 1 && strspn(self->node->name, "0123456789") == 1 &&
        strspn(self->parser->at, "0123456789") == 0) {
        *self->parser = start;
        return parser_fail(self->parser, "say whose accum this is, as in `accum game_manager %s`",
                           self->node->name);
    }
    return parse_global_accum(self);
}

static int parse_objective(atom *self) {
    condition_parser *parser = self->parser;
    int status = finish(self, read_index(parser, "the number of an objective", 1,
                                         ETS_OBJECTIVE_COUNT, &self->node->number) &&
                                  read_team(self, NULL));
    condition_parser ahead = *parser;
    bool negated = accept_is(&ahead);
    for (int value = 0; status != ETS_NONE && value <= 2; value++) {
        if (parser_accept(&ahead, objective_word(value))) {
            *parser = ahead;
            return negated_if(parser, negated, equal_to(parser, status, value));
        }
    }
    /* Alone it would be true for a failed objective too. */
    if (status != ETS_NONE && ahead.at == parser->at && strspn(parser->at, "<>+-*") == 0) {
        return parser_expected(parser, "`open`, `done`, `failed` or a comparison");
    }
    return status;
}

static int parse_autospawn(atom *self) {
    if (!read_team(self, NULL)) {
        return ETS_NONE;
    }
    bool negated = accept_is(self->parser);
    bool named = read_name(self, &self->node->text, "a spawn point's description, in quotes");
    return negated_if(self->parser, negated, finish(self, named));
}

static int parse_respawn(atom *self) {
    return finish(self, read_team(self, NULL));
}

static int parse_measure(atom *self) {
    self->node->property = has_prefix(self->start, "health") ? PROPERTY_HEALTH : PROPERTY_STAGE;
    return finish(self, read_name(self, &self->node->name, "an entity's name"));
}

static bool accept_property(condition_parser *parser, entity_property *property) {
    const struct property_word *found = FIND_ROW(row, properties, parser_accept(parser, row->word));
    *property = found ? found->property : *property;
    return found;
}

/* NAME [is] [not] STATE, which starts_entity_state has seen to be there. */
static int parse_entity_state(atom *self) {
    self->node->name = parser_take_name(self->parser);
    bool negated = accept_is(self->parser);
    accept_property(self->parser, &self->node->property);
    bool complete = true;
    if (self->node->property == PROPERTY_OWNER) {
        parser_accept(self->parser, "by");
        negated ^= accept_is(self->parser);
        complete = read_team(self, "nobody");
    }
    return negated_if(self->parser, negated, finish(self, complete));
}

static bool starts_entity_state(condition_parser ahead, bool needs_copula) {
    SCOPED char *name = parser_take_name(&ahead);
    bool named = name != NULL;
    const char *after_name = ahead.at;
    accept_is(&ahead);
    entity_property property = PROPERTY_VISIBLE;
    return named && !(needs_copula && ahead.at == after_name) && accept_property(&ahead, &property);
}

/* ---- Happenings ----------------------------------------------------------------------------- */

static int parse_announced(atom *self) {
    if (*self->parser->at != '"') {
        return parser_expected(self->parser, "the announcement, in quotes");
    }
    return finish(self, read_name(self, &self->node->text, "the announcement"));
}

static int parse_ran(atom *self) {
    condition_node *node = self->node;
    if (!read_name(self, &node->name, "a script name") ||
        !read_name(self, &node->word, "an event, such as `death`")) {
        return ETS_NONE;
    }
    if (same_name(node->word, "trigger")) {
        node->text = parser_take_name(self->parser);
    } else {
        read_optional_name(self, &node->text);
    }
    return finish(self, true);
}

static int parse_did(atom *self) {
    if (!read_name(self, &self->node->name, "a script name") ||
        !read_name(self, &self->node->word, "an action, such as `playsound`")) {
        return ETS_NONE;
    }
    read_optional_name(self, &self->node->text);
    return finish(self, true);
}

static int parse_played(atom *self) {
    if (!read_team(self, NULL)) {
        return ETS_NONE;
    }
    for (ets_verb verb = 0; verb < ETS_VERB_COUNT; verb++) {
        if (parser_accept(self->parser, ets_verb_name(verb))) {
            self->node->verb = verb;
            return finish(self, read_name(self, &self->node->name, "an entity's name"));
        }
    }
    return parser_expected(self->parser, "a play, such as `destroy` or `capture`");
}

/* ---- Choosing among them -------------------------------------------------------------------- */

static const struct {
    const char *word;
    condition_kind kind;
    int (*parse)(atom *self);
} keywords[] = {
    {"winner", CONDITION_WINNER, parse_winner},
    {"ended", CONDITION_ENDED, parse_ended},
    {"running", CONDITION_PHASE, parse_bare},
    {"time", CONDITION_CLOCK, parse_bare},
    {"accum", CONDITION_ACCUM, parse_accum},
    {"globalaccum", CONDITION_ACCUM, parse_global_accum},
    {"objective", CONDITION_OBJECTIVE, parse_objective},
    {"autospawn", CONDITION_AUTOSPAWN, parse_autospawn},
    {"timelimit", CONDITION_TIMELIMIT, parse_bare},
    {"respawn", CONDITION_RESPAWN, parse_respawn},
    {"health", CONDITION_ENTITY, parse_measure},
    {"stage", CONDITION_ENTITY, parse_measure},
    {"announced", CONDITION_ANNOUNCED, parse_announced},
    {"ran", CONDITION_RAN, parse_ran},
    {"did", CONDITION_DID, parse_did},
    {"played", CONDITION_PLAYED, parse_played},
};

const char *condition_keyword_at(size_t index) {
    return index < COUNT_OF(keywords) ? keywords[index].word : NULL;
}

const char *entity_state_word_at(size_t index) {
    return index < COUNT_OF(properties) ? properties[index].word : NULL;
}

bool is_condition_keyword(const char *word) {
    return FIND_ROW(row, keywords, same_name(word, row->word)) ||
           FIND_ROW(row, joining_words, same_name(word, *row));
}

static int parse_as(condition_parser *parser, const char *start, condition_kind kind,
                    int (*parse)(atom *self)) {
    int index = parser_add(parser, blank_node(kind));
    if (index == ETS_NONE) {
        return ETS_NONE;
    }
    return parse(&(atom){parser, start, &parser->set->nodes.items[index], index});
}

static int reject_word(condition_parser *parser, const char *word) {
    condition_parser ahead = *parser;
    free(parser_take_name(&ahead));
    if (parser_accept(&ahead, "is")) {
        parser_accept(&ahead, "not");
        *parser = ahead;
        return parser_expected(parser, "a state: visible, invisible, underconstruction, removed, "
                                       "built, destroyed, carried, dropped, secured, active, "
                                       "inactive or `owned by` a team");
    }
    ets_nearest nearest = {.word = word};
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        ets_nearest_offer(&nearest, keywords[i].word);
    }
    FOR_EACH (each, parser->set->definitions) {
        ets_nearest_offer(&nearest, each->name);
    }
    parser_expected(parser, "a condition, such as `winner axis` or `gate is destroyed`");
    add_suggestion(parser->error, &nearest);
    return ETS_NONE;
}

int parse_atom(condition_parser *parser) {
    const char *start = parser->at;
    /* With `is`, even an entity called `objective` or `time` can be meant. */
    if (starts_entity_state(*parser, true)) {
        return parse_as(parser, start, CONDITION_ENTITY, parse_entity_state);
    }
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (parser_accept(parser, keywords[i].word)) {
            return parse_as(parser, start, keywords[i].kind, keywords[i].parse);
        }
    }
    if (starts_entity_state(*parser, false)) {
        return parse_as(parser, start, CONDITION_ENTITY, parse_entity_state);
    }
    if (*start >= '0' && *start <= '9') {
        return parse_number(parser);
    }
    SCOPED char *word = copy_bytes(start, parser_word_length(parser));
    int node = parser_find_definition(parser, word);
    if (node == ETS_NONE) {
        reject_word(parser, word);
    } else {
        parser_skip(parser, strlen(word));
    }
    return node;
}
