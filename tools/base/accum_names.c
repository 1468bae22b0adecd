#include "tools/base/accum_names.h"

#include "etscript_analysis.h"
#include "tools/base/text.h"

#include <ctype.h>

enum { MAX_NAME_BYTES = 60, MAX_LEGEND_LINE_BYTES = 255 };

static const char BLANKS[] = " \t\r\n";
static const char MARKS[] = " \t\r/*-+";
static const char SEPARATORS[] = " \t\r:;,.=->";

typedef struct {
    int block, index, bit;
} wanted_accum;

/* ---- Words ---------------------------------------------------------------------------------- */

/* Each run of blanks becomes one. NULL if there is nothing else. */
static char *with_single_blanks(const char *text, size_t length) {
    char *words = copy_bytes(text, length);
    size_t kept = 0;
    for (size_t at = 0; at < length; at++) {
        if ((unsigned char)text[at] > ' ') {
            words[kept] = ' ';
            kept += kept > 0 && (unsigned char)text[at - 1] <= ' ';
            words[kept++] = text[at];
        }
    }
    words[kept] = '\0';
    if (kept == 0) {
        free(words);
        return NULL;
    }
    return words;
}

static bool has_letters(const char *text, size_t length) {
    return FIND_AMONG(each, text, length, isalpha((unsigned char)*each) || (*each & 0x80)) != NULL;
}

/* In "set stop check" the first word tells what the line does. In "set by the tank" it does not. */
static size_t length_of_verb(const char *text) {
    size_t verb = has_prefix(text, "set ")     ? strlen("set ")
                  : has_prefix(text, "reset ") ? strlen("reset ")
                                               : 0;
    SCOPED char *next = copy_bytes(text + verb, strcspn(text + verb, BLANKS));
    return verb == 0 || is_one_of(next, "by to when if on in at for after once while up") ? 0
                                                                                          : verb;
}

/* Leaves out remarks in brackets and further sentences. NULL for what says nothing. */
static char *as_name(const char *text) {
    text += strspn(text, "( \t");
    text += length_of_verb(text);
    const char *sentence_end = strstr(text, ". ");
    size_t length = strcspn(text, "(");
    length = sentence_end && sentence_end < text + length ? (size_t)(sentence_end - text) : length;
    while (length > 0 && strchr(" \t\r:;,.=-*/)", text[length - 1])) {
        length--;
    }
    SCOPED char *name = with_single_blanks(text, length);
    if (!has_letters(text, length) || is_one_of(name, "blank unused free empty") ||
        same_name(name, "not used")) {
        return NULL;
    }
    if (strlen(name) <= MAX_NAME_BYTES) {
        return copy_text(name);
    }
    int kept = MAX_NAME_BYTES - (int)strlen("...");
    while (kept > 0 && name[kept] != ' ') {
        kept--;
    }
    return kept > 0 ? format_text("%.*s...", kept, name) : NULL;
}

/* If the text goes on with `word`, moves past that and the blanks after it. */
static inline bool take_word(const char **text, const char *word) {
    if (!has_prefix(*text, word)) {
        return false;
    }
    *text += strlen(word);
    *text += strspn(*text, BLANKS);
    return true;
}

/* Takes "WORD 3" or "WORD #3" and the separators after it, but not "WORD 4-6" or "WORD 0 and 1". */
static int take_numbered(const char **text, const char *word) {
    const char *at = *text;
    if (!take_word(&at, word)) {
        return ETS_NONE;
    }
    at += *at == '#';
    size_t digits = strspn(at, "0123456789");
    const char *after = at + digits;
    const char *next = after + strspn(after, BLANKS);
    if (digits == 0 || digits > 2 || isalpha((unsigned char)*after) ||
        (*after && strchr("-,/+", *after) && isdigit((unsigned char)after[1])) ||
        has_prefix(next, "and ") || has_prefix(next, "&") || has_prefix(next, "==")) {
        return ETS_NONE;
    }
    *text = after + strspn(after, SEPARATORS);
    *text -= (*text)[-1] == '-' && isdigit((unsigned char)**text);
    return (int)strtol(at, NULL, 10);
}

/* ---- Legends -------------------------------------------------------------------------------- */

static bool starts_with_accum_command(const char *text) {
    for (size_t i = 0; ets_accum_command_at(i); i++) {
        const char *rest = text;
        if (take_word(&rest, ets_accum_command_at(i)) && !isalpha((unsigned char)*rest)) {
            return true;
        }
    }
    return has_prefix(text, "abort_") || has_prefix(text, "trigger_if") ||
           has_prefix(text, "set_to");
}

/* The words for one bit in "bit 0: radio" or in "bit 0 radio, bit 1 gold". With ETS_NONE, those
 * before the first bit. */
