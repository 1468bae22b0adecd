/* Reads an event log: its lines, header and cases. log_steps.c reads the timed lines. */
#include "tools/base/lines.h"
#include "tools/base/utf8.h"
#include "tools/base/words.h"
#include "tools/events/log_parser.h"
#include "tools/files/text_file.h"
#include "tools/formats/mod_file.h"

typedef struct {
    log_parser parser;
    const log_variant *variant; /* or NULL */
    condition_set shared;       /* the definitions before the first case */
    size_t earlier_nodes;       /* in the cases before this one */
} log_reader;

/* ---- The header ----------------------------------------------------------------------------- */

/* Paths and titles may have blanks in them, with or without quotes. */
static bool take_rest(log_parser *parser, const char **rest, const char *what) {
    if (!*parser->at || *parser->at == '"') {
        return log_need_word(parser, rest, what) && log_need_end(parser);
    }
    *rest = parser->at;
    parser->at += strlen(parser->at);
    return true;
}

static bool read_path(log_parser *parser, char **field) {
    const char *written = NULL;
    if (!take_rest(parser, &written, "a file's name")) {
        return false;
    }
    free(*field);
    *field = path_beside(parser->log->path, written);
    return true;
}

static bool read_script(log_parser *parser, round_setup *setup) {
    return read_path(parser, &setup->script);
}

static bool read_config(log_parser *parser, round_setup *setup) {
    if (setup->configs.count == MAX_LOG_CONFIGS) {
        return log_fail(parser, parser->at, "a header may name at most %d configs",
                        MAX_LOG_CONFIGS);
    }
    char *path = NULL;
    if (read_path(parser, &path)) {
        LIST_ADD(setup->configs, path);
    }
    return path != NULL;
}

static bool read_actions(log_parser *parser, round_setup *setup) {
    const char *written = NULL;
    if (!take_rest(parser, &written, "a mod's name or a file's")) {
        return false;
    }
    free(setup->actions);
    setup->actions =
        is_shipped_mod(written) ? copy_text(written) : path_beside(parser->log->path, written);
    return true;
}

static bool read_map(log_parser *parser, round_setup *setup) {
    setup->no_map = false;
    return read_path(parser, &setup->map);
}

static bool read_no_map(log_parser *parser, round_setup *setup) {
    setup->no_map = true;
    setup_replace(&setup->map, NULL);
    return log_need_end(parser);
}

static bool read_map_name(log_parser *parser, round_setup *setup) {
    const char *name = NULL;
    bool read = take_rest(parser, &name, "a map's name");
    setup_replace(&setup->map_name, name);
    return read;
}

static bool read_set(log_parser *parser, round_setup *setup) {
    /* `set NAME=VALUE`, as on the command line, means the same. */
    char *after_name = parser->at + strcspn(parser->at, " \t=");
    after_name += strspn(after_name, " \t");
    if (*after_name == '=' && after_name > parser->at) {
        *after_name = ' ';
    }
    const char *name = NULL;
    const char *value = NULL;
    if (!log_need_word(parser, &name, "a cvar's name") ||
        !take_rest(parser, &value, "the cvar's value")) {
        return false;
    }
    setup_add_cvar(setup, name, value);
    return true;
}

static bool read_choice(log_parser *parser, round_setup *setup, const char *what,
                        bool (*choose)(round_setup *setup, const char *word)) {
    const char *word = NULL;
    if (!log_need_word(parser, &word, what)) {
        return false;
    }
    return choose(setup, word) ? log_need_end(parser)
                               : log_fail(parser, word, "expected %s, not `%.40s`", what, word);
}

static bool read_random(log_parser *parser, round_setup *setup) {
    return read_choice(parser, setup, "a whole number or `min`", setup_read_random);
}

static bool read_dialect(log_parser *parser, round_setup *setup) {
    return read_choice(parser, setup, "a game or mod, such as `legacy`, `et260` or `etpro`",
                       setup_read_dialect);
}

bool read_deliveries(const char *word, int *deliveries) {
    long count = word[strspn(word, "0123456789")] ? 0 : strtol(word, NULL, 10);
    *deliveries = count <= MAX_DELIVERIES ? (int)count : 0;
    return *deliveries > 0;
}

