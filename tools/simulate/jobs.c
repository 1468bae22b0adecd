/* Makes the bots' jobs out of the verbs that each entity takes. */
#include "tools/simulate/jobs.h"

#include "tools/base/words.h"
#include "tools/events/playable.h"

#include <math.h>

static const ets_verb first_verbs[] = {
    [JOB_DYNAMITE] = ETS_PLANT, [JOB_SHOOT] = ETS_DESTROY,   [JOB_BUILD] = ETS_BUILD,
    [JOB_STEAL] = ETS_STEAL,    [JOB_CAPTURE] = ETS_CAPTURE, [JOB_STAND] = ETS_ENTER,
    [JOB_PRESS] = ETS_USE,      [JOB_GUN] = ETS_MOUNT,       [JOB_DEFUSE] = ETS_DEFUSE,
    [JOB_RETURN] = ETS_RETURN,  [JOB_REPAIR] = ETS_REPAIR,
};

static bool is_for_team(const playable *target, ets_team team, job_kind kind) {
    uint32_t own = target->verbs[team];
    if (kind == JOB_SEND) {
        return false;
    }
    if (kind == JOB_DEFUSE) {
        return target->verbs[!team] & ~own & ETS_VERB(PLANT);
    }
    if (kind == JOB_SHOOT && (own & ETS_VERB(PLANT) || target->entity.owner == team)) {
        return false;
    }
    return own & ETS_VERB_BIT(first_verbs[kind]);
}

static void add_jobs(job_list *jobs, const ets_vm *vm, const playable *target, ets_team team) {
    for (job_kind kind = 0; kind < COUNT_OF(first_verbs); kind++) {
        ets_play play = plainest_play(vm, team, first_verbs[kind], target->number);
        text_buffer name = {0};
        if (is_for_team(target, team, kind) &&
            !FIND(known, jobs->all,
                  known->kind == kind && known->play.team == team &&
                      known->play.entity == play.entity) &&
            log_add_play(&name, vm, &play)) {
            LIST_ADD(jobs->all, (job){kind, play, text_take(&name), ETS_NONE,
                                      .where = site_of(jobs->land, vm, play.entity)});
        }
    }
}

/* They are the events that `verify` sends. Nothing tells whose they are, so both teams may try. */
static void add_events(job_list *jobs, const referee_input *shared, ets_team team) {
    for (size_t i = 0; i < shared->events.count; i++) {
        outside_event event = shared->events.items[i];
        text_buffer name = {0};
        text_printf(&name, "%s: ", team_word(team));
        add_handler_name(&name, shared->loaded->script, event.handler);
        LIST_ADD(jobs->all, (job){JOB_SEND,
                                  {team, .entity = event.entity},
                                  text_take(&name),
                                  ETS_NONE,
                                  event.handler,
                                  .where = site_of(jobs->land, shared->ready, event.entity)});
    }
}

static void find_answers(job_list *jobs) {
    FOR_EACH (attack, jobs->all) {
        job_kind undoes = attack->kind == JOB_DYNAMITE ? JOB_DEFUSE : JOB_RETURN;
        const job *answer = FIND(each, jobs->all,
                                 each->kind == undoes && each->play.entity == attack->play.entity &&
                                     each->play.team != attack->play.team);
        if (answer && (attack->kind == JOB_DYNAMITE || attack->kind == JOB_STEAL)) {
            attack->answer = (int)(answer - jobs->all.items);
        }
    }
}

/* An explosive may be made of several brushes, which one charge blows up together. */
static bool is_second_brush(const playable_list *targets, const playable *target) {
    const ets_entity *own = &target->entity;
    return own->role == ETS_ROLE_EXPLOSIVE &&
           (target->verbs[0] | target->verbs[1]) & ETS_VERB(PLANT) &&
           FIND(each, *targets,
                each < target && each->entity.role == own->role &&
                    each->entity.block == own->block &&
                    same_name(each->entity.targetname, own->targetname));
}

static void add_all_jobs(job_list *jobs, const ets_vm *vm) {
    SCOPED playable_list targets = find_playables(jobs->land->loaded, vm);
    FOR_EACH (each, targets) {
        if (!is_second_brush(&targets, each)) {
            add_jobs(jobs, vm, each, ETS_AXIS);
            add_jobs(jobs, vm, each, ETS_ALLIES);
        }
    }
    find_answers(jobs);
}

job_list jobs_find(const referee_input *shared, const ground *land, const ets_vm *vm) {
    job_list jobs = {.land = land, .breach = {ETS_NONE, ETS_NONE}};
    add_all_jobs(&jobs, vm);
    add_events(&jobs, shared, ETS_AXIS);
    add_events(&jobs, shared, ETS_ALLIES);
    find_escorts(&jobs, vm);
    find_aims(&jobs, shared->ready);
    return jobs;
}

/* A script does not bring an entity in for nothing, so a late job is taken to be important. */
void jobs_add_late(job_list *jobs, const ets_vm *vm) {
    size_t known = jobs->all.count;
    add_all_jobs(jobs, vm);
    for (size_t i = known; i < jobs->all.count; i++) {
        jobs->all.items[i].bears_on_ending = true;
    }
}

void jobs_free(job_list *jobs) {
    FOR_EACH (each, jobs->all) {
        free(each->name);
        free(each->walls.items);
        free(each->controls.items);
    }
    free(jobs->all.items);
}

/* Any needless job costs a little time, which is no reason to avoid it. */
bool job_matters(const job *work) {
    enum { LEAST_GAIN = 1, LEAST_HARM = 5 };
    return fabs(work->worth) > work->doubt &&
           (work->worth >= LEAST_GAIN || work->worth <= -LEAST_HARM);
}
