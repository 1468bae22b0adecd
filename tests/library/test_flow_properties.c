/* Holds the flow graph and the table of opcodes to what the VM does, on made-up rounds. Every
 * handler that starts must be one that the graph has for its cause. ETS_SEEDS=N tries more rounds.
 */
#include "random_round.h"
#include "small_host.h"

#include <string.h>

enum { USUAL_SEEDS = 1000, MOVES = 60, MAX_HANDLERS = 400, MAX_DEPTH = 64 };
enum { NOW = ETS_AT_ONCE | ETS_IF_TIME_IS_UP, EVER = ETS_SOONER_OR_LATER | ETS_IF_TIME_IS_UP };

/* Each of these must start a handler in some round, or the test would show nothing about it. */
static const char *const lines_to_cover[] = {"trigger global",
                                             "trigger self",
                                             "trigger lamp",
                                             "accum 0 trigger_if_equal",
                                             "alertentity truck",
                                             "alertentity relay",
                                             "alertentity killer",
                                             "alertentity counter",
                                             "alertentity bell",
                                             "alertentity timer",
                                             "kill",
                                             "construct",
                                             "set {",
                                             "create {"};
enum { LINES_TO_COVER = sizeof lines_to_cover / sizeof *lines_to_cover };

typedef enum { BY_LOAD, BY_PLAY, BY_TIME, BY_LINE, CAUSE_COUNT } cause;

typedef struct {
    int by_cause[2][CAUSE_COUNT]; /* without a map, and with one */
    int by_line[LINES_TO_COVER];
} coverage;

typedef struct {
    int seed;
    random_round *round;
    const ets_tree *tree;
    ets_vm *vm;
    ets_flow *flow;
    cause outermost;                       /* what the test is doing to the VM */
    bool may_start[BY_LINE][MAX_HANDLERS]; /* by that cause */
    int running[MAX_DEPTH];                /* by depth: the line that began last */
    int must_block; /* a line that has just begun and always waits, or ETS_NONE */
    coverage *covered;
} watcher;

static void allow(watcher *self, cause by, ets_handlers handlers) {
    for (int i = 0; i < handlers.count; i++) {
        self->may_start[by][handlers.items[i]] = true;
    }
}

static void require(const watcher *self, bool holds, ets_span where, const char *claim) {
    if (!holds) {
        fail_msg("seed %d, %d ms, line %d, '%.*s': %s", self->seed, (int)ets_vm_clock(self->vm),
                 ets_script_position(self->round->script, where.start).line,
                 (int)(where.end - where.start), self->tree->text + where.start, claim);
    }
}

static void see_start_by_line(watcher *self, int handler, int statement) {
    ets_span line = self->tree->statements[statement].span;
    ets_handlers edges = ets_flow_from_line(self->flow, statement, NOW);
    bool is_edge = false;
    for (int i = 0; i < edges.count; i++) {
        is_edge |= edges.items[i] == handler;
    }
    require(self, is_edge, line, "it starts a handler to which it has no edge");
    for (int i = 0; i < LINES_TO_COVER; i++) {
        self->covered->by_line[i] += strncmp(self->tree->text + line.start, lines_to_cover[i],
                                             strlen(lines_to_cover[i])) == 0;
    }
}

static void see_start(watcher *self, const ets_notice *notice) {
    static const char *const claims[] = {"no edge from the load", "no edge from the play",
                                         "no edge from anything that came before"};
    const ets_handler *handler = &self->tree->handlers[notice->handler];
    ets_span header = {handler->name_span.start, handler->parameter_span.end};
    cause by = notice->depth > 0 ? BY_LINE : self->outermost;
    if (by == BY_LINE) {
        see_start_by_line(self, notice->handler, self->running[notice->depth - 1]);
    } else {
        require(self, self->may_start[by][notice->handler], header, claims[by]);
    }
    require(self, ets_flow_senders(self->flow, notice->handler) != 0, header, "it has no sender");
    self->covered->by_cause[self->round->config.map != NULL][by]++;
}

/* Whether the table allows a line to have done what a notice tells of. */
static bool is_declared(const ets_notice *notice, ets_line_effects line) {
    switch (notice->kind) {
    case ETS_NOTICE_ACCUM:
        return line.writes && line.accum == notice->index && line.is_global == notice->global &&
               !((uint32_t)(notice->value ^ notice->previous) & ~line.bits);
    case ETS_NOTICE_BLOCKED:
        return line.blocking != ETS_NEVER_BLOCKS;
    case ETS_NOTICE_FINISHED:
        return line.may_abort;
    case ETS_NOTICE_WINNER:
        return line.sets_winner;
    case ETS_NOTICE_ROUND_END:
        return line.ends_round;
    case ETS_NOTICE_OBJECTIVE:
    case ETS_NOTICE_SETTING:
    case ETS_NOTICE_AUTOSPAWN:
    case ETS_NOTICE_STATE:
        return !line.is_cosmetic;
    default:
        return true;
    }
}

