/* Plays through a rotation as the server would at the end of each map. Variables outlive a map, so
 * it goes round twice, to see what the last maps leave for the first. */
#include "tools/base/name_pool.h"
#include "tools/server/overrides.h"
#include "tools/server/server_config.h"

enum { MAX_WORK = 2000000, WORK_PER_LOAD = 100 };

typedef struct {
    rotation *played;
    const server_config *config;
    const cvar_pairs *stated;
    size_t since;     /* in the history: where the commands that lead to this map begin */
    string_pool seen; /* each point of the rotation, with the number of its lap */
    string_pool rounds;
    LIST(size_t) round_starts; /* in the history: of the first at each of those */
} follower;

rotation *rotation_new(file_source *server, const rotation *base) {
    rotation *self = allocate(1, sizeof *self);
    self->session = (console){server, &self->cvars, &self->problems};
    if (base) {
        self->cvars = (cvar_history){.base = &base->cvars, .base_count = base->startup_count};
        self->session.has_map = base->session.has_map;
    }
    return self;
}

void rotation_free(rotation *self) {
    console_free(&self->session);
    cvars_free(&self->cvars);
    diagnostics_free(&self->problems);
    pool_free(&self->maps);
    free(self->arrivals.items);
    free(self);
}

/* ---- What one map leaves for another -------------------------------------------------------- */

static const cvar_change *general_change(const cvar_history *cvars, const cvar_change *change) {
    while (change && change->map) {
        change = cvar_before(cvars, change->name, (size_t)(change - cvars->items));
    }
    return change;
}

/* `first_start` is where the same round began on the first lap. */
static void note_leftovers(rotation *played, const char *map, size_t first_start) {
    const cvar_history *cvars = &played->cvars;
    for (size_t i = 0; round_cvar_at(i); i++) {
        const round_cvar *cvar = round_cvar_at(i);
        const cvar_change *now = cvar_last(cvars, cvar->name);
        const cvar_change *first = cvar_before(cvars, cvar->name, first_start);
        if (!now || same_name(now->map, map)) {
            continue;
        }
        if (now->map) {
            note_carry_over(now, general_change(cvars, now), &played->problems);
        } else if (now->manner == CVAR_SET &&
                   !same_name(now->value, first ? first->value : cvar->usual)) {
            problem_add(&played->problems, ETS_WARNING, "setting-carries-over", cvar_place(now),
                        "%s %s is still set when the rotation starts again, so a map is played "
                        "with other settings the second time; set %s for the first map too",
                        now->name, now->value, now->name);
        }
    }
}

/* ---- Maps and campaigns --------------------------------------------------------------------- */

static void play_map(follower *self, const char *spelt, const char *point) {
    rotation *played = self->played;
    console *session = &played->session;
    SCOPED char *map =
        self->config->options.dialect == ETS_LEGACY ? in_small_letters(spelt) : copy_text(spelt);
    if ((size_t)pool_add_name(&played->maps, map) == played->arrivals.count) {
        LIST_ADD(played->arrivals, (map_arrival){self->since, played->cvars.count});
    }
    /* What goes wrong in a load is told with that map. */
    session->problems = NULL;
    session->spent = (console_costs){0};
    session->work += WORK_PER_LOAD;
    map_request request = {map, self->stated};
    load_for_round(self->config, &request, session);
    session->running_gametype = cvars_gametype(&played->cvars);

    SCOPED char *round = format_text("%s\n%s", point, map);
    size_t number = (size_t)pool_add(&self->rounds, round);
    if (number == self->round_starts.count) {
        LIST_ADD(self->round_starts, played->cvars.count);
    }
    note_leftovers(played, map, self->round_starts.items[number]);

    finish_load(self->config, &request, session);
    session->problems = &played->problems;
    session->spent = (console_costs){0};
    session->gave_up = false;
    self->since = played->cvars.count;
}

static const campaign *campaign_for(const follower *self, const rotation_stop *stop) {
    const console *session = &self->played->session;
    return find_campaign(&self->config->cache->campaigns, session->server,
                         cvar_value(session->cvars, "g_campaignFile", ""),
                         stop->is_campaign ? stop->name : NULL,
                         stop->is_campaign ? NULL : stop->name);
}

