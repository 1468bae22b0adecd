/* The table of codes, with the frames that its examples stand in. */
#include "analysis/lint/lint.h"

#include <string.h>

#define LINE(text) "        " text "\n"
#define HANDLER(header, lines) "    " header "\n    {\n" lines "    }\n"
#define BLOCK(name, handlers) name "\n{\n" handlers "}\n"
#define IN_DEATH(lines) BLOCK("gate", HANDLER("death", lines))
#define IN_SPAWN(lines) BLOCK("game_manager", HANDLER("spawn", lines))
#define MANAGER_ENTITY "{ classname script_multiplayer }\n"
#define GATE_ENTITY "{ classname func_explosive model *1 scriptname gate targetname gate }\n"
#define ZONE(flags) \
    "{ classname trigger_objective_info model *2 target gate track Gate spawnflags " flags " }\n"
#define PAD(colour, flags, x)                                                               \
    "{ classname team_CTF_" colour "spawn targetname pads spawnflags " flags " origin \"" x \
    " 0 24\" }\n"
#define MARKER(flags) "{ classname team_WOLF_objective description Keep spawnflags " flags " }\n"
#define INTERMISSION "{ classname info_player_intermission }\n"

static const ets_code_help codes[] = {
#define CODE(id, name, severity, ...) {name, ETS_##severity, __VA_ARGS__},
#include "lang/errors.def"
/* In the order of their numbers. */
#include "analysis/lint/warnings.def"
#undef CODE
};

const ets_code_help *ets_code_at(size_t index) {
    return index < ETS_COUNT_OF(codes) ? &codes[index] : NULL;
}

const ets_code_help *ets_find_code(const char *name) {
    for (size_t i = 0; i < ETS_COUNT_OF(codes); i++) {
        if (strcmp(codes[i].name, name) == 0) {
            return &codes[i];
        }
    }
    return NULL;
}

bool ets_has_code(const ets_diagnostic *diagnostic, ets_code code) {
    return strcmp(diagnostic->code, codes[code].name) == 0;
}