static void see_line(watcher *self, const ets_notice *notice) {
    ets_line_effects line = ets_effects_of_line(self->round->script, notice->statement);
    require(self, is_declared(notice, line), self->tree->statements[notice->statement].span,
            "it does what its row does not say");
    if (notice->kind == ETS_NOTICE_ACTION) {
        assert_in_range(notice->depth, 0, MAX_DEPTH - 1);
        self->running[notice->depth] = notice->statement;
        allow(self, BY_TIME, ets_flow_from_line(self->flow, notice->statement, EVER));
        bool blocks = line.blocking == ETS_ALWAYS_BLOCKS && !ets_vm_round(self->vm).sudden_death;
        self->must_block = blocks ? notice->statement : ETS_NONE;
    }
}

static void on_notice(void *user, const ets_notice *notice) {
    watcher *self = user;
    if (self->must_block != ETS_NONE && notice->kind != ETS_NOTICE_DISCARDED &&
        notice->kind != ETS_NOTICE_FINISHED) {
        require(self, notice->kind == ETS_NOTICE_BLOCKED,
                self->tree->statements[self->must_block].span, "its row says that it always waits");
        self->must_block = ETS_NONE;
    }
    if (notice->kind == ETS_NOTICE_HANDLER) {
        see_start(self, notice);
    } else if (notice->statement != ETS_NONE) {
        see_line(self, notice);
    }
}

static void make_play(watcher *self, ets_play play) {
    uint32_t verb = ETS_VERB_BIT(play.verb);
    if (ets_vm_can_play(self->vm, &play, NULL)) {
        memset(self->may_start[BY_PLAY], 0, sizeof self->may_start[BY_PLAY]);
        allow(self, BY_PLAY, ets_flow_from_plays(self->flow, self->vm, play.entity, verb, NOW));
        allow(self, BY_TIME, ets_flow_from_plays(self->flow, self->vm, play.entity, verb, EVER));
        self->outermost = BY_PLAY;
        ets_vm_play(self->vm, &play, NULL);
    }
}

static void watch_round(int seed, coverage *covered) {
    watcher self = {seed, round_new((uint64_t)seed), .must_block = ETS_NONE, .covered = covered};
    self.tree = ets_script_tree(self.round->script);
    assert_in_range(self.tree->handler_count, 1, MAX_HANDLERS);
    ets_vm_config config = self.round->config;
    config.user = &self;
    config.notices = UINT32_MAX;
    config.on_notice = on_notice;
    assert_int_equal(ets_vm_new(&config, &self.vm), ETS_OK);
    assert_int_equal(ets_flow_new(self.vm, &self.flow), ETS_OK);

    allow(&self, BY_LOAD, ets_flow_from_load(self.flow, ETS_AT_ONCE));
    allow(&self, BY_TIME, ets_flow_from_load(self.flow, EVER));
    self.outermost = BY_LOAD;
    ets_vm_start(self.vm);
    dice with = {(uint64_t)seed};
    for (int move = 0; move < MOVES && ets_vm_phase(self.vm) == ETS_RUNNING; move++) {
        self.outermost = BY_TIME;
        ets_vm_advance(self.vm, ets_vm_clock(self.vm) + any_pause(&with));
        make_play(&self, likely_play(&with, self.vm));
    }
    ets_flow_free(self.flow);
    ets_vm_free(self.vm);
    round_free(self.round);
}

static void the_vm_does_only_what_the_graph_and_the_table_say(void **state) {
    (void)state;
    coverage covered = {0};
    for (int seed = 1; seed <= seed_count(USUAL_SEEDS); seed++) {
        watch_round(seed, &covered);
    }
    for (int by = 0; by < CAUSE_COUNT; by++) {
        assert_true(covered.by_cause[false][by] > 0 && covered.by_cause[true][by] > 0);
    }
    for (int i = 0; i < LINES_TO_COVER; i++) {
        if (covered.by_line[i] == 0) {
            fail_msg("no '%s' has started a handler", lines_to_cover[i]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_vm_does_only_what_the_graph_and_the_table_say),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
