/* What a property comes to on the last product of a composition, kept on disk under the name of that product. A change
 * to the network that the reduction of its parts absorbs then costs neither the product nor the decision on it. */
#ifndef VERIFY_DECISIONS_H
#define VERIFY_DECISIONS_H

#include "verify/pieces.h"

struct graph_attempt;

/* With just its attempt set, nothing is known. */
struct graph_decision {
    const struct graph_attempt *attempt;
    struct graph_shelf shelf; /* for the product that was last planned */
    bool recalled;            /* the rest comes from there, and the product was not built */

    uint64_t size; /* of the product, as in struct graph_piece */
    uint32_t states;
    bool holds;
    bool vacuous;  /* this and the next as graph_find_vacuity gives them */
    char *warning; /* owned */
};

/* Whether the product is within `cap`, and all that the attempt needs of it is known. Evidence needs the product. */
bool graph_recall_decision(struct graph_decision *decision, const struct graph_shelf *product, uint64_t cap);

/* For a decision that was made on `product`. */
void graph_remember_decision(struct graph_decision *decision, const struct graph_lts *product);

#endif
