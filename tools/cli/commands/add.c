/* `etscript add`: appends a tested part to a script, and writes its entities as a prefab. */
#include "tools/base/words.h"
#include "tools/cli/cli.h"
#include "tools/parts/addition.h"

static void list_parts(void) {
    say("Add a part with `etscript add PART NAME SCRIPT`. The parts, and whose they are unless "
        "you\n"
        "give --team:\n");
    for (size_t i = 0; part_at(i); i++) {
        const part *each = part_at(i);
        const char *owner =
            each->usual_owner == ETS_NO_TEAM ? "both" : team_word(each->usual_owner);
        say("  %-14s %-7s %s\n", each->kind, owner, each->summary);
        send_as("part", "{ss ss ss}", "part", each->kind, "team", owner, "summary", each->summary);
    }
}

static bool read_owner(const invocation *call, part_order *order) {
    const char *team = option_text(call, OPTION_TEAM);
    order->owner = team ? team_named(team) : order->what->usual_owner;
    if (team && order->what->usual_owner == ETS_NO_TEAM) {
        return fail(sink_errors(), "both teams can use a `%s`, so leave --team out",
                    order->what->kind);
    }
    return !team || order->owner != ETS_NO_TEAM ||
           fail(sink_errors(), "--team takes axis or allies, not `%s`", team);
}

static void tell_what_was_shown(const addition *done, bool has_map, const part *what) {
    say("\nThe rest of the round:\n");
    if (has_map) {
        say("  On the map as it was, `diff` %s.\n",
            done->is_shown_same ? "finds the old and the new script the same"
                                : "could not show that the old and the new script are the same");
    }
    say("  %s, %s start one of your old lines.\n",
        has_map ? "On the map with the part" : "As far as the script shows without its map",
        done->is_shown_apart ? "nothing in the part can" : "it is not known whether the part can");
    if (what->side_effect) {
        say("  %s\n", what->side_effect);
    }
}

static void tell(const addition *done, const loaded_map *host, const part_order *order) {
    say("added `%s` to %s, from line %d\n", order->name, host->script_file, done->first_line);
    if (done->entities_path) {
        say("added its entities to %s\n", done->entities_path);
    }
    say("wrote %s\n", done->prefab_path);
    tell_what_was_shown(done, host->config.map, order->what);
    say("\nNext:\n"
        "  1. Import the prefab in Radiant, and move its entities into place.\n"
        "  2. The part does not change who wins. For that, see its comments WIN LOGIC.\n");
    if (host->config.map && !done->entities_path) {
        say("Until the map has those entities, `check` says that the new blocks never run.\n");
    }
    send_as("added", "{ss ss so si so so sb sb}", "part", order->what->kind, "name", order->name,
            "script", json_text(host->script_file), "line", done->first_line, "prefab",
            json_text(done->prefab_path), "entities",
            done->entities_path ? json_text(done->entities_path) : json_null(), "same_on_old_map",
            done->is_shown_same, "starts_no_old_line", done->is_shown_apart);
}

exit_status command_add(const invocation *call) {
    sink_record_refusals();
    if (call->operand_count == 0) {
        list_parts();
        return STATUS_OK;
    }
    part_order order = {find_part(call->operands[0], sink_errors())};
    if (!order.what || !read_owner(call, &order)) {
        return STATUS_UNUSABLE;
    }
    if (call->operand_count < 3) {
        return complain("give a name and your script too, as in `etscript add %s my_%s "
                        "harbour.script`",
                        order.what->kind, order.what->kind);
    }
    order.name = call->operands[1];
    SCOPED_BY(loaded_map_free) loaded_map host = {0};
    SCOPED_BY(addition_free) addition done = {0};
    if (!load_quietly(&host, call, call->operands[2], NULL) ||
        !add_part(&done, &host, &order, sink_errors())) {
        return STATUS_UNUSABLE;
    }
    send_warnings(&done.warnings);
    tell(&done, &host, &order);
    return STATUS_OK;
}
