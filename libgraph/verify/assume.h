/* Assume-guarantee reasoning that finds its own assumption. */
#ifndef VERIFY_ASSUME_H
#define VERIFY_ASSUME_H

#include "search/inquiry.h"

/* It serves every logic, and only proves. */
graph_method graph_assume;

#endif
