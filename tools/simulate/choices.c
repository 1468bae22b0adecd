/* Where a bot goes next, and how long that takes. */
#include "tools/simulate/bot_teams.h"

enum {
    TIME_GRAIN_MS = 50,
    TRIP_SPREAD_PERCENT = 40,
    STRAY_ONE_IN = 10, /* so often a bot chooses among all jobs, and not just the important ones */
    RETRY_AFTER_MS = 60000, /* how soon a team comes back to where nothing new happened */
    MAX_PLAYS_ON_AN_OBJECT = 32,
};

/* Neither the order of the map's entities nor chance in practice should favour a team. */
void make_plans(bot_teams *self, ets_team team) {
    team_state *side = &self->sides[team];
    for (int index = 0; index < (int)self->jobs->all.count; index++) {
        const job *work = job_at(self, index);
        if (work->play.team == team && !work->is_for_nobody) {
            LIST_ADD(side->order, index);
            int *place = &side->order.items[dice_below(&self->luck, (int)side->order.count)];
            side->order.items[side->order.count - 1] = *place;
            *place = index;
            self->uses[index].worth =
                work->worth + work->doubt * (dice_below(&self->luck, 201) - 100) / 100;
        }
    }
    for (int i = 0; i < (int)side->order.count; i++) {
        self->uses[side->order.items[i]].place = i;
    }
}

/* ---- What can be done ----------------------------------------------------------------------- */

static bool could_make(const bot_teams *self, int index, ets_verb verb) {
    return bot_round_allows(self->game, step_of_play(play_of(self, index, verb)));
}

static bool is_ticking(const bot_teams *self, int index) {
    return job_at(self, index)->kind == JOB_DYNAMITE && target_of(self, index).charges > 0;
}

static bool is_allowed(const bot_teams *self, int index) {
    return bot_round_allows(self->game, step_of_job(self, index));
}

static bool is_left_alone(const bot_teams *self, const job_use *use) {
    return use->left_at > 0 && !use->brings_news && self->game->news_at <= use->left_at &&
           time_now(self) < use->left_at + RETRY_AFTER_MS;
}

static bool is_wanted(const bot_teams *self, const bot *who, int index) {
    if (self->skipped[index] || is_left_alone(self, &self->uses[index]) ||
        (job_at(self, index)->is_prize && !is_breached(self->jobs, self->game->vm, who->team))) {
        return false;
    }
    if (job_at(self, index)->kind == JOB_STEAL) {
        return who->carrying == ETS_NONE &&
               (is_allowed(self, index) || could_make(self, index, ETS_PICKUP));
    }
    return is_allowed(self, index);
}

/* The one of these barriers that a bot goes for, or ETS_NONE if any is down. A team spreads over
 * them, since the enemy cannot defuse everywhere. One that cannot be worked now is no barrier, so a
 * wrong guess never locks a round. */
static int way_through(const bot_teams *self, const bot *who, const number_list *barriers) {
    int chosen = ETS_NONE;
    for (size_t i = 0; i < barriers->count; i++) {
        int index = barriers->items[((size_t)who->lane + i) % barriers->count];
        if (!is_allowed(self, index)) {
            ets_entity facts = target_of(self, index);
            if (!facts.live || facts.destroyed || facts.stage > 0) {
                return ETS_NONE;
            }
        } else if (chosen == ETS_NONE || self->skipped[chosen]) {
            chosen = index;
        }
    }
    return chosen;
}

static int barrier_before(const bot_teams *self, const bot *who, int index) {
    int wall = way_through(self, who, &job_at(self, index)->walls);
    return wall == ETS_NONE ? way_through(self, who, &job_at(self, index)->controls) : wall;
}

bool is_open(const bot_teams *self, const bot *who, int index) {
    return is_wanted(self, who, index) && !is_ticking(self, index) &&
           barrier_before(self, who, index) == ETS_NONE;
}

