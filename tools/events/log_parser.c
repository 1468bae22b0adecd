/* Cuts a line of an event log into words. */
#include "tools/events/log_parser.h"

#include "tools/base/utf8.h"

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
    return character <= ' ' && (character == ' ' || character == '\t');
}

static void move_to_word(log_parser *parser, char *from) {
    while (is_blank(*from)) {
        from++;
    }
    parser->at = from;
}

static char *end_of_word(char *at) {
    for (;; at++) {
        while ((unsigned char)*at > ' ') {
            at++;
        }
        if (is_blank(*at) || !*at) {
            return at;
        }
    }
}

static inline char *cut_word(log_parser *parser, char *word, char *end) {
    move_to_word(parser, *end ? end + 1 : end);
    *end = '\0';
    return word;
}

char *log_take_word(log_parser *parser) {
    if (!*parser->at) {
        return NULL;
    }
    parser->quoted = *parser->at == '"';
    if (parser->quoted) {
        char *text = parser->at + 1;
        return cut_word(parser, text, text + strcspn(text, "\""));
    }
    return cut_word(parser, parser->at, end_of_word(parser->at));
}

bool log_accept_whole(log_parser *parser, const char *word) {
    if (!has_prefix(parser->at, word)) {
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

/* ---- A line as people type it --------------------------------------------------------------- */

/* The quotes of word processors and chat programs. Windows-1252 has five of them as single bytes.
 */
static bool is_typographic_quote(const char *at) {
    static const uint32_t quotes[] = {0x2018, 0x2019, 0x201C, 0x201D, 0x201E, 0xAB,
                                      0xBB,   0x91,   0x92,   0x93,   0x94,   0x84};
    uint32_t character = 0;
    utf8_decode(at, strnlen(at, 4) + 1, &character);
    return FIND_ROW(quote, quotes, *quote == character);
}

static bool fail_at_typographic_quote(log_parser *parser, const char *at) {
    return log_fail(parser, at,
                    "this is a typographic (curly) quote; type a straight quote, \", in its place");
}

/* Such a quote may stand inside a word or inside straight quotes, but cannot open a text. */
static bool has_straight_quotes(log_parser *parser, const char *line) {
    bool quoted = false;
    for (const char *at = line; *at; at++) {
        quoted ^= *at == '"';
        if ((unsigned char)*at > '~' && !quoted && (at == line || strchr(" \t=(", at[-1])) &&
            is_typographic_quote(at)) {
            return fail_at_typographic_quote(parser, at);
        }
    }
    return true;
}

static bool fail_at_open_quote(log_parser *parser, const char *quote) {
    uint32_t character = 0;
    for (const char *at = quote; *at; at += utf8_decode(at, strnlen(at, 4), &character)) {
        if (is_typographic_quote(at)) {
            return fail_at_typographic_quote(parser, at);
        }
    }
    return log_fail(parser, quote, "this quote is never closed");
}

/* Cuts off the comment and the blanks at the end, and sees that quotes are closed. */
static bool trim_line(log_parser *parser, char *line) {
    char *end = line + strcspn(line, "\"#/");
    while (*end) {
        bool starts_word = end == line || end[-1] == ' ' || end[-1] == '\t' || end[-1] == '"';
        if (starts_word && (*end == '#' || (end[0] == '/' && end[1] == '/'))) {
            break;
        }
        char *last = *end == '"' ? strchr(end + 1, '"') : end;
        if (!last) {
            return fail_at_open_quote(parser, end);
        }
        end = last + 1 + strcspn(last + 1, "\"#/");
    }
    while (end > line && (end[-1] == ' ' || end[-1] == '\t')) {
        end--;
    }
    *end = '\0';
    parser->line_end = end;
    return true;
}

void log_make_spaces_plain(char *line) {
    bool quoted = false;
    for (size_t at = 0, size, length = strlen(line); at < length; at += size) {
        uint32_t character = 0;
        size = utf8_decode(line + at, length - at, &character);
        quoted ^= character == '"';
        if (character == NO_BREAK_SPACE && !quoted) {
            memset(line + at, ' ', size);
        }
    }
}

bool log_begin_line(log_parser *parser, char *line) {
    parser->line = line;
    if (!trim_line(parser, line)) {
        return false;
    }
    move_to_word(parser, line);
    bool is_title = has_prefix(parser->at, "case "); /* which may be any text */
    return parser->is_ascii || is_title || has_straight_quotes(parser, line);
}
