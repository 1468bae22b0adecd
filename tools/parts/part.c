#include "tools/parts/part.h"

#include "tools/base/shipped.h"
#include "tools/base/words.h"
#include "tools/formats/map_file.h"

static const part parts[] = {
    {"command_post", ETS_NO_TEAM, "a command post that either team can build",
     "cp post commandpost compost hq"},
    {"gate", ETS_AXIS, "a gate or wall that the enemy blows up with dynamite",
     "wall dynamite explosive"},
    {"construction", ETS_AXIS, "a thing that one team builds and the other destroys",
     "constructible build one_stage barrier"},
    {"two_stage", ETS_ALLIES, "a construction with two stages, such as a bridge",
     "bridge 2_stage stages"},
    {"forward_spawn", ETS_AXIS, "a spawn point for the team that holds its flag",
     "spawn flag checkpoint bunker"},
    {"carried", ETS_AXIS, "an object that the enemy steals and carries to a goal",
     "documents docs gold object objective carry"},
    {"door", ETS_NO_TEAM, "a sliding door with a lever", "lever switch"},
    {"vehicle", ETS_ALLIES, "a truck to escort and repair, with two barriers",
     "truck tank escort train"},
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
    int64_t last_brush;
    brush_point middle;
} filling;

static void fill_blank(filling *self, const char *blank, text_buffer *text) {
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
        for (const char *c = self->order->name; *c; c++) {
            text_add_bytes(text, *c == '_' && same_name(blank, "title") ? " " : c, 1);
        }
    }
}

/* A checkout on Windows may have given the files CRLF. The result has LF. */
static char *filled_in(filling *self, const char *extension) {
    SCOPED char *path = format_text("parts/%s%s", self->order->what->kind, extension);
    text_buffer text = {0};
    for (const char *c = shipped_find(path)->bytes; *c; c++) {
        if (*c == '<') {
            SCOPED char *blank = copy_bytes(c + 1, strcspn(c + 1, ">"));
            fill_blank(self, blank, &text);
            c += strlen(blank) + 1;
        } else if (*c != '\r') {
            text_add_bytes(&text, c, 1);
        }
    }
    return text_take(&text);
}

char *blocks_of_part(const part_order *order) {
    return filled_in(&(filling){order}, ".script");
}

char *entities_of_part(const part_order *order, const ets_map *map) {
    filling blanks = {order};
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
