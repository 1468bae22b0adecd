/* Parses the timed lines of an event log. */
#include "tools/base/times.h"
#include "tools/base/words.h"
#include "tools/events/log_parser.h"

enum { MAX_SURVIVORS = 64 };

static bool read_number(log_parser *parser, const char *what, int32_t least, int32_t most,
                        int32_t *number) {
    const char *word = NULL;
    if (!log_need_word(parser, &word, what)) {
        return false;
    }
    long long value = strtoll(word, NULL, 10);
    if (!*word || word[strspn(word, "0123456789")] || value < least || value > most) {
        return log_fail(parser, word, "%s must be a whole number from %d to %d, not `%.40s`", what,
                        least, most, word);
    }
    *number = (int32_t)value;
    return true;
}

static bool read_duration(log_parser *parser, const char *word, int32_t *ms) {
    enum { DIGITS_OF_THE_LAST_MINUTE = 5 };
    return parse_time(word, strlen(word), ms) ||
           log_fail(parser, word, "`%.40s` is not a time%s; write " TIME_FORMS, word,
                    strspn(word, "0123456789") >= DIGITS_OF_THE_LAST_MINUTE ? " under 24 days"
                                                                            : "");
}

static bool read_time(log_parser *parser, const char *word, step_timing *timing, int32_t *ms) {
    const log_case *round = parser->round;
    const log_step *last = round->steps.count ? &round->steps.items[round->steps.count - 1] : NULL;
    if (*word == 'e' || *word == 'E') {
        *timing = TIME_END;
        return true;
    }
    if (last && last->timing == TIME_END) {
        return log_fail(parser, word, "nothing can come after `end`, which line %d has",
                        last->line);
    }
    if (same_name(word, "+")) {
        return log_fail(parser, word, "write the time with no space after `+`, as in +5s");
    }
    *timing = *word == '+' ? TIME_RELATIVE : TIME_ABSOLUTE;
    if (!read_duration(parser, word + (*timing == TIME_RELATIVE), ms)) {
        return false;
    }
    int64_t time = *timing == TIME_RELATIVE ? parser->finish + *ms : *ms;
    if (last && time < parser->start) {
        return log_fail(
            parser, word, "this line, at %s, is earlier than line %d, at %s%s",
            format_time(*ms).text, last->line, format_time((int32_t)parser->start).text,
            word[strspn(word, "0123456789")] ? "" : "; a number without a unit means milliseconds");
    }
    if (time > ETS_MAX_TIME) {
        return log_fail(parser, word, "this time is too late; the limit is 24 days");
    }
    parser->start = parser->finish = time;
    return true;
}

static bool read_condition(log_parser *parser, log_step *step) {
    step->condition_text = parser->at;
    step->condition = log_take_condition(parser, condition_parse);
    return step->condition != ETS_NONE;
}

static bool accept_team(log_parser *parser, ets_team *team) {
    *team = log_accept(parser, "axis")     ? ETS_AXIS
            : log_accept(parser, "allies") ? ETS_ALLIES
                                           : ETS_NO_TEAM;
    return *team != ETS_NO_TEAM;
}

static bool accept_verb(log_parser *parser, log_step *step) {
    for (step->verb = 0; step->verb < ETS_VERB_COUNT; step->verb++) {
        if (log_accept(parser, ets_verb_name(step->verb))) {
            return true;
        }
    }
    return false;
}

/* What follows TEAM VERB. */
static bool read_play(log_parser *parser, log_step *step) {
    step->kind = STEP_PLAY;
    if (!log_need_word(parser, &step->name, "an entity's name")) {
        return false;
    }
    if (step->verb == ETS_DAMAGE &&
        !read_number(parser, "the amount of damage", 1, ETS_MAX_DAMAGE, &step->number)) {
        return false;
    }
    if (step->verb == ETS_SECURE) {
        step->argument = log_take_word(parser);
    }
    step->disguised = step->verb == ETS_USE && log_accept(parser, "disguised");
    return log_need_end(parser);
}

static bool read_escort(log_parser *parser, log_step *step) {
    step->kind = STEP_ESCORT;
    step->verb = ETS_ENTER;
    if (!log_need_word(parser, &step->name, "the name of the vehicle's trigger")) {
        return false;
    }
    if (log_accept(parser, "until")) {
        return read_condition(parser, step);
    }
    if (!log_accept(parser, "for")) {
        return log_fail(parser, parser->at, "say how long: `for 2m`, or `until` and a condition");
    }
    const char *duration = NULL;
    if (!log_need_word(parser, &duration, "a time, such as 2m") ||
        !read_duration(parser, duration, &step->number)) {
        return false;
    }
    if (step->number > MAX_ESCORT_MINUTES * 60000) {
        return log_fail(parser, duration, "an escort may last at most %dm", MAX_ESCORT_MINUTES);
    }
    parser->finish += step->number;
    return log_need_end(parser);
}

/* Joins the remaining words with single blanks, in place. NULL if there are none. */
static const char *take_parameters(log_parser *parser) {
    char *first = log_take_word(parser);
    for (char *end = first; *parser->at;) {
        const char *word = log_take_word(parser);
        end += strlen(end);
        *end++ = ' ';
        memmove(end, word, strlen(word) + 1);
    }
    return first;
}

/* What follows the script name. */
static bool read_event(log_parser *parser, log_step *step, const char *name) {
    step->kind = STEP_EVENT;
    step->team = ETS_NO_TEAM;
    step->name = name;
    if (!log_need_word(parser, &step->event, "an event, such as `death`, or a play")) {
        return false;
    }
    step->argument = take_parameters(parser);
    return true;
}

