#include "tools/import/server_log.h"

#include "tools/base/lines.h"
#include "tools/base/threads.h"
#include "tools/files/text_file.h"
#include "tools/import/round_builder.h"

#include <errno.h>
#include <limits.h>

enum { CHUNK_BYTES = 256 * 1024 };

typedef struct {
    server_log *log;
    round_choice choice;
    bool stops_at_load;
    int chosen_rank;
    int line_number;
    log_line line;
    bool in_load, between_loads;
    round_builder builder;
    char next_map[MAX_MAP_NAME_BYTES + 1];
    bool awaits_map; /* `next_map` has been named since the last load began */
    load_summary previous;
    int64_t previous_start; /* its stamp */
    bool is_fresh;          /* the console has said that this load is no restart */
} log_reader;

/* Warm-up is not marked as such. It is the first load of a map, or the one after a finished round,
 * and in it no round can end and no object can be stolen. */
static load_kind classify(const log_reader *reader) {
    const round_builder *builder = &reader->builder;
    const load_summary *load = &builder->round.summary;
    if (load->ending != ENDING_NONE || builder->has_steal) {
        return LOAD_ROUND;
    }
    bool clock_went_back =
        builder->stamp != STAMP_TIME_OF_DAY && builder->stamp_start < reader->previous_start;
    bool is_restart = reader->log->load_count > 0 && !reader->is_fresh && !clock_went_back &&
                      reader->previous.ending == ENDING_NONE &&
                      (same_name(reader->previous.map, load->map) || !*reader->previous.map);
    return !is_restart ? LOAD_WARM_UP : builder->has_play ? LOAD_ROUND : LOAD_IDLE;
}

/* How well a load answers the choice; 0 is not at all. A log may hold nothing but a first load,
 * such as a mapper's test, and then that is better than nothing. */
static int rank(const log_reader *reader, const load_summary *load) {
    const round_choice *choice = &reader->choice;
    if (choice->line) {
        return load->first_line <= choice->line;
    }
    if (choice->round) {
        return load->number == choice->round;
    }
    bool is_wanted_map = choice->map && (!*load->map || same_name(load->map, choice->map));
    int by_kind = load->kind == LOAD_ROUND   ? 4
                  : reader->builder.has_play ? 3
                  : load->kind == LOAD_IDLE  ? 2
                                             : 1;
    return by_kind + (is_wanted_map ? 4 : 0);
}

static void end_load(log_reader *reader) {
    if (!reader->in_load) {
        return;
    }
    reader->in_load = false;
    server_log *log = reader->log;
    logged_round *round = &reader->builder.round;
    builder_finish(&reader->builder);
    /* A log may well begin with the last breath of a load. */
    if (!round->has_start && round->marks.count == 0) {
        logged_round_free(round);
        return;
    }
    round->summary.kind = classify(reader);
    round->summary.number = round->summary.kind == LOAD_ROUND ? ++log->round_count : 0;
    log->finished_count += round->summary.ending != ENDING_NONE;
    log->load_count += log->load_count < INT_MAX;
    if (log->loads.count == MAX_LISTED_LOADS) {
        log->loads.count /= 2;
        memcpy(log->loads.items, log->loads.items + log->loads.count,
               log->loads.count * sizeof *log->loads.items);
    }
    LIST_ADD(log->loads, round->summary);
    reader->previous = round->summary;
    reader->previous_start = reader->builder.stamp_start;

    const round_choice *choice = &reader->choice;
    int ranked = choice->keeps ? 0 : rank(reader, &round->summary);
    if (choice->keeps && round->summary.kind == LOAD_ROUND && log->kept.count < choice->most_kept &&
        choice->keeps(choice->user, &round->summary)) {
        LIST_ADD(log->kept, *round);
    } else if (ranked > 0 && ranked >= reader->chosen_rank) {
        reader->chosen_rank = ranked;
        log->has_chosen = true;
        logged_round_free(&log->chosen);
        log->chosen = *round;
    } else {
        logged_round_free(round);
    }
}

/* A console shows both the banner and, if there is a game log, its InitGame line. A log that was
 * filtered down to its debug lines has neither, but the clock jumps when game_manager spawns. */
static bool opens_load(const log_reader *reader) {
    const log_line *line = &reader->line;
    const round_builder *builder = &reader->builder;
    if (line->kind == LINE_INIT) {
        return !reader->in_load || builder->has_init || !builder->round.has_start ||
               builder->round.marks.count > 0;
    }
    return line->kind == LINE_BANNER;
}

static bool spawns_anew(const log_reader *reader) {
    const log_line *line = &reader->line;
    const round_builder *builder = &reader->builder;
    return line->kind == LINE_EVENT && builder->has_debug_lines &&
           strcmp(line->text, "spawn") == 0 &&
           (line->script_ms != builder->script_start || !builder->has_spawn) &&
           (same_name(line->name, "game_manager") || line->script_ms < builder->script_start ||
            builder->round.summary.ending != ENDING_NONE);
}

