#include "tools/base/times.h"
#include "tools/base/words.h"
#include "tools/why/inquest.h"

#include <limits.h>

enum {
    LINKS_AT_EACH_END = 3, /* of a chain, that are told first */
    MOST_WRITES = 9,
    MOST_WRITES_WITH_OWN_PLAYS = 4,
};

static void add_cause(inquest *self, ranked_cause made) {
    ranked_cause *known =
        FIND(each, self->causes,
             each->entry == made.entry &&
                 (made.entry != INT_MAX || strcmp(each->told.message, made.told.message) == 0));
    if (!known) {
        LIST_ADD(self->causes, made);
    } else if (made.rank < known->rank) {
        free(known->told.message);
        *known = made;
    } else {
        free(made.told.message);
    }
}

void tell_of_entry(inquest *self, int entry, cause_rank rank, const char *format, ...) {
    const journal_entry *about = entry_of(&self->book, entry);
    text_buffer text = {0};
    TEXT_ADD_FORMATTED(&text, format);
    text_join_lines(&text, 0);
    add_cause(self,
              (ranked_cause){{about->ms, statement_line(self->loaded->script, about->statement),
                              about->step ? about->step->line : 0, text_take(&text)},
                             entry,
                             rank});
}

void tell_of_state(inquest *self, int line, const char *format, ...) {
    text_buffer text = {0};
    TEXT_ADD_FORMATTED(&text, format);
    add_cause(self, (ranked_cause){{self->ms, line, 0, text_take(&text)},
                                   INT_MAX,
                                   self->depth > 1 ? IS_HELPFUL : IS_NEEDED});
}

/* ---- One thing that has happened ------------------------------------------------------------ */

/* Adds nothing for an entry that is no news by itself. */
static void add_event(const inquest *self, const journal_entry *about, text_buffer *text) {
    static const char *const happenings[] = {
        [ETS_HAPPENING_BLAST] = "the dynamite at `%s` explodes",
        [ETS_HAPPENING_DECAY] = "the unfinished work on `%s` falls down",
        [ETS_HAPPENING_GOES_HOME] = "`%s` returns to its place"};
    const char *name = about->entity == ETS_NONE ? "" : entity_label(self->vm, about->entity);
    if (about->kind == ENTRY_OF_STEP && about->step) {
        text_add(text, "`");
        log_add_step(text, about->step);
        text_add(text, "`");
    } else if (about->kind == ETS_NOTICE_ACTION) {
        text_add(text, "`");
        add_handler_name(text, self->loaded->script, about->handler);
        text_add(text, "` runs `");
        add_statement(text, self->loaded->script, about->statement);
        text_add(text, "`");
    } else if (about->kind == ETS_NOTICE_WORLD && (size_t)about->previous < COUNT_OF(happenings)) {
        text_printf(text, happenings[about->previous], name);
    } else if (about->kind == ETS_NOTICE_TIME_UP) {
        text_add(text, "time is up");
    } else if (about->kind == ETS_NOTICE_DUE) {
        bool is_removed = about + 1 < self->book.entries.items + self->book.entries.count &&
                          about[1].kind == ETS_NOTICE_REMOVED && about[1].entity == about->entity;
        text_printf(text, is_removed ? "the game removes `%s`" : "the timer of `%s` runs out",
                    name);
    }
}

static void tell_plainly(inquest *self, int entry, cause_rank rank, const char *more) {
    SCOPED text_buffer text = {0};
    add_event(self, entry_of(&self->book, entry), &text);
    if (text.length > 0) {
        tell_of_entry(self, entry, rank, "%s%s", text.bytes, more);
    }
}

void tell_origin(inquest *self, int entry, cause_rank rank) {
    tell_plainly(self, entry_of(&self->book, entry)->origin, rank, "");
}

/* ---- Writes --------------------------------------------------------------------------------- */

static void tell_write(inquest *self, const accum_wish *wish, int write, bool has_room,
                       cause_rank rank) {
    const journal_entry *line = entry_of(&self->book, write);
    const journal_entry *origin = entry_of(&self->book, line->origin);
    SCOPED text_buffer more = {0};
    bool is_worked_out =
        wish->test != CONDITION_BIT &&
        !same_name(self->loaded->tree->statements[line->statement].arguments[1].text, "set");
    text_add(&more, "");
    if (is_worked_out) {
        text_printf(&more, ", which makes it %d", line->value);
    }
    if (has_room) {
        tell_origin(self, write, rank);
    } else if (origin->step) {
        text_add(&more, ", after ");
        add_event(self, origin, &more);
    }
    tell_plainly(self, write, rank, more.bytes);
    ranked_cause *told = FIND(each, self->causes, each->entry == write);
    if (told && !has_room && origin->step) {
        told->told.log_line = origin->step->line;
    }
}

