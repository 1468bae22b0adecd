/* Pairs the lines of two versions. Blocks pair by name, handlers by what they are for, and lines
 * within a handler as in any diff. */
#include "tools/base/words.h"
#include "tools/diff/versions.h"

enum { MAX_CELLS = 4000000 /* of the table for one handler */, PLAIN_ACCUMS = 8 };

static const ets_tree *tree_of(const versions *self, side of) {
    return self->of[of].loaded->tree;
}

/* ---- Handlers ------------------------------------------------------------------------------- */

static bool is_same_header(const ets_handler *a, const ets_handler *b) {
    return strcmp(a->name, b->name) == 0 && same_name(a->parameters, b->parameters);
}

static void pair_handlers(versions *self, const ets_block *old, const ets_block *new) {
    for (int i = old->first_handler; i < old->first_handler + old->handler_count; i++) {
        for (int j = new->first_handler; j < new->first_handler + new->handler_count; j++) {
            if (self->of[NEW].handler_twins[j] == ETS_NONE &&
                is_same_header(&tree_of(self, OLD)->handlers[i],
                               &tree_of(self, NEW)->handlers[j])) {
                self->of[OLD].handler_twins[i] = j;
                self->of[NEW].handler_twins[j] = i;
                break;
            }
        }
    }
}

/* The first handler that fits an event gets it. So one that is new or has moved may take events
 * from the others of its kind; but a named trigger takes only its own. */
static void unpair_rivals(versions *self, side of, const ets_block *block) {
    const ets_handler *handlers = tree_of(self, of)->handlers;
    int *twins = self->of[of].handler_twins;
    int end = block->first_handler + block->handler_count;
    for (int i = block->first_handler; i < end; i++) {
        if (same_name(handlers[i].name, "trigger") && *handlers[i].parameters) {
            continue;
        }
        for (int j = block->first_handler; j < end; j++) {
            bool is_in_order = twins[i] != ETS_NONE && (i < j) == (twins[i] < twins[j]);
            if (!is_in_order && twins[j] != ETS_NONE && handlers[j].event == handlers[i].event) {
                self->of[other_side(of)].handler_twins[twins[j]] = ETS_NONE;
                twins[j] = ETS_NONE;
            }
        }
    }
}

/* ---- Accums --------------------------------------------------------------------------------- */

static int *accums_for(const versions *self, const ets_statement *line, const ets_argument *index) {
    const ets_tree *tree = tree_of(self, NEW);
    bool is_accum = (index->kind == ETS_ARG_ACCUM || index->kind == ETS_ARG_GLOBAL_ACCUM) &&
                    index->integer >= 0 && index->integer < PLAIN_ACCUMS;
    return !is_accum
               ? NULL
               : self->old_accums[index->kind == ETS_ARG_ACCUM ? tree->handlers[line->handler].block
                                                               : tree->block_count];
}

static bool is_taken(const int *accums, int old_index) {
    return FIND_AMONG(each, accums, PLAIN_ACCUMS, *each == old_index);
}

/* Any numbering would be right, as accums differ only in their number. A good one leaves less to
 * search. */
static void guess_accums(versions *self, const ets_handler *old, const ets_handler *new) {
    for (int i = 0; old->statement_count == new->statement_count &&i < new->statement_count; i++) {
        const ets_statement *was = &tree_of(self, OLD)->statements[old->first_statement + i];
        const ets_statement *is = &tree_of(self, NEW)->statements[new->first_statement + i];
        bool are_alike = is->argument_count > 1 && was->argument_count > 1 &&
                         was->arguments->kind == is->arguments->kind &&
                         same_name(was->arguments[1].text, is->arguments[1].text);
        int *accums = are_alike ? accums_for(self, is, is->arguments) : NULL;
        int old_index = accums ? was->arguments->integer : ETS_NONE;
        if (old_index >= 0 && old_index < PLAIN_ACCUMS &&
            accums[is->arguments->integer] == ETS_NONE && !is_taken(accums, old_index)) {
            accums[is->arguments->integer] = old_index;
        }
    }
}

static void number_other_accums(int *accums) {
    for (int index = 0; index < ETS_ACCUM_COUNT; index++) {
        bool is_free = index >= PLAIN_ACCUMS || !is_taken(accums, index);
        accums[index] = accums[index] == ETS_NONE && is_free ? index : accums[index];
    }
    for (int index = 0, spare = 0; index < PLAIN_ACCUMS; index++) {
        while (accums[index] == ETS_NONE) {
            accums[index] = is_taken(accums, spare) ? ETS_NONE : spare;
            spare++;
        }
    }
}

/* A mod's line may name an accum where it looks like a number. */
static void pair_accums(versions *self) {
    const ets_tree *new = tree_of(self, NEW);
    size_t rows = (size_t) new->block_count + 1;
    self->old_accums = allocate(rows, sizeof *self->old_accums);
    memset(self->old_accums, ETS_NONE, rows * sizeof *self->old_accums);
    bool is_plain = (new->dialect == ETS_LEGACY || new->dialect == ETS_ET260);
    for (int i = 0; is_plain && i < new->handler_count; i++) {
        int twin = self->of[NEW].handler_twins[i];
        if (twin != ETS_NONE) {
            guess_accums(self, &tree_of(self, OLD)->handlers[twin], &new->handlers[i]);
        }
    }
    for (size_t row = 0; row < rows; row++) {
        number_other_accums(self->old_accums[row]);
    }
}

