/* Bytes to tokens. The game knows only words and quoted strings: a brace is a word like any other,
 * a comment starts only where a token could, and bytes above 127 are white space.
 *
 * One call of yylex scans the whole text, in place. A match costs as much as several bytes do, so a
 * token's rule also takes the white space after it. Every start of a match is itself a match, so
 * the scanner never backs up; `flex -b` shows whether that still holds. */

%top{
#include "lang/tokens.h"

#include <string.h>

/* Flex cannot recover from a failed allocation, so its few small ones come from here. */
typedef struct {
    _Alignas(max_align_t) char bytes[1024];
    size_t used;
} small_pool;

#define YY_DECL                                                                                  \
    static ets_status scan(char *buffer, char *end, ets_arena *arena, ets_tokens *list,          \
                           yyscan_t yyscanner)
#define YY_INPUT(buffer, result, size) ((result) = 0)
#define YY_FATAL_ERROR(message)        ((void)(message))
}

%{
/* One match may add a word and a line end. Another line end and the END may follow. */
enum { SPARE_PLACES = 4 };

/* Only inline functions see it, so that it can stay in registers. */
typedef struct {
    const char *buffer;
    ets_arena *arena;
    ets_tokens *list;
    ets_token *next, *last_place; /* in the list */
    bool has_ended_line;          /* the last token is a NEWLINE */
} writer;

#define INLINE static inline __attribute__((always_inline))

/* Moves the list to a larger one. */
static bool grow(ets_tokens *list, ets_arena *arena, size_t capacity) {
    enum { MOST = ETS_MAX_SCRIPT_TOKENS };
    if (list->count >= MOST) {
        return false;
    }
    list->capacity = capacity < MOST ? (int)capacity : MOST;
    ets_token *tokens =
        ets_arena_take(arena, (size_t)list->capacity + SPARE_PLACES, sizeof *tokens);
    if (tokens && list->tokens) {
        memcpy(tokens, list->tokens, (size_t)list->count * sizeof *tokens);
    }
    list->tokens = tokens;
    return tokens != NULL;
}

INLINE bool make_room(writer *out) {
    ets_tokens *list = out->list;
    list->count = (int)(out->next - list->tokens);
    if (!grow(list, out->arena, 2 * (size_t)list->capacity)) {
        return false;
    }
    out->next = list->tokens + list->count;
    out->last_place = list->tokens + list->capacity;
    return true;
}

#define YY_USER_ACTION                                                        \
    if (__builtin_expect(out.next >= out.last_place, 0) && !make_room(&out)) { \
        return ETS_TOO_LARGE;                                                 \
    }
#define MATCH_END (yytext + yyleng)

INLINE ets_span span_of(const writer *out, const char *start, const char *end) {
    return (ets_span){(uint32_t)(start - out->buffer), (uint32_t)(end - out->buffer)};
}

INLINE void add_text(writer *out, ets_span span, char *text, size_t length, bool is_quoted) {
    if (__builtin_expect(length > ETS_MAX_TOKEN_BYTES, 0)) {
        length = is_quoted || out->list->dialect == ETS_LEGACY ? ETS_MAX_TOKEN_BYTES : 0;
    }
    text[length] = '\0';
    out->has_ended_line = false;
    ets_token *token = out->next++;
    *token = (ets_token){text, span, (uint16_t)length, ETS_TOKEN_WORD, is_quoted};
    if (*text > '\0' && *text < '{') {
        return; /* as nearly all do */
    }
    if (*text == '{') {
        token->kind = ETS_TOKEN_OPEN;
        out->list->open_count++;
    } else if (*text == '}') {
        token->kind = ETS_TOKEN_CLOSE;
    } else if (length == 0) {
        token->kind = ETS_TOKEN_EMPTY;
    }
}

INLINE void add_word(writer *out, char *start, const char *end) {
    add_text(out, span_of(out, start, end), start, (size_t)(end - start), false);
}

INLINE void add_string(writer *out, char *quote, const char *text_end, const char *end) {
    add_text(out, span_of(out, quote, end), quote + 1, (size_t)(text_end - quote - 1), true);
}

INLINE void add_newline(writer *out, char *at) {
    if (!out->has_ended_line) {
        out->has_ended_line = true;
        *at = '\0';
        *out->next++ = (ets_token){at, span_of(out, at, at), 0, ETS_TOKEN_NEWLINE};
        out->list->line_count++;
    }
}

INLINE void begin_line_after(writer *out, const char *line_feed) {
    ETS_APPEND(out->arena, out->list->line_starts, (uint32_t)(line_feed + 1 - out->buffer));
}

INLINE void begin_lines_within(writer *out, const char *at, const char *end) {
    for (; (at = memchr(at, '\n', (size_t)(end - at))); at++) {
        begin_line_after(out, at);
    }
}

INLINE void end_line(writer *out, char *line_feed) {
    add_newline(out, line_feed);
    begin_line_after(out, line_feed);
}

INLINE char *last_line_feed(char *end) {
    do {
        end--;
    } while (*end != '\n');
    return end;
}

INLINE void add_comment(writer *out, const char *start, const char *end) {
    ETS_APPEND(out->arena, out->list->comments, span_of(out, start, end));
}

INLINE ets_status finish(writer *out, char *end) {
    add_newline(out, end);
    *out->next++ = (ets_token){end, span_of(out, end, end), 0, ETS_TOKEN_END};
    out->list->count = (int)(out->next - out->list->tokens);
    return out->list->count > ETS_MAX_SCRIPT_TOKENS ? ETS_TOO_LARGE : ETS_OK;
}
%}

