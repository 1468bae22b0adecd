/* Parses the operators of conditions, by recursive descent. From loosest to tightest: or, and, not,
 * before, comparisons, + and -, *, unary minus. condition_atoms.c reads what they join. */
#include "tools/events/condition_parser.h"

enum { MS_PER_MINUTE = 60000 };

typedef struct {
    const char *text;
    condition_kind kind;
} infix;

static int parse_or(condition_parser *parser);

static bool is_happening(const condition_set *set, int index) {
    const condition_node *node = &set->nodes.items[index];
    if (node->kind == CONDITION_AND || node->kind == CONDITION_OR) {
        return is_happening(set, node->left) && is_happening(set, node->right);
    }
    return node->bit != ETS_NONE;
}

/* Parses what follows a prefix or an opening parenthesis, one level deeper. */
static int parse_nested(condition_parser *parser, int (*parse)(condition_parser *)) {
    if (parser->nesting == MAX_CONDITION_NESTING) {
        return parser_fail(parser, "a condition may be nested at most %d deep",
                           MAX_CONDITION_NESTING);
    }
    parser->nesting++;
    int node = parse(parser);
    parser->nesting--;
    return node;
}

static int parse_factor(condition_parser *parser) {
    if (parser_accept(parser, "-")) {
        return parser_add_unary(parser, CONDITION_NEGATE, parse_nested(parser, parse_factor));
    }
    if (!parser_accept(parser, "(")) {
        return parse_atom(parser);
    }
    int inner = parse_nested(parser, parse_or);
    if (inner != ETS_NONE && !parser_accept(parser, ")")) {
        return parser_expected(parser, "`)`");
    }
    return inner;
}

/* Lists of operators end in a NULL text. */
static const infix *accept_infix(condition_parser *parser, const infix *operators) {
    for (; operators->text; operators++) {
        if (parser_accept(parser, operators->text)) {
            return operators;
        }
    }
    return NULL;
}

static int parse_chain(condition_parser *parser, const infix *operators,
                       int (*parse_operand)(condition_parser *)) {
    int left = parse_operand(parser);
    const infix *found = NULL;
    while (left != ETS_NONE && (found = accept_infix(parser, operators))) {
        left = parser_add_binary(parser, found->kind, left, parse_operand(parser));
    }
    return left;
}

static int parse_product(condition_parser *parser) {
    static const infix operators[] = {{"*", CONDITION_MULTIPLY}, {NULL}};
    return parse_chain(parser, operators, parse_factor);
}

static int parse_sum(condition_parser *parser) {
    static const infix operators[] = {{"+", CONDITION_ADD}, {"-", CONDITION_SUBTRACT}, {NULL}};
    return parse_chain(parser, operators, parse_product);
}

/* Time limits are minutes everywhere else, so `timelimit == 12` must not mean 12 ms. */
static int scaled_for(condition_parser *parser, int operand, int other) {
    const condition_node *nodes = parser->set->nodes.items;
    const char *written = nodes[operand].text;
    if (nodes[other].kind != CONDITION_TIMELIMIT || nodes[operand].kind != CONDITION_NUMBER ||
        !written || written[strspn(written, "0123456789")]) {
        return operand;
    }
    return parser_add_number(parser, nodes[operand].number * MS_PER_MINUTE);
}

static int parse_comparison(condition_parser *parser) {
    static const infix operators[] = {
        {"==", CONDITION_EQUAL}, {"!=", CONDITION_UNEQUAL},  {"<=", CONDITION_AT_MOST},
        {"<", CONDITION_LESS},   {">=", CONDITION_AT_LEAST}, {">", CONDITION_GREATER},
        {"=", CONDITION_EQUAL},  {"is", CONDITION_EQUAL},    {NULL},
    };
    int left = parse_sum(parser);
    const infix *found = left == ETS_NONE ? NULL : accept_infix(parser, operators);
    if (!found) {
        return left;
    }
    bool is_not = same_name(found->text, "is") && parser_accept(parser, "not");
    int right = parse_sum(parser);
    if (right == ETS_NONE) {
        return ETS_NONE;
    }
    if (accept_infix(parser, operators)) {
        return parser_fail(
            parser, "compare only two values at a time, and join the comparisons with `and`");
    }
    int scaled_left = scaled_for(parser, left, right);
    return parser_add_binary(parser, is_not ? CONDITION_UNEQUAL : found->kind, scaled_left,
                             scaled_for(parser, right, left));
}

static int parse_before(condition_parser *parser) {
    int left = parse_comparison(parser);
    const char *keyword = parser->at;
    if (left == ETS_NONE || !parser_accept(parser, "before")) {
        return left;
    }
    int right = parse_comparison(parser);
    if (right != ETS_NONE &&
        !(is_happening(parser->set, left) && is_happening(parser->set, right))) {
        parser->at = keyword;
        return parser_fail(parser, "`before` works only with `announced`, `ran`, `did` or "
                                   "`played`; for a time, write `time < 5:00`");
    }
    return parser_add_binary(parser, CONDITION_BEFORE, left, right);
}

static int parse_not(condition_parser *parser) {
    if (parser_accept(parser, "not")) {
        return parser_add_unary(parser, CONDITION_NOT, parse_nested(parser, parse_not));
    }
    return parse_before(parser);
}

static int parse_and(condition_parser *parser) {
    static const infix operators[] = {{"and", CONDITION_AND}, {NULL}};
    return parse_chain(parser, operators, parse_not);
}

static int parse_or(condition_parser *parser) {
    static const infix operators[] = {{"or", CONDITION_OR}, {NULL}};
    return parse_chain(parser, operators, parse_and);
}

static condition_parser parser_for(condition_set *set, const char *text, text_buffer *error) {
    return (condition_parser){.set = set, .at = text + strspn(text, " \t"), .error = error};
}

int condition_parse(condition_set *set, const char **text, text_buffer *error) {
    condition_parser parser = parser_for(set, *text, error);
    int root = parse_or(&parser);
    *text = parser.at;
    return root;
}

static int parse_definition(condition_parser *parser, const char *name) {
    if (!*name || (*name >= '0' && *name <= '9')) {
        return parser_expected(parser, "a name made of letters, digits and `_`");
    }
    if (is_condition_keyword(name)) {
        return parser_fail(parser, "`%s` already has a meaning in conditions; choose another name",
                           name);
    }
    if (parser_find_definition(parser, name) != ETS_NONE) {
        return parser_fail(parser, "`%s` is defined twice", name);
    }
    if (parser->set->definitions.count == MAX_DEFINITIONS) {
        return parser_fail(parser, "there may be at most %d definitions", MAX_DEFINITIONS);
    }
    parser_skip(parser, strlen(name));
    return parser_accept(parser, "=") ? parse_or(parser) : parser_expected(parser, "`=`");
}

int condition_define(condition_set *set, const char **text, text_buffer *error) {
    condition_parser parser = parser_for(set, *text, error);
    char *name = copy_bytes(parser.at, parser_word_length(&parser));
    int root = parse_definition(&parser, name);
    if (root == ETS_NONE) {
        free(name);
    } else {
        LIST_ADD(set->definitions, (condition_definition){name, root});
    }
    *text = parser.at;
    return root;
}
