/* Cuts a line of an event log into words. */
#include "tools/events/log_parser.h"

bool log_fail(log_parser *parser, const char *where, const char *format, ...) {
    SCOPED text_buffer message = {0};
    TEXT_ADD_FORMATTED(&message, format);
    const event_log *log = parser->log;
    source_place at = place_in_text(file_display_name(log->path), log->text, log->length,
                                    parser->line_number, (int)(where - parser->line) + 1);
    diagnostics_add(parser->errors, &(diagnostic){ETS_ERROR, parser->code, message.bytes, at});
    return false;
}

static bool is_blank(char character) {
    return character == ' ' || character == '\t';
}

static void move_to_word(log_parser *parser, char *from) {
    while (is_blank(*from)) {
        from++;
    }
    parser->at = from;
}

char *log_take_word(log_parser *parser) {
    if (!*parser->at) {
        return NULL;
    }
    parser->quoted = *parser->at == '"';
    char *word = parser->at + parser->quoted;
    char *end = word + strcspn(word, parser->quoted ? "\"" : " \t");
    move_to_word(parser, *end ? end + 1 : end);
    *end = '\0';
    return word;
}

bool log_accept(log_parser *parser, const char *word) {
    if ((*parser->at | ' ') != *word || !has_prefix(parser->at, word)) {
        return false;
    }
    char *end = parser->at + strlen(word);
    if (*end && !is_blank(*end)) {
        return false;
    }
    move_to_word(parser, end);
    return true;
}

bool log_need_word(log_parser *parser, const char **word, const char *what) {
    *word = log_take_word(parser);
    return *word || log_fail(parser, parser->at, "the line ends where it needs %s", what);
}

bool log_need_end(log_parser *parser) {
    return !*parser->at ||
           log_fail(parser, parser->at, "the line should end before `%.40s`", parser->at);
}

int log_take_leading_condition(log_parser *parser,
                               int (*parse)(condition_set *set, const char **text,
                                            text_buffer *error)) {
    SCOPED text_buffer error = {0};
    const char *rest = parser->at;
    int condition = parse(&parser->round->conditions, &rest, &error);
    parser->at += rest - parser->at;
    if (condition == ETS_NONE) {
        log_fail(parser, parser->at, "%s", error.bytes);
    }
    return condition;
}

int log_take_condition(log_parser *parser,
                       int (*parse)(condition_set *set, const char **text, text_buffer *error)) {
    int condition = log_take_leading_condition(parser, parse);
    return condition != ETS_NONE && log_need_end(parser) ? condition : ETS_NONE;
}
