/* dual_objective.script and dual_objective.rules of this folder, written out by hand for Spin.
 *
 * It is the model of `etscript verify` at its first bound: plays are made while the map is at rest,
 * and one more while it is busy, just after each thing that happens. The clock may run out at any of
 * those points. Times are what is left of each wait, in frames of 50 ms; 0 is none. */

#define AXIS 0
#define ALLIES 1
#define DRAW 2
#define RADIO 0
#define GOLD 1
#define TOWER 2
#define FLAG 3
#define FUSE 600
#define ARMING 20

/* The map. Each array is by the team that gains from it. */
byte radio[2];      /* 0 intact, 1 destroyed but not yet removed, 2 removed */
byte radio_timer[2];
short fuse[4];      /* two for each radio, oldest first */
byte gold[2];       /* 0 at home, 1 carried, 2 secured */
bit tower[2];
byte tower_timer[2];
byte flag = DRAW;
byte flag_timer;
byte budget = 2;

/* The script's accums. */
byte done[2], firsts;
short sum, tie_break;
byte winner = AXIS;
bool over;

/* What the rules remember: who was first with each kind (1 Axis, -1 Allies), and who has had it. */
short first[4];
byte ever[2];

hidden short step;
hidden byte i;

#define SIGN(team) (1 - 2 * (team))
#define HAS(team, kind) ((done[team] >> (kind)) & 1)
#define TOTAL(team) (HAS(team, RADIO) + 2 * HAS(team, GOLD) + 3 * HAS(team, TOWER) + 4 * HAS(team, FLAG))
#define LEAD (16 * (TOTAL(AXIS) - TOTAL(ALLIES)) + 8 * first[FLAG] + 4 * first[TOWER] + 2 * first[GOLD] + first[RADIO])
#define BUSY (radio_timer[0] || radio_timer[1] || fuse[0] || fuse[2] || tower_timer[0] || tower_timer[1] || flag_timer)
#define FOLLOWS_THE_MAP(team) (HAS(team, RADIO) == (radio[team] > 0) && HAS(team, GOLD) == (gold[team] == 2) && HAS(team, TOWER) == tower[team] && HAS(team, FLAG) == (flag == team))

inline check_result() {
    assert((winner == AXIS) == (LEAD > 0) && (winner == ALLIES) == (LEAD < 0))
}

inline judge() {
    winner = (sum > 0 -> AXIS : (sum < 0 -> ALLIES : (tie_break > 0 -> AXIS : (tie_break < 0 -> ALLIES : winner))));
    over = done[AXIS] == 15 || done[ALLIES] == 15
}

inline lose(team, kind) {
    sum = sum - HAS(team, kind) * SIGN(team) * (kind + 1);
    done[team] = done[team] & ~(1 << kind)
}

inline gain(team, kind) {
    first[kind] = (first[kind] -> first[kind] : SIGN(team));
    ever[team] = ever[team] | 1 << kind;
    sum = sum + (1 - HAS(team, kind)) * SIGN(team) * (kind + 1);
    done[team] = done[team] | 1 << kind;
    if
    :: !((firsts >> (2 * kind + 1 - team)) & 1) ->
        firsts = firsts | 1 << (2 * kind + team);
        tie_break = (firsts < 4 << 2 * kind -> SIGN(team) : tie_break)
    :: else
    fi;
    judge()
}

inline blast(team) {
    fuse[2 * team] = 0;
    fuse[2 * team + 1] = 0;
    if
    :: radio[team] < 2 -> radio[team] = 1; radio_timer[team] = 2; gain(team, RADIO)
    :: else
    fi
}

inline settle() {
    assert(over == (TOTAL(AXIS) == 10 || TOTAL(ALLIES) == 10));
    if
    :: over -> check_result()
    :: else -> assert(FOLLOWS_THE_MAP(AXIS) && FOLLOWS_THE_MAP(ALLIES))
    fi;
    budget = (BUSY -> budget : 2)
}

#define PLAY(possible, effect) :: d_step { !over && budget > 0 && (possible) -> budget--; effect; settle() }
#define PLAYS(team) \
    PLAY(radio[team] == 0, blast(team)) \
    PLAY(radio[team] == 0 && !fuse[2 * team + 1], fuse[2 * team + (fuse[2 * team] > 0)] = FUSE; winner = (tie_break -> winner : 1 - team)) \
    PLAY(radio[team] < 2 && fuse[2 * team] && fuse[2 * team] <= FUSE - ARMING, fuse[2 * team] = fuse[2 * team + 1]; fuse[2 * team + 1] = 0) \
    PLAY(gold[team] == 0, gold[team] = 1) \
    PLAY(gold[team] == 1, gold[team] = 2; gain(team, GOLD)) \
    PLAY(!tower[team] && !tower_timer[team], tower[team] = 1; tower_timer[team] = 10; gain(team, TOWER)) \
    PLAY(tower[team], tower[team] = 0; lose(team, TOWER); judge()) \
    PLAY(flag != team && !flag_timer, flag = team; flag_timer = 20; lose(1 - (team), FLAG); gain(team, FLAG))

#define SOONER(time) step = ((time) > 0 && (time) < step -> (time) : step)
#define PASS(time) time = (time > 0 -> time - step : 0)

inline let_time_pass() {
    step = FUSE;
    SOONER(flag_timer);
    for (i : 0 .. 1) {
        SOONER(radio_timer[i]); SOONER(tower_timer[i]); SOONER(fuse[2 * i]);
        SOONER(fuse[2 * i] - FUSE + ARMING); SOONER(fuse[2 * i + 1] - FUSE + ARMING)
    }
    PASS(flag_timer);
    for (i : 0 .. 1) {
        radio[i] = (radio_timer[i] == step -> 2 : radio[i]);
        PASS(radio_timer[i]); PASS(tower_timer[i]); PASS(fuse[2 * i + 1]);
        if
        :: fuse[2 * i] == step && !over -> blast(i)
        :: else -> PASS(fuse[2 * i])
        fi
    }
    settle()
}

active proctype players() {
end:
    do
    PLAYS(AXIS)
    PLAYS(ALLIES)
    :: d_step { !over && BUSY -> let_time_pass() }
    :: d_step { !over -> step = winner; winner = (tie_break -> winner : DRAW); check_result(); winner = step }
    od
}
