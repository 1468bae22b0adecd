/* scripts/NAME.arena: entries of keys and values in braces, for the menus. */
#include "tools/formats/asset_files.h"

#define LOST "the map has no name or briefing in the menus"

typedef struct {
    int line, map_line;
    char map[MAX_TOKEN_BYTES + 1];
    bool has_game_type;
} arena_entry;

static const char *const game_types[] = {"wolfsp", "wolfmp", "wolfsw", "wolflms"};

/* After its '{'. */
static bool read_entry(asset_reader *file, arena_entry *entry) {
    *entry = (arena_entry){file->tokens.line};
    while (asset_next(file, LOST) && !is_mark(&file->tokens, "{")) {
        if (is_mark(&file->tokens, "}")) {
            return true;
        }
        bool is_map = same_name(file->tokens.text, "map");
        bool is_type = same_name(file->tokens.text, "type");
        if (is_one_of(file->tokens.text, "longname briefing lmsbriefing")) {
            asset_next(file, LOST); /* The text may be a word such as "Map". */
        } else if (is_map && asset_next(file, LOST)) {
            memcpy(entry->map, file->tokens.text, sizeof entry->map);
            entry->map_line = file->tokens.line;
        } else if (is_type && asset_next(file, LOST)) {
            entry->has_game_type = FIND_ROW(type, game_types, strstr(file->tokens.text, *type));
        }
    }
    if (!file->has_stopped) {
        asset_problem(file, ETS_WARNING, entry->line, "this entry has no '}', so " LOST "; add it");
    }
    return false;
}

void arena_check(const found_file *found, const char *map, diagnostic_list *problems) {
    SCOPED_BY(asset_close) asset_reader file = {0};
    arena_entry entry = {1};
    if (!asset_open(&file, found, "arena-fault", problems, problems)) {
        return;
    }
    while (asset_next(&file, LOST)) {
        if (!is_mark(&file.tokens, "{")) {
            asset_problem(&file, ETS_WARNING, file.tokens.line,
                          "an entry must begin with '{', so " LOST);
            return;
        }
        if (!read_entry(&file, &entry)) {
            return;
        }
        if (same_name(entry.map, map)) {
            if (!entry.has_game_type) {
                asset_problem(&file, ETS_WARNING, entry.line,
                              "this entry names no game type, so the host menu does not list the "
                              "map; write type \"wolfmp wolfsw\"");
            }
            return;
        }
    }
    if (entry.map_line) {
        asset_problem(&file, ETS_WARNING, entry.map_line,
                      "this is for the map '%.64s' and not for '%s', so " LOST "; write map \"%s\"",
                      entry.map, map, map);
    } else if (!file.has_stopped) {
        asset_problem(&file, ETS_WARNING, entry.line, "no entry has the line map \"%s\", so " LOST,
                      map);
    }
}
