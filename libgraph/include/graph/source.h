/* What the text of a model says of one component, so that an audit can speak in its terms and not of bare states.
 * It is shared by counting references, and does not change once it is shared. */
#ifndef GRAPH_SOURCE_H
#define GRAPH_SOURCE_H

#include "graph/lts.h"
#include "graph/memory.h"

/* A control state: the states of the LTS that differ only in their data. */
struct graph_mode {
    char *name;
    char *place; /* "FILE:LINE"; may be NULL */
    bool final;  /* the component may rest there for ever */
};

enum graph_passage_kind {
    GRAPH_COMMAND,    /* it runs in each transition that it makes */
    GRAPH_ASSIGNMENT, /* in each that it has an effect on */
    GRAPH_VARIABLE,   /* in each for which it is read */
};

/* A piece of the text that runs in some transitions, which may be none. */
struct graph_passage {
    enum graph_passage_kind kind;
    char *name;       /* a variable's name; for the others, a few words that tell it from those on its line, or NULL */
    char *place;      /* as above */
    uint32_t mode;    /* the one that it belongs to, or GRAPH_NONE */
    uint32_t command; /* the passage that an assignment stands in, or GRAPH_NONE */
    bool intended;    /* a command that is meant to compete with others for an event */
    bool passive;     /* a command that only lets others look: it is no move, and never a finding */
};

struct graph_use {
    struct graph_transition transition;
    uint32_t passage;
};

/* It owns all that it points at. */
struct graph_source {
    GRAPH_VECTOR(struct graph_mode) modes;
    struct graph_numbers mode_of;  /* by state */
    struct graph_numbers restless; /* states that are not final although their mode is, as in the midst of a command */
    GRAPH_VECTOR(struct graph_passage) passages;
    GRAPH_VECTOR(struct graph_use) uses; /* in any order */
    bool abstract;                       /* the LTS has more behaviour than the text */
    bool library;                        /* it only does what others ask, like a lock, so no finding is about it */
    _Atomic size_t references;
};

GRAPH_MUST_CHECK enum graph_status graph_source_new(struct graph_context *context, struct graph_source **result);

/* Another reference, which graph_source_free gives up. Both take NULL. */
struct graph_source *graph_source_share(const struct graph_source *source);
void graph_source_free(struct graph_source *source);

#endif
