/* Bytes to tokens. The game knows only words and quoted strings: a brace is a word like any other,
 * a comment starts only where a token could, and bytes above 127 are white space. */

%top{
#include "lang/tokens.h"

#include <string.h>

/* Flex cannot recover from a failed allocation, so its few small ones come from here. */
typedef struct {
    union {
        max_align_t alignment;
        char bytes[1024];
    } pool;
    size_t pool_used;
    const char *buffer;
    ets_tokens *tokens;
    int capacity;
    ets_arena *arena;
    ets_dialect dialect;
    char *string_start, *string_end; /* quoted text with escapes shrinks in place */
} scan;

#define YY_INPUT(buffer, result, size) ((result) = 0)
#define YY_FATAL_ERROR(message) ((void)(message))
}

%{
static inline ets_span span_of(const scan *s, const char *start, const char *end) {
    return (ets_span){(uint32_t)(start - s->buffer), (uint32_t)(end - s->buffer)};
}

static inline ets_status add(scan *s, ets_token_kind kind, const char *start, const char *end,
                      const char *text, size_t length) {
    ets_tokens *list = s->tokens;
    if (list->count == s->capacity) {
        if (list->count >= ETS_MAX_SCRIPT_TOKENS) {
            return ETS_TOO_LARGE;
        }
        if (!ets_grow_list(s->arena, &list->tokens, list->count, &s->capacity, sizeof(ets_token))) {
            return ETS_NO_MEMORY;
        }
    }
    list->tokens[list->count++] = (ets_token){
        text,
        span_of(s, start, end),
        (uint16_t)(length < ETS_MAX_TOKEN_BYTES ? length : ETS_MAX_TOKEN_BYTES),
        (uint8_t)kind,
        text != start,
        ETS_SHAPE_PLAIN,
    };
    return ETS_OK;
}

static ets_token_kind kind_of(scan *s, const char *text, size_t length) {
    if (length == 0) {
        return ETS_TOKEN_EMPTY;
    }
    s->tokens->open_count += *text == '{';
    return *text == '{' ? ETS_TOKEN_OPEN : *text == '}' ? ETS_TOKEN_CLOSE : ETS_TOKEN_WORD;
}

static ets_status add_word(scan *s, const char *text, size_t length) {
    size_t kept = length > ETS_MAX_TOKEN_BYTES && s->dialect != ETS_LEGACY ? 0 : length;
    return add(s, kind_of(s, text, kept), text, text + length, text, kept);
}

static ets_status add_string(scan *s, const char *end) {
    const char *text = s->string_start + 1;
    size_t length = (size_t)(s->string_end - text);
    return add(s, kind_of(s, text, length), s->string_start, end, text, length);
}

static ets_status add_newline(scan *s, const char *at) {
    const ets_tokens *list = s->tokens;
    if (list->count > 0 && list->tokens[list->count - 1].kind == ETS_TOKEN_NEWLINE) {
        return ETS_OK;
    }
    s->tokens->line_count++;
    return add(s, ETS_TOKEN_NEWLINE, at, at, at, 0);
}

/* Inlined, it would slow every other rule. */
__attribute__((noinline)) static ets_status add_comment(scan *s, const char *start, const char *end) {
    if (!ETS_MAKE_ROOM(s->arena, s->tokens->comments)) {
        return ETS_NO_MEMORY;
    }
    s->tokens->comments.items[s->tokens->comments.count++] = span_of(s, start, end);
    return ETS_OK;
}

static void keep(scan *s, const char *bytes, size_t length) {
    memmove(s->string_end, bytes, length);
    s->string_end += length;
}

#define TRY(call)                   \
    do {                            \
        ets_status status = (call); \
        if (status != ETS_OK) {     \
            return (int)status;     \
        }                           \
    } while (0)
%}

%option reentrant prefix="ets_yy" extra-type="scan *"
%option 8bit full never-interactive nodefault warn nounistd
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%x STRING INNER AFTER_INNER

BLANK  [\x00-\x09\x0b-\x20\x80-\xff]
BYTE   [\x21-\x7f]
WORD   [\x21-\x7f]{-}["/]{BYTE}*|"/"([\x21-\x7f]{-}[*/]{BYTE}*)?

%%

{BLANK}+                     {}
\n({BLANK}|\n)*              { TRY(add_newline(yyextra, yytext)); }
"//"[^\n]*                   |
"/*"([^*]|"*"+[^*/])*"*"*    |
"/*"([^*]|"*"+[^*/])*"*"+"/" { TRY(add_comment(yyextra, yytext, yytext + yyleng)); }
{WORD}                       { TRY(add_word(yyextra, yytext, (size_t)yyleng)); }
    /* The same with the usual one blank after it, which saves a match. */
{WORD}{BLANK}                { TRY(add_word(yyextra, yytext, (size_t)yyleng - 1)); }
\"                           {
                                 yyextra->string_start = yytext;
                                 yyextra->string_end = yytext + 1;
                                 BEGIN(STRING);
                             }

    /* \" opens an inner stretch, where a bare quote is ordinary, up to the next \". The one byte
       after that is never an escape. */
<STRING,AFTER_INNER>\"       { TRY(add_string(yyextra, yytext + 1)); BEGIN(INITIAL); }
<STRING>\\\"                 { keep(yyextra, "\"", 1); BEGIN(INNER); }
<INNER>\\\"                  { keep(yyextra, "\"", 1); BEGIN(AFTER_INNER); }
<STRING>[^"\\]+|\\           |
<INNER>[^\\]+|\\             { keep(yyextra, yytext, (size_t)yyleng); }
<AFTER_INNER>[^"]            { keep(yyextra, yytext, 1); BEGIN(STRING); }

<STRING,INNER,AFTER_INNER><<EOF>> { return (int)add_string(yyextra, yytext); }
<INITIAL><<EOF>>             { return ETS_OK; }

%%

void *yyalloc(yy_size_t size, yyscan_t scanner) {
    scan *s = yyget_extra(scanner);
    void *memory = s->pool.bytes + s->pool_used;
    s->pool_used += (size + 15) / 16 * 16;
    return memory;
}

_Static_assert(sizeof(struct yyguts_t) + sizeof(struct yy_buffer_state) + 128 <= sizeof((scan){0}.pool),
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
    *tokens = (ets_tokens){0};
    scan s = {.buffer = buffer, .tokens = tokens, .arena = arena, .dialect = dialect};
    /* A power of two that real scripts stay under, so the list seldom moves. */
    for (s.capacity = 4; (size_t)s.capacity < length / 4 && s.capacity < ETS_MAX_SCRIPT_TOKENS;) {
        s.capacity *= 2;
    }
    tokens->tokens = ets_arena_take(arena, s.capacity, sizeof *tokens->tokens);
    if (!tokens->tokens) {
        return ETS_NO_MEMORY;
    }
    yyscan_t scanner = NULL;
    yylex_init_extra(&s, &scanner);
    yy_scan_buffer(buffer, length + 2, scanner);
    const char *end = buffer + length;
    ets_status status = (ets_status)yylex(scanner);
    status = status ? status : add_newline(&s, end);
    status = status ? status : add(&s, ETS_TOKEN_END, end, end, end, 0);
    for (int i = 0; status == ETS_OK && i < tokens->count; i++) {
        buffer[tokens->tokens[i].text - buffer + tokens->tokens[i].length] = '\0';
    }
    return status;
}
