/* Writes the lines of an event log, so that the parser reads them back the same. */
#include "tools/base/times.h"
#include "tools/base/words.h"
#include "tools/events/event_log.h"
#include "tools/formats/mod_file.h"

#include <inttypes.h>

void log_add_time(text_buffer *log, int32_t ms) {
    text_printf(log, "%-9s ", format_time(ms).text);
}

static void add_quoted_if(text_buffer *log, bool quoted, const char *word) {
    if (quoted) {
        text_printf(log, "\"%s\"", word);
    } else {
        text_add(log, word);
    }
}

static bool needs_quotes(const char *word) {
    return !*word || *word == '#' || *word == '/' || strpbrk(word, " \t");
}

/* A log has no escapes, so what would end the word or the line becomes a question mark. */
static void log_add_word(text_buffer *log, const char *word) {
    size_t plain = 0;
    while ((unsigned char)word[plain] > '/') {
        plain++;
    }
    if (plain > 0 && !word[plain]) { /* as nearly all are */
        text_add_bytes(log, word, plain);
        return;
    }
    bool quoted = needs_quotes(word);
    size_t start = log->length + quoted;
    add_quoted_if(log, quoted, word);
    char *end = log->bytes + log->length - quoted;
    for (char *at = log->bytes + start; (at = strpbrk(at, "\"\r\n")) && at < end;) {
        *at = '?';
    }
}

static void add_next_word(text_buffer *log, const char *word) {
    text_add_bytes(log, " ", 1);
    log_add_word(log, word);
}

static void add_event(text_buffer *log, const char *name, const char *event,
                      const char *parameters) {
    char initial = (char)(*name | ' ');
    if ((initial == 'e' && same_name(name, "expect")) ||
        (initial == 's' && same_name(name, "survivors"))) {
        add_quoted_if(log, true, name);
    } else {
        log_add_word(log, name);
    }
    add_next_word(log, event);
    if (parameters && *parameters) {
        /* The parser joins words again, so the two numbers of `pain` need no quotes. */
        if (!parameters[strspn(parameters, "0123456789- ")]) {
            text_printf(log, " %s", parameters);
        } else {
            add_next_word(log, parameters);
        }
    }
}

static void add_play(text_buffer *log, const log_step *step) {
    text_printf(log, "%s%s %s", step->expects_refusal ? "expect refused " : "",
                team_word(step->team), ets_verb_name(step->verb));
    add_next_word(log, step->name);
    if (step->verb == ETS_DAMAGE) {
        text_printf(log, " %d", step->number);
    } else if (step->argument) {
        add_next_word(log, step->argument);
    } else if (step->disguised) {
        text_add(log, " disguised");
    }
}

void log_add_step(text_buffer *log, const log_step *step) {
    switch (step->kind) {
    case STEP_EVENT:
        add_event(log, step->name, step->event, step->argument);
        break;
    case STEP_PLAY:
        add_play(log, step);
        break;
    case STEP_ESCORT:
        text_printf(log, "%s escort", team_word(step->team));
        add_next_word(log, step->name);
        if (step->condition_text) {
            text_printf(log, " until %s", step->condition_text);
        } else {
            text_printf(log, " for %s", format_time(step->number).text);
        }
        break;
    case STEP_WAIT:
        text_printf(log, "wait until %s", step->condition_text);
        break;
    case STEP_DRAW:
        text_printf(log, "draw %d", step->number);
        break;
    case STEP_EXPECT:
        text_printf(log, "expect %s", step->condition_text);
        break;
    case STEP_WIPE_OUT:
        text_printf(log, "%s wiped out", team_word(step->team));
        break;
    case STEP_FIRST_BLOOD:
        text_printf(log, "%s first blood", team_word(step->team));
        break;
    case STEP_SURVIVORS:
        text_printf(log, "survivors axis %d allies %d", step->survivors[ETS_AXIS],
                    step->survivors[ETS_ALLIES]);
        break;
    case STEP_PAUSE:
    case STEP_UNPAUSE:
        text_add(log, step->kind == STEP_PAUSE ? "pause" : "unpause");
        break;
    }
}

static bool is_listed(const ets_vm *vm, const ets_play *play) {
    size_t count = ets_vm_plays(vm, NULL, 0);
    SCOPED ets_play *listed = allocate(count + 1, sizeof *listed);
    ets_vm_plays(vm, listed, count);
    return FIND_AMONG(each, listed, count,
                      each->verb == play->verb && each->entity == play->entity &&
                          each->goal == play->goal);
}

log_step name_play(const ets_vm *vm, const ets_play *play) {
    log_step step = {STEP_PLAY, .team = play->team, .verb = play->verb, .number = play->amount,
                     .disguised = play->disguised};
    step.name = ets_vm_play_name(vm, play->verb, play->entity);
    /* Without a map an object has a goal of its own, which needs no naming. */
    if (play->verb == ETS_SECURE && play->goal != ETS_NONE &&
        !(ets_vm_entity(vm, play->entity).guessed && is_listed(vm, play))) {
        step.argument = ets_vm_play_name(vm, ETS_SECURE, play->goal);
        step.name = step.argument ? step.name : NULL;
    }
    return step;
}

bool log_add_play(text_buffer *log, const ets_vm *vm, const ets_play *play) {
    log_step step = name_play(vm, play);
    if (step.name) {
        add_play(log, &step);
    }
    return step.name != NULL;
}

void log_add_timed_step(text_buffer *log, const log_step *step) {
    log_add_time(log, step->ms);
    log_add_step(log, step);
}

static void write_line(text_buffer *log, const char *keyword, const char *word) {
    text_add(log, keyword);
    add_next_word(log, word);
    text_add(log, "\n");
}

static void write_path(text_buffer *log, const char *keyword, const char *path,
                       const char *log_path) {
    if (path && strcmp(path, "-") != 0) {
        SCOPED char *seen = log_path ? path_seen_from(log_path, path) : copy_text(path);
        write_line(log, keyword, seen);
    }
}

void log_write_header(text_buffer *log, const round_setup *setup, const char *log_path) {
    text_add(log, "");
    write_path(log, "script", setup->script, log_path);
    write_path(log, "map", setup->map, log_path);
    if (setup->no_map) {
        text_add(log, "no-map\n");
    }
    if (setup->map_name) {
        write_line(log, "map-name", setup->map_name);
    }
    for (size_t i = 0; i < setup->configs.count; i++) {
        write_path(log, "config", setup->configs.items[i], log_path);
    }
    bool shipped = setup->actions && is_shipped_mod(setup->actions);
    write_path(log, "actions", setup->actions, shipped ? NULL : log_path);
    if (setup->has_dialect) {
        write_line(log, "dialect", ets_facts_of(setup->dialect)->word);
    }
    if (setup->has_random && setup->zero_draws) {
        write_line(log, "random", "min");
    } else if (setup->has_random) {
        text_printf(log, "random %" PRIu64 "\n", setup->seed);
    }
    FOR_EACH (each, setup->cvars) {
        text_add(log, "set");
        add_next_word(log, each->key);
        write_line(log, "", each->value);
    }
    FOR_EACH (hint, setup->hints) {
        bool has_team = hint->team != ETS_NO_TEAM;
        text_add(log, "class");
        add_next_word(log, hint->scriptname);
        text_printf(log, " %s%s%s", role_word(hint->role), has_team ? " " : "",
                    has_team ? team_word(hint->team) : "");
        if (hint->deliveries > 0) {
            text_printf(log, " %d", hint->deliveries);
        }
        text_add(log, "\n");
    }
}