int tell_writes(inquest *self, const accum_wish *wish, int before, cause_rank rank) {
    SCOPED entry_list writes = {0};
    find_writes(&self->book, wish, before, &writes);
    size_t skipped = writes.count > MOST_WRITES ? writes.count - MOST_WRITES_WITH_OWN_PLAYS : 0;
    for (size_t i = 0; i < writes.count; i++) {
        if (i == 1 && skipped > 0) {
            tell_of_entry(self, writes.items[i], rank,
                          "from here on, %zu more writes bring it to %d", skipped,
                          entry_of(&self->book, writes.items[skipped])->value);
            i = skipped;
        } else {
            tell_write(self, wish, writes.items[i], writes.count <= MOST_WRITES_WITH_OWN_PLAYS,
                       rank);
        }
    }
    return writes.count > 0 ? writes.items[writes.count - 1] : 0;
}

/* ---- Chains --------------------------------------------------------------------------------- */

/* Last first. A loop is left with only its last turn. */
static void find_links(const journal *book, int entry, entry_list *links) {
    SCOPED int *places = allocate((size_t)book->loaded->tree->statement_count + 1, sizeof *places);
    for (; entry != ETS_NONE; entry = entry_of(book, entry)->cause) {
        const journal_entry *each = entry_of(book, entry);
        int *place = each->kind == ETS_NOTICE_ACTION ? &places[each->statement] : NULL;
        bool has_come = place && *place > 0 && (size_t)*place <= links->count &&
                        entry_of(book, links->items[*place - 1])->statement == each->statement;
        if (has_come) {
            links->count = (size_t)*place;
        } else if (each->kind != ETS_NOTICE_HANDLER && each->kind != ETS_NOTICE_RESUMED) {
            LIST_ADD(*links, entry);
            *(place ? place : &(int){0}) = (int)links->count;
        }
    }
}

/* Other plays may have opened the way: those that have written what a link has tested. */
static void tell_what_let_it_pass(inquest *self, int link) {
    const journal *book = &self->book;
    SCOPED entry_list tests = {0};
    SCOPED entry_list writes = {0};
    find_passed_tests(book, link, &tests);
    FOR_EACH (each, tests) {
        int test = deciding_test(book, *each);
        accum_wish wish = wish_of_test(book, test);
        find_writes(book, &wish, test, &writes);
        bool has_other_play = FIND(write, writes,
                                   entry_of(book, *write)->origin != entry_of(book, link)->origin &&
                                       entry_of(book, entry_of(book, *write)->origin)->step);
        if (has_other_play && writes.count <= MOST_WRITES) {
            SCOPED text_buffer more = {0};
            text_add(&more, " while ");
            add_accum_fact(&more, book, test);
            tell_plainly(self, test, IS_HELPFUL, more.bytes);
            tell_writes(self, &wish, test, IS_HELPFUL);
        }
    }
}

void tell_chain(inquest *self, int entry) {
    SCOPED entry_list links = {0};
    find_links(&self->book, entry, &links);
    for (size_t i = 0; links.items && i < links.count; i++) {
        int link = links.items[i];
        const journal_entry *each = entry_of(&self->book, link);
        bool is_wait = each->kind == ETS_NOTICE_ACTION &&
                       effects_at(&self->book, each->statement)->waits_a_time;
        bool is_near_an_end =
            !is_wait && (i < LINKS_AT_EACH_END || i + LINKS_AT_EACH_END >= links.count);
        tell_plainly(self, link,
                     i == 0 || i + 1 == links.count ? IS_THE_POINT
                     : is_near_an_end               ? IS_NEEDED
                                                    : IS_DETAIL,
                     "");
        if (each->kind == ETS_NOTICE_ACTION && i < MOST_CAUSES) {
            tell_what_let_it_pass(self, link);
        }
    }
}

/* ---- The answer ----------------------------------------------------------------------------- */

void take_causes(inquest *self, size_t room, explanation *told) {
    SCOPED LIST(ranked_cause) kept = {0};
    for (cause_rank rank = IS_THE_POINT; rank <= IS_DETAIL; rank++) {
        FOR_EACH (each, self->causes) {
            if (each->rank != rank) {
                continue;
            }
            if (kept.count == room) {
                free(each->told.message);
                continue;
            }
            size_t place = kept.count;
            LIST_ADD(kept, *each);
            for (; place > 0 && kept.items[place - 1].entry > each->entry; place--) {
                kept.items[place] = kept.items[place - 1];
            }
            kept.items[place] = *each;
        }
    }
    FOR_EACH (each, kept) {
        LIST_ADD(told->causes, each->told);
    }
    self->causes.count = 0;
}

char *place_of_cause(const told_cause *self) {
    return self->line       ? format_text("line %d", self->line)
           : self->log_line ? format_text("log line %d", self->log_line)
                            : copy_text("");
}

void add_causes(text_buffer *text, const explanation *self) {
    FOR_EACH (each, self->causes) {
        SCOPED char *place = place_of_cause(each);
        text_printf(text, "\n  %s  %s%s%s", format_exact_time(each->ms).text, place,
                    *place ? ": " : "", each->message);
    }
}
