/* Plays a round that shows a difference once more, for its log and its two stories. */
#include "tools/base/times.h"
#include "tools/base/words.h"
#include "tools/diff/telling.h"
#include "tools/story/story.h"

enum { MAX_STORY_LINES = 12 };

typedef struct {
    story told;
    LIST(story_line) lines;
} narrator;

static void add_line(narrator *self, int32_t ms, text_buffer *text) {
    story_line line = {ms, text_take(text)};
    for (char *tab = strchr(line.text, '\t'); tab; tab = strchr(tab, '\t')) {
        *tab = ' '; /* it would push a column aside */
    }
    size_t place = self->lines.count;
    LIST_ADD(self->lines, line);
    for (; place > 0 && self->lines.items[place - 1].ms > ms; place--) {
        self->lines.items[place] = self->lines.items[place - 1];
    }
    self->lines.items[place] = line;
}

static void on_notice(void *user, const ets_vm *vm, const ets_notice *notice) {
    narrator *self = user;
    SCOPED text_buffer text = {0};
    if (story_tell(&self->told, vm, notice, &text)) {
        add_line(self, notice->ms, &text);
    }
}

static void on_apply(void *user, const ets_vm *vm, const round_step *step) {
    text_buffer text = {0};
    log_step named = name_step(vm, step);
    named.name = named.name ? named.name : entity_label(vm, step->play.entity);
    text_add(&text, "> ");
    log_add_step(&text, &named);
    add_line(user, ets_vm_clock(vm), &text);
}

/* A story leaves out sounds and moves, the limit and the end. */
static void add_clues(narrator *self, const sight *eyes, side of, const clue_list *clues) {
    FOR_EACH (each, *clues) {
        const observation *seen = &each->entry->seen;
        const char *phrase = pool_text(&eyes->phrases, seen->phrase);
        bool is_told =
            seen->topic == TOPIC_OF_LIMIT &&
            FIND(line, self->lines,
                 line->ms >= each->entry->at.ms && has_prefix(line->text, "The time limit"));
        if (each->of == of && !is_told &&
            (*phrase == '`' || seen->topic == TOPIC_OF_ENDING || seen->topic == TOPIC_OF_LIMIT ||
             is_refusal(eyes, seen->topic))) {
            text_buffer text = {0};
            text_add(&text, phrase);
            *text.bytes = (char)(*phrase == 't' ? 'T' : *phrase);
            add_line(self, each->entry->at.ms, &text);
        }
    }
}

/* Line numbers shift with any change. */
static bool read_alike(const story_line *a, const story_line *b) {
    const char *first = a->text;
    const char *second = b->text;
    while (*first && *first == *second) {
        bool is_line_number = has_prefix(first, "line ") && has_prefix(second, "line ");
        first += is_line_number ? strspn(first, "line 0123456789") : 1;
        second += is_line_number ? strspn(second, "line 0123456789") : 1;
    }
    return a->ms == b->ms && *first == *second;
}

/* From the last play before they part. */
static void take_stories(example_round *example, narrator tellers[SIDES]) {
    size_t same = 0;
    size_t first = SIZE_MAX;
    for (; same < tellers[OLD].lines.count && same < tellers[NEW].lines.count; same++) {
        const story_line *line = &tellers[OLD].lines.items[same];
        if (!read_alike(line, &tellers[NEW].lines.items[same])) {
            break;
        }
        first = *line->text == '>' ? same : first;
    }
    for (side of = OLD; of < SIDES; of++) {
        for (size_t i = 0; i < tellers[of].lines.count; i++) {
            story_line line = tellers[of].lines.items[i];
            if ((i == first || i >= same) && example->stories[of].count < MAX_STORY_LINES) {
                LIST_ADD(example->stories[of], line);
            } else {
                free(line.text);
            }
        }
        free(tellers[of].lines.items);
    }
}

/* ---- As a test ------------------------------------------------------------------------------ */

static void expect(text_buffer *log, int32_t ms, bool differs, const char *format, ...)
    PRINTF_LIKE(4, 5);

static void expect(text_buffer *log, int32_t ms, bool differs, const char *format, ...) {
    if (differs) {
        log_add_time(log, ms);
        text_add(log, "expect ");
        TEXT_ADD_FORMATTED(log, format);
        text_add(log, "\n");
    }
}

static void expect_settings(text_buffer *log, int32_t ms, const ets_round *old,
                            const ets_round *new) {
    expect(log, ms, old->timelimit != new->timelimit, "timelimit == %gm", (double)new->timelimit);
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        expect(log, ms, old->respawn_ms[team] != new->respawn_ms[team], "respawn %s == %gs",
               team_word(team), new->respawn_ms[team] / 1000.0);
        expect(log, ms,
               new->autospawn[team] && !same_name(old->autospawn[team], new->autospawn[team]),
               "autospawn %s \"%s\"", team_word(team), new->autospawn[team]);
        for (int i = 0; i < ETS_OBJECTIVE_COUNT; i++) {
            expect(log, ms, old->objectives[team][i] != new->objectives[team][i],
                   "objective %d %s == %d", i + 1, team_word(team), new->objectives[team][i]);
        }
    }
}

