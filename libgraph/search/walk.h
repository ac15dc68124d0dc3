/* Deciding on the states that a short breadth-first search and many walks meet. */
#ifndef SEARCH_WALK_H
#define SEARCH_WALK_H

#include "search/inquiry.h"

/* It serves every logic. It mostly refutes, and proves where only a few states matter. */
graph_method graph_walk;

#endif
