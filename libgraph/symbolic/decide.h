/* Deciding a formula of the fixpoint core on decision diagrams. */
#ifndef SYMBOLIC_DECIDE_H
#define SYMBOLIC_DECIDE_H

#include "search/inquiry.h"

/* It gives a run where one path or lasso shows the verdict, and it finds that within the budget again. */
graph_method graph_decide_symbolically;

#endif
