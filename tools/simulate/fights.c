/* Who meets a bot at the end of its way, who wins, and when the loser is back. */
#include "tools/simulate/bot_teams.h"

/* How strong a team is where it has cover; fitted to real rounds. */
enum { COVER_PERCENT = 400 };

static void drop_object(bot_teams *self, bot *who) {
    int index = who->carrying;
    if (index == ETS_NONE || !make_play(self, index, ETS_DROP)) {
        return;
    }
    who->carrying = ETS_NONE;
    int answer = job_at(self, index)->answer;
    self->uses[index].dropped_at = halfway_between(who->at, who->to);
    if (answer != ETS_NONE) {
        self->uses[answer].dropped_at = self->uses[index].dropped_at;
    }
    raise_alarm(self, index);
}

static void count_kill(bot_teams *self, ets_team victims) {
    if (self->game->round->at.first_blood == ETS_NO_TEAM) {
        bot_round_apply(self->game, (round_step){STEP_FIRST_BLOOD, {ets_enemy_of(victims)}});
    }
    bot_round_apply(self->game, (round_step){STEP_SURVIVORS, .survivors = {self->sides[0].alive,
                                                                           self->sides[1].alive}});
    if (self->sides[victims].alive == 0) {
        bot_round_apply(self->game, (round_step){STEP_WIPE_OUT, {victims}});
    }
}

static void kill_bot(bot_teams *self, bot *victim) {
    bot_round *game = self->game;
    ets_round round = ets_vm_round(game->vm);
    leave_post(self, victim);
    victim->state = BOT_DEAD;
    self->sides[victim->team].alive--;
    drop_object(self, victim);
    if (round.gametype == ETS_GAMETYPE_LAST_MAN_STANDING) {
        victim->due = ETS_NEVER;
        if (ets_vm_phase(game->vm) == ETS_RUNNING) {
            count_kill(self, victim->team);
        }
        return;
    }
    int64_t period = round.respawn_ms[victim->team] > 0 ? round.respawn_ms[victim->team] : 1;
    int64_t wave =
        time_now(self) + period - (self->sides[victim->team].wave_offset + time_now(self)) % period;
    victim->due = wave < ETS_NEVER ? (int32_t)wave : ETS_NEVER;
}

/* Whether a bot has lived long enough to have come from its spawn to a place. */
static bool could_be_at(const bot_teams *self, const bot *who, spot place) {
    return who->state != BOT_DEAD &&
           time_now(self) - who->spawned_at >= trip_ms(self, who->team, who->spawn, place);
}

/* Whether the enemy holds the place and has cover there. A carrier is waited for. */
static bool is_guarded(const bot_teams *self, const bot *who) {
    if (who->state == BOT_DELIVERING || who->job == ETS_NONE) {
        return who->state == BOT_DELIVERING;
    }
    const job *work = job_at(self, who->job);
    switch (work->kind) {
    case JOB_DYNAMITE:
    case JOB_SHOOT:
    case JOB_STEAL:
    case JOB_DEFUSE:
        return true;
    case JOB_CAPTURE:
        return target_of(self, who->job).owner == ets_enemy_of(who->team);
    default:
        return work->is_barrier;
    }
}

bool survives_the_way(bot_teams *self, bot *who) {
    int friends = 0;
    int enemy_count = 0;
    bot *enemies[MAX_BOTS_A_TEAM];
    for (bot *each = self->bots; each < self->bots + self->bot_count; each++) {
        if (each->team == who->team) {
            friends += each == who || could_be_at(self, each, who->to);
        } else if (could_be_at(self, each, who->to)) {
            enemies[enemy_count++] = each;
        }
    }
    /* A bot of the team that has more there may slip through unopposed. */
    if (enemy_count == 0 || dice_below(&self->luck, friends) >= enemy_count) {
        return true;
    }
    bool is_at_its_post = who->is_guard && who->job == ETS_NONE;
    int own = self->teams->skill[who->team] * (is_at_its_post ? COVER_PERCENT : 100);
    int other =
        self->teams->skill[ets_enemy_of(who->team)] * (is_guarded(self, who) ? COVER_PERCENT : 100);
    bool wins = dice_below(&self->luck, own + other) < own;
    kill_bot(self, wins ? enemies[dice_below(&self->luck, enemy_count)] : who);
    return wins;
}
