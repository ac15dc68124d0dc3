/* Replaying a file, and saying why that fails. */
#include "simulate.h"

#define MOST_OFFERS 20
#define DOUBT "whether the trace is possible may have been changed by "
#define REMEDY "--as-is asks about the graph as it now is"

static void print_label(const struct graph_labels *labels, uint32_t label)
{
    fputs(label == GRAPH_TAU ? "the internal action" : "\"", stderr);
    if (label == GRAPH_TAU)
        return;
    simulate_print_name(stderr, graph_labels_text(labels, label));
    fputs("\"", stderr);
}

static void print_offers(const struct graph_replay *replay)
{
    uint32_t count = graph_labels_count(replay->offered);
    uint32_t first = replay->offers_internal ? GRAPH_TAU : GRAPH_TAU + 1;
    fputs("  possible instead: ", stderr);
    if (first == count)
        fputs(replay->trace.ending == GRAPH_ENDS_STUCK ? "nothing, since that is a deadlock" : "only internal steps",
              stderr);

    for (uint32_t label = first; label < count && label - first < MOST_OFFERS; label++) {
        fputs(label > first ? ", " : "", stderr);
        print_label(replay->offered, label);
    }
    if (count - first > MOST_OFFERS)
        fprintf(stderr, " and %u more", count - first - MOST_OFFERS);
    fputs("\n", stderr);
}

static bool is_known(const struct graph_network *model, const char *text)
{
    bool known = graph_labels_find(model->labels, text, strlen(text)) != GRAPH_NONE;
    for (size_t i = 0; !known && i < model->components.count; i++)
        known = graph_labels_find(model->components.items[i].lts->labels, text, strlen(text)) != GRAPH_NONE;
    return known;
}

static void print_step(const struct tool *tool, const struct graph_sequences *sequences,
                       const struct graph_sequence *sequence, size_t matched)
{
    size_t step = matched;
    size_t round = 0;
    if (sequence->ending == GRAPH_ENDS_IN_CYCLE && step >= sequence->cycle) {
        round = (matched - sequence->cycle) / (sequence->count - sequence->cycle);
        step -= round * (sequence->count - sequence->cycle);
    }

    uint32_t label = sequences->steps.items[sequence->first + step];
    fprintf(stderr, "step %zu, ", step + 1);
    print_label(sequences->labels, label);
    fputs(", is not possible", stderr);
    if (round)
        fprintf(stderr, " in round %zu of the cycle", round + 1);
    if (label != GRAPH_TAU && !is_known(tool->models[0], graph_labels_text(sequences->labels, label)))
        fputs("; the model has no such label", stderr);
    fputs("\n", stderr);
}

static void explain(const struct tool *tool, const struct graph_sequences *sequences, size_t index,
                    const struct graph_replay *replay)
{
    const struct graph_sequence *sequence = &sequences->list.items[index];
    const char *path = tool->request.replay;
    fprintf(stderr, "%s: %s: ", tool->syntax->name, strcmp(path, "-") == 0 ? "standard input" : path);
    if (sequences->list.count > 1)
        fprintf(stderr, "sequence %zu: ", index + 1);

    if (sequence->ending == GRAPH_ENDS_STUCK && replay->matched == sequence->count)
        fprintf(stderr, "there is no deadlock after step %zu\n", replay->matched);
    else
        print_step(tool, sequences, sequence, replay->matched);
    print_offers(replay);
}

static enum graph_status show(struct tool *tool, const struct graph_sequences *sequences, size_t index,
                              const struct graph_replay *replay)
{
    if (sequences->list.count > 1)
        printf("sequence %zu:\n", index + 1);

    /* A program must not take the start of a trace for all of it. */
    if (replay->possible || !(tool->request.output || tool->request.format))
        GRAPH_TRY(simulate_write(tool, &replay->trace));
    if (!replay->possible) {
        tool_clear_progress(tool);
        explain(tool, sequences, index, replay);
        tool->exit_code = TOOL_DOES_NOT_HOLD;
    }
    return GRAPH_OK;
}

/* Every reduction but lumping keeps the sequences of visible labels. */
static enum graph_status admit(const struct tool *tool, const struct graph_sequences *sequences,
                               const struct graph_sequence *sequence)
{
    const struct graph_network *model = tool->models[0];
    bool is_exact = tool->request.exact;
    for (size_t step = sequence->first; step < sequence->first + sequence->count; step++) {
        const char *text = graph_labels_text(sequences->labels, sequences->steps.items[step]);
        if (sequences->steps.items[step] == GRAPH_TAU)
            is_exact = true;
        else if (model->history.hidden && graph_labels_has(model->history.hidden, text) && !is_known(model, text))
            return graph_fail(tool->context, GRAPH_REFUSED, DOUBT "the hiding of \"%.200s\"; " REMEDY, text);
    }

    const char *cause = NULL;
    if (sequence->ending == GRAPH_ENDS_STUCK || model->history.relations & GRAPH_WEIGHTS_LUMPED)
        cause = graph_endings_changed_by(model, true);
    if (!cause && is_exact && model->history.weak)
        cause = "a reduction that did not keep the internal steps; leave them out, and --exact too";
    return cause ? graph_fail(tool->context, GRAPH_REFUSED, DOUBT "%s, or " REMEDY, cause) : GRAPH_OK;
}

static enum graph_status replay_all(struct tool *tool, const struct graph_sequences *sequences)
{
    const struct request *request = &tool->request;
    if (sequences->list.count > 1 && (request->output || request->format))
        return graph_fail(tool->context, GRAPH_BAD_INPUT, "%s has %zu sequences, and -o and --to write one trace",
                          request->replay, sequences->list.count);

    for (size_t i = 0; i < sequences->list.count && !request->as_is; i++)
        GRAPH_TRY(admit(tool, sequences, &sequences->list.items[i]));

    enum graph_status status = GRAPH_OK;
    for (size_t i = 0; i < sequences->list.count && status == GRAPH_OK; i++) {
        struct graph_replay replay = {0};
        GRAPH_TRY(graph_replay(tool->context, tool->models[0], sequences, i, request->exact, &replay));
        status = show(tool, sequences, i, &replay);
        graph_replay_release(&replay);
    }
    return status;
}

enum graph_status simulate_replay(struct tool *tool)
{
    struct graph_sequences sequences = {0};
    GRAPH_TRY(graph_sequences_read(tool->context, tool_announce(tool, tool->request.replay),
                                   &(struct graph_read_options){tool->request.tau}, tool->models[0], &sequences));
    enum graph_status status = replay_all(tool, &sequences);
    graph_sequences_release(&sequences);
    return status;
}
