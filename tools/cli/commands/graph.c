/* `etscript graph`: which handler starts which, for Graphviz. */
#include "tools/cli/cli.h"

exit_status command_graph(const invocation *call) {
    SCOPED_BY(loaded_map_free) loaded_map loaded = {0};
    SCOPED_BY(driver_close) driver round = {0};
    sink_make_way_for_file();
    exit_status status = load_and_warn(&loaded, call, call->operands[0], NULL)
                             ? start_round(&round, &loaded, ETS_NONE)
                             : STATUS_UNUSABLE;
    if (status != STATUS_OK) {
        return status;
    }
    SCOPED_BY(graph_free) trigger_graph graph = graph_build(&loaded, round.vm);
    if (graph.cut_short) {
        return complain("%s: too large for a graph; the limit is about %d links",
                        loaded.script_file, MAX_GRAPH_LINKS);
    }
    SCOPED text_buffer dot = {0};
    graph_add_dot(&dot, &graph, loaded.script, loaded.name, option_given(call, OPTION_ENDING));
    return send_file(NULL, &dot) ? STATUS_OK : STATUS_UNUSABLE;
}
