#include "random_round.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

int roll(dice *with, int bound) {
    with->state = with->state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (int)((with->state >> 33) % (uint64_t)bound);
}

/* In the patterns below, <a|b|c> stands for one of its parts. */
#define BLOCK "<game_manager|gate|bridge|post|gold|pole|truck|zone|lever|lamp|lamp|bell>"
#define USABLE "<truck|truck|zone|relay|delay|timer|bell|door|sign|bridge>"
#define ANY_NAME \
    "<gate|gate_zone|bridge|bridge_zone|post|gold|goal|pole|truck|zone|lever|delay|door|gun>"
#define CELL "<accum|accum|globalaccum> <0|1>"
#define SMALL "<0|1|2|3>"

static const char *const entity_patterns[] = {
    "classname script_multiplayer",
    "classname func_explosive scriptname gate targetname gate target relay "
    "constructible_class <1|2|3> spawnflags <0|0|0|2>",
    "classname trigger_objective_info scriptname <gate|lamp> targetname gate_zone target gate "
    "track Gate spawnflags <1|2>",
    "classname func_constructible model *1 scriptname bridge targetname bridge spawnflags <4|8|9> "
    "constructible_class <1|2|3> <constages|unused> half; <desstages|unused> half;",
    "classname func_brushmodel model *2 targetname half",
    "classname trigger_objective_info targetname bridge_zone target bridge track Bridge",
    "classname func_constructible model *3 scriptname post targetname post spawnflags 4 "
    "constructible_duration <100|2000>",
    "classname func_constructible model *4 scriptname post targetname post spawnflags 8",
    "classname trigger_objective_info target post track Post",
    "classname team_CTF_<red|blue>flag scriptname gold target delay count <1|2>",
    "classname <trigger_flagonly|trigger_flagonly_multiple> scriptname <gate|lamp> "
    "targetname goal spawnflags <3|7>",
    "classname team_WOLF_checkpoint scriptname pole targetname pole spawnflags <0|1|2|3|5>",
    "classname script_mover model *5 scriptname truck targetname truck health 300 "
    "spawnflags <138|138|174>",
    "classname trigger_multiple scriptname zone targetname zone target bell wait <0.5|2> "
    "random <0|0.3> spawnflags <0|1|1024>",
    "classname func_invisible_user model *6 scriptname lever targetname lever target "
    "<door|timer|bell> delay <0|1>",
    "classname target_relay targetname relay target <bell|bell|delay|lever|counter|button> "
    "spawnflags <0|1|4>",
    "classname target_delay targetname delay target <bell|zone> wait <0.2|3> random <0|0.1>",
    "classname func_timer targetname timer target bell wait <1|7> spawnflags <0|1>",
    "classname target_script_trigger scriptname bell targetname bell target t3",
    "classname func_door model *7 targetname door target delay <key|unused> 0 spawnflags <0|2|4> "
    "_maxs <8|300> <team|unused> leaves <allowteams|unused> axis,cvops",
    "classname func_door_rotating model *9 target bell spawnflags <0|2|64> wait <1|-1> "
    "<team|unused> leaves <health|unused> 20",
    "classname func_door model *10 target <bell|counter> spawnflags 8 closespeed <0|4>",
    "classname func_static model *11 targetname <sign|sign|relay> target bell spawnflags <0|2|2|4> "
    "health 60 <team|unused> leaves",
    "classname <func_secret|func_plat> model *12 <targetname|unused> relay target bell",
    "classname misc_mg42 targetname gun target <bell|door> spawnflags <0|2>",
    "classname target_kill targetname killer target <truck|truck|post|bridge>",
    "classname trigger_always target <relay|bell|delay|counter>",
    "classname target_counter targetname counter target <killer|zone|pole> count <1|2>",
    "classname func_button model *8 targetname <button|button|relay> target <counter|gate> "
    "<team|unused> pair spawnflags <0|8> <health|unused> 5",
    "classname target_script_trigger scriptname lamp target t2 <team|unused> pair",
    "classname info_notnull scriptname lamp",
    "classname misc_gamemodel scriptname lamp",
    "classname team_WOLF_objective description Keep",
    "classname path_corner_2 targetname near origin 60",
    "classname path_corner_2 targetname far origin 500",
    "classname info_train_spline_main targetname bend target end origin 10",
    "classname info_train_spline_main targetname end origin 300",
};

