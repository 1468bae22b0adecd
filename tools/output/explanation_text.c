#include "tools/output/explanation_text.h"

#include "tools/base/times.h"
#include "tools/output/sink.h"

static void send_causes(const explanation *self, const char *margin) {
    FOR_EACH (each, self->causes) {
        SCOPED char *place = place_of_cause(each);
        say_styled(STYLE_DIM, "%s%9s  %-12s ", margin, format_exact_time(each->ms).text, place);
        say("%s\n", each->message);
        send_as("cause", "{si so so* so*}", "ms", each->ms, "message", json_text(each->message),
                "line", each->line ? json_integer(each->line) : NULL, "log_line",
                each->log_line ? json_integer(each->log_line) : NULL);
    }
}

static char *words_of_way(const further_plays *way) {
    if (way->outcome == WAY_IS_UNKNOWN) {
        return NULL;
    }
    if (way->outcome == WAY_DESTROYS_TWICE) {
        return format_text("The way that was found destroys `%s` after its `death`. Write that "
                           "line of the log as a `destroy` play, and ask again.",
                           way->plays);
    }
    return way->outcome == THERE_IS_NO_WAY
               ? format_text("After %s, no plays can make it hold.", format_time(way->from).text)
           : *way->plays ? format_text("After %s, these plays would make it hold: %s.",
                                       format_time(way->from).text, way->plays)
                         : format_text("With no play after %s, it holds at %s.",
                                       format_time(way->from).text, format_time(way->ms).text);
}

static char *headline_of(const explanation *self, const char *condition) {
    SCOPED char *absence = format_text("`%s` has not happened", condition);
    if (!self->holds && strcmp(self->facts, absence) == 0) {
        return format_text("%s by %s.", absence, format_time(self->ms).text);
    }
    return self->holds ? format_text("`%s` holds at %s.", condition, format_time(self->ms).text)
                       : format_text("`%s` does not hold at %s: %s.", condition,
                                     format_time(self->ms).text, self->facts);
}

void send_explanation(const explanation *self, const char *condition) {
    SCOPED char *headline = headline_of(self, condition);
    say_styled(STYLE_BOLD, "%s\n", headline);
    send_causes(self, "");
    fflush(stdout);
}

void send_answer(const explanation *self, const char *condition, const further_plays *way) {
    SCOPED char *headline = headline_of(self, condition);
    SCOPED char *outlook = words_of_way(way);
    if (outlook) {
        say("%s\n", outlook);
    }
    send_as("answer", "{sb si so so so}", "holds", self->holds, "ms", self->ms, "message",
            json_text(headline), "outlook", json_text(outlook), "events", json_text(way->events));
}

void send_causes_of_problem(const loaded_map *loaded, log_case *events,
                            const replay_problem *problem, int *left, text_buffer *copy) {
    bool is_unmet = problem->kind == PROBLEM_EXPECTATION && problem->step->kind == STEP_EXPECT;
    bool is_refused =
        problem->kind == PROBLEM_REFUSED && problem->refusal && !problem->step->expects_refusal;
    if ((is_unmet || is_refused) && (*left)-- > 0) {
        SCOPED_BY(explanation_free) explanation told;
        explain_problem(&told, loaded, events, problem->step);
        send_causes(&told, "    ");
        if (copy && told.causes.count > 0) {
            copy->length--; /* its line end */
            add_causes(copy, &told);
            text_add(copy, "\n");
        }
    }
}
