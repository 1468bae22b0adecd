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
    } else if (fault->was_waiting && discards_on_purpose(self->judge, fault->cause)) {
        text_add(&self->message, ": during its wait, the `resetscript` of ");
        add_handler_at(self, fault->cause);
        text_printf(&self->message, " (line %d) throws it away",
                    handler_line(self->script, fault->cause));
        self->words.said.note = "this handler throws it away";
        self->words.said.note_place = place_at(self, self->tree->handlers[fault->cause].name_span);
        self->words.cure = copy_text("Move the wait and the ending to an entity of their own, or "
                                     "let players start them again.");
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
    text_add(&self->message, " when time runs out. ");
    text_printf(&self->message,
                self->round.winner == ETS_NO_TEAM
                    ? "The round is a draw%.0s, and does not go to the %s."
                    : "The round goes to the %s, and not to the %s.",
                team_title(self->round.winner), team_title(fault->team));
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
    const violation *fault = self->fault;
    text_printf(&self->message, "After these plays the %s can no longer reach ",
                team_title(fault->team));
    add_line(self, fault->ending);
    text_add(&self->message, " or any other win by objectives");
    if (fault->statement != fault->ending) {
        text_add(&self->message, ", because of ");
        add_line(self, fault->statement);
    }
    if (fault->skipped != ETS_NONE) {
        text_add(&self->message, ", which skips ");
        add_line(self, fault->skipped);
        self->words.said.note = "this line is skipped";
        self->words.said.note_place = place_at(self, self->tree->statements[fault->skipped].span);
    }
    text_add(&self->message, ". No play can change that, but the round continues.");
    self->words.cure =
        format_text("%s If players cannot really play in this order, say so with an `assume` line "
                    "in a rules file.",
                    fault->skipped != ETS_NONE
                        ? "Put the skipped line before the abort, or run it in another handler too."
                    : fault->statement != fault->ending
                        ? "This line removes, hides or turns off something that is still needed."
                        : "Look at the last play: it removes, hides or turns off something that is "
                          "still needed.");
}

static void word_cannot_win(draft *self) {
    const violation *fault = self->fault;
    text_printf(&self->message, "The %s can never win. Players can reach ",
                team_title(fault->team));
    add_line(self, fault->ending);
    text_printf(&self->message, ", but the round then goes to the %s.",
                team_title(ets_enemy_of(fault->team)));
    blame(self, fault->statement == ETS_NONE ? fault->ending : fault->statement);
    self->words.cure = copy_text("Check each wm_setwinner: 0 is the Axis, and 1 is the Allies.");
    self->words.expectation = format_text("end expect winner %s", team_word(fault->team));
}

static void word_needs_enemy(draft *self) {
    const violation *fault = self->fault;
    const ets_vm *vm = self->shared->ready;
    const char *name = ets_vm_play_name(vm, fault->verb, fault->entity);
    SCOPED char *play =
        format_text("%s %s %s", team_word(ets_enemy_of(fault->team)), ets_verb_name(fault->verb),
                    name ? name : entity_label(vm, fault->entity));
    text_printf(&self->message, "The %s can win only if the %s help them, as with the play `%s`.",
                team_title(fault->team), team_title(ets_enemy_of(fault->team)), play);
    self->words.cure = copy_text(
        "Check the team in the spawnflags of that entity, or of its trigger_objective_info: "
        "it is likely the wrong one.");
    self->words.expectation = format_text("end expect not played %s", play);
}

static void word_stray_ending(draft *self) {
    text_printf(&self->message, "The %s can end the round by their own plays, at ",
                team_title(self->fault->team));
    add_line(self, self->fault->statement);
    text_add(&self->message, ". No wm_setwinner comes on the way, so they win as if time were up.");
    self->words.cure =
        copy_text("Remove the line that leads from the last play to this ending. If you want it, "
                  "put wm_setwinner before the ending.");
    self->words.expectation = copy_text("expect running");
}

/* A name stands for its first entity, which may be the other team's. */
static char *expectation_of_pads(const draft *self) {
    const spawn_layout *spawns = &self->shared->spawns;
    const ets_vm *vm = self->shared->ready;
    text_buffer text = {0};
    FOR_EACH (pad, spawns->pads) {
        const char *name = ets_vm_entity(vm, pad->entity).targetname;
        if (name && pad->team == self->fault->team &&
            FIND(first, spawns->pads, ets_vm_entity(vm, first->entity).targetname == name) == pad) {
            text_printf(&text, "%s\"%s\" is active and \"%s\" is visible",
                        text.length ? " or " : "expect ", name, name);
        }
    }
    return text.length ? text_take(&text) : copy_text("expect not running");
}

