/* The table of actions, and the functions that its rows name. */
#ifndef LANG_ACTIONS_H
#define LANG_ACTIONS_H

#include "lang/compiler.h"

/* One statement on its way to an instruction. */
typedef struct {
    ets_compiler *compiler;
    const ets_statement *statement;
    ets_argument *arguments;
    int count;
    int taken; /* the arguments that have been read */
    int block;
    ets_instruction *instruction;
    int fault; /* the diagnostic if the line is fatal, else ETS_NONE */
} ets_line;

typedef void ets_refiner(ets_line *line);

/* A row's parameters are read first, into the operands in order. Then its function, if it has one,
 * reads whatever else there is and may change the instruction. */
struct ets_action_row {
    ets_action action; /* first, so that a pointer to it is a pointer to the row */
    ets_opcode op;
    uint32_t effect; /* the part that it writes, where it comes to ETS_OP_EFFECT; or 0 */
    ets_refiner *refine;
};

extern const ets_action_row ets_action_rows[];
extern const size_t ets_action_row_count;

void ets_lower_statement(ets_compiler *compiler, int index, ets_instruction *instruction);

/* Reads the next argument as a parameter. It is 0 if it is absent or fatal. */
ets_operand ets_take(ets_line *line, const ets_parameter *parameter);

/* The next argument's text without reading it, or "". */
const char *ets_peek(const ets_line *line);

/* Reads the next argument if it is this keyword. */
bool ets_take_keyword(ets_line *line, const char *keyword);

/* The symbol of the argument at `index`, cut as the game cuts some names. */
ets_symbol ets_short_name(ets_line *line, int index);

/* Makes the line fatal, unless it is already. `what` is followed by the consequence. `argument` is
 * the one to point at, or ETS_NONE for the whole line. */
void ets_fail(ets_line *line, ets_code code, int argument, const char *what, ...) ETS_PRINTF(4, 5);

/* refine_cells.c */
ets_refiner ets_refine_accum, ets_refine_globalaccum, ets_refine_cvar, ets_refine_print_cell,
    ets_refine_debug_level;

/* refine_flow.c */
ets_refiner ets_refine_wait, ets_refine_trigger, ets_refine_one_frame, ets_refine_camera,
    ets_refine_print, ets_refine_stored_text, ets_refine_timelimit, ets_refine_axis_respawn,
    ets_refine_allied_respawn, ets_refine_main_objective, ets_refine_hq_status, ets_refine_icon,
    ets_refine_voice, ets_refine_gun_entry, ets_refine_gun_exit;

/* refine_entities.c */
ets_refiner ets_refine_whole_name, ets_refine_short_name, ets_refine_pairs, ets_refine_delete,
    ets_refine_gotomarker, ets_refine_followspline, ets_refine_followpath, ets_refine_faceangles,
    ets_refine_brush_model, ets_refine_disablemessage;

/* refine_effects.c */
ets_refiner ets_refine_playanim, ets_refine_startanimation, ets_refine_playsound,
    ets_refine_changemodel, ets_refine_remapshader, ets_refine_fog, ets_refine_fade_sounds,
    ets_refine_fade_music, ets_refine_options, ets_refine_bot_goal;

#endif