static void take_line(log_reader *reader) {
    log_line *line = &reader->line;
    bool is_debug = line->kind >= LINE_EVENT && line->kind <= LINE_ACTION;
    /* Where the game's lines have a time, one without is somebody's text that spilled over. */
    if (line->kind == LINE_OTHER ||
        (reader->in_load && reader->builder.stamp != STAMP_NONE && line->stamp == STAMP_NONE)) {
        return;
    }
    if (line->kind == LINE_SERVER) {
        snprintf(reader->next_map, sizeof reader->next_map, "%.*s", MAX_MAP_NAME_BYTES, line->text);
        reader->awaits_map = true;
        return;
    }
    bool opens = opens_load(reader);
    if (opens || (reader->in_load && spawns_anew(reader))) {
        end_load(reader);
    } else if (!reader->in_load && !is_debug &&
               (reader->between_loads || line->kind == LINE_SETTING)) {
        return;
    }
    if (!reader->in_load) {
        reader->in_load = true;
        reader->is_fresh = reader->awaits_map;
        reader->awaits_map = false;
        builder_begin(&reader->builder, line, reader->line_number, opens);
        builder_name_map(&reader->builder, reader->next_map);
    }
    builder_add(&reader->builder, line, reader->line_number);
    reader->between_loads = line->kind == LINE_SHUTDOWN;
    if (reader->between_loads) {
        end_load(reader);
    }
}

static void read_line(log_reader *reader, const char *start, const char *end) {
    reader->line_number += reader->line_number < INT_MAX;
    log_line_read(&reader->line, start, end);
}

/* A last line without a line end counts only if it is plainly whole. */
static void take_last_line(log_reader *reader, const char *start, const char *end) {
    read_line(reader, start, end);
    line_kind kind = reader->line.kind;
    if ((kind >= LINE_PLANTED && kind <= LINE_RETURNED) || kind == LINE_ANNOUNCE ||
        kind == LINE_SHUTDOWN || (kind == LINE_EXIT && reader->line.ending != ENDING_UNKNOWN)) {
        take_line(reader);
    } else {
        reader->log->cut_line = reader->line_number;
    }
}

/* Takes the whole lines of a piece. `open_line` has the start of a line that goes on from piece to
 * piece: only the start, so that the tail of an overlong one cannot pass for a line. */
static void take_piece(log_reader *reader, const char *next, const char *end, char line_end,
                       text_buffer *open_line) {
    for (;;) {
        const char *stop = memchr(next, line_end, (size_t)(end - next));
        if (stop && open_line->length == 0) {
            read_line(reader, next, stop);
        } else {
            size_t length = (size_t)((stop ? stop : end) - next);
            size_t room = 2 * (size_t)MAX_LINE_BYTES - open_line->length;
            text_add_bytes(open_line, next, length < room ? length : room);
            if (!stop) {
                return;
            }
            read_line(reader, open_line->bytes, open_line->bytes + open_line->length);
            open_line->length = 0;
        }
        take_line(reader);
        next = stop + 1;
    }
}

static bool read_stream(log_reader *reader, text_reader *text, diagnostic_list *errors) {
    SCOPED text_buffer piece = {0};
    SCOPED text_buffer open_line = {0};
    text_reader_take(text, &piece, CHUNK_BYTES);
    if (is_utf16(piece.bytes, piece.length)) {
        return fail_as_utf16(errors, text->file.name);
    }
    /* Where there are line feeds, a carriage return in chat starts no line. */
    bool ends_in_returns =
        !memchr(piece.bytes, '\n', piece.length) && memchr(piece.bytes, '\r', piece.length);
    for (size_t start = byte_order_mark_length(piece.bytes, piece.length);
         piece.length > 0 && !(reader->stops_at_load && reader->log->load_count > 0); start = 0) {
        take_piece(reader, piece.bytes + start, piece.bytes + piece.length,
                   ends_in_returns ? '\r' : '\n', &open_line);
        size_t megabytes = (size_t)(text->file.position / MEGABYTES(1));
        if (megabytes > 0) {
            report_progress("%s: %zu MB", text->file.name, megabytes);
        }
        text_reader_take(text, &piece, CHUNK_BYTES);
    }
    if (open_line.length > 0) {
        take_last_line(reader, open_line.bytes, open_line.bytes + open_line.length);
    }
    return true;
}

static bool read_file(log_reader *reader, const char *path, diagnostic_list *errors) {
    text_reader text = {0};
    if (!reader_open(&text.file, &(found_file){path, path}, SIZE_MAX, errors)) {
        return false;
    }
    bool read = read_stream(reader, &text, errors);
    read = reader_close(&text.file, errors) && read;
    end_load(reader);
    return read && (reader->log->load_count > 0 ||
                    fail_at(errors, text.file.name, 1,
                            "this is not a server's log, or no map loads in it: it has no "
                            "`InitGame:`, `Game Initialization` or `GScript` line"));
}

bool server_log_read(server_log *log, const char *path, round_choice choice,
                     diagnostic_list *errors) {
    *log = (server_log){0};
    return read_file(&(log_reader){.log = log, .choice = choice}, path, errors);
}

bool is_server_log(const char *path) {
    SCOPED_BY(server_log_free) server_log log = {0};
    return file_has_contents(path) &&
           read_file(&(log_reader){.log = &log, .stops_at_load = true}, path, NULL);
}

void server_log_free(server_log *log) {
    free(log->loads.items);
    logged_round_free(&log->chosen);
    FOR_EACH (each, log->kept) {
        logged_round_free(each);
    }
    free(log->kept.items);
    *log = (server_log){0};
}
