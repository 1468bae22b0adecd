/* A bot picks a job, travels to it, may have to fight at the end of the way, and if it lives does
 * the job. The round jumps from one bot's next step to another's. */
#include "tools/simulate/bots.h"

#include "tools/driver/replay.h"
#include "tools/events/playable.h"

/* In hundredths of the team's average trip. */
typedef struct {
    int32_t least, most;
} time_range;

static const time_range trip = {60, 140};
static const time_range delivery = {80, 200};
static const time_range rush = {20, 140}; /* to dynamite or a dropped object */

enum {
    TIME_GRAIN_MS = 50,
    BUILDING_MS = 5000,
    TOUCH_EVERY_MS = 500, /* as often as an area uses its targets, unless the map says otherwise */
    PATIENCE_MS = 15000,  /* how long a bot stays where nothing new happens */
    RETRY_AFTER_MS = 60000, /* and how soon its team comes back, if there is still nothing new */
    LATEST_WAVE_OFFSET_S = 15,
    MAX_OVERTIME_MS = 30 * 60000,
    MAX_ROUND_MS = 10 * 60 * 60000,
    MAX_PLAYS_ON_AN_OBJECT = 32,
};

typedef enum { BOT_DEAD, BOT_TRAVELLING, BOT_DELIVERING, BOT_BUILDING, BOT_STAYING } bot_state;

typedef struct {
    ets_team team;
    temperament temperament;
    bot_state state;
    int32_t due; /* when that state is over, or has its next step */
    int32_t since;
    int job;      /* or ETS_NONE, on patrol */
    int last_job; /* or ETS_NONE */
    int carrying; /* the job in which it took an object, or ETS_NONE */
} bot;

typedef struct {
    int in_turn;  /* the job that has this place in the team's order, which is drawn each round */
    int place;    /* and this job's place */
    double worth; /* as the team judges it in this round */
    int32_t touched_at;
    int32_t left_at; /* when a bot last left it because nothing new happened; or 0 */
} job_use;

typedef struct {
    bot_round *game;
    const job_list *jobs;
    const bool *skipped;
    const line_up *teams;
    dice luck;
    job_use *uses;
    bot bots[2 * MAX_BOTS_A_TEAM];
    int bot_count;
    int alive[2];
    int32_t wave_offset[2];
} bot_teams;

static const job *job_at(const bot_teams *self, int index) {
    return &self->jobs->all.items[index];
}

static ets_play play_of(const bot_teams *self, int index, ets_verb verb) {
    ets_play play = job_at(self, index)->play;
    play.verb = verb;
    return play;
}

static round_step step_of_event(const bot_teams *self, const job *work) {
    return step_of_handler(self->game->round->loaded->script, work->play.entity, work->handler);
}

static bool make(bot_teams *self, int index, ets_verb verb) {
    return bot_round_apply(self->game, step_of_play(play_of(self, index, verb)));
}

static bool could_make(const bot_teams *self, int index, ets_verb verb) {
    return bot_round_allows(self->game, step_of_play(play_of(self, index, verb)));
}

static void travel(bot_teams *self, bot *who, bot_state state, time_range range) {
    int32_t unit_ms = self->teams->travel[who->team] * 10;
    int32_t ms =
        range.least * unit_ms + dice_below(&self->luck, (range.most - range.least) * unit_ms);
    who->state = state;
    who->due = self->game->round->at.now + ms / TIME_GRAIN_MS * TIME_GRAIN_MS;
}

/* ---- Choosing ------------------------------------------------------------------------------- */

static bool is_ticking(const bot_teams *self, int index) {
    const job *work = job_at(self, index);
    return work->kind == JOB_DYNAMITE &&
           ets_vm_entity(self->game->vm, work->play.entity).charges > 0;
}

static bool is_open(const bot_teams *self, const bot *who, int index) {
    const job *work = job_at(self, index);
    int32_t left_at = self->uses[index].left_at;
    if (self->skipped[index] || (left_at > 0 && self->game->news_at <= left_at &&
                                 self->game->round->at.now < left_at + RETRY_AFTER_MS)) {
        return false;
    }
    if (work->kind == JOB_SEND) {
        return bot_round_allows(self->game, step_of_event(self, work));
    }
    if (work->kind == JOB_STEAL) {
        return who->carrying == ETS_NONE &&
               (could_make(self, index, ETS_STEAL) || could_make(self, index, ETS_PICKUP));
    }
    return bot_round_allows(self->game, step_of_play(work->play)) && !is_ticking(self, index);
}

