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
    static const char *const verbs[] = {[TO_DESTROY] = "blow up",
                                        [TO_SECURE] = "secure",
                                        [TO_BUILD] = "build and keep",
                                        [TO_CAPTURE] = "hold",
                                        [TO_ESCORT] = "escort"};
    const round_table *table = order->table;
    text_printf(text, "// %s\n", summary_of(table));
    for (int index = 0; index < table->count; index++) {
        const table_objective *each = &table->objectives[index];
        task first = task_for(table, index, each->is_for[ETS_AXIS] ? ETS_AXIS : ETS_ALLIES);
        fill(text, &first, "//   <number>  %s: %s the <title>%s\n",
             is_for_both(each) ? "Both" : "<Team>", verbs[each->verb],
             each->is_optional ? " (optional)"
             : is_dual(table)  ? " (weight <weight>)"
                               : "");
    }
    text_add(text, "// A team that has all its objectives at one time wins at once.");
    if (is_dual(table)) {
        text_add(text, " At the time limit the greater sum of\n// weights wins; if level, whoever "
                       "first did the heaviest objective ever done; if none, it is a draw.\n");
    } else {
        text_printf(text, " At the time limit the %s win.\n", team_title(table->defender));
    }
    text_printf(text, "// To change the round, edit %s.ini. Your own effects go at the end.\n\n",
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

void call_own_handler(const round_order *order, const task *self, const char *call,
                      const char *what, text_buffer *text) {
    SCOPED char *block = filled(self, "<entity>_effects");
    SCOPED char *trigger = own_trigger(self, what);
    if (!has_own_block(order, self) ||
        find_handler(order->own, block, "trigger", trigger) != ETS_NONE) {
        text_printf(text, "%s %s %s\n", call, block, trigger);
    }
}

/* To lose a flag of both teams is the same as for the other team to take it. */
static void write_own_handlers(const task *self, text_buffer *text) {
    SCOPED char *done = own_trigger(self, "done");
    SCOPED char *lost = own_trigger(self, "lost");
    bool is_shared_flag = self->of->verb == TO_CAPTURE && is_for_both(self->of);
    fill(text, self, "trigger %s%s\n{\n}\n\n", done,
         self->of->verb == TO_CAPTURE ? "" : "  // by the <Team>");
    if (can_be_lost(self->of) && !is_shared_flag && !wins_alone(self)) {
        fill(text, self, "trigger %s {\n}\n\n", lost);
    }
}

void write_own_blocks(const round_order *order, text_buffer *text) {
    task_list all = tasks_of(order->table);
    SCOPED text_buffer rough = {0};
    if (!order->own) {
        text_add(&rough, "// Put each objective's sounds and effects here. They may wait: that "
                         "cannot hold up the win.\n\n");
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
