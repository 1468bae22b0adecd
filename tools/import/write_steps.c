/* Writes out what was deduced. Text from the log gets in only through describe_mark, which leaves
 * players out of it. */
#include "tools/base/times.h"
#include "tools/base/words.h"
#include "tools/import/import.h"

enum { MAX_COMMENTS = 200 };

static void add_mark(text_buffer *out, const logged_round *round, size_t index) {
    const log_mark *mark = &round->marks.items[index];
    describe_mark(out, round, mark->kind, mark->team, pool_text(&round->strings, mark->name),
                  pool_text(&round->strings, mark->text));
}

/* Why a mark deserves a comment, or NULL. */
static const char *trouble_with(const imported_round *self, size_t index) {
    const log_mark *mark = &self->marks.round->marks.items[index];
    if (self->marks.states[index].ticked || mark->kind == MARK_ACTION || mark->kind == MARK_DROP) {
        return NULL;
    }
    if (matcher_misses(&self->marks, index)) {
        return "no play found";
    }
    if (mark->kind == MARK_EXIT) {
        return ets_vm_phase(self->rebuilt.vm) == ETS_RUNNING ? "cannot be replayed" : NULL;
    }
    if (mark->kind == MARK_REPAIR) {
        return "no play found; it may be only the repair of a gun";
    }
    return mark->kind >= MARK_PLANT && !self->variant.config.map ? "needs the map" : NULL;
}

static void write_step(text_buffer *out, const rebuilt_round *rebuilt, const log_step *step) {
    log_add_timed_step(out, step);
    if (step->line > 0) {
        text_printf(out, "  # %s", rebuilt->remarks.items[step->line - 1]);
    }
    text_add(out, "\n");
}

void write_steps(text_buffer *out, const imported_round *self) {
    const logged_round *round = self->marks.round;
    const log_step *steps = self->rebuilt.round.steps.items;
    size_t step_count = self->rebuilt.round.steps.count;
    size_t next = 0;
    int comments = 0;
    for (size_t i = 0; i < round->marks.count; i++) {
        const log_mark *mark = &round->marks.items[i];
        const char *trouble = trouble_with(self, i);
        for (; next < step_count && steps[next].ms <= mark->ms; next++) {
            write_step(out, &self->rebuilt, &steps[next]);
        }
        if (trouble && ++comments <= MAX_COMMENTS) {
            text_printf(out, "# %s %s: ", format_time(mark->ms).text, trouble);
            add_mark(out, round, i);
            text_printf(out, ", line %d\n", mark->line);
        }
    }
    for (; next < step_count; next++) {
        write_step(out, &self->rebuilt, &steps[next]);
    }
    if (comments > MAX_COMMENTS) {
        text_printf(out, "# No play was found for %d more lines.\n", comments - MAX_COMMENTS);
    }
}

static int describe_difference(text_buffer *out, const imported_round *self,
                               const char *script_file) {
    const matcher *marks = &self->marks;
    const logged_round *round = marks->round;
    const disagreement *result = &self->result;
    bool lacks = result->mark != SIZE_MAX && round->marks.items[result->mark].ms == result->ms;
    bool adds = marks->tally.extras > 0 && marks->tally.first_extra_ms == result->ms;
    if (result->is_about_winner) {
        text_printf(out, "the log's winner is %s, but the replay's is %s",
                    team_title(round->summary.winner),
                    team_title(ets_vm_round(self->rebuilt.vm).winner));
        return round->summary.winner_line;
    }
    if (lacks) {
        text_add(out, "the log has ");
        add_mark(out, round, result->mark);
        text_add(out, adds ? ", but " : ", but the replay does not");
    }
    if (adds) {
        text_printf(out, "the replay has %s", marks->first_extra.bytes);
        if (marks->first_extra_statement != ETS_NONE) {
            text_add(out, " (");
            add_anonymous(out, NULL, script_file);
            text_printf(out, ":%d)",
                        statement_line(self->variant.config.script, marks->first_extra_statement));
        }
        text_add(out, lacks ? "" : ", but the log does not");
    }
    const log_mark *mark = lacks ? &round->marks.items[result->mark]
                                 : FIND(each, round->marks, each->ms >= result->ms);
    return mark ? mark->line : round->summary.last_line;
}

int describe_disagreement(text_buffer *out, const imported_round *self, const loaded_map *loaded) {
    text_printf(out, LOG_DISAGREES " at %s: ", format_time(self->result.ms).text);
    int line = describe_difference(out, self, loaded->script_file);
    if (gives_pause_away(self)) {
        text_add(out, "; " PAUSE_IS_LIKELY);
        return line;
    }
    text_add(out, "; the server may have run another version of the script");
    text_add(out, loaded->map_file ? "" : ", or the replay may need the map (--map)");
    return line;
}

bool describe_lack_of_result(text_buffer *out, const imported_round *self) {
    const logged_round *round = self->marks.round;
    log_ending ending = round->summary.ending;
    if (ending == ENDING_NONE || round->cut_at_line) {
        text_add(out, "the end of this round is not in the server's log");
    } else if (ets_vm_phase(self->rebuilt.vm) == ETS_RUNNING) {
        text_printf(out, "this round was ended by %s, which cannot be replayed",
                    ending_words(ending));
    } else if (!round->has_start) {
        text_add(out, "the start of this round is not in the server's log");
    } else if (round->has_rough_pauses) {
        text_add(out, "the server's log does not show how long this round was paused");
    }
    return out->length > 0;
}
