/* The script as a whole, and the mapper's own part of it. */
#include "tools/base/words.h"
#include "tools/format/format.h"
#include "tools/generate/tasks.h"

static void add_laid_out(text_buffer *text, const text_buffer *rough) {
    ets_script *script = NULL;
    if (ets_compile(rough->bytes, rough->length, NULL, &script) != ETS_OK) {
        out_of_memory();
    }
    format_script(script, &(ets_compile_options){0}, text);
    ets_script_free(script);
}

static void write_heading(const round_order *order, text_buffer *text) {
    static const char *const counts[] = {[TO_DESTROY] = "for good",
                                         [TO_SECURE] = "for good",
                                         [TO_BUILD] = "while it stands",
                                         [TO_CAPTURE] = "while it is held",
                                         [TO_ESCORT] = "for good"};
    const round_table *table = order->table;
    text_printf(text, "// %s\n//\n",
                table->summary   ? table->summary
                : is_dual(table) ? "Dual objective: both teams attack and both defend."
                                 : "Attack and defend.");
    for (int index = 0; index < table->count; index++) {
        const table_objective *each = &table->objectives[index];
        task first = task_for(table, index, each->is_for[ETS_AXIS] ? ETS_AXIS : ETS_ALLIES);
        fill(text, &first,
             "//   <number>  <title>, for %s: ", is_for_both(each) ? "both teams" : "the <Team>");
        if (each->is_optional) {
            text_add(text, "optional\n");
        } else {
            fill(text, &first, "counts %s%s\n", counts[each->verb],
                 is_dual(table) ? ", weight <weight>" : "");
        }
    }
    text_add(text, "//\n// A team that has all its objectives at one time wins at once.");
    if (is_dual(table)) {
        text_add(text, " At the time limit the greater\n"
                       "// sum of weights wins. If the sums are level, whoever was first with the "
                       "heaviest objective\n"
                       "// that anyone has done wins. If nobody has done any, it is a draw.\n");
    } else {
        text_printf(text, " At the time limit the %s win.\n", team_title(table->defender));
    }
    text_printf(text,
                "//\n// This is written from %s.ini: make your changes there. Your own effects go "
                "at the end of\n// this file.\n\n",
                order->name);
}

void write_script(const round_order *order, text_buffer *text) {
    SCOPED text_buffer rough = {0};
    write_heading(order, &rough);
    write_manager(order, &rough);
    write_blocks(order, &rough);
    add_laid_out(text, &rough);
}

/* ---- The mapper's own ----------------------------------------------------------------------- */

static bool has_own_block(const round_order *order, const task *self) {
    SCOPED char *block = filled(self, "<entity>_effects");
    return order->own && ets_script_find_block(order->own, block) != ETS_NONE;
}

/* One flag serves both teams. */
static char *own_trigger(const task *self, const char *what) {
    return self->of->verb == TO_CAPTURE ? format_text("%s_%s", team_word(self->team), what)
                                        : copy_text(what);
}

void call_own_handler(const round_order *order, const task *self, const char *what,
                      text_buffer *text) {
    SCOPED char *block = filled(self, "<entity>_effects");
    SCOPED char *trigger = own_trigger(self, what);
    if (!has_own_block(order, self) ||
        find_handler(order->own, block, "trigger", trigger) != ETS_NONE) {
        text_printf(text, "trigger %s %s\n", block, trigger);
    }
}

static void write_own_handlers(const task *self, text_buffer *text) {
    SCOPED char *done = own_trigger(self, "done");
    SCOPED char *lost = own_trigger(self, "lost");
    fill(text, self, "trigger %s {\n// The <Team> have done it.\n}\n\n", done);
    if (can_be_lost(self->of)) {
        fill(text, self, "trigger %s {\n// The <Team> have lost it again.\n}\n\n", lost);
    }
}

void write_own_blocks(const round_order *order, text_buffer *text) {
    task_list all = tasks_of(order->table);
    SCOPED text_buffer rough = {0};
    if (!order->own) {
        text_add(
            &rough,
            "// What follows is yours, and is kept when the table changes. Put the sounds and "
            "effects of each\n"
            "// objective here. These blocks may wait: they cannot hold up or lose the win.\n\n");
    }
    FOR_EACH (each, all) {
        if (has_own_block(order, each)) {
            continue;
        }
        if (has_own_entity(each)) {
            fill(&rough, each, "<entity>_effects {\n");
        }
        write_own_handlers(each, &rough);
        text_add(&rough,
                 each + 1 == all.items + all.count || has_own_entity(each + 1) ? "}\n\n" : "");
    }
    if (rough.length > 0) {
        text_add(text, "\n");
        add_laid_out(text, &rough);
    }
}
