/* A round's effective settings, and the lines that decided them. They are found by playing the
 * round with nobody doing anything, since a script may set them anywhere. */
#ifndef TOOLS_SETTINGS_ROUND_SETTINGS_H
#define TOOLS_SETTINGS_ROUND_SETTINGS_H

#include "tools/driver/driver.h"

/* The first four are those of ets_setting. */
enum { SETTING_WINNER = ETS_SETTING_DEFENDER + 1, SETTING_GAMETYPE, SETTING_COUNT };

typedef struct {
    char *text; /* such as "g_userTimeLimit 12" */
    source_place at;
} setting_source;

typedef LIST(setting_source) setting_sources;

typedef struct {
    /* Minutes, milliseconds, an ets_team or a game type. */
    double value;
    /* From the weakest to the one that decided; none for the game's default. */
    setting_sources sources;
    setting_sources later; /* the script's other lines that set it, which play may reach */
} round_setting;

typedef struct {
    round_setting settings[SETTING_COUNT];
    driver idle; /* as the round without plays left it */
    bool loads;
} round_settings;

/* Borrows from `loaded`, and adds the settings without effect to its problems. Free it either way.
 */
bool round_settings_find(round_settings *found, loaded_map *loaded, diagnostic_list *errors);
void round_settings_free(round_settings *found);

/* Warns if worldspawn's flags rule a game type out. `map` may be NULL. */
void note_forbidden_gametype(const ets_map *map, int gametype, source_place at,
                             diagnostic_list *problems);

#endif
