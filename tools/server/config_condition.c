/* Works out the condition of an #if, with C's operators on whole numbers. A directive has few
 * words, which bounds the depth of the calls. */
#include "tools/server/config_scanner.h"

typedef struct {
    const config_token *next, *end;
    bool has_failed;
} evaluation;

/* From the one that binds most loosely. */
static const char *const LEVELS[] = {"||",    "&&",        "|",     "^",   "&",
                                     "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};

/* Takes the next token if it is one of `marks`. */
static const char *take_mark(evaluation *self, const char *marks) {
    bool fits = self->next < self->end && self->next->kind == CONFIG_MARK &&
                is_one_of(self->next->text, marks);
    return fits ? (self->next++)->text : NULL;
}

/* Values stay within 32 bits, so nothing here overflows. */
static int64_t calculate(evaluation *self, int64_t a, const char *mark, int64_t b) {
    enum { SHIFT_MASK = 31 };
    bool is_doubled = mark[1] == mark[0];
    bool allows_equal = mark[1] == '=' && a == b;
    switch (mark[0]) {
    case '|':
        return is_doubled ? a || b : a | b;
    case '&':
        return is_doubled ? a && b : a & b;
    case '^':
        return a ^ b;
    case '=':
        return a == b;
    case '!':
        return a != b;
    case '<':
        return is_doubled ? a * ((int64_t)1 << (b & SHIFT_MASK)) : a < b || allows_equal;
    case '>':
        return is_doubled ? a >> (b & SHIFT_MASK) : a > b || allows_equal;
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    default:
        self->has_failed |= b == 0;
        return b == 0 ? 0 : mark[0] == '/' ? a / b : a % b;
    }
}

static int32_t read_choice(evaluation *self);

static int32_t read_operand(evaluation *self) {
    const char *sign = take_mark(self, "! ~ -");
    if (sign) {
        int64_t value = read_operand(self);
        return (int32_t)(*sign == '!' ? !value : *sign == '~' ? ~value : -value);
    }
    if (take_mark(self, "(")) {
        int32_t value = read_choice(self);
        self->has_failed |= !take_mark(self, ")");
        return value;
    }
    if (self->next == self->end || self->next->kind != CONFIG_NUMBER) {
        self->has_failed = true;
        return 0;
    }
    const char *digits = (self->next++)->text;
    bool is_binary = strncasecmp(digits, "0b", 2) == 0;
    return (int32_t)(is_binary ? strtoll(digits + 2, NULL, 2) : strtoll(digits, NULL, 0));
}

static int32_t read_level(evaluation *self, size_t level) {
    if (level == COUNT_OF(LEVELS)) {
        return read_operand(self);
    }
    int32_t value = read_level(self, level + 1);
    for (const char *mark; (mark = take_mark(self, LEVELS[level]));) {
        value = (int32_t)calculate(self, value, mark, read_level(self, level + 1));
    }
    return value;
}

static int32_t read_choice(evaluation *self) {
    int32_t condition = read_level(self, 0);
    if (!take_mark(self, "?")) {
        return condition;
    }
    int32_t if_true = read_choice(self);
    self->has_failed |= !take_mark(self, ":");
    int32_t if_false = read_choice(self);
    return condition ? if_true : if_false;
}

bool evaluate_condition(const config_token *tokens, size_t count, bool *is_true) {
    if (count == 0) {
        return false;
    }
    evaluation self = {tokens, tokens + count};
    *is_true = read_choice(&self) != 0;
    return !self.has_failed && self.next == self.end;
}