/* The first open job from a place in the team's order on; for a greedy bot, the best. */
static int find_job(const bot_teams *self, const bot *who, int from) {
    int first = self->jobs->first[who->team];
    int count = self->jobs->count[who->team];
    int best = ETS_NONE;
    for (int i = 0; i < count; i++) {
        int index = self->uses[first + (from + i) % count].in_turn;
        if ((best == ETS_NONE || self->uses[index].worth > self->uses[best].worth) &&
            is_open(self, who, index)) {
            best = index;
            if (who->temperament != TEMPERAMENT_GREEDY) {
                break;
            }
        }
    }
    return best;
}

static int choose_job(bot_teams *self, const bot *who) {
    int count = self->jobs->count[who->team];
    int last = who->last_job;
    if (last != ETS_NONE && who->temperament == TEMPERAMENT_ROVING) {
        return find_job(self, who, self->uses[last].place + 1);
    }
    if (last != ETS_NONE && who->temperament == TEMPERAMENT_STUBBORN &&
        (is_open(self, who, last) || is_ticking(self, last))) {
        return last;
    }
    return find_job(self, who, dice_below(&self->luck, count));
}

/* Chooses among the goals that would take what a bot carries. */
static bool find_delivery(bot_teams *self, const bot *who, ets_play *chosen) {
    const ets_vm *vm = self->game->vm;
    ets_play plays[MAX_PLAYS_ON_AN_OBJECT];
    size_t count = ets_vm_plays_on(vm, job_at(self, who->carrying)->play.entity, ETS_VERB(SECURE),
                                   plays, COUNT_OF(plays));
    int found = 0;
    for (const ets_play *play = plays; play < plays + count && play < plays + COUNT_OF(plays);
         play++) {
        if (play->team == who->team && bot_round_allows(self->game, step_of_play(*play)) &&
            (play->goal == ETS_NONE || ets_vm_play_name(vm, ETS_SECURE, play->goal)) &&
            dice_below(&self->luck, ++found) == 0) {
            *chosen = *play;
        }
    }
    return found > 0;
}

static void set_out(bot_teams *self, bot *who) {
    ets_play unused;
    if (who->carrying != ETS_NONE && find_delivery(self, who, &unused)) {
        travel(self, who, BOT_DELIVERING, delivery);
        return;
    }
    who->job = choose_job(self, who);
    who->last_job = who->job == ETS_NONE ? who->last_job : who->job;
    travel(self, who, BOT_TRAVELLING, trip);
}

/* One of a team's bots at random, among those in one of the `states`; or NULL. */
static bot *pick_bot(bot_teams *self, ets_team team, unsigned states) {
    bot *picked = NULL;
    int found = 0;
    for (bot *each = self->bots; each < self->bots + self->bot_count; each++) {
        if (each->team == team && states & 1U << each->state &&
            dice_below(&self->luck, ++found) == 0) {
            picked = each;
        }
    }
    return picked;
}

/* The enemy hears of dynamite and of a dropped object, and one of them turns back for it. */
static void raise_alarm(bot_teams *self, int index) {
    int answer = job_at(self, index)->answer;
    bot *helper = answer == ETS_NONE || self->skipped[answer]
                      ? NULL
                      : pick_bot(self, job_at(self, answer)->play.team, 1U << BOT_TRAVELLING);
    if (helper) {
        helper->job = answer;
        travel(self, helper, BOT_TRAVELLING, rush);
    }
}

/* ---- Fighting ------------------------------------------------------------------------------- */

static void leave_post(bot_teams *self, const bot *who) {
    if (who->state == BOT_STAYING && job_at(self, who->job)->kind == JOB_GUN) {
        make(self, who->job, ETS_UNMOUNT);
    }
}

static void count_kill(bot_teams *self, ets_team victims) {
    if (self->game->round->at.first_blood == ETS_NO_TEAM) {
        bot_round_apply(self->game, (round_step){STEP_FIRST_BLOOD, {ets_enemy_of(victims)}});
    }
    bot_round_apply(self->game,
                    (round_step){STEP_SURVIVORS, .survivors = {self->alive[0], self->alive[1]}});
    if (self->alive[victims] == 0) {
        bot_round_apply(self->game, (round_step){STEP_WIPE_OUT, {victims}});
    }
}

