/* libgraph: compositional verification of labelled transition systems.
 *
 * Every function that can fail takes a context and returns a status. On failure its results are untouched and
 * graph_message(context) says why. The library never exits, prints or keeps a mutable global. */
#ifndef GRAPH_GRAPH_H
#define GRAPH_GRAPH_H

#include "graph/audit.h"
#include "graph/campaign.h"
#include "graph/context.h"
#include "graph/contracts.h"
#include "graph/evidence.h"
#include "graph/io.h"
#include "graph/labels.h"
#include "graph/logic.h"
#include "graph/lts.h"
#include "graph/memory.h"
#include "graph/network.h"
#include "graph/operators.h"
#include "graph/output.h"
#include "graph/pattern.h"
#include "graph/relation.h"
#include "graph/rule_file.h"
#include "graph/simulate.h"
#include "graph/source.h"
#include "graph/text.h"
#include "graph/trace.h"
#include "graph/tree.h"
#include "graph/valuation.h"
#include "graph/verify.h"

#define GRAPH_VERSION "0.1.0"

#endif