static bool read_class(log_parser *parser, round_setup *setup) {
    ets_class_hint hint = {.role = ETS_ROLE_NONE, .team = ETS_NO_TEAM};
    if (!log_need_word(parser, &hint.scriptname, "a script name")) {
        return false;
    }
    while (hint.role < ETS_ROLE_COUNT &&
           !(may_be_guessed(hint.role) && log_accept(parser, role_word(hint.role)))) {
        hint.role++;
    }
    if (hint.role == ETS_ROLE_COUNT) {
        return log_fail(parser, parser->at,
                        "expected a class: explosive, constructible, object, goal, checkpoint, "
                        "mover, area, switch or none");
    }
    const char *team = log_take_word(parser);
    const char *count = team && *team >= '0' && *team <= '9' ? team : log_take_word(parser);
    team = team == count ? NULL : team;
    if (count && (hint.role != ETS_ROLE_GOAL || !read_deliveries(count, &hint.deliveries))) {
        return log_fail(parser, count,
                        "only a goal's number of deliveries, from 1 to %d, may follow",
                        MAX_DELIVERIES);
    }
    hint.team = team_named(team);
    if (team && hint.team == ETS_NO_TEAM) {
        return log_fail(parser, team, "expected `axis` or `allies`, not `%.40s`", team);
    }
    setup_add_hint(setup, hint);
    return log_need_end(parser);
}

static const struct {
    const char *word;
    bool (*read)(log_parser *parser, round_setup *setup);
} header_lines[] = {
    {"script", read_script},     {"map", read_map},         {"no-map", read_no_map},
    {"map-name", read_map_name}, {"config", read_config},   {"set", read_set},
    {"random", read_random},     {"dialect", read_dialect}, {"class", read_class},
    {"actions", read_actions},
};

const char *header_word_at(size_t index) {
    return index < COUNT_OF(header_lines) ? header_lines[index].word : NULL;
}

void take_script_beside(event_log *log) {
    log->setup.script = log->setup.script ? log->setup.script : file_beside(log->path, ".script");
}

/* ---- Lines ---------------------------------------------------------------------------------- */

static void add_case(log_parser *parser, log_case round) {
    round.file = file_display_name(parser->log->path);
    LIST_ADD(parser->log->cases, round);
    parser->round = &parser->log->cases.items[parser->log->cases.count - 1];
    parser->start = parser->finish = 0;
    memset(parser->known_lines, 0, sizeof parser->known_lines);
}

static bool read_case(log_reader *reader, const char *keyword) {
    log_parser *parser = &reader->parser;
    log_case *last = parser->round;
    const char *title = NULL;
    if (!take_rest(parser, &title, "a title")) {
        return false;
    }
    if (!last->title && last->steps.count > 0) {
        return log_fail(parser, keyword, "line %d belongs to no case; put a `case` line above it",
                        last->steps.items[0].line);
    }
    if (parser->log->cases.count == MAX_LOG_CASES) {
        return log_fail(parser, keyword, "a log may have at most %d cases", MAX_LOG_CASES);
    }
    reader->earlier_nodes += last->conditions.nodes.count;
    if (!last->title) {
        reader->shared = last->conditions;
        parser->log->cases.count = 0;
    }
    add_case(parser, (log_case){.title = title,
                                .line = parser->line_number,
                                .conditions = conditions_copy(&reader->shared)});
    return true;
}

static bool read_header_line(log_parser *parser, const char *word, const log_variant *variant) {
    ets_nearest nearest = {.word = word};
    for (size_t i = 0; i < COUNT_OF(header_lines); i++) {
        ets_nearest_offer(&nearest, header_lines[i].word);
        if (!same_name(word, header_lines[i].word)) {
            continue;
        }
        log_case *round = parser->round;
        if (round->steps.count > 0) {
            return log_fail(parser, word,
                            "`%s` applies to the whole round, so put it above line %d", word,
                            round->steps.items[0].line);
        }
        round->has_setup = round->title != NULL;
        return header_lines[i].read(parser, round->title ? &round->setup : &parser->log->setup);
    }
    if (variant) {
        return variant->read_line(variant->user, parser, word, &nearest);
    }
    ets_nearest_offer(&nearest, "case");
    ets_nearest_offer(&nearest, "end");
    if (nearest.best) {
        return log_fail(parser, word, "no line starts with `%.40s`; did you mean `%s`?", word,
                        nearest.best);
    }
    return log_fail(parser, word, "this line needs a time before `%.40s`, such as 1:30, +5s or end",
                    word);
}

