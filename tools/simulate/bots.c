/* A bot picks a job, travels to it, may have to fight at the end of the way, and if it lives does
 * the job. The round jumps from one bot's next step to another's. */
#include "tools/driver/replay.h"
#include "tools/events/playable.h"
#include "tools/simulate/bot_teams.h"

enum {
    BUILDING_MS = 5000,
    TOUCH_EVERY_MS = 500,  /* as often as an area uses its targets, unless the map says otherwise */
    TIMER_EVERY_MS = 1000, /* a func_timer's default */
    PATIENCE_MS = 15000,   /* how long a bot stays where nothing new happens */
    LATEST_WAVE_OFFSET_S = 15,
    MAX_OVERTIME_MS = 30 * 60000,
    MAX_ROUND_MS = 10 * 60 * 60000,
};

ets_play play_of(const bot_teams *self, int index, ets_verb verb) {
    ets_play play = job_at(self, index)->play;
    play.verb = verb;
    return play;
}

ets_entity target_of(const bot_teams *self, int index) {
    return ets_vm_entity(self->game->vm, job_at(self, index)->play.entity);
}

round_step step_of_job(const bot_teams *self, int index) {
    const job *work = job_at(self, index);
    return work->kind == JOB_SEND ? step_of_handler(self->game->round->loaded->script,
                                                    work->play.entity, work->handler)
                                  : step_of_play(work->play);
}

bool make_play(bot_teams *self, int index, ets_verb verb) {
    return bot_round_apply(self->game, step_of_play(play_of(self, index, verb)));
}

/* ---- Working -------------------------------------------------------------------------------- */

void leave_post(bot_teams *self, const bot *who) {
    if (who->state == BOT_STAYING && job_at(self, who->job)->kind == JOB_GUN) {
        make_play(self, who->job, ETS_UNMOUNT);
    }
}

/* Half of all hits are fatal, and the rest cross thresholds of `pain`. */
static void shoot(bot_teams *self, int index) {
    ets_play hit = play_of(self, index, ETS_DAMAGE);
    int32_t health = target_of(self, index).health;
    bool wounds = health > 1 && dice_below(&self->luck, 2) == 0;
    hit.amount = wounds ? 1 + dice_below(&self->luck, health - 1) : 0;
    if (!wounds || !bot_round_apply(self->game, step_of_play(hit))) {
        make_play(self, index, ETS_DESTROY);
    }
}

/* Returns whether the bot is still busy. */
static bool stay(bot_teams *self, bot *who) {
    bot_round *game = self->game;
    job_use *use = &self->uses[who->job];
    bool stands = is_an_area(job_at(self, who->job));
    int32_t last_news = stands && game->news_at > who->since ? game->news_at : who->since;
    bool goes_on = time_now(self) - last_news < PATIENCE_MS;
    if (goes_on && stands && time_now(self) - use->touched_at >= TOUCH_EVERY_MS) {
        use->touched_at = time_now(self);
        goes_on = bot_round_apply(game, step_of_job(self, who->job));
        if (job_at(self, who->job)->answer != ETS_NONE && self->timers_due == ETS_NEVER) {
            self->timers_due = time_now(self) + TIMER_EVERY_MS;
        }
    }
    if (!goes_on) {
        leave_post(self, who);
        use->left_at = time_now(self);
        use->brings_news = false;
        return false;
    }
    who->state = BOT_STAYING;
    who->due = stands ? use->touched_at + TOUCH_EVERY_MS : time_now(self) + PATIENCE_MS;
    return true;
}

/* Returns whether the bot is still busy. */
static bool start_job(bot_teams *self, bot *who) {
    int index = who->job;
    const job *work = job_at(self, index);
    who->since = time_now(self);
    switch (work->kind) {
    case JOB_SHOOT:
        shoot(self, index);
        return false;
    case JOB_BUILD:
        make_play(self, index, ETS_START);
        who->state = BOT_BUILDING;
        who->due = time_now(self) + BUILDING_MS;
        return true;
    case JOB_STEAL:
        if (make_play(self, index, ETS_PICKUP) || make_play(self, index, ETS_STEAL)) {
            who->carrying = index;
        }
        return false;
    case JOB_STAND:
        return stay(self, who);
    case JOB_GUN:
        return make_play(self, index, ETS_MOUNT) && stay(self, who);
    case JOB_SEND:
        if (work->is_escort) {
            return stay(self, who);
        }
        bot_round_apply(self->game, step_of_job(self, index));
        self->uses[index].left_at = time_now(self);
        return false;
    default:
        if (bot_round_apply(self->game, step_of_job(self, index)) && work->kind == JOB_DYNAMITE) {
            raise_alarm(self, index);
        }
        self->uses[index].left_at = work->kind == JOB_PRESS ? time_now(self) : 0;
        return false;
    }
}

/* Some goals leave the object with its carrier. */
static void deliver(bot_teams *self, bot *who) {
    ets_play play = {0};
    if (find_delivery(self, who, &play) && play.goal == who->goal) {
        int carried = ets_vm_entity(self->game->vm, play.entity).carried;
        bot_round_apply(self->game, step_of_play(play));
        if (ets_vm_entity(self->game->vm, play.entity).carried < carried) {
            who->carrying = ETS_NONE;
        }
    }
    who->goal = ETS_NONE;
}

