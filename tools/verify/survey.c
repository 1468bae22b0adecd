#include "tools/verify/survey.h"

#include "tools/base/threads.h"

#include <pthread.h>

typedef struct {
    const folder_maps *all;
    search_limits limits; /* for one map */
    baseline *known;
    survey done;
    pthread_mutex_t lock; /* over the rest, and over the folder's files */
    size_t started, finished;
    bool shares_memory;
} survey_job;

static bool load_with_rules(const folder_maps *all, const round_setup *stated, surveyed_map *result,
                            rulebook *book, loaded_map *loaded) {
    result->rules_file = all->around.server ? NULL : file_beside(stated->script, ".rules");
    if (result->rules_file && !rules_load(book, result->rules_file, &result->errors)) {
        return false;
    }
    SCOPED_BY(setup_free) round_setup setup = {0};
    setup_override(&setup, &book->file.setup);
    setup_override(&setup, stated);
    if (!load_map(loaded, &setup, all->around, &result->errors)) {
        return false;
    }
    diagnostics_add_all(&result->warnings, &loaded->problems);
    result->name = copy_text(loaded->name);
    result->script_file = copy_text(loaded->script_file);
    result->map_file = loaded->map_file ? copy_text(loaded->map_file) : NULL;
    return true;
}

static bool starts(const loaded_map *loaded, baseline *known, surveyed_map *result) {
    SCOPED_BY(driver_close) driver round = {0};
    if (!driver_open(&round, loaded, NULL, &result->errors)) {
        return false;
    }
    driver_start(&round);
    const ets_fault *fault = ets_vm_fault(round.vm);
    if (fault) {
        diagnostic cause = locate_fault(loaded, fault);
        result->known_findings = baseline_knows(known, loaded, &cause, NULL);
        diagnostics_add(result->known_findings ? NULL : &result->findings, &cause);
        result->kind = VERDICT_VIOLATED;
        result->news = result->known_findings ? VERDICT_VERIFIED : VERDICT_VIOLATED;
        result->headline = copy_text(HEADLINE_OF_NO_LOAD);
    }
    return !fault;
}

static void verify_map(const loaded_map *loaded, rulebook *book, const survey_job *job,
                       surveyed_map *result) {
    const search_limits *limits = &job->limits;
    SCOPED_BY(referee_input_close) referee_input shared = {0};
    if (!starts(loaded, job->known, result) ||
        !referee_input_open(&shared, loaded, book, FOR_SEARCH, &result->errors)) {
        return;
    }
    SCOPED_BY(search_result_free) search_result found = {0};
    verify_round(&shared, limits, &found);
    result->ran_out_of_memory = found.stop == OUT_OF_MEMORY;
    if (!result->ran_out_of_memory || !job->shares_memory) { /* or it is done again */
        apply_baseline(job->known, &shared, &found);
    }
    verdict outcome = {&shared, limits, &found};
    result->news = news_in_verdict(&outcome);
    result->known_findings = found.known_findings;
    result->kind = kind_of_verdict(&outcome);
    result->headline = verdict_headline(&outcome);
    FOR_EACH (each, found.findings) {
        diagnostics_add(&result->findings, &each->said);
    }
}

/* Takes the next map, if there is one. */
static bool survey_one(survey_job *job) {
    SCOPED_BY(rules_free) rulebook book = {0};
    SCOPED_BY(loaded_map_free) loaded_map loaded = {0};
    pthread_mutex_lock(&job->lock);
    size_t index = job->started;
    bool has_one = index < job->done.count && !interrupted();
    job->started += has_one;
    bool is_loaded = has_one && load_with_rules(job->all, &job->all->maps.items[index].setup,
                                                &job->done.items[index], &book, &loaded);
    pthread_mutex_unlock(&job->lock);
    if (is_loaded) {
        verify_map(&loaded, &book, job, &job->done.items[index]);
    }
    pthread_mutex_lock(&job->lock);
    job->finished += has_one;
    report_progress("%d of %d maps are done", (int)job->finished, (int)job->done.count);
    pthread_mutex_unlock(&job->lock);
    return has_one;
}

static void work(void *shared, int worker) {
    (void)worker;
    while (survey_one(shared)) {
    }
}

static void forget(surveyed_map *map) {
    free(map->name);
    free(map->script_file);
    free(map->map_file);
    free(map->rules_file);
    free(map->headline);
    diagnostics_free(&map->findings);
    diagnostics_free(&map->errors);
    diagnostics_free(&map->warnings);
    *map = (surveyed_map){0};
}

static void survey_alone(const survey_job *job, size_t index) {
    SCOPED_BY(rules_free) rulebook book = {0};
    SCOPED_BY(loaded_map_free) loaded_map loaded = {0};
    surveyed_map *result = &job->done.items[index];
    forget(result);
    if (load_with_rules(job->all, &job->all->maps.items[index].setup, result, &book, &loaded)) {
        verify_map(&loaded, &book, job, result);
    }
}

survey survey_maps(const folder_maps *all, const search_limits *limits, baseline *known,
                   int threads) {
    size_t count = all->maps.count;
    threads = count < (size_t)threads ? (int)count : threads;
    if (threads == 0) {
        return (survey){0};
    }
    survey_job job = {all,
                      *limits,
                      known,
                      {allocate(count, sizeof(surveyed_map)), count, count},
                      PTHREAD_MUTEX_INITIALIZER,
                      .shares_memory = threads > 1};
    job.limits.bytes /= (size_t)threads;
    job.limits.is_one_of_many = true;
    run_workers(threads, work, &job);
    job.done.count = job.started;
    job.limits = *limits;
    job.shares_memory = false;
    for (size_t i = 0; threads > 1 && i < job.done.count && !interrupted(); i++) {
        if (job.done.items[i].ran_out_of_memory) {
            survey_alone(&job, i);
        }
    }
    return job.done;
}

void survey_free(survey *done) {
    FOR_EACH (each, *done) {
        forget(each);
    }
    free(done->items);
}