/* ---- Lines ---------------------------------------------------------------------------------- */

/* Equal lines get equal numbers. */
static int *number_lines(const versions *self, side of, string_pool *texts) {
    const ets_tree *tree = tree_of(self, of);
    int *numbers = allocate((size_t)tree->statement_count + 1, sizeof *numbers);
    SCOPED text_buffer text = {0};
    for (int i = 0; i < tree->statement_count; i++) {
        const ets_statement *line = &tree->statements[i];
        text_add(text_clear(&text), line->name);
        for (const ets_argument *word = line->arguments;
             word && word < line->arguments + line->argument_count; word++) {
            const int *accums = of == NEW ? accums_for(self, line, word) : NULL;
            bool is_renumbered = accums && accums[word->integer] != word->integer;
            if (is_renumbered) {
                text_printf(&text, "\n%d", accums[word->integer]);
            } else {
                text_printf(&text, "\n%s", word->text);
            }
        }
        numbers[i] = pool_add(texts, text.bytes);
    }
    return numbers;
}

typedef struct {
    int first, count;
    const int *numbers; /* from `first` on */
} run_of_lines;

static void pair_two(versions *self, int old, int new) {
    self->of[OLD].line_twins[old] = new;
    self->of[NEW].line_twins[new] = old;
}

/* The longest sequence that both have. */
static void pair_common_lines(versions *self, run_of_lines old, run_of_lines new) {
    size_t width = (size_t) new.count + 1;
    if (((size_t)old.count + 1) * width > MAX_CELLS) {
        return;
    }
    SCOPED int *longest = allocate(((size_t)old.count + 1) * width, sizeof *longest);
    for (int i = old.count; i-- > 0;) {
        int *row = longest + (size_t)i * width;
        for (int j = new.count; j-- > 0;) {
            int without = row[width + (size_t)j] > row[j + 1] ? row[width + (size_t)j] : row[j + 1];
            row[j] = old.numbers[i] == new.numbers[j] ? row[width + (size_t)j + 1] + 1 : without;
        }
    }
    for (int i = 0, j = 0; i < old.count && j < new.count;) {
        const int *cell = longest + (size_t)i * width + j;
        if (old.numbers[i] == new.numbers[j]) {
            pair_two(self, old.first + i++, new.first + j++);
        } else if (cell[width] >= cell[1]) {
            i++;
        } else {
            j++;
        }
    }
}

static void pair_lines_of(versions *self, run_of_lines old, run_of_lines new) {
    while (old.count > 0 && new.count > 0 && *old.numbers == *new.numbers) {
        pair_two(self, old.first, new.first);
        old = (run_of_lines){old.first + 1, old.count - 1, old.numbers + 1};
        new = (run_of_lines){new.first + 1, new.count - 1, new.numbers + 1};
    }
    while (old.count > 0 && new.count > 0 &&
           old.numbers[old.count - 1] == new.numbers[new.count - 1]) {
        pair_two(self, old.first + --old.count, new.first + --new.count);
    }
    pair_common_lines(self, old, new);
}

static int *no_twins(int count) {
    int *twins = allocate((size_t)count + 1, sizeof *twins);
    return memset(twins, ETS_NONE, ((size_t)count + 1) * sizeof *twins);
}

static run_of_lines lines_of(const ets_handler *handler, const int *numbers) {
    return (run_of_lines){handler->first_statement, handler->statement_count,
                          numbers + handler->first_statement};
}

void pair_lines(versions *self) {
    const ets_tree *old = tree_of(self, OLD);
    const ets_tree *new = tree_of(self, NEW);
    for (side of = OLD; of < SIDES; of++) {
        self->of[of].line_twins = no_twins(tree_of(self, of)->statement_count);
        self->of[of].handler_twins = no_twins(tree_of(self, of)->handler_count);
    }
    for (int i = 0; i < old->block_count; i++) {
        int twin = ets_script_find_block(self->of[NEW].loaded->script, old->blocks[i].name);
        if (old->blocks[i].standing == ETS_BLOCK_FOUND && twin != ETS_NONE) {
            pair_handlers(self, &old->blocks[i], &new->blocks[twin]);
            unpair_rivals(self, OLD, &old->blocks[i]);
            unpair_rivals(self, NEW, &new->blocks[twin]);
        }
    }
    pair_accums(self);
    SCOPED_BY(pool_free) string_pool texts = {0};
    SCOPED int *old_numbers = number_lines(self, OLD, &texts);
    SCOPED int *new_numbers = number_lines(self, NEW, &texts);
    for (int i = 0; i < old->handler_count; i++) {
        int twin = self->of[OLD].handler_twins[i];
        if (twin != ETS_NONE) {
            pair_lines_of(self, lines_of(&old->handlers[i], old_numbers),
                          lines_of(&new->handlers[twin], new_numbers));
        }
    }
    for (side of = OLD; of < SIDES; of++) {
        const ets_tree *tree = tree_of(self, of);
        for (int i = 0; i < tree->statement_count; i++) {
            const ets_block *block =
                &tree->blocks[tree->handlers[tree->statements[i].handler].block];
            self->of[of].touched_lines[i] |=
                self->of[of].line_twins[i] == ETS_NONE && block->standing == ETS_BLOCK_FOUND;
        }
    }
}