static char *name_in_legend(const char *text, int wanted_bit) {
    const char *start = text;
    int bit = ETS_NONE;
    const char *at = text;
    while (*at) {
        const char *after = at;
        bool may_name_bit =
            may_begin_alike(at, "bit") && (at == text || !isalnum((unsigned char)at[-1]));
        int next_bit = may_name_bit ? take_numbered(&after, "bit") : ETS_NONE;
        if (next_bit == ETS_NONE) {
            at++;
        } else if (bit == wanted_bit) {
            break;
        } else {
            bit = next_bit;
            start = at = after;
        }
    }
    SCOPED char *words = copy_bytes(start, (size_t)(at - start));
    return bit == wanted_bit ? as_name(words) : NULL;
}

typedef struct {
    wanted_accum wanted;
    bool is_under_wanted; /* so that a line "bit 3: ..." is about it */
    char *name;
} legend_reader;

static void read_legend_line(legend_reader *self, const char *line) {
    const char *at = line + strspn(line, MARKS);
    const char *after_bit = at;
    if (take_numbered(&after_bit, "bit") != ETS_NONE) {
        if (self->is_under_wanted && !self->name) {
            self->name = name_in_legend(at, self->wanted.bit);
        }
        return;
    }
    bool is_global = take_word(&at, "global") || take_word(&at, "g");
    int index = take_numbered(&at, "accum");
    if (index == ETS_NONE && !has_prefix(at, "accum")) {
        return;
    }
    self->is_under_wanted = index == self->wanted.index &&
                            is_global == (self->wanted.block == ETS_NONE) &&
                            !starts_with_accum_command(at);
    if (self->is_under_wanted && !self->name) {
        take_word(&at, "will be ");
        take_word(&at, "is ");
        self->name = name_in_legend(at, self->wanted.bit);
    }
}

/* A legend above a block that is commented out is not about the block after that. */
static void forget_at_brace(legend_reader *self, const char *line) {
    if (line[strspn(line, MARKS)] == '}') {
        free(self->name);
        self->name = NULL;
        self->is_under_wanted = false;
    }
}

static void read_legend_comment(legend_reader *self, const char *text, ets_span comment,
                                bool is_above_block) {
    for (size_t at = comment.start; at < comment.end;) {
        const char *line_end = memchr(text + at, '\n', comment.end - at);
        size_t length = line_end ? (size_t)(line_end - text) - at : comment.end - at;
        size_t kept = length < MAX_LEGEND_LINE_BYTES ? length : MAX_LEGEND_LINE_BYTES;
        char line[MAX_LEGEND_LINE_BYTES + 1];
        memcpy(line, text + at, kept);
        line[kept] = '\0';
        read_legend_line(self, line);
        if (is_above_block) {
            forget_at_brace(self, line);
        }
        at += length + 1;
    }
}

static int first_comment_from(const ets_tree *tree, uint32_t offset) {
    int first = 0;
    for (int past = tree->comment_count; first < past;) {
        int middle = first + (past - first) / 2;
        if (tree->comments[middle].start < offset) {
            first = middle + 1;
        } else {
            past = middle;
        }
    }
    return first;
}

static bool has_only_blanks(const ets_tree *tree, uint32_t start, uint32_t end) {
    return start + strspn(tree->text + start, BLANKS) >= end;
}

/* The first that names it, above or inside its block, or anywhere for a global accum. */
static char *name_from_legend(const ets_tree *tree, wanted_accum wanted) {
    ets_span range = {0, (uint32_t)tree->length};
    uint32_t block_start = 0;
    if (wanted.block != ETS_NONE) {
        range.start = wanted.block > 0 ? tree->blocks[wanted.block - 1].span.end : 0;
        range.end = tree->blocks[wanted.block].span.end;
        block_start = tree->blocks[wanted.block].span.start;
    }
    legend_reader reader = {wanted};
    for (int i = first_comment_from(tree, range.start);
         i < tree->comment_count && tree->comments[i].start < range.end; i++) {
        ets_span comment = tree->comments[i];
        if (reader.name && comment.start >= block_start) {
            break;
        }
        reader.is_under_wanted = reader.is_under_wanted &&
                                 has_only_blanks(tree, tree->comments[i - 1].end, comment.start);
        read_legend_comment(&reader, tree->text, comment, comment.start < block_start);
    }
    return reader.name;
}

/* ---- The comments of lines ------------------------------------------------------------------ */

/* The comment after a statement on its line, without its marks, to be freed; or NULL. */
static char *comment_of_line(const ets_script *script, int statement) {
    const ets_tree *tree = ets_script_tree(script);
    uint32_t end = tree->statements[statement].span.end;
    int next = first_comment_from(tree, end);
    if (next == tree->comment_count ||
        tree->comments[next].start != end + strspn(tree->text + end, " \t")) {
        return NULL;
    }
    const char *start = tree->text + tree->comments[next].start;
    const char *past = tree->text + tree->comments[next].end;
    bool is_closed = start[1] == '*' && past - start >= 4 && past[-2] == '*' && past[-1] == '/';
    past -= is_closed ? 2 : 0;
    while (start < past && (*start == '/' || *start == '*')) {
        start++;
    }
    return with_single_blanks(start, (size_t)(past - start));
}

