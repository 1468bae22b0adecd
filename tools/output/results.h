/* Sends what the engines return, where more than one command has it to tell. */
#ifndef TOOLS_OUTPUT_RESULTS_H
#define TOOLS_OUTPUT_RESULTS_H

#include "tools/driver/coverage.h"
#include "tools/output/sink.h"
#include "tools/verify/verdict.h"

/* loaded_map.c: which script and map are in use. */
void send_loaded_map(const loaded_map *loaded);
/* The classes that a started VM has guessed for want of a map, if any. */
void send_guesses(const ets_vm *vm);
/* Why a VM has stopped, with the chain of triggers; for a script that does not load, all its
 * errors. */
void send_fault(const loaded_map *loaded, const ets_vm *vm);

/* findings.c: sends them to the page too. */
void send_findings(const finding_list *findings, const rulebook *book);
/* Writes them as tests, unless `path` is NULL. */
bool save_findings(const finding_list *findings, const rulebook *book, const char *path);
/* `who` is such as "the tests". Unless `in_full`, a long list of handlers is cut short. */
void send_coverage(const coverage *self, const char *who, bool in_full);
void send_verdict(const verdict *self, bool in_full);

#endif