static void kill_bot(bot_teams *self, bot *victim) {
    bot_round *game = self->game;
    ets_round round = ets_vm_round(game->vm);
    leave_post(self, victim);
    victim->state = BOT_DEAD;
    self->alive[victim->team]--;
    if (victim->carrying != ETS_NONE && make(self, victim->carrying, ETS_DROP)) {
        raise_alarm(self, victim->carrying);
        victim->carrying = ETS_NONE;
    }
    if (round.gametype == ETS_GAMETYPE_LAST_MAN_STANDING) {
        victim->due = ETS_NEVER;
        if (ets_vm_phase(game->vm) == ETS_RUNNING) {
            count_kill(self, victim->team);
        }
        return;
    }
    int64_t period = round.respawn_ms[victim->team] > 0 ? round.respawn_ms[victim->team] : 1;
    int64_t wave = game->round->at.now + period -
                   (self->wave_offset[victim->team] + game->round->at.now) % period;
    victim->due = wave < ETS_NEVER ? (int32_t)wave : ETS_NEVER;
}

/* A bot of the larger team may slip through unopposed. */
static bool survives_a_fight(bot_teams *self, bot *who) {
    ets_team enemy = ets_enemy_of(who->team);
    if (dice_below(&self->luck, self->alive[who->team]) >= self->alive[enemy]) {
        return true;
    }
    const int *skill = self->teams->skill;
    bool wins = dice_below(&self->luck, skill[ETS_AXIS] + skill[ETS_ALLIES]) < skill[who->team];
    kill_bot(self, wins ? pick_bot(self, enemy, ~(1U << BOT_DEAD)) : who);
    return wins;
}

static bool is_attack(const job *work) {
    return work->kind == JOB_DYNAMITE || work->kind == JOB_SHOOT || work->kind == JOB_STEAL;
}

/* What belongs to the enemy is guarded, and a carrier is hunted. */
static bool survives_the_way(bot_teams *self, bot *who) {
    const job *work = who->job == ETS_NONE ? NULL : job_at(self, who->job);
    bool guarded = who->state == BOT_DELIVERING || (work && is_attack(work)) ||
                   (work && work->kind == JOB_CAPTURE &&
                    ets_vm_entity(self->game->vm, work->play.entity).owner == !who->team);
    return survives_a_fight(self, who) && (!guarded || survives_a_fight(self, who));
}

/* ---- Working -------------------------------------------------------------------------------- */

/* Half of all hits are fatal, and the rest cross thresholds of `pain`. */
static void shoot(bot_teams *self, int index) {
    ets_play hit = play_of(self, index, ETS_DAMAGE);
    int32_t health = ets_vm_entity(self->game->vm, hit.entity).health;
    bool wounds = health > 1 && dice_below(&self->luck, 2) == 0;
    hit.amount = wounds ? 1 + dice_below(&self->luck, health - 1) : 0;
    if (!wounds || !bot_round_apply(self->game, step_of_play(hit))) {
        make(self, index, ETS_DESTROY);
    }
}

/* Returns whether the bot is still busy. */
static bool stay(bot_teams *self, bot *who) {
    bot_round *game = self->game;
    job_use *use = &self->uses[who->job];
    bool stands = job_at(self, who->job)->kind == JOB_STAND;
    int32_t last_news = stands && game->news_at > who->since ? game->news_at : who->since;
    bool goes_on = game->round->at.now - last_news < PATIENCE_MS;
    if (goes_on && stands && game->round->at.now - use->touched_at >= TOUCH_EVERY_MS) {
        use->touched_at = game->round->at.now;
        goes_on = make(self, who->job, ETS_ENTER);
    }
    if (!goes_on) {
        leave_post(self, who);
        use->left_at = game->round->at.now;
        return false;
    }
    who->state = BOT_STAYING;
    who->due = stands ? use->touched_at + TOUCH_EVERY_MS : game->round->at.now + PATIENCE_MS;
    return true;
}

