/* SARIF 2.1.0, the form in which code hosts take the results of a static check. */
#ifndef TOOLS_OUTPUT_SARIF_H
#define TOOLS_OUTPUT_SARIF_H

#include "tools/base/diagnostic.h"
#include "tools/output/json.h"

json_t *sarif_result(const diagnostic *message);

/* The whole log. It borrows the results, and the messages about files that could not be read. */
json_t *sarif_log(json_t *results, json_t *failures);

#endif
