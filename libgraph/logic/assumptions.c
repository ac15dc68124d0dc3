/* The fairness assumptions of an LTL formula: `assuming weak send, strong each receive`. */
#include "logic/alphabet.h"
#include "logic/parse.h"

#define MAX_ASSUMPTIONS 1000

/* The index of a term among the formula's actions. */
static uint32_t make_action(struct graph_maker *maker, uint32_t term)
{
    uint32_t node = graph_make_step(maker, NODE_ACTION, term, NODE_TRUE);
    return maker->formula->nodes.items[node].action;
}

static enum graph_status assume(const struct graph_scanner *entry, struct graph_maker *maker, uint32_t term,
                                bool strong)
{
    struct graph_formula *formula = maker->formula;
    uint32_t action = make_action(maker, term);
    GRAPH_TRY(maker->status);
    for (size_t i = 0; i < formula->fairness.count; i++) {
        if (formula->fairness.items[i].action == action) {
            formula->fairness.items[i].strong |= strong;
            return GRAPH_OK;
        }
    }

    if (formula->fairness.count == MAX_ASSUMPTIONS)
        return graph_fail_at(entry, GRAPH_TOO_LARGE, entry->token.start,
                             "a formula has at most %d fairness assumptions", MAX_ASSUMPTIONS);
    return GRAPH_PUSH(maker->context, formula->fairness, ((struct graph_fairness){action, strong}));
}

enum graph_status graph_find_labels(struct graph_maker *maker, uint32_t term, const struct graph_labels *labels,
                                    struct graph_numbers *found)
{
    uint32_t action = make_action(maker, term);
    GRAPH_TRY(maker->status);

    struct graph_alphabet alphabet;
    enum graph_status status = graph_alphabet_init(maker->context, maker->formula, labels, &alphabet);
    for (uint32_t label = 0; status == GRAPH_OK && label < graph_labels_count(labels); label++)
        if (graph_satisfies(&alphabet, alphabet.letters[label], action))
            status = GRAPH_PUSH(maker->context, *found, label);
    graph_alphabet_release(&alphabet);
    return status;
}

static enum graph_status assume_each(const struct graph_scanner *entry, const struct graph_labels *labels,
                                     struct graph_maker *maker, uint32_t term, bool strong)
{
    struct graph_numbers found = {0};
    enum graph_status status = graph_find_labels(maker, term, labels, &found);
    for (size_t i = 0; status == GRAPH_OK && i < found.count; i++) {
        uint32_t label = found.items[i];
        uint32_t atom = label == GRAPH_TAU ? graph_make_term(maker, TERM_TAU, 0, 0)
                                           : graph_make_atom(maker, TERM_LABEL, graph_labels_text(labels, label),
                                                             graph_labels_length(labels, label));
        status = assume(entry, maker, atom, strong);
    }
    graph_free(found.items);

    if (status != GRAPH_OK || found.count > 0)
        return status;
    return graph_fail_at(entry, GRAPH_BAD_INPUT, entry->token.start,
                         "no label of the model matches this, so nothing would be assumed");
}

static enum graph_status read_entry(struct graph_scanner *scanner, struct graph_setting *setting,
                                    struct graph_maker *maker)
{
    bool strong = graph_scanner_at(scanner, "strong");
    if (!strong && !graph_scanner_at(scanner, "weak"))
        return graph_fail_expected(scanner, "`weak` or `strong`");
    graph_scan(scanner);
    bool each = graph_scanner_at(scanner, "each");
    if (each)
        graph_scan(scanner);

    const struct graph_scanner entry = *scanner;
    uint32_t term = graph_parse_action(scanner, maker);
    if (each && setting->labels)
        return assume_each(&entry, setting->labels, maker, term, strong);
    setting->lacks_labels |= each;
    return assume(&entry, maker, term, strong);
}

void graph_parse_fairness(struct graph_scanner *scanner, struct graph_setting *setting, struct graph_maker *maker)
{
    for (bool more = true; more && maker->status == GRAPH_OK; more = *scanner->token.start == ',') {
        graph_scan(scanner);
        maker->status = read_entry(scanner, setting, maker);
    }
}

enum graph_status graph_refuse_fairness(const struct graph_scanner *scanner, const struct graph_setting *setting,
                                        const char *start)
{
    if (setting->assumes)
        graph_point_at(scanner, start, "this is not LTL, so the fairness that the file assumes cannot apply to it");
    else
        graph_point_at(scanner, scanner->token.start, "fairness can be assumed only for LTL, and this formula is not");
    return GRAPH_BAD_INPUT;
}