static const char *const instant_lines[] = {
    (CELL " <set|inc|inc|bitset|bitreset> " SMALL),
    (CELL " <set|inc> " SMALL),
    (CELL " random 4"),
    (CELL " abort_if_<equal|greater_than|bitset> <1|2|3>"),
    "cvar <timelimit|own> <abort_if_equal 5|inc 1>",
    "wm_setwinner <-1|0|1>",
    "wm_objective_status 1 <0|1> <0|1|2>",
    "<wm_announce hello|playsound ding|allowtankenter 1|wm_set_round_timelimit 1.5>",
    ("setstate " ANY_NAME " <default|default|default|invisible|underconstruction>"),
    "<gotomarker near|gotomarker far|followspline 0 bend> 200",
    "<abortmove|stoprotation|setrotation 0 9 0|setposition near|setspeed 0 0 9>",
};

/* These would be fatal while the map is loading, or may come back to their own handler. */
static const char *const late_lines[] = {
    ("alertentity " USABLE),
    "alertentity <relay|delay|timer|door|killer|counter>",
    "<kill truck|kill post|setdamagable truck 1|construct bridge|repairmg42 gun|attachtotag truck "
    "tag>",
};

static const char *const rare_lines[] = {
    "remove",
    "wm_endround",
    "set { scriptname <lamp|bell> }",
    "delete { scriptname lamp }",
    "set { <target|targetname> <bell|relay|t1|gate> }",
    "set { classname <target_script_trigger|func_timer|trigger_multiple> target <t2|bell> }",
    "set { classname target_relay scriptname <lamp|bell> spawnflags 0 }",
};

/* What a spawn handler may do before its first wait. ET 2.60 has only the first. */
static const char *const loading_lines[] = {
    ("trigger <self|global|game_manager> t3"),
    "create { classname <target_script_trigger|func_timer> scriptname <lamp|bell> targetname "
    "<bell|relay> target <t2|t3> }",
    "create { classname trigger_always scriptname lamp target <bell|delay> }",
};

static const char *const blocking_lines[] = {
    "wait <0|50|100|700|2500>",
    "wait <0|300>",
    "wait random 100 900",
    (CELL " wait_while_equal " SMALL),
    "<gotomarker near|gotomarker far|followspline 1 bend|followpath 0 bend> 300 wait",
    "faceangles 0 90 0 <0|800|gototime>",
    "<halt|resetscript|playanim 0 5 rate 20|setautospawn Keep 0>",
    "playanim 0 5 looping untilreachmarker",
};

/* The numbered triggers come first. Each sends only those after it, until it has waited. */
enum { NUMBERED_TRIGGERS = 4 };
static const char *const headers[] = {"trigger t0",
                                      "trigger t1",
                                      "trigger t2",
                                      "trigger t3",
                                      "death",
                                      "pain <200|50>",
                                      "rebirth",
                                      "activate",
                                      "buildstart",
                                      "built",
                                      "decayed",
                                      "destroyed",
                                      "dynamited",
                                      "defused",
                                      "mg42",
                                      "trigger stolen",
                                      "trigger returned",
                                      "trigger axis_capture",
                                      "trigger timelimit_hit",
                                      "trigger"};

static const char *const blocks[] = {"game_manager", "gate", "bridge", "post", "gold", "pole",
                                     "truck",        "zone", "lever",  "lamp", "bell"};

static size_t expand(dice *with, const char *pattern, char *text) {
    size_t length = 0;
    for (const char *at = pattern; *at; at++) {
        if (*at != '<') {
            text[length++] = *at;
            continue;
        }
        const char *end = strchr(at, '>');
        int parts = 1;
        for (const char *bar = at; bar < end; bar++) {
            parts += *bar == '|';
        }
        for (int skipped = roll(with, parts); skipped > 0; skipped--) {
            at = strchr(at + 1, '|');
        }
        size_t part = strcspn(at + 1, "|>");
        memcpy(text + length, at + 1, part);
        length += part;
        at = end;
    }
    return length;
}

