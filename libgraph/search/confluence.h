/* Deciding on the product without the orders in which hidden steps that commute can be taken. */
#ifndef SEARCH_CONFLUENCE_H
#define SEARCH_CONFLUENCE_H

#include "search/inquiry.h"

/* It serves every logic, unless the formula counts hidden steps. */
graph_method graph_search_confluence;

#endif
