/* Puts a violation into words. */
#include "tools/base/times.h"
#include "tools/base/words.h"
#include "tools/rules/finding.h"
#include "tools/rules/referee_parts.h"

typedef struct {
    const referee_input *shared;
    const referee *judge;
    const violation *fault;
    const ets_script *script;
    const ets_tree *tree;
    ets_round round;
    text_buffer message;
    finding words;
} draft;

static void add_handler_at(draft *self, int handler) {
    SCOPED char *name = handler_name(self->script, handler);
    text_printf(&self->message, "`%s`", name);
}

static void add_line(draft *self, int statement) {
    SCOPED char *text = statement_text(self->script, statement);
    text_printf(&self->message, "`%s` at line %d", text, statement_line(self->script, statement));
}

static source_place place_at(const draft *self, ets_span span) {
    return place_in_script(self->shared->loaded->script_file, self->script, span);
}

static void blame(draft *self, int statement) {
    if (statement != ETS_NONE) {
        self->words.line = statement_line(self->script, statement);
        self->words.said.place = place_at(self, self->tree->statements[statement].span);
    }
}

static void word_lost_ending(draft *self) {
    const violation *fault = self->fault;
    bool loses_winner = statement_is(&self->tree->statements[fault->ending], "wm_setwinner");
    add_handler_at(self, self->tree->statements[fault->statement].handler);
    text_add(&self->message, " never reaches ");
    add_line(self, fault->ending);
    if (fault->cause == ETS_NONE) {
        text_add(&self->message, ": its entity is removed first");
        self->words.cure = copy_text("Move the ending to game_manager, and trigger it before any "
                                     "wait: a destroyed entity lasts only 100 ms.");
    } else {
        text_add(&self->message, fault->was_waiting ? ": during its wait, " : ": it first starts ");
        add_handler_at(self, fault->cause);
        text_printf(&self->message,
                    " (line %d)%s. An entity keeps only one waiting handler, so the new one "
                    "replaces the old one",
                    handler_line(self->script, fault->cause),
                    fault->was_waiting ? " starts and waits too" : ", which waits");
        self->words.said.note = "this handler replaces it";
        self->words.said.note_place = place_at(self, self->tree->handlers[fault->cause].name_span);
        self->words.cure = copy_text(
            fault->was_waiting
                ? "End the round without a wait, or move the wait to an entity of its own."
                : "Put the ending before the trigger, or move the wait to another entity.");
    }
    text_add(&self->message, ". The round goes on");
    if (loses_winner && fault->team != ETS_NO_TEAM) {
        text_printf(&self->message, ", and the %s are not made the winner",
                    team_title(fault->team));
    }
    text_add(&self->message, ".");
    self->words.expectation = loses_winner
                                  ? format_text("end expect winner %s", team_word(fault->team))
                                  : copy_text("end expect ended by script");
}

static void word_wrong_winner(draft *self) {
    const violation *fault = self->fault;
    bool is_delay = fault->statement == fault->ending;
    if (is_delay) {
        text_printf(&self->message, "The target_delay `%s`",
                    entity_label(self->judge->vm, fault->entity));
    } else {
        add_handler_at(self, self->tree->statements[fault->statement].handler);
    }
    text_add(&self->message, " starts in time, but waits, and has not reached ");
    add_line(self, fault->ending);
    text_printf(&self->message, " when time runs out. The round goes to %s%s, and not to the %s.",
                self->round.winner == ETS_NO_TEAM ? "" : "the ", team_title(self->round.winner),
                team_title(fault->team));
    if (!is_delay) {
        self->words.said.note = "this comes too late";
        self->words.said.note_place = place_at(self, self->tree->statements[fault->ending].span);
    }
    self->words.cure =
        copy_text("Set the winner at once, before any wait. Only wm_endround needs to wait.");
    self->words.expectation = format_text("end expect winner %s", team_word(fault->team));
}

static void word_fatal_error(draft *self) {
    const ets_fault *cause = ets_vm_fault(self->judge->vm);
    self->words.said.code = ets_find_code(cause->code)->name;
    text_printf(&self->message, "At %s%s, %s.", format_time(self->round.ms).text,
                self->round.sudden_death ? ", in sudden death (when no `wait` waits)" : "",
                cause->message);
    if (cause->depth > 1 && cause->depth == cause->chain_length) {
        self->words.said.note = "the chain of triggers begins here";
        self->words.said.note_place =
            place_at(self, self->tree->statements[cause->chain[cause->depth - 1].statement].span);
    }
    self->words.cure = format_text("`etscript explain %s` says how to fix this.", cause->code);
    self->words.expectation = copy_text("expect not ended by error");
}

static void word_dead_end(draft *self) {
    text_printf(&self->message, "After these plays the %s can no longer reach ",
                team_title(self->fault->team));
    add_line(self, self->fault->statement);
    text_add(&self->message,
             " or any other win by objectives. No play can change that, but the round continues.");
    self->words.cure = copy_text(
        "Look at the last play: it removes, hides or turns off something that is still needed. If "
        "players cannot really do that so early, say so with an `assume` line in a rules file.");
}