/* The job itself, or the foremost barrier before it; ETS_NONE if the bot will not do that. */
static int first_step_to(const bot_teams *self, const bot *who, int index) {
    while (is_wanted(self, who, index)) {
        int barrier = barrier_before(self, who, index);
        if (barrier == ETS_NONE) {
            return index;
        }
        index = barrier;
    }
    return ETS_NONE;
}

bool find_delivery(bot_teams *self, bot *who, ets_play *chosen) {
    const ets_vm *vm = self->game->vm;
    ets_play plays[MAX_PLAYS_ON_AN_OBJECT];
    size_t count = ets_vm_plays_on(vm, job_at(self, who->carrying)->play.entity, ETS_VERB(SECURE),
                                   plays, COUNT_OF(plays));
    int found = 0;
    for (const ets_play *play = plays; play < plays + count && play < plays + COUNT_OF(plays);
         play++) {
        if (play->team != who->team || !bot_round_allows(self->game, step_of_play(*play)) ||
            (play->goal != ETS_NONE && !ets_vm_play_name(vm, ETS_SECURE, play->goal))) {
            continue;
        }
        if (dice_below(&self->luck, ++found) == 0 || play->goal == who->goal) {
            *chosen = *play;
        }
        if (play->goal == who->goal) {
            break;
        }
    }
    return found > 0;
}

/* ---- Choosing ------------------------------------------------------------------------------- */

/* Players can see that a truck is stuck, and do not walk there to find out. */
static bool would_work(bot_teams *self, int index) {
    const job *work = job_at(self, index);
    job_kind kind = work->kind;
    job_use *use = &self->uses[index];
    /* A vehicle that has lost its escort may be in the middle of a long leg. */
    bool is_under_way =
        (work->where.vehicle != ETS_NONE || work->is_escort) && use->touched_at > use->left_at;
    if ((kind != JOB_STAND && kind != JOB_PRESS && kind != JOB_SEND) || is_under_way) {
        return true;
    }
    if (use->tried_at != self->game->changes + 1) {
        use->tried_at = self->game->changes + 1;
        use->brings_news = is_allowed(self, index) &&
                           bot_round_would_bring_news(self->game, step_of_job(self, index));
    }
    return use->brings_news;
}

/* Each rank has the jobs of those above it as well. */
typedef enum { RANK_ANY, RANK_NEEDED, RANK_FIRST } rank;

static bool is_timely(const bot_teams *self, const job *work) {
    return work->needed == NEEDED_ALWAYS || self->jobs->breach[work->play.team] == ETS_NONE ||
           (work->needed == NEEDED_AFTER_BREACH) ==
               is_breached(self->jobs, self->game->vm, work->play.team);
}

static bool has_rank(bot_teams *self, int index, rank least) {
    const job *work = job_at(self, index);
    return least == RANK_ANY ||
           ((work->bears_on_ending || job_matters(work)) && is_timely(self, work) &&
            (least == RANK_NEEDED || !work->can_wait) && would_work(self, index));
}

/* The first job to work towards from a place in the team's order on; for a greedy bot, the best. */
static int find_aim(bot_teams *self, const bot *who, int from, rank least) {
    const team_state *side = &self->sides[who->team];
    int best = ETS_NONE;
    for (size_t i = 0; i < side->order.count; i++) {
        int index = side->order.items[((size_t)from + i) % side->order.count];
        if ((best == ETS_NONE || self->uses[index].worth > self->uses[best].worth) &&
            has_rank(self, index, least) && first_step_to(self, who, index) != ETS_NONE &&
            !is_ticking(self, index)) {
            best = index;
            if (who->temperament != TEMPERAMENT_GREEDY) {
                break;
            }
        }
    }
    return best;
}

static int choose_aim(bot_teams *self, const bot *who) {
    int last = who->aim;
    if (last != ETS_NONE && who->temperament == TEMPERAMENT_STUBBORN &&
        first_step_to(self, who, last) != ETS_NONE && would_work(self, last)) {
        return last;
    }
    int from = last != ETS_NONE && who->temperament == TEMPERAMENT_ROVING
                   ? self->uses[last].place + 1
                   : dice_below(&self->luck, (int)self->sides[who->team].order.count);
    rank least = dice_below(&self->luck, STRAY_ONE_IN) == 0 ? RANK_ANY : RANK_FIRST;
    int aim = find_aim(self, who, from, least);
    while (aim == ETS_NONE && least > RANK_ANY) {
        aim = find_aim(self, who, from, --least);
    }
    return aim;
}

