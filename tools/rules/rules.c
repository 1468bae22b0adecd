/* Reads a rules file. Its header, comments and `let` lines are those of an event log. */
#include "tools/rules/rules.h"

#include "tools/base/times.h"
#include "tools/base/words.h"
#include "tools/events/log_parser.h"

const char *fault_code(fault_kind kind) {
    static const char *const codes[] = {
        [FAULT_LOST_ENDING] = "lost-ending",   [FAULT_WRONG_WINNER] = "wrong-winner",
        [FAULT_FATAL] = "fatal-error",         [FAULT_DEAD_END] = "dead-end",
        [FAULT_NO_ENDING] = "no-ending",       [FAULT_ENDLESS_ROUND] = "endless-round",
        [FAULT_CANNOT_WIN] = "cannot-win",     [FAULT_NEEDS_ENEMY] = "needs-enemy",
        [FAULT_STRAY_ENDING] = "stray-ending", [FAULT_NO_SPAWN] = "no-spawn",
        [FAULT_WRONG_SPAWN] = "wrong-spawn",   [FAULT_BROKEN_RULE] = "broken-rule",
    };
    return codes[kind];
}

static bool read_condition(log_parser *parser, int *condition, char **text) {
    const char *start = parser->at;
    *condition = log_take_leading_condition(parser, condition_parse);
    if (*condition == ETS_NONE) {
        return false;
    }
    const char *end = parser->at;
    while (end > start && (end[-1] == ' ' || end[-1] == '\t')) {
        end--;
    }
    *text = copy_bytes(start, (size_t)(end - start));
    return !condition_reads(&parser->round->conditions, *condition, CONDITION_CLOCK) ||
           log_fail(parser, start,
                    "a rule cannot use the time, because players can act at any time; to limit a "
                    "delay, write `whenever A then B within 5s`");
}

static bool read_first(log_parser *parser, rule *item) {
    return read_condition(parser, &item->condition, &item->condition_text);
}

static bool read_second(log_parser *parser, rule *item) {
    return read_condition(parser, &item->second, &item->second_text);
}

static bool need(log_parser *parser, const char *word) {
    return log_accept(parser, word) || log_fail(parser, parser->at, "expected `%s` here", word);
}

static bool read_span(log_parser *parser, int32_t *ms) {
    const char *word = NULL;
    return log_need_word(parser, &word, "a time, such as 3s") &&
           (parse_time(word, strlen(word), ms) ||
            log_fail(parser, word, "expected a time, such as " TIME_FORMS));
}

static bool read_never(log_parser *parser, rule *item) {
    const char *start = parser->at;
    if (!read_first(parser, item)) {
        return false;
    }
    if (!log_accept(parser, "while") && !log_accept(parser, "after")) {
        return true;
    }
    const condition_node *node = &parser->round->conditions.nodes.items[item->condition];
    item->kind = RULE_NEVER_WHILE;
    if (!is_single_happening(node)) {
        return log_fail(parser, start,
                        "before `while` or `after`, write one `announced`, `ran`, `did` or "
                        "`played`; join other conditions with `and`");
    }
    return read_second(parser, item);
}

static bool read_at_end(log_parser *parser, rule *item) {
    log_accept(parser, "the");
    return need(parser, "end") && read_first(parser, item);
}

static bool read_whenever(log_parser *parser, rule *item) {
    return read_first(parser, item) && need(parser, "then") && read_second(parser, item) &&
           need(parser, "within") && read_span(parser, &item->number);
}

static bool read_deliveries_of(log_parser *parser, rule *item) {
    const char *count = NULL;
    item->kind = ASSUME_DELIVERIES;
    if (!log_need_word(parser, &count, "a number")) {
        return false;
    }
    if (!read_deliveries(same_name(count, "one")   ? "1"
                         : same_name(count, "two") ? "2"
                                                   : count,
                         &item->number)) {
        return log_fail(parser, count, "expected a number from 1 to %d", MAX_DELIVERIES);
    }
    setup_add_hint(&parser->log->setup,
                   (ets_class_hint){item->name, ETS_ROLE_GOAL, ETS_NO_TEAM, item->number});
    return log_accept(parser, "delivery") || need(parser, "deliveries");
}

static bool read_event(log_parser *parser, rule *item) {
    item->kind = ASSUME_EVENT;
    item->event = log_take_word(parser);
    bool may = log_accept(parser, "may");
    item->parameter = may ? NULL : log_take_word(parser);
    if (!item->event || !(may || log_accept(parser, "may")) || !log_accept(parser, "happen")) {
        return log_fail(parser, item->name,
                        "expected `TEAM VERB NAME only after ...`, `GOAL takes 2 deliveries` or "
                        "`NAME EVENT may happen`");
    }
    item->number = log_accept(parser, "once");
    return true;
}

static bool read_play(log_parser *parser, rule *item, ets_team team) {
    const char *verb = NULL;
    if (!log_need_word(parser, &verb, "a play's verb")) {
        return false;
    }
    item->play = (ets_play){team, verb_named(verb), ETS_NONE, 1, ETS_NONE};
    return item->play.verb == ETS_VERB_COUNT
               ? log_fail(parser, verb, "there is no play `%.40s`", verb)
               : log_need_word(parser, &item->name, "an entity's name");
}

