/* Which labels read back as they are from a text format without escapes: .aut, FSM and SEQ. */
#include "base/text.h"
#include "io/format.h"

static bool occurs(const struct graph_lts *lts, uint32_t label)
{
    for (size_t i = 0; label != GRAPH_NONE && i < lts->transition_count; i++)
        if (graph_lts_label(lts, i) == label)
            return true;
    return false;
}

static bool occurs_visibly(const struct graph_lts *lts, const char *text)
{
    return occurs(lts, graph_labels_find(lts->labels, text, strlen(text)));
}

static enum graph_status check_text(const struct graph_writing *writing, const char *text, size_t length,
                                    const char *format, bool holds_quotes)
{
    if (!holds_quotes && strchr(text, '"'))
        return graph_fail(writing->context, GRAPH_BAD_INPUT,
                          "%s: .%s cannot hold the quote in the label `%.80s`; write .aut",
                          graph_output_name(writing->output), format, text);
    if (length <= GRAPH_MAX_LABEL_LENGTH && graph_is_text(text, length) && !strpbrk(text, "\r\n"))
        return GRAPH_OK;

    size_t shown = 0;
    while (shown < length && shown < 40 && text[shown] >= ' ' && text[shown] <= '~')
        shown++;
    return graph_fail(writing->context, GRAPH_BAD_INPUT,
                      "%s: .%s cannot hold the label \"%.*s...\", which is not one line of UTF-8 text; write .ltz",
                      graph_output_name(writing->output), format, (int)shown, text);
}

/* A reader that is told nothing takes `i` or `tau` for the internal action, and asks if it sees both. */
static enum graph_status check_spelling(const struct graph_writing *writing, const struct graph_lts *lts,
                                        const char *tau)
{
    const char *name = graph_output_name(writing->output);
    bool has_i = occurs_visibly(lts, "i");
    bool has_tau = occurs_visibly(lts, "tau");
    const char *unused = !has_tau ? "tau" : !has_i ? "i" : "LABEL";
    if (occurs_visibly(lts, tau))
        return graph_fail(writing->context, GRAPH_BAD_INPUT,
                          "%s: the visible label `%s` would read back as the internal action; "
                          "spell that another way with --tau=%s, or write .ltz",
                          name, tau, unused);
    if (!has_i && !has_tau)
        return GRAPH_OK;

    const char *visible = has_i ? "i" : "tau";
    bool reader_asks = (has_i && has_tau) || (strcmp(tau, unused) == 0 && occurs(lts, GRAPH_TAU));
    if (!writing->tau_is_chosen && !(writing->tau && reader_asks))
        return graph_fail(writing->context, GRAPH_BAD_INPUT,
                          "%s: the visible label `%s` would read back as the internal action; "
                          "write and read with --tau=%s, or write .ltz",
                          name, visible, unused);
    if (!reader_asks)
        graph_report(writing->context, GRAPH_EVENT_WARNING, "%s: `%s` is a visible label, so read this with --tau=%s",
                     name, visible, tau);
    return GRAPH_OK;
}

enum graph_status graph_check_labels(const struct graph_writing *writing, const char *tau, const char *format,
                                     bool holds_quotes)
{
    const struct graph_lts *lts = graph_network_as_lts(writing->network);
    GRAPH_TRY(check_text(writing, tau, strlen(tau), format, holds_quotes));
    for (uint32_t label = 1; label < lts->label_count; label++)
        GRAPH_TRY(check_text(writing, graph_labels_text(lts->labels, label), graph_labels_length(lts->labels, label),
                             format, holds_quotes));
    return check_spelling(writing, lts, tau);
}
