#include "tools/editor/accum_uses.h"

#include "tools/base/accum_names.h"
#include "tools/base/words.h"

/* A tank sets one bit in a hundred handlers, and tests one accum on a hundred lines. */
enum { MAX_HANDLERS = 3, MAX_HANDLERS_IN_FOCUS = 8, MAX_LINES = 3, WIDTH = 96, BIT_COUNT = 32 };

typedef struct {
    int statement, handler;
    int bit; /* or ETS_NONE */
    bool writes;
} accum_use;

typedef struct {
    const ets_script *script;
    const ets_tree *tree;
    int block; /* ETS_NONE for a global accum */
    int index;
    int bit_in_focus; /* that of the line under the pointer */
    LIST(accum_use) uses;
    text_buffer text;
} accum_survey;

static const ets_argument *accum_of(const ets_statement *line) {
    return FIND_AMONG(each, line->arguments, line->argument_count,
                      each->kind == ETS_ARG_ACCUM || each->kind == ETS_ARG_GLOBAL_ACCUM);
}

static accum_use use_at(const accum_survey *self, int statement) {
    ets_line_effects effects = ets_effects_of_line(self->script, statement);
    bool has_one_bit = __builtin_popcount(effects.bits) == 1;
    return (accum_use){statement, self->tree->statements[statement].handler,
                       has_one_bit ? __builtin_ctz(effects.bits) : ETS_NONE, effects.writes};
}

static void find_uses(accum_survey *self, ets_argument_kind kind) {
    for (int i = 0; i < self->tree->statement_count; i++) {
        const ets_statement *line = &self->tree->statements[i];
        bool is_in_reach =
            self->block == ETS_NONE || self->tree->handlers[line->handler].block == self->block;
        const ets_argument *accum = is_in_reach ? accum_of(line) : NULL;
        if (accum && accum->kind == kind && ets_integer_of(accum->text) == self->index) {
            LIST_ADD(self->uses, use_at(self, i));
        }
    }
}

/* The uses are all of one handler. */
static void add_handler(text_buffer *text, const accum_survey *self, const accum_use *uses,
                        size_t count) {
    SCOPED char *name = self->block == ETS_NONE
                            ? handler_name(self->script, uses->handler)
                            : handler_header(&self->tree->handlers[uses->handler]);
    text_printf(text, "%s (line%s ", name, count > 1 ? "s" : "");
    if (count > MAX_LINES) {
        text_printf(text, "%d to %d", statement_line(self->script, uses->statement),
                    statement_line(self->script, uses[count - 1].statement));
    }
    for (size_t i = 0; count <= MAX_LINES && i < count; i++) {
        text_printf(text, "%s%d", i > 0 ? ", " : "",
                    statement_line(self->script, uses[i].statement));
    }
    text_add(text, ")");
}

static bool fits_on_line(const text_buffer *text, const text_buffer *item) {
    return strlen(strrchr(text->bytes, '\n')) + item->length < WIDTH;
}

static void add_users(accum_survey *self, int bit, bool writes) {
    SCOPED LIST(accum_use) uses = {0};
    FOR_EACH (each, self->uses) {
        if (each->bit == bit && each->writes == writes) {
            LIST_ADD(uses, *each);
        }
    }
    int room = bit == self->bit_in_focus ? MAX_HANDLERS_IN_FOCUS : MAX_HANDLERS;
    int handlers = 0;
    for (size_t first = 0, past = 0; first < uses.count; first = past) {
        while (past < uses.count && uses.items[past].handler == uses.items[first].handler) {
            past++;
        }
        if (++handlers <= room) {
            SCOPED text_buffer item = {0};
            add_handler(&item, self, uses.items + first, past - first);
            const char *label = writes ? "\n  written in " : "\n  tested in  ";
            text_add(&self->text, handlers == 1                      ? label
                                  : fits_on_line(&self->text, &item) ? ", "
                                                                     : ",\n             ");
            text_add(&self->text, item.bytes);
        }
    }
    if (handlers > room) {
        text_printf(&self->text, " and %d more", handlers - room);
    }
}

/* Ends the heading that has been begun. */
static void add_part(accum_survey *self, int bit) {
    SCOPED char *name = accum_name(self->script, self->block, self->index, bit);
    text_printf(&self->text, "%s%s", name ? ": " : "", name ? name : "");
    add_users(self, bit, true);
    add_users(self, bit, false);
}

static void add_bit(accum_survey *self, int bit) {
    if (bit != ETS_NONE && FIND(each, self->uses, each->bit == bit)) {
        text_printf(&self->text, "\nbit %d", bit);
        add_part(self, bit);
    }
}

char *describe_accum_at(const ets_script *script, const tree_place *place) {
    const ets_statement *line = place->kind >= AT_ACTION ? place->statement : NULL;
    const ets_argument *accum = line ? accum_of(line) : NULL;
    if (!accum) {
        return NULL;
    }
    const ets_argument *word =
        place->kind == AT_ARGUMENT ? line->arguments + place->argument : NULL;
    if (word != accum && !is_one_of(word ? word->text : line->name, "accum globalaccum")) {
        return NULL;
    }
    const ets_tree *tree = ets_script_tree(script);
    bool is_global = accum->kind == ETS_ARG_GLOBAL_ACCUM;
    accum_survey self = {script, tree, is_global ? ETS_NONE : tree->handlers[line->handler].block,
                         ets_integer_of(accum->text)};
    if (self.index < 0 || self.index >= ETS_ACCUM_COUNT) {
        return NULL;
    }
    self.bit_in_focus = use_at(&self, (int)(line - tree->statements)).bit;
    find_uses(&self, accum->kind);
    if (is_global) {
        text_printf(&self.text, "globalaccum %d", self.index);
    } else {
        text_printf(&self.text, "accum %d of %s", self.index, tree->blocks[self.block].name);
    }
    add_part(&self, ETS_NONE);
    add_bit(&self, self.bit_in_focus);
    for (int bit = 0; bit < BIT_COUNT; bit++) {
        add_bit(&self, bit == self.bit_in_focus ? ETS_NONE : bit);
    }
    free(self.uses.items);
    return self.text.bytes;
}
