/* Turns the lines of one load into its marks. */
#ifndef TOOLS_IMPORT_ROUND_BUILDER_H
#define TOOLS_IMPORT_ROUND_BUILDER_H

#include "tools/import/logged_round.h"

typedef struct {
    logged_round round;
    stamp_kind stamp; /* as its first line has */
    bool has_init, has_spawn, has_debug_lines, has_steal, has_play, has_timelimit_hit;

    /* Debug lines have the server's clock, which need not be that of the stamps. */
    int64_t stamp_start, script_start;
    int32_t stamp_ms, script_ms;
    int32_t stamp_grid, script_grid;
    int32_t exit_script_ms;

    ets_team teams[MAX_PLAYERS];
    int team_names[MAX_PLAYERS]; /* among the round's players, as each joined a team */
    bool is_named[MAX_PLAYERS];
    int carrying[MAX_PLAYERS]; /* the text of the steal, or ETS_NONE */
    /* A play has up to two lines: a popup, and one with the player. */
    size_t half_told;
    bool half_told_by_popup;
    int half_told_player;
} round_builder;

/* `is_opening` says that `first` is the line with which a load begins. */
void builder_begin(round_builder *builder, const log_line *first, int number, bool is_opening);
void builder_add(round_builder *builder, log_line *line, int number);
void builder_name_map(round_builder *builder, const char *name);

/* Completes `builder->round`, all but its kind and number. */
void builder_finish(round_builder *builder);

#endif