static void add_line(random_round *round, const char *pattern) {
    round->length += expand(&round->luck, pattern, round->text + round->length);
    round->text[round->length++] = '\n';
}

#define ADD_ONE_OF(round, lines) add_line(round, (lines)[roll(&(round)->luck, COUNT_OF(lines))])

static void add_triggers(random_round *round, int lowest) {
    bool is_ladder = roll(&round->luck, 4) == 0;
    for (int rung = 0; rung < (is_ladder ? 5 : 1); rung++) {
        char line[200];
        int trigger = lowest + roll(&round->luck, NUMBERED_TRIGGERS - lowest);
        if (is_ladder) {
            snprintf(line, sizeof line, "accum 0 trigger_if_equal %d " BLOCK " t%d", rung, trigger);
        } else {
            snprintf(line, sizeof line, "trigger %s t%d",
                     roll(&round->luck, 3) ? BLOCK : "<self|self|self|global>", trigger);
        }
        add_line(round, line);
    }
}

/* `lowest` is the first numbered trigger that the handler may send. */
static void add_body(random_round *round, int lowest) {
    for (int lines = roll(&round->luck, 6); lines > 0; lines--) {
        int kind = roll(&round->luck, 100);
        if (kind < 15) {
            ADD_ONE_OF(round, blocking_lines);
        } else if (kind < 19) {
            add_line(round, "wait <200|1000>");
            lowest = 0;
        } else if (kind < 45 && lowest < NUMBERED_TRIGGERS) {
            add_triggers(round, lowest);
        } else if (kind >= 45 && kind < 55 && lowest == 0) {
            ADD_ONE_OF(round, late_lines);
        } else if (kind == 55) {
            ADD_ONE_OF(round, rare_lines);
        } else {
            ADD_ONE_OF(round, instant_lines);
        }
    }
    add_line(round, "}");
}

static void make_script(random_round *round) {
    for (int block = 0; block < COUNT_OF(blocks); block++) {
        add_line(round, blocks[block]);
        add_line(round, "{ spawn");
        add_line(round, "{");
        /* The last two blocks are the ones that get created, and would do so without end. */
        if (block < COUNT_OF(blocks) - 2 && roll(&round->luck, 12) == 0) {
            add_line(round,
                     loading_lines[roll(
                         &round->luck, round->dialect != ETS_ET260 ? COUNT_OF(loading_lines) : 1)]);
        }
        add_line(round, "wait <400|400|900>");
        add_body(round, 0);
        for (int header = 0; header < COUNT_OF(headers); header++) {
            bool takes_any = strcmp(headers[header], "trigger") == 0;
            if (roll(&round->luck, 8) < (header < NUMBERED_TRIGGERS ? 7 : 2)) {
                add_line(round, headers[header]);
                add_line(round, "{");
                add_body(round, header < NUMBERED_TRIGGERS ? header + 1
                                : takes_any                ? NUMBERED_TRIGGERS
                                                           : 0);
            }
        }
        add_line(round, "}");
    }
}

static char *cut_word(char **text) {
    char *word = *text;
    *text += strcspn(word, " ");
    *(*text)++ = '\0';
    return word;
}

static ets_map_entity make_entity(random_round *round, const char *pattern, ets_pair *pairs) {
    char *text = round->map_text + round->map_length;
    round->map_length += expand(&round->luck, pattern, text) + 1;
    size_t count = 0;
    for (; text < round->map_text + round->map_length; count++) {
        pairs[count].key = cut_word(&text);
        pairs[count].value = cut_word(&text);
    }
    return (ets_map_entity){pairs, count};
}