static bool read_second_word(log_parser *parser, const char *word) {
    if (!log_accept(parser, word)) {
        return log_fail(parser, parser->at, "expected `%s`", word);
    }
    return log_need_end(parser);
}

static bool read_after_team(log_parser *parser, log_step *step) {
    if (accept_verb(parser, step)) {
        return read_play(parser, step);
    }
    if (log_accept(parser, "pause") || log_accept(parser, "unpause")) {
        return log_fail(parser, parser->line,
                        "a pause has no team: write the time and then `pause` or `unpause`");
    }
    if (log_accept(parser, "escort")) {
        return read_escort(parser, step);
    }
    if (log_accept(parser, "wiped")) {
        step->kind = STEP_WIPE_OUT;
        return read_second_word(parser, "out");
    }
    if (log_accept(parser, "first")) {
        step->kind = STEP_FIRST_BLOOD;
        return read_second_word(parser, "blood");
    }
    return read_event(parser, step, team_word(step->team));
}

static bool read_survivors(log_parser *parser, log_step *step) {
    int32_t *counts = step->survivors;
    counts[ETS_AXIS] = counts[ETS_ALLIES] = -1;
    for (int i = 0; i < 2; i++) {
        const char *start = parser->at;
        ets_team team = ETS_NO_TEAM;
        if (!accept_team(parser, &team) || counts[team] >= 0) {
            return log_fail(parser, start, "give both teams, as in `survivors axis 3 allies 2`");
        }
        if (!read_number(parser, "the number of survivors", 0, MAX_SURVIVORS, &counts[team])) {
            return false;
        }
    }
    step->kind = STEP_SURVIVORS;
    return log_need_end(parser);
}

static bool read_refusal(log_parser *parser, log_step *step) {
    const char *start = parser->at;
    step->expects_refusal = true;
    bool pauses = log_accept(parser, "pause");
    if (pauses || log_accept(parser, "unpause")) {
        step->kind = pauses ? STEP_PAUSE : STEP_UNPAUSE;
        return log_need_end(parser);
    }
    if (!accept_team(parser, &step->team) || !accept_verb(parser, step)) {
        return log_fail(parser, start, "name the play, as in `expect refused allies steal gold`");
    }
    return read_play(parser, step);
}

/* A script may have blocks called `draw` or `wait`, so only these forms are keywords. */
static bool read_after_name(log_parser *parser, log_step *step, const char *name) {
    bool plain = !parser->quoted;
    if (plain && !*parser->at && is_one_of(name, "pause unpause")) {
        step->kind = same_name(name, "pause") ? STEP_PAUSE : STEP_UNPAUSE;
        return true;
    }
    if (plain && same_name(name, "draw") && strchr("0123456789-", *parser->at)) {
        step->kind = STEP_DRAW;
        return read_number(parser, "the draw", 0, INT32_MAX, &step->number) && log_need_end(parser);
    }
    if (plain && same_name(name, "wait") && log_accept(parser, "until")) {
        step->kind = STEP_WAIT;
        return read_condition(parser, step);
    }
    return read_event(parser, step, name);
}

static bool read_body(log_parser *parser, log_step *step) {
    if (log_accept(parser, "expect")) {
        step->kind = STEP_EXPECT;
        return log_accept(parser, "refused") ? read_refusal(parser, step)
                                             : read_condition(parser, step);
    }
    if (accept_team(parser, &step->team)) {
        return read_after_team(parser, step);
    }
    if (log_accept(parser, "survivors")) {
        return read_survivors(parser, step);
    }
    const char *name = NULL;
    return log_need_word(parser, &name, "a play, an event or `expect`") &&
           read_after_name(parser, step, name);
}

/* The place for the rest of a line, which may be taken by another. */
static known_line *place_of(log_parser *parser, const known_line *rest) {
    const unsigned char *bytes = (const unsigned char *)rest->source;
    unsigned mixed = bytes[0] * 5U + bytes[rest->length - 1] + rest->length * 11U;
    return &parser->known_lines[mixed % KNOWN_LINE_PLACES];
}

/* Logs have the same events and plays again and again. Their steps share the first one's words. */
static bool read_or_recall_body(log_parser *parser, log_step *step) {
    const log_case *round = parser->round;
    known_line rest = {parser->source + (parser->at - parser->line),
                       (uint32_t)(parser->line_end - parser->at), (uint32_t)round->steps.count};
    known_line *known = rest.length > 0 ? place_of(parser, &rest) : NULL;
    if (known && known->length == rest.length &&
        memcmp(known->source, rest.source, rest.length) == 0) {
        *step = round->steps.items[known->step];
        return true;
    }
    *step = (log_step){.team = ETS_NO_TEAM, .condition = ETS_NONE, .is_ascii = parser->is_ascii};
    if (!read_body(parser, step)) {
        return false;
    }
    if (known && (step->kind == STEP_EVENT || step->kind == STEP_PLAY)) {
        *known = rest;
    }
    return true;
}

bool log_read_step(log_parser *parser, const char *time) {
    step_timing timing = TIME_END;
    int32_t ms = 0;
    log_step step;
    if (!read_time(parser, time, &timing, &ms) || !read_or_recall_body(parser, &step)) {
        return false;
    }
    if (timing == TIME_END && step.kind != STEP_EXPECT) {
        return log_fail(parser, time,
                        "at `end` the round is over, so only `expect` and a condition can follow");
    }
    step.timing = timing;
    step.ms = ms;
    step.line = parser->line_number;
    step.source = parser->source;
    LIST_ADD(parser->round->steps, step);
    return true;
}
