/* How a tool ends on an interrupt, and stops waiting at its deadline. */
#ifndef TOOLS_SIGNALS_H
#define TOOLS_SIGNALS_H

#include "graph/context.h"

void signals_start(void);

/* From now on an interrupt cancels the context, so that a file being written is removed. Work that does not notice
 * within a second is ended by the signal. */
void signals_catch_interrupts(struct graph_context *context);
void signals_forget_context(void);

/* The same for work that has results to save: a second interrupt does not cut that second short. */
void signals_catch_all_interrupts(struct graph_context *context);

/* After an interrupt, gives the process this long from now. */
void signals_extend_grace(unsigned seconds);

/* From now on Ctrl-C only cancels the context, however often it comes. */
void signals_survive_interrupts(void);

/* Whether a signal was caught that is to end the process. */
bool signals_are_ending(void);

/* After this time no read or write waits on, so its caller sees the deadline; 0 is never. */
void signals_wake_after(double seconds);

/* Unless it is called again before, with 0, the process prints the message soon after this time and exits 2. That is
 * for code that may never poll, while there is nothing to lose. */
void signals_give_up_after(double seconds, const char *message);

/* Ends the process by the interrupt that was caught, if any. */
void signals_finish(void);

#endif