static void make_map(random_round *round) {
    round->entities[0] = make_entity(round, "classname worldspawn", round->pairs[0]);
    for (int i = 1; i <= COUNT_OF(entity_patterns); i++) {
        int place = 1 + roll(&round->luck, i);
        round->entities[i] = round->entities[place];
        round->entities[place] = make_entity(round, entity_patterns[i - 1], round->pairs[i]);
    }
    round->map = (ets_map){round->entities, COUNT_OF(entity_patterns) + 1};
}

random_round *round_new(uint64_t seed) {
    static const char *const rates[] = {"20", "20", "40", "30", "10"};
    random_round *round = calloc(1, sizeof *round);
    if (!round) {
        abort();
    }
    round->luck.state = seed;
    round->dialect = seed % 4 == 0 ? (ets_dialect)(seed / 4 % ETS_DIALECT_COUNT) : ETS_LEGACY;
    make_script(round);
    make_map(round);
    round->cvars[0] = (ets_pair){"sv_fps", rates[roll(&round->luck, COUNT_OF(rates))]};
    round->cvars[1] = (ets_pair){"g_suddenDeath", roll(&round->luck, 2) ? "1" : "0"};
    round->cvars[2] = (ets_pair){"timelimit", roll(&round->luck, 2) ? "1" : "0"};
    ets_compile_options options = {.dialect = round->dialect};
    if (ets_compile(round->text, round->length, &options, &round->script) != ETS_OK ||
        ets_guess_classes(round->script, NULL, 0, &round->guesses) != ETS_OK) {
        abort();
    }
    ets_vm_defaults(&round->config);
    round->config.script = round->script;
    round->config.map = seed % 4 == 0 ? NULL : &round->map;
    round->config.guesses = round->guesses;
    round->config.cvars = round->cvars;
    round->config.cvar_count = COUNT_OF(round->cvars);
    round->config.seed = seed;
    round->config.max_depth = 40;
    return round;
}

void round_free(random_round *round) {
    ets_guesses_free(round->guesses);
    ets_script_free(round->script);
    free(round);
}

ets_play any_play(dice *with, const ets_vm *vm) {
    ets_play play = {.team = (ets_team)roll(with, 2)};
    play.verb = (ets_verb)roll(with, ETS_VERB_COUNT);
    play.entity = roll(with, ets_vm_entity_count(vm) + 2) - 1;
    play.amount = roll(with, 400);
    play.goal = roll(with, 2) ? ETS_NONE : roll(with, ets_vm_entity_count(vm) + 1);
    play.disguised = roll(with, 4) == 0;
    return play;
}

ets_play likely_play(dice *with, const ets_vm *vm) {
    ets_play plays[MAX_LISTED_PLAYS];
    size_t count = ets_vm_plays(vm, plays, MAX_LISTED_PLAYS);
    return roll(with, 8) > 0 && count > 0 ? plays[roll(with, (int)count)] : any_play(with, vm);
}

int32_t any_pause(dice *with) {
    return roll(with, 16) == 0 ? roll(with, 32000) : roll(with, 1200);
}

bool make_any_move(dice *with, const random_round *round, ets_vm *vm) {
    if (roll(with, 80) == 0 && ets_vm_pause(vm)) {
        return false;
    }
    if (ets_vm_round(vm).pause == ETS_PAUSED && roll(with, 3) == 0) {
        ets_vm_unpause(vm);
        ets_vm_advance(vm, ets_vm_clock(vm) + ETS_COUNTDOWN_MS - roll(with, 1000));
        return false;
    }
    if (roll(with, 5) == 0) {
        const ets_tree *tree = ets_script_tree(round->script);
        const ets_handler *handler = &tree->handlers[roll(with, tree->handler_count)];
        ets_vm_send(vm, ets_vm_find(vm, tree->blocks[handler->block].name), handler->event,
                    handler->parameters);
        return false;
    }
    ets_play play = likely_play(with, vm);
    return ets_vm_play(vm, &play, NULL);
}

int seed_count(int usual) {
    return getenv("ETS_SEEDS") ? ets_integer_of(getenv("ETS_SEEDS")) : usual;
}
