/* What the parallel operators share. A port is one label of one operand; an operator only says which ports join, and
 * every choice of one operand rule for each of them becomes a rule of the result. */
#ifndef NETWORK_OPERATOR_PAR_H
#define NETWORK_OPERATOR_PAR_H

#include "base/buckets.h"
#include "network/operator.h"

struct graph_port {
    uint32_t operand;
    uint32_t label; /* of the operand */
};

struct graph_par {
    struct graph_context *context;
    const struct graph_network *const *operands;
    uint32_t count;
    struct graph_draft draft;
    uint32_t *first_component; /* by operand */
    uint32_t *first_port;      /* by operand; its other ports follow in the order of its labels */
    GRAPH_VECTOR(struct graph_port) ports;
    struct graph_buckets rules;   /* by port: the operand's rules with that result */
    struct graph_labels *labels;  /* of all operands */
    struct graph_buckets holders; /* by one of `labels`: its ports */
    struct graph_numbers choices;
    GRAPH_VECTOR(struct graph_move) moves;
};

/* Indexes the operands and copies their internal rules. With `keep_labels`, `labels` is the alphabet of the result.
 * graph_par_finish follows, after a failure too. */
GRAPH_MUST_CHECK enum graph_status graph_par_start(struct graph_context *context, struct graph_par *par,
                                                   const struct graph_network *const *operands, size_t count,
                                                   bool keep_labels);
GRAPH_MUST_CHECK enum graph_status graph_par_finish(struct graph_par *par, enum graph_status status,
                                                    struct graph_network **result);

/* Lets these ports, of ascending operands, fire together as `result`. */
GRAPH_MUST_CHECK enum graph_status graph_par_join(struct graph_par *par, const uint32_t *ports, size_t count,
                                                  uint32_t result);

/* Lets all the holders of one of `labels` fire together as `result`. */
GRAPH_MUST_CHECK enum graph_status graph_par_join_holders(struct graph_par *par, uint32_t label, uint32_t result);

/* Fails unless the rules have room for so many more moves, which a synchronization on the port's label asks for. */
GRAPH_MUST_CHECK enum graph_status graph_par_check_room(const struct graph_par *par, uint32_t port, double moves);

/* Fails if a list or vector cannot name `text`: it is the internal action, or it has offers where a gate is due. */
GRAPH_MUST_CHECK enum graph_status graph_par_check_entry(const struct graph_par *par, const char *text, bool by_label);

/* Notes that `result` is made from the port's label. */
GRAPH_MUST_CHECK enum graph_status graph_par_derive(struct graph_par *par, uint32_t result, uint32_t port);

const char *graph_par_text(const struct graph_par *par, uint32_t port);

#endif