static bool read_assumption(log_parser *parser, rule *item) {
    bool is_barred = log_accept(parser, "never");
    if (!log_need_word(parser, &item->name, "a play")) {
        return false;
    }
    ets_team team = team_named(item->name);
    if (team == ETS_NO_TEAM) {
        return is_barred ? log_fail(parser, item->name, "a play starts with `axis` or `allies`")
               : log_accept(parser, "takes") ? read_deliveries_of(parser, item)
                                             : read_event(parser, item);
    }
    is_barred = log_accept(parser, "never") || is_barred;
    if (!read_play(parser, item, team)) {
        return false;
    }
    if (is_barred) {
        return true;
    }
    if (log_accept(parser, "every")) {
        const char *start = parser->at;
        item->kind = ASSUME_EVERY;
        return read_span(parser, &item->number) &&
               (item->number > 0 || log_fail(parser, start, "the time must be above 0"));
    }
    item->kind = ASSUME_ONLY_IF;
    bool is_conditional =
        log_accept(parser, "only") &&
        (log_accept(parser, "after") || log_accept(parser, "while") || log_accept(parser, "if"));
    return is_conditional ? read_first(parser, item)
                          : log_fail(parser, parser->at,
                                     "expected `only after`, `only while`, `only if` or `every`");
}

static bool read_ignore(rulebook *book, log_parser *parser) {
    const char *code = NULL;
    if (!log_need_word(parser, &code, "a finding's code")) {
        return false;
    }
    for (fault_kind kind = 0; kind < FAULT_BROKEN_RULE; kind++) {
        if (same_name(code, fault_code(kind))) {
            book->ignores[kind] = true;
            return log_need_end(parser);
        }
    }
    return log_fail(
        parser, code,
        "expected lost-ending, wrong-winner, fatal-error, dead-end, no-ending, "
        "endless-round, cannot-win, needs-enemy, stray-ending, no-spawn or wrong-spawn");
}

static const struct {
    const char *word;
    rule_kind kind;
    bool (*read)(log_parser *parser, rule *item);
} forms[] = {
    {"never", RULE_NEVER, read_never},          {"always", RULE_ALWAYS, read_first},
    {"at", RULE_AT_END, read_at_end},           {"possible", RULE_POSSIBLE, read_first},
    {"whenever", RULE_WHENEVER, read_whenever}, {"assume", ASSUME_NEVER, read_assumption},
};

static bool read_line(void *user, log_parser *parser, const char *word, ets_nearest *nearest) {
    rulebook *book = user;
    if (same_name(word, "ignore")) {
        return read_ignore(book, parser);
    }
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        ets_nearest_offer(nearest, forms[i].word);
        if (!same_name(word, forms[i].word)) {
            continue;
        }
        if (book->rules.count == MAX_RULES) {
            return log_fail(parser, word, "a file may have at most %d rules", MAX_RULES);
        }
        LIST_ADD(book->rules, (rule){.kind = forms[i].kind,
                                     .line = parser->line_number,
                                     .text = format_text("%s %s", word, parser->at),
                                     .condition = ETS_NONE,
                                     .second = ETS_NONE});
        return forms[i].read(parser, &book->rules.items[book->rules.count - 1]) &&
               log_need_end(parser);
    }
    if (nearest->best) {
        return log_fail(parser, word, "no rule starts with `%.40s`; did you mean `%s`?", word,
                        nearest->best);
    }
    bool is_timed = (*word >= '0' && *word <= '9') || *word == '+' || same_name(word, "case");
    return log_fail(parser, word,
                    "%sa rule starts with never, always, at end, possible, whenever, "
                    "assume, ignore or let",
                    is_timed ? "this looks like an event log; " : "");
}

const char *rule_word_at(size_t index) {
    return index < COUNT_OF(forms) ? forms[index].word : NULL;
}

static log_variant begin_book(rulebook *book) {
    *book = (rulebook){0};
    return (log_variant){"malformed-rules", read_line, book};
}

bool rules_parse(rulebook *book, const char *path, const char *text, size_t length,
                 diagnostic_list *errors) {
    log_variant variant = begin_book(book);
    return log_parse_variant(&book->file, path, text, length, &variant, errors);
}

bool rules_load(rulebook *book, const char *path, diagnostic_list *errors) {
    log_variant variant = begin_book(book);
    return log_load_variant(&book->file, path, &variant, errors);
}

void rules_free(rulebook *book) {
    FOR_EACH (each, book->rules) {
        free(each->text);
        free(each->condition_text);
        free(each->second_text);
        free(each->namesakes.items);
    }
    free(book->rules.items);
    event_log_free(&book->file);
    *book = (rulebook){0};
}

const condition_set *conditions_of_rules(const rulebook *book) {
    static const condition_set none;
    return book->file.cases.count > 0 ? &book->file.cases.items[0].conditions : &none;
}

source_place place_of_rule(const rulebook *book, const rule *item) {
    return place_in_text(file_display_name(book->file.path), book->file.text, book->file.length,
                         item->line, 0);
}
