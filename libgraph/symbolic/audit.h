/* The facts of an audit, from the set of all reachable states as a decision diagram. */
#ifndef SYMBOLIC_AUDIT_H
#define SYMBOLIC_AUDIT_H

#include "audit/facts.h"

graph_auditor graph_audit_symbolically;

#endif
