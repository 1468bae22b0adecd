#include "tools/parts/clashes.h"

#include "tools/base/words.h"
#include "tools/parts/names.h"

static int line_at(const loaded_map *host, ets_span span) {
    return ets_script_position(host->script, span.start).line;
}

/* Each team has one set of charge times, and the last line that runs decides it. */
static bool check_charge_times(const loaded_map *host, const ets_script *blocks,
                               diagnostic_list *errors) {
    static const char *const actions[] = {"sethqstatus", "setchargetimefactor"};
    const char *const *shared = FIND_ROW(each, actions,
                                         find_action(blocks, *each) != ETS_NONE &&
                                             find_action(host->script, *each) != ETS_NONE);
    return !shared ||
           fail_at(errors, host->script_file,
                   statement_line(host->script, find_action(host->script, *shared)),
                   "the script already uses `%s`, and a new command post would undo that line",
                   *shared);
}

/* `trigger global X` starts the handler X of every entity. The game chooses some of those names. */
static bool check_global_triggers(const loaded_map *host, const ets_script *blocks,
                                  diagnostic_list *errors) {
    const ets_tree *own = ets_script_tree(blocks);
    for (const ets_handler *each = own->handlers; each < own->handlers + own->handler_count;
         each++) {
        source_place use = find_use(host, TRIGGER_NAME, each->parameters);
        if (use.file && same_name(each->name, "trigger")) {
            return fail_at(errors, use.file, use.line,
                           "this line would also start the part's `trigger %s`; give your own "
                           "trigger another name",
                           each->parameters);
        }
    }
    return true;
}

/* The team that owns an object. No team for any other entity. */
static ets_team owner_of_object(const ets_map_entity *entity) {
    const char *classname = key_of(entity, "classname");
    return same_name(classname, "team_CTF_redflag")    ? ETS_AXIS
           : same_name(classname, "team_CTF_blueflag") ? ETS_ALLIES
                                                       : ETS_NO_TEAM;
}

static bool is_goal_for(const ets_map_entity *entity, ets_team owner) {
    const char *classname = key_of(entity, "classname");
    const char *flags = key_of(entity, "spawnflags");
    return classname && flags && has_prefix(classname, "trigger_flagonly") &&
           (ets_integer_of(flags) & (owner == ETS_AXIS ? 1 : 2));
}

/* Without its entity, nothing tells whose object a handler is for. */
static bool is_for_unknown_object(const loaded_map *host, const ets_handler *handler) {
    const ets_map *map = host->config.map;
    const char *block = host->tree->blocks[handler->block].name;
    return same_name(handler->name, "trigger") &&
           is_one_of(handler->parameters, "stolen returned") &&
           !(map && FIND_AMONG(each, map->entities, map->entity_count,
                               same_name(key_of(each, "scriptname"), block)));
}

/* A goal takes every object of its colour, so one could be delivered in place of another. */
static bool check_goals(const loaded_map *host, ets_team owner, diagnostic_list *errors) {
    const ets_map *map = host->config.map;
    const ets_handler *theft = FIND_AMONG(each, host->tree->handlers, host->tree->handler_count,
                                          is_for_unknown_object(host, each));
    if (theft) {
        return fail_at(errors, host->script_file, line_at(host, theft->span),
                       "the script already has a carried object, whose goal might take the new "
                       "one too; give --map a map that has this object");
    }
    if (!map) {
        return true;
    }
    const ets_map_entity *rival =
        FIND_AMONG(each, map->entities, map->entity_count,
                   owner_of_object(each) == owner || is_goal_for(each, owner));
    return !rival || fail_at(errors, host->map_file, rival->line,
                             "the %s already have a carried object or its goal. A goal takes every "
                             "object of a team, so a new one would change your old objective",
                             team_title(owner));
}

/* The game tells game_manager of every object, and names the other team when one is dropped. */
static bool check_object_handlers(const loaded_map *host, ets_team owner, diagnostic_list *errors) {
    static const char *const for_axis[] = {"axis_object_stolen", "axis_object_returned",
                                           "allied_object_dropped"};
    static const char *const for_allies[] = {"allied_object_stolen", "allied_object_returned",
                                             "axis_object_dropped"};
    for (size_t i = 0; i < COUNT_OF(for_axis); i++) {
        const char *trigger = owner == ETS_AXIS ? for_axis[i] : for_allies[i];
        int handler = find_handler(host->script, "game_manager", "trigger", trigger);
        if (handler != ETS_NONE && host->tree->handlers[handler].statement_count > 0) {
            return fail_at(errors, host->script_file, handler_line(host->script, handler),
                           "the new object would also start `trigger %s`; remove that handler if "
                           "your map does not need it",
                           trigger);
        }
    }
    return true;
}

bool check_nothing_is_shared(const loaded_map *host, const ets_script *blocks,
                             const ets_map *entities, diagnostic_list *errors) {
    const ets_map_entity *object = FIND_AMONG(each, entities->entities, entities->entity_count,
                                              owner_of_object(each) != ETS_NO_TEAM);
    return check_charge_times(host, blocks, errors) &&
           check_global_triggers(host, blocks, errors) &&
           (!object || (check_goals(host, owner_of_object(object), errors) &&
                        check_object_handlers(host, owner_of_object(object), errors)));
}