static int choose_job(bot_teams *self, bot *who) {
    const int *urgent = FIND(each, self->sides[who->team].order,
                             is_answer(job_at(self, *each)) && !job_at(self, *each)->can_wait &&
                                 is_open(self, who, *each));
    if (urgent) {
        return *urgent;
    }
    int aim = who->is_guard ? ETS_NONE : choose_aim(self, who);
    if (aim == ETS_NONE) {
        return ETS_NONE;
    }
    who->aim = aim;
    return first_step_to(self, who, aim);
}

/* ---- Travelling ----------------------------------------------------------------------------- */

/* Half of a usual trip goes on corners and cover, however near the place is. */
static int32_t ms_for_distance(const bot_teams *self, ets_team team, int32_t distance) {
    int64_t half_ms = 500 * (int64_t)self->teams->travel[team];
    return (int32_t)(half_ms + half_ms * distance / USUAL_DISTANCE);
}

int32_t trip_ms(const bot_teams *self, ets_team team, spot from, spot to) {
    return ms_for_distance(self, team, distance_between(from, to));
}

/* A defender keeps near what he defends, so an unknown way to undo the enemy's work is short. */
static int32_t way_to(const bot_teams *self, const bot *who, bot_state state, spot to) {
    bool undoes =
        state == BOT_TRAVELLING && who->job != ETS_NONE && is_answer(job_at(self, who->job));
    return undoes && !(who->at.is_known && to.is_known) ? USUAL_DISTANCE / 2
                                                        : distance_between(who->at, to);
}

static spot spot_of_job(const bot_teams *self, int index) {
    const job *work = job_at(self, index);
    if (work->kind == JOB_RETURN ||
        (work->kind == JOB_STEAL && could_make(self, index, ETS_PICKUP))) {
        return self->uses[index].dropped_at;
    }
    return spot_of_site(self->game->vm, &work->where);
}

static void travel(bot_teams *self, bot *who, bot_state state, spot to) {
    if (who->state == BOT_DEAD) {
        who->at = who->spawn = nearest_spawn(self->jobs->land, self->game->vm, who->team, to);
        who->spawned_at = time_now(self);
    }
    int32_t mean = ms_for_distance(self, who->team, way_to(self, who, state, to));
    int32_t spread = mean / 100 * TRIP_SPREAD_PERCENT;
    int32_t ms = mean - spread + dice_below(&self->luck, 2 * spread);
    who->state = state;
    who->to = to;
    who->due = time_now(self) + ms / TIME_GRAIN_MS * TIME_GRAIN_MS;
}

void set_out(bot_teams *self, bot *who) {
    ets_play delivery = {0};
    if (who->carrying != ETS_NONE && find_delivery(self, who, &delivery)) {
        who->goal = delivery.goal;
        travel(self, who, BOT_DELIVERING,
               spot_of_goal(self->jobs->land, self->game->vm, who->goal));
        return;
    }
    who->job = choose_job(self, who);
    if (who->job == ETS_NONE) {
        travel(self, who, BOT_TRAVELLING, self->sides[ets_enemy_of(who->team)].front);
        return;
    }
    travel(self, who, BOT_TRAVELLING, spot_of_job(self, who->job));
    self->sides[who->team].front = who->to;
}

void raise_alarm(bot_teams *self, int index) {
    int answer = job_at(self, index)->answer;
    if (answer == ETS_NONE || self->skipped[answer]) {
        return;
    }
    for (bot *each = self->bots; each < self->bots + self->bot_count; each++) {
        if (each->team == job_at(self, answer)->play.team && each->state == BOT_TRAVELLING) {
            each->job = answer;
            travel(self, each, BOT_TRAVELLING, spot_of_job(self, answer));
        }
    }
}