/* Returns whether the bot is still busy. */
static bool arrive(bot_teams *self, bot *who) {
    who->at = who->to;
    if (who->state == BOT_DELIVERING) {
        deliver(self, who);
        return false;
    }
    return who->job != ETS_NONE && is_open(self, who, who->job) && start_job(self, who);
}

static void take_step(bot_teams *self, bot *who) {
    bool busy = false;
    if (who->state == BOT_DEAD) {
        self->sides[who->team].alive++;
    } else if (who->state == BOT_STAYING) {
        busy = stay(self, who);
    } else if (who->state == BOT_BUILDING) {
        if (target_of(self, who->job).building) {
            make_play(self, who->job, ETS_BUILD);
        }
    } else {
        busy = !survives_the_way(self, who) || arrive(self, who);
    }
    if (!busy) {
        set_out(self, who);
    }
}

/* ---- The round ------------------------------------------------------------------------------ */

/* A map's timer never rests, but it matters only just after an escort has gone. */
static void run_timers(bot_teams *self) {
    self->timers_due = ETS_NEVER;
    for (int index = 0; index < (int)self->jobs->all.count; index++) {
        const job *work = job_at(self, index);
        int32_t touched_at = self->uses[index].touched_at;
        if (!work->is_escort || work->answer == ETS_NONE || touched_at == 0 ||
            time_now(self) - touched_at >= PATIENCE_MS) {
            continue;
        }
        self->timers_due = time_now(self) + TIMER_EVERY_MS;
        if (time_now(self) - touched_at >= TIMER_EVERY_MS) {
            bot_round_apply(self->game, step_of_job(self, work->answer));
        }
    }
}

static void make_wrecks(bot_teams *self) {
    for (int index = 0; index < (int)self->jobs->all.count; index++) {
        if (job_at(self, index)->is_wreck && bot_round_advance(self->game, SETTLED_MS)) {
            make_play(self, index, ETS_DESTROY);
        }
    }
}

static void set_up_team(bot_teams *self, ets_team team) {
    make_plans(self, team);
    self->sides[team].wave_offset = 1000 * dice_below(&self->luck, LATEST_WAVE_OFFSET_S + 1);
    int shift = dice_below(&self->luck, TEMPERAMENT_MIXED);
    int first_lane = dice_below(&self->luck, INT16_MAX);
    int wanted = self->teams->temperament[team];
    for (int i = 0; i < self->teams->bots[team]; i++) {
        self->bots[self->bot_count++] = (bot){
            .team = team,
            .temperament = wanted == TEMPERAMENT_MIXED ? (shift + i) % TEMPERAMENT_MIXED : wanted,
            .is_guard = self->jobs->both_attack && i % 2 == 1,
            .lane = first_lane + i,
            .due = SETTLED_MS,
            .job = ETS_NONE,
            .aim = ETS_NONE,
            .carrying = ETS_NONE,
            .goal = ETS_NONE,
        };
    }
}

/* When to give up on a round that has not ended. A script may move its time limit. */
static int32_t last_moment(const ets_vm *vm) {
    int32_t limit = ets_vm_round(vm).timelimit_ms;
    if (limit > ETS_MAX_TIME) {
        return REPLAY_HORIZON_MS;
    }
    return (limit < MAX_ROUND_MS ? limit : MAX_ROUND_MS) + MAX_OVERTIME_MS;
}

static bot *next_bot(bot_teams *self) {
    bot *next = NULL;
    for (bot *each = self->bots; each < self->bots + self->bot_count; each++) {
        next = !next || each->due < next->due ? each : next;
    }
    return next;
}

void bots_play_round(bot_round *game, const job_list *jobs, const bool *skipped,
                     const line_up *teams, dice luck) {
    bot_teams self = {game,  jobs, skipped,
                      teams, luck, allocate(jobs->all.count + 1, sizeof(job_use))};
    /* Of two bots that are due together, the first in the list acts first. */
    ets_team first = (ets_team)dice_below(&self.luck, 2);
    set_up_team(&self, first);
    set_up_team(&self, ets_enemy_of(first));
    self.timers_due = ETS_NEVER;
    make_wrecks(&self);
    for (int32_t last = SETTLED_MS;;) {
        bot *next = next_bot(&self);
        int32_t due = next && next->due < self.timers_due ? next->due : self.timers_due;
        bool in_time = due <= last;
        if (!bot_round_advance(game, in_time ? due : last)) {
            break;
        }
        if (in_time && due == self.timers_due) {
            run_timers(&self);
        } else if (in_time) {
            take_step(&self, next);
        } else if ((last = last_moment(game->vm)) <= game->round->at.now) {
            bot_round_give_up(game);
            break;
        }
    }
    free(self.sides[ETS_AXIS].order.items);
    free(self.sides[ETS_ALLIES].order.items);
    free(self.uses);
}
