/* The parsers take any word for a name, and so cannot tell what is worth offering. These tables do.
 *
 * In a pattern, `*` is any word, `...` any number of them, and `a|b` one of several. TEAM, VERB and
 * TIME are any such word. The first pattern that fits counts. */
#include "tools/editor/log_phrases.h"

#include "tools/base/words.h"

#include <strings.h>

typedef struct {
    const char *pattern;
    log_sequel sequel;
} phrase;

#define MAY_END true

static const phrase header_phrases[] = {
    {"dialect", {"DIALECT"}}, {"random", {"min"}},   {"set", {"CVAR"}},
    {"class", {"BLOCK"}},     {"class *", {"ROLE"}}, {"class * *", {"TEAM", MAY_END}},
};

static const phrase log_phrases[] = {
    {"", {"HEADER let case end", MAY_END}},
    {"end", {"expect"}},
    {"TIME", {"TEAM expect wait pause unpause survivors draw RECEIVER"}},
    {"TIME expect", {"refused CONDITION"}},
    {"TIME expect refused", {"TEAM pause unpause"}},
    {"TIME expect refused TEAM", {"VERB"}},
    {"TIME expect refused TEAM VERB", {"PLAYABLE"}},
    {"TIME wait", {"until"}},
    {"TIME survivors", {"TEAM"}},
    {"TIME survivors TEAM *", {"TEAM"}},
    {"TIME TEAM", {"VERB escort wiped first"}},
    {"TIME TEAM VERB", {"PLAYABLE"}},
    {"TIME TEAM escort", {"PLAYABLE"}},
    {"TIME TEAM escort *", {"for until"}},
    {"TIME TEAM secure *", {"GOAL", MAY_END}},
    {"TIME TEAM use *", {"disguised", MAY_END}},
    {"TIME TEAM wiped", {"out"}},
    {"TIME TEAM first", {"blood"}},
    {"TIME *", {"EVENT"}},
    {"TIME * *", {"PARAMETER"}},
};

static const phrase rule_phrases[] = {
    {"", {"HEADER let RULE ignore", MAY_END}},
    {"at", {"end"}},
    {"at the", {"end"}},
    {"ignore", {"FAULT"}},
    {"assume", {"TEAM never RECEIVER GOAL"}},
    {"assume never", {"TEAM"}},
    {"assume TEAM", {"VERB never"}},
    {"assume never TEAM", {"VERB"}},
    {"assume TEAM never", {"VERB"}},
    {"assume never TEAM VERB", {"PLAYABLE"}},
    {"assume TEAM never VERB", {"PLAYABLE"}},
    {"assume TEAM VERB", {"PLAYABLE"}},
    {"assume TEAM VERB *", {"only every"}},
    {"assume TEAM VERB * only", {"after while if"}},
    {"assume * takes *", {"deliveries"}},
    {"assume ... may", {"happen"}},
    {"assume ... may happen", {"once", MAY_END}},
    {"assume *", {"EVENT takes"}},
    {"assume * *", {"PARAMETER may"}},
    {"assume * trigger *", {"may"}},
};

/* A condition follows each of these. */
static const char *const log_openings[] = {
    "let * =",
    "TIME expect",
    "TIME wait until",
    "TIME TEAM escort * until",
};
static const char *const rule_openings[] = {
    "let * =",    "never|always|possible|whenever",         "at end",
    "at the end", "assume TEAM VERB * only after|while|if",
};

