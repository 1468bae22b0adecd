/* Objects that are stolen (team_CTF_redflag, team_CTF_blueflag), and the goals that they are taken
 * to. An object's `count` is its copies at home, and its `stage` those that have been secured. */
#ifndef VM_LIFE_OBJECT_H
#define VM_LIFE_OBJECT_H

#include "vm/machine.h"

enum { ETS_GOAL_TAKES_RED = 1, ETS_GOAL_TAKES_BLUE = 2 };

/* A dropped copy has lain too long. */
void ets_go_home(ets_vm *vm, ets_actor *object);

#endif