static void note_doubt(log_parser *parser, const char *line) {
    if (!parser->round->doubt &&
        (has_prefix(line, "# error: " LOG_DISAGREES) || has_prefix(line, LOG_NO_RESULT))) {
        parser->round->doubt = strchr(line, ':') + strlen(": ");
        parser->round->doubt_line = parser->line_number;
    }
}

static bool read_line(log_reader *reader, char *line) {
    log_parser *parser = &reader->parser;
    note_doubt(parser, line);
    if (!log_begin_line(parser, line)) {
        return false;
    }
    const char *word = log_take_word(parser);
    if (!word) {
        return true;
    }
    bool is_time = (*word >= '0' && *word <= '9') || *word == '+' || *word == '-';
    if (!reader->variant && (is_time || same_name(word, "end"))) {
        return log_read_step(parser, word);
    }
    if (!reader->variant && same_name(word, "case")) {
        return read_case(reader, word);
    }
    if (same_name(word, "let")) {
        return log_take_condition(parser, condition_define) != ETS_NONE;
    }
    return read_header_line(parser, word, reader->variant);
}

static bool within_limits(log_reader *reader) {
    log_parser *parser = &reader->parser;
    return reader->earlier_nodes + parser->round->conditions.nodes.count <=
               MAX_LOG_CONDITION_NODES ||
           log_fail(
               parser, parser->line,
               "the conditions of this log have more than %d parts; split it into several files",
               MAX_LOG_CONDITION_NODES);
}

bool log_parse_variant(event_log *log, const char *path, const char *text, size_t length,
                       const log_variant *variant, diagnostic_list *errors) {
    *log = (event_log){
        .path = copy_text(path),
        .text = copy_bytes(text, length),
        .length = length,
        .words = copy_bytes(text, length),
    };

    log_reader reader = {
        .parser = {.log = log, .errors = errors, .code = variant ? variant->code : "malformed-log"},
        .variant = variant};
    add_case(&reader.parser, (log_case){0});

    SCOPED_BY(lines_close) line_reader lines = {0};
    bool usable = lines_open(&lines, file_display_name(path), text, length, errors);
    reader.parser.is_ascii = is_ascii(text, length);
    bool has_odd_spaces = !reader.parser.is_ascii && memchr(log->text, NO_BREAK_SPACE, length);
    while (usable) {
        size_t line_length = 0;
        const char *line = lines_next_in_place(&lines, &line_length);
        if (!line) {
            break;
        }
        reader.parser.line_number = lines.number;
        reader.parser.source = log->text + (line - text);
        char *words = log->words + (line - text);
        words[line_length] = '\0';
        if (has_odd_spaces) {
            log_make_spaces_plain(words);
        }
        usable = read_line(&reader, words) && within_limits(&reader);
    }
    conditions_free(&reader.shared);
    return usable;
}

bool event_log_parse(event_log *log, const char *path, const char *text, size_t length,
                     diagnostic_list *errors) {
    return log_parse_variant(log, path, text, length, NULL, errors);
}

bool event_log_load(event_log *log, const char *path, diagnostic_list *errors) {
    return log_load_variant(log, path, NULL, errors);
}

bool log_load_variant(event_log *log, const char *path, const log_variant *variant,
                      diagnostic_list *errors) {
    *log = (event_log){0};
    SCOPED text_buffer contents = {0};
    return file_read_text(path, MAX_LOG_BYTES, &contents, errors) &&
           log_parse_variant(log, path, contents.bytes, contents.length, variant, errors);
}

void event_log_free(event_log *log) {
    FOR_EACH (round, log->cases) {
        setup_free(&round->setup);
        conditions_free(&round->conditions);
        free(round->steps.items);
    }
    setup_free(&log->setup);
    free(log->cases.items);
    free(log->path);
    free(log->text);
    free(log->words);
    *log = (event_log){0};
}

source_place place_of_step(const log_case *round, const log_step *step) {
    const char *source = step->source ? step->source : "";
    source_place place = place_in_text(round->file, source, strcspn(source, "\r\n"), 1, 0);
    place.line = step->line;
    return place;
}

round_setup setup_of_case(const event_log *log, const log_case *round) {
    round_setup setup = {0};
    setup_override(&setup, &log->setup);
    setup_override(&setup, &round->setup);
    return setup;
}