static const phrase condition_phrases[] = {
    {"", {"CONDITION"}},
    {"... winner", {"TEAM draw"}},
    {"... winner is|=|==|!=", {"TEAM draw not"}},
    {"... winner is not", {"TEAM draw"}},
    {"... ended", {"by at JOINT", MAY_END}},
    {"... ended by", {"ENDING"}},
    {"... owned", {"by"}},
    {"... owned by", {"TEAM nobody"}},
    {"... owner", {"TEAM nobody"}},
    {"... accum", {"RECEIVER"}},
    {"... accum *", {"ACCUM"}},
    {"... globalaccum", {"ACCUM"}},
    {"... accum * *", {"bit JOINT", MAY_END}},
    {"... globalaccum *", {"bit JOINT", MAY_END}},
    {"... bit *", {"set clear JOINT", MAY_END}},
    {"... bit * is", {"set clear"}},
    {"... objective is", {"STATE not"}},
    {"... objective *", {"TEAM"}},
    {"... objective * TEAM", {"STATUS"}},
    {"... objective * TEAM is", {"STATUS not"}},
    {"... objective * TEAM is not", {"STATUS"}},
    {"... autospawn|respawn|played", {"TEAM"}},
    {"... autospawn TEAM", {"SPAWN"}},
    {"... autospawn TEAM is", {"SPAWN"}},
    {"... played TEAM", {"VERB"}},
    {"... played TEAM VERB", {"PLAYABLE"}},
    {"... health|stage", {"ENTITY"}},
    {"... announced", {"ANNOUNCEMENT"}},
    {"... ran|did", {"BLOCK"}},
    {"... ran *", {"EVENT"}},
    {"... ran * trigger", {"PARAMETER"}},
    {"... ran * *", {"PARAMETER JOINT", MAY_END}},
    {"... did *", {"ACTION"}},
    {"... is", {"STATE not"}},
    {"... is not", {"STATE"}},
    {"... and|or|not|before|then|while|after", {"CONDITION"}},
    {"... within|at|bit|objective|=|==|!=|<|<=|>|>=|+|-", {""}},
    {"... within *", {""}},
    {"...", {"is JOINT", MAY_END}},
};

static bool fits_word(const char *choices, size_t length, const char *word) {
    if (*choices == '*') {
        return true;
    }
    if (strncmp(choices, "TEAM", length) == 0) {
        return team_named(word) != ETS_NO_TEAM;
    }
    if (strncmp(choices, "VERB", length) == 0) {
        return verb_named(word) != ETS_VERB_COUNT;
    }
    if (strncmp(choices, "TIME", length) == 0) {
        return strspn(word, "+0123456789") > 0 || same_name(word, "end");
    }
    for (const char *at = choices; at < choices + length; at += strcspn(at, "| ") + 1) {
        if (strcspn(at, "| ") == strlen(word) && strncasecmp(at, word, strlen(word)) == 0) {
            return true;
        }
    }
    return false;
}

static bool fits(const char *pattern, char *const *words, size_t count) {
    size_t length = strcspn(pattern, " ");
    const char *rest = pattern + length + (pattern[length] != '\0');
    if (has_prefix(pattern, "...")) {
        for (size_t skipped = 0; skipped < count; skipped++) {
            if (fits(rest, words + skipped, count - skipped)) {
                return true;
            }
        }
        return !*rest;
    }
    return length == 0 || count == 0
               ? length == 0 && count == 0
               : fits_word(pattern, length, *words) && fits(rest, words + 1, count - 1);
}

/* How many words come before the line's condition; 0 if it has none. */
static size_t start_of_condition(const string_list *words, bool is_rules) {
    enum { LONGEST_OPENING = 6 };
    for (size_t count = 1; count <= words->count && count <= LONGEST_OPENING; count++) {
        if (is_rules ? FIND_ROW(row, rule_openings, fits(*row, words->items, count))
                     : FIND_ROW(row, log_openings, fits(*row, words->items, count))) {
            return count;
        }
    }
    return 0;
}

#define FIND_PHRASE(table, words, count) FIND_ROW(row, table, fits(row->pattern, words, count))

log_sequel sequel_of(const string_list *words, bool is_rules) {
    char *const *all = words->items;
    size_t start = start_of_condition(words, is_rules);
    bool is_about_a_play = fits("TIME expect", all, words->count) ||
                           fits("TIME expect refused ...", all, words->count);
    if (start > 0 && (!is_about_a_play || fits("end expect", all, words->count))) {
        return FIND_PHRASE(condition_phrases, all + start, words->count - start)->sequel;
    }
    const phrase *found = is_rules ? FIND_PHRASE(rule_phrases, all, words->count)
                                   : FIND_PHRASE(log_phrases, all, words->count);
    found = found ? found : FIND_PHRASE(header_phrases, all, words->count);
    return found ? found->sequel : (log_sequel){""};
}