static void word_no_ending(draft *self) {
    blame(self, find_action(self->script, "wm_endround"));
    text_add(&self->message, "The script has a wm_endround, but no order of plays reaches one.");
    self->words.cure =
        copy_text("Follow the triggers back from this line to the first handler that is never "
                  "reached, and see why nothing starts it. If something other than a play starts "
                  "it, say so in a rules file: `assume NAME EVENT may happen`.");
}

/* The line that should have set a limit, or else the place for one. */
static void blame_lack_of_limit(draft *self) {
    blame(self, find_action(self->script, "wm_set_round_timelimit"));
    int spawn = find_handler(self->script, "game_manager", "spawn", NULL);
    if (self->words.line == 0 && spawn != ETS_NONE) {
        self->words.line = handler_line(self->script, spawn);
        self->words.said.place = place_at(self, self->tree->handlers[spawn].name_span);
    }
}

static void word_endless_round(draft *self) {
    if (self->round.timelimit_ms == ETS_NEVER) {
        blame_lack_of_limit(self);
        text_add(&self->message, "The round has no time limit, so the clock cannot end it.");
        self->words.cure =
            copy_text("Put wm_set_round_timelimit in the spawn handler of game_manager. If you "
                      "want no time limit, write `ignore endless-round` in a rules file.");
    } else {
        text_printf(&self->message,
                    "When time is up at %s the winner is -1, so the clock does not "
                    "end the round: it goes on until a team is made the winner.",
                    format_time(self->round.timelimit_ms).text);
        self->words.cure = copy_text("Keep a team as the winner, and set a draw with `wm_setwinner "
                                     "-1` in `trigger timelimit_hit`. If you want this overtime, "
                                     "write `ignore endless-round` in a rules file.");
    }
    self->words.expectation = copy_text("end expect ended");
}

static char *expectation_for(const rule *item) {
    switch (item->kind) {
    case RULE_NEVER:
    case RULE_NEVER_WHILE:
        return format_text("expect not (%s)", item->condition_text);
    case RULE_ALWAYS:
        return format_text("expect %s", item->condition_text);
    case RULE_AT_END:
        return format_text("end expect %s", item->condition_text);
    case RULE_WHENEVER:
        return format_text("expect %s", item->second_text);
    default:
        return NULL;
    }
}

static void word_broken_rule(draft *self) {
    const rulebook *book = self->shared->book;
    const rule *item = &book->rules.items[self->fault->rule];
    text_printf(&self->message, "The rule `%s` (%s:%d) ", item->text,
                file_display_name(book->file.path), item->line);
    if (item->kind == RULE_POSSIBLE) {
        text_add(&self->message, "is broken: no order of plays makes it true.");
    } else {
        text_printf(&self->message, "is broken at %s: ", format_time(self->round.ms).text);
        if (item->kind == RULE_WHENEVER) {
            text_printf(&self->message, "the time is over, and `%s` has not followed",
                        item->second_text);
        } else if (item->kind == RULE_NEVER_WHILE) {
            text_printf(&self->message, "`%s` happens, and ", item->condition_text);
            referee_describe(self->judge, item->second, &self->message);
        } else {
            referee_describe(self->judge, item->condition, &self->message);
        }
        text_add(&self->message, ".");
    }
    self->words.cure = copy_text("Fix the script. If players cannot really act in this order, say "
                                 "so with an `assume` line.");
    self->words.expectation = expectation_for(item);
}

finding describe_violation(const referee *judge, const violation *fault) {
    static const struct {
        const char *title;
        void (*word)(draft *self);
    } kinds[] = {
        [FAULT_LOST_ENDING] = {"A lost ending", word_lost_ending},
        [FAULT_WRONG_WINNER] = {"A wrong winner", word_wrong_winner},
        [FAULT_FATAL] = {"A fatal error", word_fatal_error},
        [FAULT_DEAD_END] = {"A dead end", word_dead_end},
        [FAULT_NO_ENDING] = {"An ending that cannot be reached", word_no_ending},
        [FAULT_ENDLESS_ROUND] = {"A round that the clock cannot end", word_endless_round},
        [FAULT_BROKEN_RULE] = {"A broken rule", word_broken_rule},
    };
    const referee_input *shared = judge->shared;
    draft self = {
        .shared = shared,
        .judge = judge,
        .fault = fault,
        .script = shared->loaded->script,
        .tree = shared->loaded->tree,
        .round = ets_vm_round(judge->vm),
        .words = {*fault,
                  shared->loaded,
                  kinds[fault->kind].title,
                  {ETS_ERROR, fault_code(fault->kind), .place = {shared->loaded->script_file}}},
    };
    if (fault->rule != ETS_NONE) {
        self.words.said.place =
            place_of_rule(shared->book, &shared->book->rules.items[fault->rule]);
    }
    blame(&self, fault->statement);
    kinds[fault->kind].word(&self);
    self.words.said.message = text_take(&self.message);
    return self.words;
}
