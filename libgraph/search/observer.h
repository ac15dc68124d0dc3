/* A property as an automaton that follows one run of a network, and sees which letters each state offers.
 *
 * It seeks a run that it wins: one that leads to a win, or through accepting phases again and again. A run that it
 * wins shows the verdict that it seeks, and if there is none, the other verdict holds. */
#ifndef SEARCH_OBSERVER_H
#define SEARCH_OBSERVER_H

#include "logic/automaton.h"

#define GRAPH_MAX_LETTERS 64 /* a set of letters is one word */

/* A phase is a state of the observer. The odd ones are accepting. */
static inline bool graph_is_accepting(uint32_t phase)
{
    return phase & 1;
}

enum graph_trait {
    TRAIT_DEEP = 1,    /* it may lie on an accepting cycle */
    TRAIT_STEADY = 2,  /* from here on, internal steps that change no guard may be added to a run, or left out */
    TRAIT_SETTLED = 4, /* it wins in every state */
};

struct graph_option {
    uint64_t letters;
    uint32_t phase;
    bool leans; /* on the answer to a question */
};

/* What a phase can do in a state. All-zero is empty. */
struct graph_menu {
    GRAPH_VECTOR(struct graph_option) options; /* those that change the phase come first */
    bool wins;
    bool leans; /* the win does */

    uint64_t *stamps; /* scratch */
    uint64_t stamp;
};

/* Says whether a phase has a run that it wins from the present state. GRAPH_UNKNOWN takes an option away. */
struct graph_oracle {
    enum graph_status (*ask)(void *data, uint32_t phase, enum graph_verdict *answer);
    void *data;
};

struct graph_observer {
    struct graph_context *context;
    const struct graph_formula *formula;
    struct graph_alphabet alphabet;
    const char *obstacle; /* why the property has no observer; NULL if it has one */

    uint32_t initial;
    enum graph_verdict sought;
    bool can_idle;                /* a stuck state takes the idle letter for ever */
    bool can_win;                 /* by a finite run */
    bool seeks_deadlock;          /* steady phases win in no other way */
    bool ignores_ends;            /* steady phases gain nothing by a deadlock or an endless run */
    uint64_t guarded;             /* the letters of which steady phases ask whether they are offered */
    GRAPH_VECTOR(uint8_t) traits; /* by phase */

    struct graph_linear *linear; /* one of these two */
    struct graph_branching *branching;
};

/* `interruptible` says that internal steps cannot change an LTL formula. Its automaton takes at most `work`, and past
 * that fails with GRAPH_TOO_LARGE. On failure it still needs its release. */
GRAPH_MUST_CHECK enum graph_status graph_observer_init(struct graph_context *context,
                                                       const struct graph_property *property,
                                                       const struct graph_labels *labels, bool interruptible,
                                                       uint64_t work, struct graph_observer *observer);
void graph_observer_release(struct graph_observer *observer);

/* Fills the menu. The oracle may use the observer, with another menu. */
GRAPH_MUST_CHECK enum graph_status graph_observe(struct graph_observer *observer, uint32_t phase, uint64_t offered,
                                                 const struct graph_oracle *oracle, struct graph_menu *menu);
void graph_menu_release(struct graph_menu *menu);

static inline bool graph_phase_is(const struct graph_observer *observer, uint32_t phase, enum graph_trait trait)
{
    return observer->traits.items[phase] & trait;
}

/* The rest is for the two kinds of observer. */

/* The letters that satisfy one of the formula's actions. */
uint64_t graph_observer_letters(const struct graph_observer *observer, uint32_t action);

/* Adds an option to the menu of `phase`, or its letters to one that is otherwise the same. */
GRAPH_MUST_CHECK enum graph_status graph_menu_add(struct graph_context *context, struct graph_menu *menu,
                                                  uint32_t phase, struct graph_option option);

GRAPH_MUST_CHECK enum graph_status graph_linear_init(struct graph_observer *observer, bool interruptible,
                                                     uint64_t work);
GRAPH_MUST_CHECK enum graph_status graph_linear_observe(struct graph_observer *observer, uint32_t phase,
                                                        uint64_t offered, struct graph_menu *menu);
void graph_linear_free(struct graph_linear *linear);

/* Whether the automaton ran out of the work that it was given. */
bool graph_linear_is_spent(const struct graph_linear *linear);

#endif