/* The default game type is Campaign too, but it is taken for that only where campaigns are meant.
 */
static bool plays_campaigns(const console *session) {
    return session->running_gametype == ETS_GAMETYPE_CAMPAIGN ||
           (session->running_gametype == 0 && *cvar_value(session->cvars, "nextcampaign", ""));
}

/* In the game type Campaign, `map` starts the campaign that begins with that map. */
static void play_stop(follower *self, rotation_stop *stop, const char *point) {
    if (!stop->is_campaign) {
        play_map(self, stop->name, point);
        stop->campaign = plays_campaigns(&self->played->session) ? campaign_for(self, stop) : NULL;
    }
    for (size_t i = !stop->is_campaign; stop->campaign && i < stop->campaign->maps.count; i++) {
        play_map(self, stop->campaign->maps.items[i], point);
    }
}

/* ---- From one to the next ------------------------------------------------------------------- */

/* Whether a change, which may be NULL or of the history's base, is at `position` or later. */
static bool is_since(const cvar_history *cvars, const cvar_change *change, size_t position) {
    return FIND_AMONG(each, cvars->items + position, cvars->count - position, each == change);
}

static bool has_rotation_lines(const cvar_history *cvars) {
    return FIND(each, *cvars, strstr(each->value, "nextmap"));
}

/* Loading a map overwrites nextmap, so that the same map would be played again. */
static void note_no_next_map(const follower *self, const rotation_stop *stop,
                             const cvar_change *reset, size_t since) {
    rotation *played = self->played;
    const cvar_history *cvars = &played->cvars;
    const cvar_change *lost = is_since(cvars, reset, since) && reset->manner == CVAR_RESET
                                  ? cvar_before(cvars, "nextmap", (size_t)(reset - cvars->items))
                                  : NULL;
    if (lost && lost->manner == CVAR_SET && is_since(cvars, lost, since)) {
        problem_add(&played->problems, ETS_WARNING, "rotation-broken", cvar_place(lost),
                    "nextmap is set before `map %s`, which clears it, so the server plays that map "
                    "again and again; set nextmap after `map`",
                    stop->name);
    } else if (stop->is_from_variable && (since > 0 || has_rotation_lines(cvars)) &&
               played->session.running_gametype != ETS_GAMETYPE_MAP_VOTING) {
        problem_add(&played->problems, ETS_WARNING, "rotation-broken",
                    (source_place){stop->file, stop->line},
                    "nothing sets nextmap after `map %s`, so the server plays that map again and "
                    "again; add `; set nextmap vstr NAME`",
                    stop->name);
    }
}

/* A league's config often turns the rotation off on purpose. It is still there for when
 * players choose another config, so it is followed on. */
static const cvar_change *rotations_own_next_map(rotation *played, size_t loaded_at) {
    const cvar_change *now = cvar_last(&played->cvars, "nextmap");
    bool is_by_config = now && (now->manner == CVAR_CONFIGURED || now->manner == CVAR_LOCKED);
    if (!is_by_config || (*now->value && !has_prefix(now->value, "map_restart"))) {
        return now;
    }
    const cvar_change *own = cvar_before(&played->cvars, "nextmap", loaded_at);
    if (own && own->manner == CVAR_SET && *own->value && !played->cvars.base) {
        problem_add(&played->problems, ETS_NOTE, "rotation-broken", cvar_place(now),
                    "this overwrites nextmap, so the rotation does not go on under this config");
    }
    return own;
}