/* Returns whether the bot is still busy. */
static bool start_job(bot_teams *self, bot *who) {
    int index = who->job;
    const job *work = job_at(self, index);
    who->since = self->game->round->at.now;
    switch (work->kind) {
    case JOB_SHOOT:
        shoot(self, index);
        return false;
    case JOB_BUILD:
        make(self, index, ETS_START);
        who->state = BOT_BUILDING;
        who->due = self->game->round->at.now + BUILDING_MS;
        return true;
    case JOB_STEAL:
        if (make(self, index, ETS_PICKUP) || make(self, index, ETS_STEAL)) {
            who->carrying = index;
        }
        return false;
    case JOB_STAND:
        return stay(self, who);
    case JOB_GUN:
        return make(self, index, ETS_MOUNT) && stay(self, who);
    case JOB_SEND:
        bot_round_apply(self->game, step_of_event(self, work));
        self->uses[index].left_at = self->game->round->at.now;
        return false;
    default:
        if (bot_round_apply(self->game, step_of_play(work->play)) && work->kind == JOB_DYNAMITE) {
            raise_alarm(self, index);
        }
        self->uses[index].left_at = work->kind == JOB_PRESS ? self->game->round->at.now : 0;
        return false;
    }
}

/* Some goals leave the object with its carrier. */
static void deliver(bot_teams *self, bot *who) {
    ets_play play = {0};
    if (find_delivery(self, who, &play)) {
        int carried = ets_vm_entity(self->game->vm, play.entity).carried;
        bot_round_apply(self->game, step_of_play(play));
        if (ets_vm_entity(self->game->vm, play.entity).carried < carried) {
            who->carrying = ETS_NONE;
        }
    }
}

static void take_step(bot_teams *self, bot *who) {
    bool busy = false;
    if (who->state == BOT_DEAD) {
        self->alive[who->team]++;
    } else if (who->state == BOT_STAYING) {
        busy = stay(self, who);
    } else if (who->state == BOT_BUILDING) {
        if (ets_vm_entity(self->game->vm, job_at(self, who->job)->play.entity).building) {
            make(self, who->job, ETS_BUILD);
        }
    } else if (!survives_the_way(self, who)) {
        busy = true;
    } else if (who->state == BOT_DELIVERING) {
        deliver(self, who);
    } else if (who->job != ETS_NONE && is_open(self, who, who->job)) {
        busy = start_job(self, who);
    }
    if (!busy) {
        set_out(self, who);
    }
}

/* ---- The round ------------------------------------------------------------------------------ */

/* Neither the order of the map's entities nor chance in practice should favour a team. */
static void make_plans(bot_teams *self, ets_team team) {
    int first = self->jobs->first[team];
    job_use *uses = &self->uses[first];
    for (int i = 0; i < self->jobs->count[team]; i++) {
        int place = dice_below(&self->luck, i + 1);
        uses[i].in_turn = uses[place].in_turn;
        uses[place].in_turn = first + i;
        const job *work = job_at(self, first + i);
        uses[i].worth = work->worth + work->doubt * (dice_below(&self->luck, 201) - 100) / 100;
    }
    for (int i = 0; i < self->jobs->count[team]; i++) {
        self->uses[uses[i].in_turn].place = i;
    }
}

static void set_up_team(bot_teams *self, ets_team team) {
    make_plans(self, team);
    self->wave_offset[team] = 1000 * dice_below(&self->luck, LATEST_WAVE_OFFSET_S + 1);
    int shift = dice_below(&self->luck, TEMPERAMENT_MIXED);
    int wanted = self->teams->temperament[team];
    for (int i = 0; i < self->teams->bots[team]; i++) {
        self->bots[self->bot_count++] = (bot){
            .team = team,
            .temperament = wanted == TEMPERAMENT_MIXED ? (shift + i) % TEMPERAMENT_MIXED : wanted,
            .due = SETTLED_MS,
            .job = ETS_NONE,
            .last_job = ETS_NONE,
            .carrying = ETS_NONE,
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
    for (int32_t last = SETTLED_MS;;) {
        bot *next = next_bot(&self);
        bool in_time = next && next->due <= last;
        if (!bot_round_advance(game, in_time ? next->due : last)) {
            break;
        }
        if (in_time) {
            take_step(&self, next);
        } else if ((last = last_moment(game->vm)) <= game->round->at.now) {
            bot_round_give_up(game);
            break;
        }
    }
    free(self.uses);
}
