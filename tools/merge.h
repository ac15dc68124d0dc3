/* lts-campaign --merge. */
#ifndef TOOLS_MERGE_H
#define TOOLS_MERGE_H

#include "tool.h"

/* Joins the JSON reports that the operands name, writes the reports of the whole, and sets the exit code. Whatever is
 * wrong with a shard is an error in those reports. */
GRAPH_MUST_CHECK enum graph_status merge_shards(struct tool *tool);

#endif