/* The variable that the server runs after a stop, or NULL if it plays the same again. */
static const cvar_change *next_commands(const follower *self, const rotation_stop *stop,
                                        map_arrival arrival, bool is_explained) {
    size_t since = arrival.since;
    rotation *played = self->played;
    const cvar_change *next_campaign = cvar_last(&played->cvars, "nextcampaign");
    const cvar_change *next_map = rotations_own_next_map(played, arrival.loads_at);
    bool has_next_map = next_map && next_map->manner != CVAR_RESET && *next_map->value;
    if (plays_campaigns(&played->session) && next_campaign && *next_campaign->value) {
        return next_campaign;
    }
    /* A cycle of campaigns that only lies about need not suit the game type of the .config. */
    is_explained |= played->cvars.base && is_since(&played->cvars, next_campaign, since);
    bool is_set_here = has_next_map && is_since(&played->cvars, next_map, since);
    if (stop->campaign && is_set_here) {
        problem_add(&played->problems, ETS_WARNING, "rotation-broken", cvar_place(next_map),
                    "nextmap is not used after a campaign, so the server plays `%s` again and "
                    "again; set nextcampaign instead, or use another g_gametype",
                    stop->campaign->shortname);
    } else if (!stop->campaign && !stop->is_campaign && !has_next_map && !is_explained) {
        note_no_next_map(self, stop, next_map, since);
    }
    return has_next_map && !stop->campaign ? next_map : NULL;
}

/* Returns whether the commands came to a map or campaign. */
static bool run_next(follower *self, cvar_change next) {
    console *session = &self->played->session;
    size_t stops = session->stops.count;
    size_t problems = session->problems->count;
    if (session->work > MAX_WORK) {
        problem_add(session->problems, ETS_WARNING, "command-not-followed", cvar_place(&next),
                    "the rotation is too long, and etscript does not follow it from here; the "
                    "limit is about %d commands and settings in all",
                    MAX_WORK);
        return false;
    }
    console_run(session, next.value, cvar_place(&next));
    if (session->stops.count == stops && session->problems->count == problems &&
        !has_prefix(next.value, "map_restart")) {
        problem_add(session->problems, ETS_WARNING, "rotation-broken", cvar_place(&next),
                    "the commands in %s load no map, so the rotation stops here; they need a "
                    "`map NAME`, or a `vstr` that leads to one",
                    next.name);
    }
    return session->stops.count > stops;
}

/* The same line may load a map at several points, which differ in what comes next. */
static char *point_of(const cvar_history *cvars, const rotation_stop *stop) {
    return format_text("%s\n%d\n%s\n%s\n%s", stop->file ? stop->file : "", stop->line, stop->name,
                       cvar_value(cvars, "nextmap", ""), cvar_value(cvars, "nextcampaign", ""));
}

static bool is_third_visit(follower *self, const char *point) {
    SCOPED char *again = format_text("%s\nagain", point);
    return !pool_add_new(&self->seen, point) && !pool_add_new(&self->seen, again);
}

static bool was_told_of(const rotation *played, const rotation_stop *stop, size_t since) {
    return played->problems.count > since &&
           FIND_AMONG(each, played->problems.items + since, played->problems.count - since,
                      each->place.line == stop->line && same_name(each->place.file, stop->file));
}

void rotation_follow(rotation *self, const server_config *config, const cvar_pairs *stated) {
    follower following = {self, config, stated};
    console *session = &self->session;
    self->startup_count = self->cvars.count;
    size_t known_stops = 0;
    size_t known_problems = 0;
    for (bool goes_on = session->stops.count > 0; goes_on && !session->gave_up;) {
        for (; known_stops < session->stops.count; known_stops++) {
            rotation_stop *each = &session->stops.items[known_stops];
            each->campaign = each->is_campaign ? campaign_for(&following, each) : NULL;
        }
        /* Of several in a row, only the last stays loaded. */
        rotation_stop *stop = &session->stops.items[known_stops - 1];
        SCOPED char *point = point_of(&self->cvars, stop);
        if (is_third_visit(&following, point)) {
            break;
        }
        map_arrival arrival = {following.since, self->cvars.count};
        bool is_explained = was_told_of(self, stop, known_problems);
        play_stop(&following, stop, point);
        const cvar_change *next = next_commands(&following, stop, arrival, is_explained);
        known_problems = self->problems.count;
        goes_on = next && run_next(&following, *next);
    }
    pool_free(&following.seen);
    pool_free(&following.rounds);
    free(following.round_starts.items);
}
