/* SEQ as a graph: paths and lassos that part at the initial state, and nowhere else. */
#include "graph/simulate.h"

#include "io/format.h"
#include "io/reading.h"
#include "io/trace_page.h"

static enum graph_status add_sequence(const struct graph_reading *reading, const struct graph_sequences *sequences,
                                      const struct graph_sequence *sequence, struct graph_sketch *sketch)
{
    bool alone = sequences->list.count == 1;
    if (sequence->count == 0 && !alone)
        return graph_fail(reading->context, GRAPH_BAD_INPUT,
                          "%s: one sequence is a deadlock at the start, and another goes on from there", reading->name);

    /* A cycle must not lead back to where the other sequences start, so its first step is taken twice. */
    bool loops = sequence->ending == GRAPH_ENDS_IN_CYCLE;
    size_t extra = loops && sequence->cycle == 0 && !alone;
    size_t cycle = sequence->cycle + extra;
    uint32_t cycle_state = cycle ? sketch->state_count + (uint32_t)cycle - 1 : 0;
    for (uint32_t i = 0, source = 0; i < sequence->count + extra; i++) {
        uint32_t target = loops && i + 1 == sequence->count + extra ? cycle_state : sketch->state_count++;
        uint32_t label = sequences->steps.items[sequence->first + (i < sequence->count ? i : 0)];
        GRAPH_TRY(GRAPH_PUSH(reading->context, sketch->transitions, (struct graph_transition){source, label, target}));
        source = target;
    }
    return GRAPH_OK;
}

enum graph_status graph_seq_read(struct graph_context *context, const char *path,
                                 const struct graph_read_options *options, struct graph_network **result)
{
    struct graph_reading reading = {context, path, .tau = options->tau};
    struct graph_sequences sequences = {0};
    GRAPH_TRY(graph_sequences_parse(&reading, &sequences));

    struct graph_sketch sketch = {.state_count = 1, .labels = graph_labels_share(sequences.labels)};
    enum graph_status status = GRAPH_OK;
    for (size_t i = 0; status == GRAPH_OK && i < sequences.list.count; i++)
        status = add_sequence(&reading, &sequences, &sequences.list.items[i], &sketch);
    if (status == GRAPH_OK)
        status = graph_sketch_to_network(&reading, &sketch, result);
    graph_sketch_release(&sketch);
    graph_sequences_release(&sequences);
    return status;
}

struct writer {
    const struct graph_writing *writing;
    const struct graph_lts *lts;
    const char *tau;
    uint32_t *visits; /* by state: the last sequence that passed it, counting from 1 */
    size_t covered;   /* transitions */
};

static uint32_t degree(const struct graph_lts *lts, uint32_t state)
{
    return lts->offsets[state + 1] - lts->offsets[state];
}

/* Gives the number of steps, and the state where the cycle starts or GRAPH_NONE. */
static enum graph_status measure(struct writer *writer, uint32_t transition, uint32_t *length, uint32_t *cycle)
{
    const struct graph_lts *lts = writer->lts;
    uint32_t visit = transition + 1;
    writer->visits[lts->initial] = visit;
    writer->covered++;
    for (*length = 1;; ++*length) {
        uint32_t state = lts->targets[transition];
        if (degree(lts, state) > 1)
            return graph_fail(writer->writing->context, GRAPH_BAD_INPUT,
                              "%s: state %u is a choice after the start, and .seq holds only sequences; write .aut",
                              graph_output_name(writer->writing->output), state);
        *cycle = writer->visits[state] == visit ? state : GRAPH_NONE;
        if (*cycle != GRAPH_NONE || degree(lts, state) == 0)
            return GRAPH_OK;
        writer->covered += writer->visits[state] == 0;
        writer->visits[state] = visit;
        transition = lts->offsets[state];
    }
}

static enum graph_status write_sequence(struct writer *writer, uint32_t transition)
{
    const struct graph_lts *lts = writer->lts;
    struct graph_output *output = writer->writing->output;
    uint32_t length = 0;
    uint32_t cycle = GRAPH_NONE;
    GRAPH_TRY(graph_poll(writer->writing->context, NULL, 0));
    GRAPH_TRY(measure(writer, transition, &length, &cycle));
    if (transition > lts->offsets[lts->initial])
        GRAPH_TRY(graph_output_print(output, "[]\n"));

    for (uint32_t state = lts->initial; length-- > 0; transition = lts->offsets[state]) {
        uint32_t label = graph_lts_label(lts, transition);
        const char *text = label == GRAPH_TAU ? writer->tau : graph_labels_text(lts->labels, label);
        if (strpbrk(text, GRAPH_SEQ_RESERVED))
            return graph_fail(writer->writing->context, GRAPH_BAD_INPUT,
                              "%s: .seq cannot hold the control character in a label that leaves state %u; write .aut",
                              graph_output_name(output), state);
        GRAPH_TRY(graph_output_print(output, "%s\"%s\"\n", state == cycle ? GRAPH_CYCLE_WORDS "\n" : "", text));
        state = lts->targets[transition];
    }
    return GRAPH_OK;
}

enum graph_status graph_seq_write(const struct graph_writing *writing)
{
    const struct graph_lts *lts = graph_network_as_lts(writing->network);
    struct writer writer = {writing, lts, .tau = writing->tau ? writing->tau : GRAPH_DEFAULT_TAU};
    GRAPH_TRY(graph_check_labels(writing, writer.tau, "seq", false));
    GRAPH_TRY(GRAPH_NEW(writing->context, writer.visits, lts->state_count));

    enum graph_status status =
        degree(lts, lts->initial) ? GRAPH_OK : graph_output_print(writing->output, "<deadlock>\n");
    for (uint32_t i = lts->offsets[lts->initial]; status == GRAPH_OK && i < lts->offsets[lts->initial + 1]; i++)
        status = write_sequence(&writer, i);
    graph_free(writer.visits);
    if (status == GRAPH_OK && writer.covered < lts->transition_count)
        return graph_fail(writing->context, GRAPH_BAD_INPUT,
                          "%s: .seq cannot hold the unreachable transitions; lts-generate drops them",
                          graph_output_name(writing->output));
    return status;
}
