/* Natural numbers of any size, as limbs of 32 bits, the lowest first. */
#ifndef SYMBOLIC_NUMERAL_H
#define SYMBOLIC_NUMERAL_H

#include "graph/memory.h"

#define GRAPH_LIMB_BITS 32

struct graph_numeral {
    uint32_t *limbs;
    size_t count;
};

/* The sum must have room for the result. */
void graph_add_product(struct graph_numeral sum, struct graph_numeral left, struct graph_numeral right);

/* Without its leading zeros. */
struct graph_numeral graph_numeral_trim(struct graph_numeral number);

/* The decimal digits of a number above zero, which it uses up. The caller frees them. */
GRAPH_MUST_CHECK enum graph_status graph_numeral_spell(struct graph_context *context, struct graph_numeral number,
                                                       char **digits);

#endif
