/* `etscript disasm`: lists the bytecode beside its source. */
#include "tools/base/words.h"
#include "tools/cli/cli.h"

enum { MAX_INSTRUCTION = 256 };

static void send_instruction(int address, const char *instruction, int line, const char *source) {
    send_as("instruction", "{si so si so}", "address", address, "instruction",
            json_text(instruction), "line", line, "source", json_text(source));
    say("  %5d  %-44s", address, instruction);
    say_styled(STYLE_DIM, " ; %4d  %s", line, source);
    say("\n");
}

/* Returns the address of the next handler. */
static int send_handler(const ets_script *script, int index, int address) {
    const ets_handler *handler = &ets_script_tree(script)->handlers[index];
    SCOPED char *name = handler_name(script, index);
    send_as("label", "{so si}", "handler", json_text(name), "line", handler_line(script, index));
    say_styled(STYLE_BOLD, "%s%s", index ? "\n" : "", name);
    say(" (line %d)\n", handler_line(script, index));
    for (int i = handler->first_statement; i < handler->first_statement + handler->statement_count;
         i++) {
        char instruction[MAX_INSTRUCTION];
        SCOPED char *source = statement_text(script, i);
        address = ets_script_disassemble(script, i, instruction, sizeof instruction);
        send_instruction(address++, instruction, statement_line(script, i), source);
    }
    send_instruction(address, "end", ets_script_position(script, handler->span.end - 1).line, "}");
    return address + 1;
}

exit_status command_disasm(const invocation *call) {
    SCOPED_BY(loaded_map_free) loaded_map loaded = {0};
    if (!load_and_warn(&loaded, call, call->operands[0], &(round_setup){.no_map = true})) {
        return STATUS_UNUSABLE;
    }
    const ets_tree *tree = loaded.tree;
    for (int handler = 0, address = 0; handler < tree->handler_count; handler++) {
        address = send_handler(loaded.script, handler, address);
    }
    exit_status status = STATUS_OK;
    for (int i = 0; i < tree->diagnostic_count; i++) {
        if (tree->diagnostics[i].severity == ETS_ERROR) {
            diagnostic error =
                locate_diagnostic(loaded.script_file, loaded.script, &tree->diagnostics[i]);
            send_diagnostics(&error, 1);
            status = STATUS_FAULT;
        }
    }
    return status;
}
