#include "tools/parts/part.h"

#include "tools/base/blanks.h"
#include "tools/base/shipped.h"
#include "tools/base/words.h"
#include "tools/formats/map_file.h"
#include "tools/parts/names.h"

#define SUDDEN_DEATH "In ET: Legacy, dynamite at it can start sudden death."

static const part parts[] = {
    {"command_post", ETS_NO_TEAM, "a command post that either team can build",
     "cp post commandpost compost hq",
     "It changes the charge times of the team that builds it. " SUDDEN_DEATH},
    {"gate", ETS_AXIS, "a gate or wall that the enemy blows up with dynamite",
     "wall dynamite explosive", SUDDEN_DEATH},
    {"construction", ETS_AXIS, "a thing that one team builds and the other destroys",
     "constructible build one_stage barrier", SUDDEN_DEATH},
    {"two_stage", ETS_ALLIES, "a construction with two stages, such as a bridge",
     "bridge 2_stage stages", SUDDEN_DEATH},
    {"forward_spawn", ETS_AXIS, "a spawn point for the team that holds its flag",
     "spawn flag checkpoint bunker", "The team that holds it has one more place to spawn."},
    {"carried", ETS_AXIS, "an object that the enemy steals and carries to a goal",
     "documents docs gold object objective carry"},
    {"door", ETS_NO_TEAM, "a sliding door with a lever", "lever switch"},
    {"vehicle", ETS_ALLIES, "a truck to escort and repair, with two barriers",
     "truck tank escort train", "In ET: Legacy, dynamite at a barrier can start sudden death."},
};

const part *part_at(size_t index) {
    return index < COUNT_OF(parts) ? &parts[index] : NULL;
}

const part *find_part(const char *kind, diagnostic_list *errors) {
    SCOPED char *word = copy_text(kind);
    for (char *c = word; (c = strpbrk(c, "- "));) {
        *c = '_';
    }
    const part *found = FIND_ROW(each, parts, same_name(each->kind, word));
    if (found) {
        return found;
    }
    ets_nearest nearest = {.word = word};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        ets_nearest_offer(&nearest, parts[i].kind);
    }
    const part *meant = FIND_ROW(each, parts, is_one_of(word, each->other_names));
    nearest.best = meant ? meant->kind : nearest.best;
    SCOPED text_buffer message = {0};
    text_printf(&message, "there is no part `%s`", kind);
    add_suggestion(&message, &nearest);
    fail(errors, "%s%s", message.bytes, nearest.best ? "" : "; `etscript add` lists the parts");
    return NULL;
}

typedef struct {
    const part_order *order;
    const loaded_map *host;
    int64_t last_brush;
    brush_point middle;
} filling;

/* To be freed; or NULL if the blank stands for no name. */
static char *name_for(const filling *self, const char *blank) {
    const char *name = self->order->name;
    SCOPED char *title = title_from(name);
    if (has_prefix(blank, "name_")) {
        SCOPED char *usual = format_text("%s%s", name, blank + strlen("name"));
        return free_name(self->host, ENTITY_NAME, usual);
    }
    return same_name(blank, "name")    ? copy_text(name)
           : same_name(blank, "title") ? copy_text(title)
           : same_name(blank, "spawn") ? free_name(self->host, SPAWN_NAME, title)
           : has_prefix(blank, "own ") ? free_name(self->host, TRIGGER_NAME, blank + strlen("own "))
                                       : NULL;
}

static bool fill_blank(void *user, const char *blank, text_buffer *text) {
    filling *self = user;
    const char *bar = strchr(blank, '|');
    if (bar && self->order->owner == ETS_ALLIES) {
        text_add(text, bar + 1);
    } else if (bar) {
        text_add_bytes(text, blank, (size_t)(bar - blank));
    } else if (same_name(blank, "brush")) {
        text_printf(text, "*%lld", (long long)++self->last_brush);
    } else if (has_prefix(blank, "at ")) {
        brush_point offset = point_in_text(blank + strlen("at "));
        text_printf(text, "%.0f %.0f %.0f", self->middle.at[0] + offset.at[0],
                    self->middle.at[1] + offset.at[1], offset.at[2]);
    } else {
        SCOPED char *name = name_for(self, blank);
        text_add(text, name ? name : "");
        return name != NULL;
    }
    return true;
}

/* A checkout on Windows may have given the files CRLF. The result has LF. */
static char *filled_in(filling *self, const char *extension) {
    SCOPED char *path = format_text("parts/%s%s", self->order->what->kind, extension);
    SCOPED text_buffer pattern = {0};
    for (const char *line = shipped_find(path)->bytes; *line; line = next_line(line)) {
        text_printf(&pattern, "%.*s\n", (int)strcspn(line, "\r\n"), line);
    }
    text_buffer text = {0};
    fill_blanks(&text, pattern.bytes, fill_blank, self);
    return text_take(&text);
}

char *blocks_of_part(const part_order *order, const loaded_map *host) {
    return filled_in(&(filling){order, host}, ".script");
}

char *entities_of_part(const part_order *order, const loaded_map *host) {
    const ets_map *map = host->config.map;
    filling blanks = {order, host};
    for (size_t i = 0; map && i < map->entity_count; i++) {
        const char *model = key_of(&map->entities[i], "model");
        int32_t number = model && *model == '*' ? ets_integer_of(model + 1) : 0;
        blanks.last_brush = number > blanks.last_brush ? number : blanks.last_brush;
    }
    if (map) {
        brush_point low = point_in_text(key_of(map->entities, "mapcoordsmins"));
        brush_point high = point_in_text(key_of(map->entities, "mapcoordsmaxs"));
        blanks.middle.at[0] = (low.at[0] + high.at[0]) / 2;
        blanks.middle.at[1] = (low.at[1] + high.at[1]) / 2;
    }
    return filled_in(&blanks, ".ent");
}
