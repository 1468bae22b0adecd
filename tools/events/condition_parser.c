/* The cursor of the parser of conditions, and the sets of nodes that it builds. */
#include "tools/events/condition_parser.h"

#include <ctype.h>

enum { MAX_WORD_SHOWN = 40 };

void conditions_free(condition_set *set) {
    FOR_EACH (node, set->nodes) {
        free(node->name);
        free(node->word);
        free(node->text);
        free(node->source);
        free(node->statements.items);
    }
    FOR_EACH (each, set->definitions) {
        free(each->name);
    }
    free(set->nodes.items);
    free(set->definitions.items);
    free(set->remembered.items);
    *set = (condition_set){0};
}

condition_set conditions_copy(const condition_set *set) {
    condition_set copy = {0};
    for (size_t i = 0; i < set->nodes.count; i++) {
        condition_node node = set->nodes.items[i];
        node.name = copy_text(node.name);
        node.word = copy_text(node.word);
        node.text = copy_text(node.text);
        node.source = copy_text(node.source);
        LIST_ADD(copy.nodes, node);
    }
    FOR_EACH (each, set->definitions) {
        LIST_ADD(copy.definitions, (condition_definition){copy_text(each->name), each->node});
    }
    FOR_EACH (each, set->remembered) {
        LIST_ADD(copy.remembered, *each);
    }
    return copy;
}

int parser_fail(condition_parser *parser, const char *format, ...) {
    TEXT_ADD_FORMATTED(parser->error, format);
    return ETS_NONE;
}

int parser_expected(condition_parser *parser, const char *what) {
    size_t length = strcspn(parser->at, " \t");
    if (length == 0) {
        return parser_fail(parser, "the line ends where it needs %s", what);
    }
    return parser_fail(parser, "expected %s, not `%.*s`", what,
                       (int)(length < MAX_WORD_SHOWN ? length : MAX_WORD_SHOWN), parser->at);
}

static bool is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

size_t parser_word_length(const condition_parser *parser) {
    size_t length = 0;
    while (is_word_character(parser->at[length])) {
        length++;
    }
    return length;
}

void parser_skip(condition_parser *parser, size_t length) {
    parser->at += length;
    parser->at += strspn(parser->at, " \t");
}

bool parser_accept(condition_parser *parser, const char *text) {
    size_t length = strlen(text);
    if (!has_prefix(parser->at, text) ||
        (is_word_character(*text) && is_word_character(parser->at[length]))) {
        return false;
    }
    parser_skip(parser, length);
    return true;
}

char *parser_take_name(condition_parser *parser) {
    bool quoted = *parser->at == '"';
    const char *start = parser->at + quoted;
    size_t length = strcspn(start, quoted ? "\"" : " \t()=<>!\"");
    if (quoted ? !start[length] : length == 0) {
        return NULL;
    }
    parser_skip(parser, quoted ? length + 2 : length);
    return copy_bytes(start, length);
}

condition_node blank_node(condition_kind kind) {
    return (condition_node){
        .kind = kind,
        .left = ETS_NONE,
        .right = ETS_NONE,
        .team = ETS_NO_TEAM,
        .bit = ETS_NONE,
        .entity = ETS_NONE,
        .handler = ETS_NONE,
    };
}

int parser_add(condition_parser *parser, condition_node node) {
    condition_set *set = parser->set;
    int index = (int)set->nodes.count;
    node.size = 1 + (node.left == ETS_NONE ? 0 : set->nodes.items[node.left].size) +
                (node.right == ETS_NONE ? 0 : set->nodes.items[node.right].size);
    if (is_single_happening(&node) || node.kind == CONDITION_BEFORE) {
        node.bit = (int)set->remembered.count;
        LIST_ADD(set->remembered, index);
    }
    LIST_ADD(set->nodes, node);
    if (set->remembered.count > MAX_HAPPENINGS) {
        return parser_fail(parser,
                           "one round may have at most %d different `announced`, `ran`, `did` and "
                           "`played` conditions",
                           MAX_HAPPENINGS);
    }
    if (node.size > MAX_CONDITION_SIZE) {
        return parser_fail(parser,
                           "this condition is too long: together with its `let` definitions it has "
                           "more than %d parts",
                           MAX_CONDITION_SIZE);
    }
    return index;
}

int parser_add_number(condition_parser *parser, int64_t number) {
    condition_node node = blank_node(CONDITION_NUMBER);
    node.number = number;
    return parser_add(parser, node);
}

int parser_add_unary(condition_parser *parser, condition_kind kind, int operand) {
    condition_node node = blank_node(kind);
    node.left = operand;
    return operand == ETS_NONE ? ETS_NONE : parser_add(parser, node);
}

int parser_add_binary(condition_parser *parser, condition_kind kind, int left, int right) {
    condition_node node = blank_node(kind);
    node.left = left;
    node.right = right;
    return left == ETS_NONE || right == ETS_NONE ? ETS_NONE : parser_add(parser, node);
}

int parser_find_definition(const condition_parser *parser, const char *name) {
    const condition_definition *found =
        FIND(each, parser->set->definitions, same_name(name, each->name));
    return found ? found->node : ETS_NONE;
}
