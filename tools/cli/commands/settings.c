/* `etscript settings`: a round's effective settings with the lines that decide them, or a table of
 * them for the maps of a folder. */
#include "tools/base/string_pool.h"
#include "tools/base/threads.h"
#include "tools/base/times.h"
#include "tools/base/words.h"
#include "tools/cli/cli.h"
#include "tools/load/folder_maps.h"
#include "tools/output/table.h"
#include "tools/settings/round_settings.h"

static const struct {
    const char *title, *heading, *key;
} NAMES[SETTING_COUNT] = {
    [ETS_SETTING_TIMELIMIT] = {"Time limit", "Limit", "timelimit"},
    [ETS_SETTING_AXIS_RESPAWN] = {"Axis respawn", "Axis", "axis_respawn"},
    [ETS_SETTING_ALLIES_RESPAWN] = {"Allied respawn", "Allies", "allies_respawn"},
    [ETS_SETTING_DEFENDER] = {"Defender", "Defender", "defender"},
    [SETTING_WINNER] = {"Default winner", "Winner", "winner"},
    [SETTING_GAMETYPE] = {"Game type", "Game type", "gametype"},
};

enum { MAP_COLUMN = 0, FIRST_SETTING_COLUMN, SCRIPT_COLUMN = SETTING_COUNT + 1, COLUMN_COUNT };

typedef struct {
    const round_setup *options;
    string_list cells; /* of the table, row after row */
    diagnostic_list problems;
    string_pool config_files;
    bool has_marks;
    exit_status status;
} settings_job;

/* ---- Values --------------------------------------------------------------------------------- */

static char *value_text(int setting, double value, bool brief) {
    if (setting == ETS_SETTING_TIMELIMIT) {
        const char *unit = brief ? "min" : value == 1 ? "minute" : "minutes";
        return value == 0 ? copy_text("none") : format_text("%g %s", value, unit);
    }
    if (setting == SETTING_GAMETYPE) {
        const char *name = gametype_name((int)value);
        return name ? copy_text(name) : format_text("%g", value);
    }
    if (setting == ETS_SETTING_DEFENDER || setting == SETTING_WINNER) {
        return copy_text(team_title((ets_team)value));
    }
    return format_text("%g %s", value / 1000, brief ? "s" : value == 1000 ? "second" : "seconds");
}

static const setting_source *deciding_source(const round_setting *setting) {
    size_t count = setting->sources.count;
    return count > 0 ? &setting->sources.items[count - 1] : NULL;
}

/* Each file that has set something which bears on the round. */
static void note_config_files(settings_job *job, const cvar_history *cvars) {
    FOR_EACH (each, *cvars) {
        if (each->file && round_cvar_named(each->name)) {
            pool_add(&job->config_files, each->file);
        }
    }
}

static void print_config_files(const settings_job *job) {
    size_t count = job->config_files.strings.count;
    say("%s", count > 0 ? "Settings from " : "No config sets anything for the round");
    for (size_t i = 0; i < count; i++) {
        say("%s%s", i > 0 ? ", " : "", pool_text(&job->config_files, (int)i));
    }
    say("\n\n");
}

/* ---- Records -------------------------------------------------------------------------------- */

static json_t *source_record(const setting_source *source) {
    if (!source) {
        return json_null();
    }
    return json_pack("{so so so}", "text", json_text(source->text), "file",
                     json_text(source->at.file), "line",
                     source->at.line ? json_integer(source->at.line) : json_null());
}

static json_t *sources_record(const round_setting *setting) {
    int count = (int)setting->sources.count;
    return json_pack(
        "{so so so}", "set_by", source_record(deciding_source(setting)), "overrides",
        JSON_RANGE(i, count - 1, source_record(&setting->sources.items[count - 2 - i])), "later",
        JSON_EACH(each, setting->later, source_record(each)));
}

static void print_record(const loaded_map *loaded, const round_setting *settings) {
    json_auto_t *sources = json_object();
    for (int i = 0; i < SETTING_COUNT; i++) {
        json_object_set_new(sources, NAMES[i].key, sources_record(&settings[i]));
    }
    send_as("settings", "{so so so s{si si} ss ss si sO}", "map", json_text(loaded->name), "script",
            json_text(loaded->script_file), "timelimit",
            minutes_record((float)settings[ETS_SETTING_TIMELIMIT].value), "respawn_ms", "axis",
            (int)settings[ETS_SETTING_AXIS_RESPAWN].value, "allies",
            (int)settings[ETS_SETTING_ALLIES_RESPAWN].value, "defender",
            team_word((ets_team)settings[ETS_SETTING_DEFENDER].value), "winner",
            team_word((ets_team)settings[SETTING_WINNER].value), "gametype",
            (int)settings[SETTING_GAMETYPE].value, "sources", sources);
}

/* ---- One map -------------------------------------------------------------------------------- */

static void print_source(const char *label, const setting_source *source) {
    say("  %-14s%s", label, source->text);
    if (source->at.line > 0) {
        say_styled(STYLE_DIM, "  (%s:%d)", source->at.file, source->at.line);
    } else {
        say_styled(STYLE_DIM, "  (%s)", source->at.file ? source->at.file : "--set");
    }
    say("\n");
}

static void print_setting(int index, const round_setting *setting) {
    SCOPED char *value = value_text(index, setting->value, false);
    bool never_ends = index == SETTING_WINNER && setting->value == ETS_NO_TEAM;
    say_styled(STYLE_BOLD, "%-16s%s", NAMES[index].title, value);
    say("%s\n", never_ends ? ": time does not end the round until a team leads" : "");
    if (setting->sources.count == 0) {
        say("  %-14s%s\n", "set by",
            index == SETTING_GAMETYPE ? "nothing: a server starts in Campaign, and plays Objective "
                                        "if no campaign is running"
                                      : "the game's default");
    }
    for (size_t i = setting->sources.count; i-- > 0;) {
        print_source(i + 1 == setting->sources.count ? "set by" : "overrides",
                     &setting->sources.items[i]);
    }
    FOR_EACH (each, setting->later) {
        print_source("later, maybe", each);
    }
}