static void word_no_spawn(draft *self) {
    text_printf(&self->message,
                "The %s are left with no active spawn pad. They all appear on their first pad, "
                "and the round continues.",
                team_title(self->fault->team));
    self->words.cure = copy_text(
        "Switch other pads of this team on when these go off: `alertentity` switches a pad "
        "on if it is off, and off if it is on.");
    self->words.expectation = expectation_of_pads(self);
}

static void word_wrong_spawn(draft *self) {
    const violation *fault = self->fault;
    ets_entity marker = ets_vm_entity(self->judge->vm, fault->entity);
    const char *name =
        marker.display_name ? marker.display_name : entity_label(self->judge->vm, fault->entity);
    const char *owner = team_title(marker.owner);
    const char *other = team_title(ets_enemy_of(marker.owner));
    if (fault->team == ETS_NO_TEAM) {
        text_printf(
            &self->message,
            "The spawn marker \"%s\" is left with the %s, but only the %s have active pads there. "
            "So the command map offers it to the wrong team.",
            name, owner, other);
    } else {
        text_printf(&self->message,
                    "The default spawn of the %s is left at \"%s\", which the %s hold. The %s are "
                    "not sent there.",
                    other, name, owner, owner);
    }
    bool is_default_line = fault->statement != ETS_NONE &&
                           statement_is(&self->tree->statements[fault->statement], "setautospawn");
    self->words.cure =
        copy_text(is_default_line ? "Name a spawn that this team holds. In setautospawn, 0 is the "
                                    "Axis and 1 is the Allies."
                                  : "Hand over the marker, its pads and the default spawns "
                                    "together, and only once. A flag starts with no "
                                    "owner, so either team can capture it first: keep the holder "
                                    "in an accum, and test that.");
    self->words.expectation =
        fault->team != ETS_NO_TEAM
            ? format_text("expect not (autospawn %s \"%s\" and \"%s\" is owned by %s)",
                          team_word(fault->team), name, name, team_word(marker.owner))
            : format_text("expect not \"%s\" is owned by %s", name, team_word(marker.owner));
}

static void word_no_ending(draft *self) {
    blame(self, find_action(self->script, "wm_endround"));
    text_add(&self->message, "The script has a wm_endround, but no order of plays reaches one.");
    self->words.cure = copy_text(
        self->fault->is_too_late
            ? "The handlers lead there, but never in time. Look at the lengths of the waits on the "
              "way, and at the time limit."
            : "Follow the triggers back from this line to the first handler that is never "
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
    if (self->fault->skipped != ETS_NONE) {
        add_handler_at(self, self->tree->statements[self->fault->statement].handler);
        text_add(&self->message, " never reaches ");
        add_line(self, self->fault->skipped);
        text_add(&self->message, ": ");
        add_handler_at(self, self->fault->cause);
        text_add(&self->message, " waits too, and replaces it. So the round has no time limit, and "
                                 "the clock cannot end it.");
        self->words.cure = copy_text("Set the time limit before any wait.");
    } else if (self->round.timelimit_ms == ETS_NEVER) {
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
            text_printf(&self->message, "`%s` happens while `%s` is true", item->condition_text,
                        item->second_text);
        } else {
            referee_describe(self->judge, item->condition, &self->message);
        }
        text_add(&self->message, ".");
    }
    self->words.cure = copy_text("Fix the script. If players cannot really act in this order, say "
                                 "so with an `assume` line.");
    /* A happening stays true in a log, so `expect` cannot tell a later one from an earlier. */
    bool is_repeat = item->kind == RULE_WHENEVER ? referee_value(self->judge, item->second)
                                                 : self->fault->is_repeat;
    self->words.expectation = is_repeat ? NULL : expectation_for(item);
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
        [FAULT_CANNOT_WIN] = {"A team that cannot win", word_cannot_win},
        [FAULT_NEEDS_ENEMY] = {"A win that needs the enemy", word_needs_enemy},
        [FAULT_STRAY_ENDING] = {"An ending by mistake", word_stray_ending},
        [FAULT_NO_SPAWN] = {"A team without a spawn", word_no_spawn},
        [FAULT_WRONG_SPAWN] = {"A spawn with the wrong team", word_wrong_spawn},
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
        self.words.rule_line = shared->book->rules.items[fault->rule].line;
        self.words.said.place =
            place_of_rule(shared->book, &shared->book->rules.items[fault->rule]);
    }
    blame(&self, fault->statement);
    kinds[fault->kind].word(&self);
    self.words.said.message = text_take(&self.message);
    return self.words;
}