/* "Who has the flag: 0-Axis" and "gold counter" are about an accum; "CLOSED" is about one value. */
static bool is_about_all_values(const char *comment) {
    SCOPED char *words = copy_text(comment);
    char *rest = NULL;
    for (char *word = strtok_r(words, " ,.;", &rest); word; word = strtok_r(NULL, " ,.;", &rest)) {
        if (is_one_of(word, "count counter number if whether who which") ||
            (isdigit((unsigned char)word[0]) && word[1] && strchr(":=-", word[1]))) {
            return true;
        }
    }
    return strpbrk(comment, "?=") || has_prefix(comment, "state of ") ||
           has_prefix(comment, "status of ") || has_prefix(comment, "is ") ||
           ends_in_one_of(comment, "state status");
}

typedef struct {
    char *comment;
    int32_t value;
    bool is_in_spawn, is_disputed;
} commented_setter;

typedef struct {
    commented_setter best;
    bool is_counted;
    bool tells_values_apart; /* two values have two comments */
} setters;

/* Spawn says what things are. Failing that, the line that sets a bit says what the bit means. */
static int rank_of(const commented_setter *setter, wanted_accum wanted) {
    bool sets_bit = wanted.bit != ETS_NONE && setter->value == 1;
    return !setter->comment                                              ? 0
           : setter->is_in_spawn && is_about_all_values(setter->comment) ? 4
           : sets_bit                                                    ? 3
           : setter->is_in_spawn                                         ? 2
                                                                         : 1;
}

static void offer_setter(setters *seen, commented_setter offered, wanted_accum wanted) {
    commented_setter *best = &seen->best;
    bool differs = offered.comment && best->comment && !same_name(offered.comment, best->comment);
    seen->tells_values_apart |= differs && offered.value != best->value;
    int lead = rank_of(&offered, wanted) - rank_of(best, wanted);
    if (lead > 0) {
        free(best->comment);
        *best = offered;
        return;
    }
    best->is_disputed |= lead == 0 && differs;
    free(offered.comment);
}

static bool names_accum(const ets_statement *line, wanted_accum wanted) {
    ets_argument_kind kind = wanted.block == ETS_NONE ? ETS_ARG_GLOBAL_ACCUM : ETS_ARG_ACCUM;
    return line->argument_count >= 3 && line->arguments[0].kind == kind &&
           line->arguments[0].integer == wanted.index;
}

static void see_setter(setters *seen, const ets_script *script, int statement,
                       wanted_accum wanted) {
    const ets_tree *tree = ets_script_tree(script);
    const ets_statement *line = &tree->statements[statement];
    const char *command = line->arguments[1].text;
    int32_t value = line->arguments[2].integer;
    if (wanted.bit != ETS_NONE) {
        if (!is_one_of(command, "bitset bitreset") || value != wanted.bit) {
            return;
        }
        value = same_name(command, "bitset");
    } else if (!same_name(command, "set")) {
        seen->is_counted |= ets_effects_of_line(script, statement).writes;
        return;
    }
    bool is_in_spawn = same_name(tree->handlers[line->handler].name, "spawn");
    offer_setter(seen, (commented_setter){comment_of_line(script, statement), value, is_in_spawn},
                 wanted);
}

static char *name_from_setters(const ets_script *script, wanted_accum wanted) {
    const ets_tree *tree = ets_script_tree(script);
    setters seen = {0};
    for (const ets_handler *each = tree->handlers; each < tree->handlers + tree->handler_count;
         each++) {
        bool is_in_reach = wanted.block == ETS_NONE || each->block == wanted.block;
        for (int i = 0; is_in_reach && i < each->statement_count; i++) {
            if (names_accum(&tree->statements[each->first_statement + i], wanted)) {
                see_setter(&seen, script, each->first_statement + i, wanted);
            }
        }
    }
    SCOPED char *comment = seen.best.comment;
    if (!comment || seen.best.is_disputed || has_prefix(comment, "etscript:")) {
        return NULL;
    }
    bool is_about_value = wanted.bit != ETS_NONE ? seen.best.value == 0
                                                 : seen.tells_values_apart &&
                                                       !(seen.is_counted && seen.best.is_in_spawn);
    if (!is_about_value || is_about_all_values(comment)) {
        return as_name(comment);
    }
    SCOPED char *meaning = format_text("%d = %s", seen.best.value, comment);
    return as_name(meaning);
}

char *accum_name(const ets_script *script, int block, int index, int bit) {
    wanted_accum wanted = {block, index, bit};
    char *name = name_from_legend(ets_script_tree(script), wanted);
    return name ? name : name_from_setters(script, wanted);
}