static void expect_states(text_buffer *log, int32_t ms, const duel *played) {
    const version *new = &played->eyes->both->of[NEW];
    for (int entity = 0; new->loaded->config.map &&entity < new->entity_count; entity++) {
        ets_entity is = ets_vm_entity(played->of[NEW].round.vm, entity);
        int twin = new->entity_twins[entity];
        ets_entity was = twin == ETS_NONE ? is : ets_vm_entity(played->of[OLD].round.vm, twin);
        expect(log, ms,
               is.live && was.live && is.state != was.state && is.scriptname &&
                   ets_vm_find(played->of[NEW].round.vm, is.scriptname) == entity,
               "%s is %s", is.scriptname, state_word(is.state));
    }
}

/* A condition can name only a line that the new version has. */
static void expect_action(text_buffer *log, int32_t ms, const version *new, int statement) {
    const ets_tree *tree = new->loaded->tree;
    const ets_statement *line = &tree->statements[statement];
    const char *block = tree->blocks[tree->handlers[line->handler].block].name;
    const char *word = line->argument_count > 0 && line->arguments->kind != ETS_ARG_KEY
                           ? line->arguments->text
                           : "";
    bool is_plain = !strpbrk(word, "\" \t\r\n#") && !strpbrk(block, "\"\r\n");
    expect(log, ms, is_plain, *word ? "did \"%s\" %s \"%s\"" : "did \"%s\" %s", block, line->name,
           word);
}

static void expect_lines(text_buffer *log, int32_t ms, const sight *eyes, const clue_list *clues) {
    const ets_tree *tree = eyes->both->of[NEW].loaded->tree;
    FOR_EACH (each, *clues) {
        int statement = each->entry->seen.statement;
        if (each->of == NEW && statement != ETS_NONE && each->entry->at.ms <= ms &&
            eyes->orders[NEW][statement] == TOPIC_OF_ANNOUNCEMENTS) {
            const ets_statement *line = &tree->statements[statement];
            const ets_argument *text = FIND_AMONG(
                word, line->arguments, (size_t)line->argument_count, word->kind == ETS_ARG_MESSAGE);
            SCOPED char *plain = text ? comparable_text(text->text) : NULL;
            expect(log, ms, plain, "announced \"%s\"", plain);
        } else if (each->of == NEW && statement != ETS_NONE && each->entry->at.ms <= ms) {
            expect_action(log, ms, &eyes->both->of[NEW], statement);
        }
    }
}

static char *expectations_of(duel *played, const round_plan *plan, size_t steps, int32_t ms,
                             const clue_list *clues) {
    text_buffer log = {0};
    duel_play(played, plan, steps, ms);
    ets_round old = ets_vm_round(played->of[OLD].round.vm);
    ets_round new = ets_vm_round(played->of[NEW].round.vm);
    if (new.phase == ETS_RUNNING) {
        expect_settings(&log, ms, &old, &new);
        expect_states(&log, ms, played);
        expect_lines(&log, ms, played->eyes, clues);
    }
    duel_play(played, plan, steps, later_by(ms, LONGEST_ROUND_MS));
    new = ets_vm_round(played->of[NEW].round.vm);
    if (new.phase == ETS_FAULTED) {
        text_add(&log, "end expect ended by error\n");
    } else if (new.phase != ETS_RUNNING) {
        text_printf(&log, "end expect ended at %s and winner %s\n", format_time(new.ms).text,
                    team_word(new.winner));
    }
    return text_take(&log);
}

example_round make_example(sight *eyes, const slices *sliced, const round_plan *plan, size_t steps,
                           const clue_list *clues) {
    example_round example = {.ms = ETS_NEVER};
    int32_t last = ETS_FIRST_PLAY_MS;
    FOR_EACH (each, *clues) {
        example.ms = each->entry->at.ms < example.ms ? each->entry->at.ms : example.ms;
        last = each->entry->at.ms > last ? each->entry->at.ms : last;
    }
    SCOPED_BY(duel_close) duel played;
    narrator tellers[SIDES] = {0};
    duel_open(&played, eyes, sliced, true);
    for (side of = OLD; of < SIDES; of++) {
        tellers[of].told = story_begin(eyes->both->of[of].loaded, false);
        driver_watch(
            played.of[of].round.round,
            (round_observer){&tellers[of], story_notices(&tellers[of].told), on_notice, on_apply});
    }
    duel_play(&played, plan, steps, last);
    text_buffer events = {0};
    driver_write_log(
        played.of[played.of[OLD].steps_made > played.of[NEW].steps_made ? OLD : NEW].round.round,
        &events);
    example.events = text_take(&events);
    example.ends_in_refusal =
        FIND(each, *clues, each->of == NEW && is_refusal(eyes, each->entry->seen.topic));
    for (side of = OLD; of < SIDES; of++) {
        driver_drop_last_observer(played.of[of].round.round);
        add_clues(&tellers[of], eyes, of, clues);
        story_end(&tellers[of].told);
    }
    take_stories(&example, tellers);
    example.expectations =
        expectations_of(&played, plan, steps,
                        example.ms > ETS_FIRST_PLAY_MS ? example.ms : ETS_FIRST_PLAY_MS, clues);
    return example;
}