%option reentrant prefix="ets_yy" extra-type="small_pool *"
%option 8bit full align never-interactive nodefault warn nounistd
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%x STRING INNER AFTER_INNER

BLANK     [\x00-\x09\x0b-\x20\x80-\xff]
BYTE      [\x21-\x7f]
WORD      [\x21-\x7f]{-}["/]{BYTE}*|"/"([\x21-\x7f]{-}[*/]{BYTE}*)?
NEXT_LINE \n{BLANK}*
IN_STARS  "/*"([^*]|"*"+[^*/])*

%%

%{
    writer out = {buffer, arena, list, list->tokens, list->tokens + list->capacity};
    char *quote = buffer, *kept = buffer; /* a string shrinks in place as it loses its escapes */
%}

{WORD}                       { add_word(&out, yytext, MATCH_END); }
{WORD}{BLANK}                { add_word(&out, yytext, MATCH_END - 1); }
{WORD}{NEXT_LINE}            {
                                 char *line_feed = last_line_feed(MATCH_END);
                                 add_word(&out, yytext, line_feed);
                                 end_line(&out, line_feed);
                             }
{WORD}\n{NEXT_LINE}          {
                                 char *line_feed = last_line_feed(MATCH_END);
                                 add_word(&out, yytext, line_feed - 1);
                                 end_line(&out, line_feed - 1);
                                 begin_line_after(&out, line_feed);
                             }
{WORD}\r{NEXT_LINE}          {
                                 char *line_feed = last_line_feed(MATCH_END);
                                 add_word(&out, yytext, line_feed - 1);
                                 end_line(&out, line_feed);
                             }
{NEXT_LINE}                  { end_line(&out, yytext); }
{BLANK}+{NEXT_LINE}          { end_line(&out, last_line_feed(MATCH_END)); }
{BLANK}+                     {}

"//"[^\n]*                   { add_comment(&out, yytext, MATCH_END); }
"//"[^\n]*{NEXT_LINE}        {
                                 char *line_feed = last_line_feed(MATCH_END);
                                 add_comment(&out, yytext, line_feed);
                                 end_line(&out, line_feed);
                             }
{IN_STARS}"*"*               |
{IN_STARS}"*"+"/"            {
                                 add_comment(&out, yytext, MATCH_END);
                                 begin_lines_within(&out, yytext, MATCH_END);
                             }

\"[^"\\\n]*\"                { add_string(&out, yytext, MATCH_END - 1, MATCH_END); }
\"[^"\\\n]*                  { quote = yytext; kept = MATCH_END; BEGIN(STRING); }

    /* \" opens an inner stretch, where a bare quote is ordinary, up to the next \". The one byte
       after that is never an escape. */
<STRING,AFTER_INNER>\"       { add_string(&out, quote, kept, MATCH_END); BEGIN(INITIAL); }
<STRING>\\\"                 { *kept++ = '"'; BEGIN(INNER); }
<INNER>\\\"                  { *kept++ = '"'; BEGIN(AFTER_INNER); }
<STRING>[^"\\]+|\\           |
<INNER>[^\\]+|\\             |
<AFTER_INNER>[^"]            {
                                 begin_lines_within(&out, yytext, MATCH_END);
                                 kept = (char *)memmove(kept, yytext, (size_t)yyleng) + yyleng;
                                 BEGIN(YY_START == INNER ? INNER : STRING);
                             }

<STRING,INNER,AFTER_INNER><<EOF>> { add_string(&out, quote, kept, end); return finish(&out, end); }
<INITIAL><<EOF>>             { return finish(&out, end); }

%%

void *yyalloc(yy_size_t size, yyscan_t scanner) {
    small_pool *pool = yyget_extra(scanner);
    void *memory = pool->bytes + pool->used;
    pool->used += (size + 15) / 16 * 16;
    return memory;
}

_Static_assert(sizeof(struct yyguts_t) + sizeof(struct yy_buffer_state) + 128 <=
                   sizeof((small_pool){0}.bytes),
               "the pool holds the scanner, one buffer and the stack of buffers");

/* Only a scanner that reads a stream or stacks its buffers grows anything. */
void *yyrealloc(void *memory, yy_size_t size, yyscan_t scanner) {
    (void)memory, (void)size, (void)scanner;
    return NULL;
}

void yyfree(void *memory, yyscan_t scanner) {
    (void)memory, (void)scanner;
}

ets_status ets_scan(char *buffer, size_t length, ets_dialect dialect, ets_arena *arena,
                    ets_tokens *tokens) {
    *tokens = (ets_tokens){.dialect = dialect};
    ETS_APPEND(arena, tokens->line_starts, 0);
    /* Real scripts have fewer tokens than a quarter of their bytes, so the list seldom moves. */
    if (!grow(tokens, arena, length / 4 + 4)) {
        return ETS_NO_MEMORY;
    }
    small_pool pool;
    pool.used = 0;
    yyscan_t scanner = NULL;
    yylex_init_extra(&pool, &scanner);
    memset(buffer + length, '\0', ETS_SCAN_PADDING);
    yy_scan_buffer(buffer, length + ETS_SCAN_PADDING, scanner);
    ets_status status = scan(buffer, buffer + length, arena, tokens, scanner);
    return arena->failed ? ETS_NO_MEMORY : status;
}
