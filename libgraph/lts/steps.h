/* Going through the transitions of a sorted row that have one label. */
#ifndef LTS_STEPS_H
#define LTS_STEPS_H

#include "graph/lts.h"

#define GRAPH_EACH_STEP(lts, index, state, wanted)                                                                     \
    for (uint32_t index = graph_lts_first_step(lts, state, wanted);                                                    \
         (index) < (lts)->offsets[(state) + 1] && graph_lts_label(lts, index) == (wanted); (index)++)

#endif
