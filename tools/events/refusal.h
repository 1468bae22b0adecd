/* Says why a play is not possible, in a mapper's terms. */
#ifndef TOOLS_EVENTS_REFUSAL_H
#define TOOLS_EVENTS_REFUSAL_H

#include "etscript_analysis.h"
#include "tools/base/text.h"

/* Adds a clause such as "`gold` is hidden until line 212 runs (in `bank_door death`)". */
void explain_refusal(const ets_script *script, const ets_vm *vm, const ets_play *play,
                     const ets_refusal *refusal, text_buffer *message);

#endif