static void send_each(const diagnostic_list *problems) {
    FOR_EACH (each, *problems) {
        send_diagnostics(each, 1);
    }
}

static exit_status show_map(settings_job *job, loaded_map *loaded) {
    SCOPED_BY(round_settings_free) round_settings found = {0};
    if (!round_settings_find(&found, loaded, sink_errors())) {
        return STATUS_UNUSABLE;
    }
    send_loaded_map(loaded);
    if (found.loads) {
        print_record(loaded, found.settings);
        note_config_files(job, &loaded->history);
        print_config_files(job);
        for (int i = 0; i < SETTING_COUNT; i++) {
            print_setting(i, &found.settings[i]);
        }
    }
    const ets_fault *fault = ets_vm_fault(found.idle.vm);
    say("%s", fault || loaded->problems.count > 0 ? "\n" : "");
    diagnostics_soften(&loaded->problems);
    send_each(&loaded->problems);
    if (fault) {
        send_fault(loaded, found.idle.vm);
    }
    return fault ? STATUS_FAULT : STATUS_OK;
}

/* ---- A folder ------------------------------------------------------------------------------- */

static void add_cells(settings_job *job, const loaded_map *loaded, const round_settings *found) {
    LIST_ADD(job->cells, copy_text(loaded->name));
    for (int i = 0; i < SETTING_COUNT; i++) {
        const setting_source *source = deciding_source(&found->settings[i]);
        bool is_marked = found->loads && source && source->at.file != loaded->script_file;
        SCOPED char *value = found->loads ? value_text(i, found->settings[i].value, true) : NULL;
        LIST_ADD(job->cells, format_text("%s%s", value ? value : "-", is_marked ? "*" : ""));
        job->has_marks |= is_marked;
    }
    LIST_ADD(job->cells, copy_text(loaded->script_file));
}

static void add_row(settings_job *job, const round_setup *setup, surroundings around) {
    SCOPED_BY(loaded_map_free) loaded_map loaded = {0};
    SCOPED_BY(round_settings_free) round_settings found = {0};
    report_progress("%s", setup->map_name ? setup->map_name : setup->script);
    if (!load_map(&loaded, setup, around, sink_errors()) ||
        !round_settings_find(&found, &loaded, sink_errors())) {
        job->status = STATUS_UNUSABLE;
        return;
    }
    add_cells(job, &loaded, &found);
    if (found.loads) {
        print_record(&loaded, found.settings);
    }
    const ets_fault *fault = ets_vm_fault(found.idle.vm);
    if (fault) {
        source_place at = locate_fault(&loaded, fault).place;
        problem_add(&job->problems, ETS_ERROR, fault->code, (source_place){at.file, at.line},
                    "%s stops the server at %s: %s", loaded.name,
                    format_time(ets_vm_clock(found.idle.vm)).text, fault->message);
        job->status = worse_of(job->status, STATUS_FAULT);
    }
    note_config_files(job, &loaded.history);
    diagnostics_soften(&loaded.problems);
    diagnostics_add_all(&job->problems, &loaded.problems);
}

static void print_table(const settings_job *job) {
    const char *headings[COLUMN_COUNT] = {[MAP_COLUMN] = "Map", [SCRIPT_COLUMN] = "Script"};
    for (int i = 0; i < SETTING_COUNT; i++) {
        headings[FIRST_SETTING_COLUMN + i] = NAMES[i].heading;
    }
    print_config_files(job);
    say_table(headings, COLUMN_COUNT, &job->cells);
    say("\nAxis and Allies are respawn times; Winner is who wins if nobody plays.\n"
        "%s%s",
        job->has_marks ? "* is set by the admin, not by the script.\n" : "",
        job->problems.count > 0 ? "\n" : "");
}

static exit_status show_folder(settings_job *job, const char *folder) {
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    SCOPED_BY(folder_maps_close) folder_maps all = {0};
    folder_maps_open(&all, folder, job->options, &errors);
    FOR_EACH (each, all.maps) {
        if (!each->is_last_man_standing) {
            add_row(job, &each->setup, all.around);
        }
    }
    diagnostics_add_all(sink_errors(), &errors);
    job->status = errors.count > 0 ? STATUS_UNUSABLE : job->status;
    if (job->cells.count == 0 && job->status == STATUS_OK) {
        return complain("%s: this folder has only scripts for Last Man Standing; name one", folder);
    }
    if (job->cells.count > 0) {
        print_table(job);
    }
    send_each(&job->problems);
    return job->status;
}

/* ---- The command ---------------------------------------------------------------------------- */

exit_status command_settings(const invocation *call) {
    const char *path = call->operands[0];
    if (is_config_path(path)) {
        return complain("%s: name a script, a .pk3 or a folder, and give this with --config", path);
    }
    settings_job job = {&call->setup};
    SCOPED_BY(loaded_map_free) loaded_map loaded = {0};
    exit_status status = names_server(path) && !call->setup.map_name ? show_folder(&job, path)
                         : load_quietly(&loaded, call, path, NULL)   ? show_map(&job, &loaded)
                                                                     : STATUS_UNUSABLE;
    string_list_free(&job.cells);
    pool_free(&job.config_files);
    diagnostics_free(&job.problems);

    return status;
}
