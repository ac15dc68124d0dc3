#include "audit/findings.h"

#include "base/intern.h"

#include <stdio.h>

#define NAME_SIZE 400

struct name {
    char text[NAME_SIZE];
};

struct lister {
    struct graph_findings *findings;
    struct graph_context *context;
    uint32_t component;
    struct graph_terms *terms;
    bool abstract;
    uint8_t *modes; /* enum mode_flag */
    struct graph_interner seen;
};

enum mode_flag {
    MODE_REACHED = 1,
    MODE_LEFT = 2,
    MODE_TRAPS = 4,
};

/* A bare state goes by its number, and by its variables as far as there is room. */
static struct name mode_name(const struct graph_terms *terms, uint32_t mode)
{
    struct name name;
    if (terms->source) {
        (void)snprintf(name.text, sizeof name.text, "%s", terms->source->modes.items[mode].name);
        return name;
    }

    size_t length = (size_t)snprintf(name.text, sizeof name.text, "%u", mode);
    struct graph_changes values = {.valuation = terms->lts->valuation, .source = GRAPH_NONE, .target = mode};
    bool any = false;
    for (; graph_changes_next(&values) && length + strlen(values.name) + strlen(values.text) < NAME_SIZE / 4;
         any = true)
        length += (size_t)sprintf(name.text + length, "%s%s=%s", any ? ", " : " {", values.name, values.text);
    if (any)
        (void)sprintf(name.text + length, "}");
    return name;
}

static char *mode_place(const struct graph_terms *terms, uint32_t mode)
{
    return terms->source ? terms->source->modes.items[mode].place : NULL;
}

/* Takes the subject and the text over; it fails if the text is NULL. `index` may be NULL. */
static enum graph_status add(struct lister *lister, struct graph_fault fault, uint32_t anchor, uint32_t *index)
{
    struct graph_findings *findings = lister->findings;
    size_t count = findings->audit->faults.count;
    fault.component = lister->component;
    fault.possible = lister->abstract && fault.kind <= GRAPH_CONFLICT;

    bool whole = fault.text && (fault.subject || fault.component == GRAPH_NONE);
    enum graph_status status = whole ? graph_audit_add(lister->context, findings->audit, &fault) : GRAPH_OUT_OF_MEMORY;
    graph_free(fault.subject);
    graph_free(fault.text);
    GRAPH_TRY(status);
    if (index)
        *index = (uint32_t)count;
    return GRAPH_PUSH(lister->context, findings->anchors, anchor);
}

static enum graph_status add_about_mode(struct lister *lister, enum graph_fault_kind kind, uint32_t mode,
                                        const char *predicate)
{
    struct name name = mode_name(lister->terms, mode);
    struct graph_fault fault = {.kind = kind,
                                .subject = graph_format(lister->context, "%s", name.text),
                                .place = mode_place(lister->terms, mode),
                                .text = graph_format(lister->context, "state %s %s", name.text, predicate)};
    return add(lister, fault, mode, &lister->terms->of_mode[mode]);
}

static enum graph_status list_modes(struct lister *lister)
{
    const struct graph_terms *terms = lister->terms;
    const struct graph_lts *lts = terms->lts;
    for (uint32_t state = 0; state < lts->state_count; state++) {
        uint32_t mode = graph_mode_of(terms, state);
        lister->modes[mode] |= graph_bit(terms->reached, state) ? MODE_REACHED : 0;
        for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++)
            if (graph_bit(terms->facts->taken, i) && graph_mode_of(terms, lts->targets[i]) != mode)
                lister->modes[mode] |= MODE_LEFT;
    }

    for (uint32_t mode = 0; mode < terms->mode_count; mode++) {
        bool final = terms->source && terms->source->modes.items[mode].final;
        if (!(lister->modes[mode] & MODE_REACHED))
            GRAPH_TRY(add_about_mode(lister, GRAPH_UNREACHABLE_STATE, mode, "is never reached"));
        else if (!(lister->modes[mode] & MODE_LEFT) && !final && terms->mode_count > 1)
            GRAPH_TRY(add_about_mode(lister, GRAPH_STATE_DEADLOCK, mode, "is never left once it is entered"));
    }
    return GRAPH_OK;
}

/* It names the mode of the first state that is a trap, and counts the others. */
static enum graph_status list_trap(struct lister *lister)
{
    struct graph_terms *terms = lister->terms;
    uint32_t first = GRAPH_NONE;
    uint32_t count = 0;
    for (uint32_t state = terms->lts->state_count; state-- > 0;) {
        if (!graph_bit(terms->facts->trapped, state))
            continue;
        first = state;
        count += !(lister->modes[graph_mode_of(terms, state)] & MODE_TRAPS);
        lister->modes[graph_mode_of(terms, state)] |= MODE_TRAPS;
    }
    if (count == 0)
        return GRAPH_OK;

    struct name name = mode_name(terms, graph_mode_of(terms, first));
    struct graph_fault fault = {.kind = GRAPH_LOCAL_DEADLOCK,
                                .subject = graph_format(lister->context, "%s", name.text),
                                .place = mode_place(terms, graph_mode_of(terms, first))};
    fault.text = count == 1 ? graph_format(lister->context, "it can stop for ever in state %s", name.text)
                            : graph_format(lister->context, "it can stop for ever in state %s, and in %u more",
                                           name.text, count - 1);
    return add(lister, fault, first, &terms->of_trap);
}

static enum graph_status list_transitions(struct lister *lister)
{
    const struct graph_terms *terms = lister->terms;
    const struct graph_lts *lts = terms->lts;
    for (uint32_t state = 0; state < lts->state_count; state++) {
        for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++) {
            if (graph_bit(terms->facts->taken, i))
                continue;
            char *subject = graph_format(lister->context, "%s --%s--> %s", mode_name(terms, state).text,
                                         graph_labels_text(lts->labels, graph_lts_label(lts, i)),
                                         mode_name(terms, lts->targets[i]).text);
            char *text = subject ? graph_format(lister->context, "transition %s is never taken", subject) : NULL;
            GRAPH_TRY(add(lister, (struct graph_fault){GRAPH_UNUSED_TRANSITION, .subject = subject, .text = text}, i,
                          &terms->of_passage[i]));
        }
    }
    return GRAPH_OK;
}

static char *passage_name(const struct lister *lister, const struct graph_passage *passage)
{
    const char *noun = passage->kind == GRAPH_COMMAND ? "a command" : "an assignment";
    if (passage->name)
        return graph_format(lister->context, "%s", passage->name);
    if (passage->mode == GRAPH_NONE || lister->terms->mode_count == 1)
        return graph_format(lister->context, "%s", noun);
    return graph_format(lister->context, "%s of state %s", noun, mode_name(lister->terms, passage->mode).text);
}

static enum graph_status list_passages(struct lister *lister)
{
    static const enum graph_fault_kind kinds[] = {[GRAPH_COMMAND] = GRAPH_UNUSED_TRANSITION,
                                                  [GRAPH_ASSIGNMENT] = GRAPH_UNUSED_ASSIGNMENT,
                                                  [GRAPH_VARIABLE] = GRAPH_UNUSED_VARIABLE};
    static const char *const nouns[] = {
        [GRAPH_COMMAND] = "command ", [GRAPH_ASSIGNMENT] = "assignment ", [GRAPH_VARIABLE] = "variable "};
    struct graph_terms *terms = lister->terms;
    for (size_t use = 0; use < terms->uses.count; use++)
        if (graph_bit(terms->facts->taken, graph_pair_high(terms->uses.items[use])))
            terms->of_passage[graph_pair_low(terms->uses.items[use])] = 0;

    for (uint32_t number = 0; number < terms->passage_count; number++) {
        const struct graph_passage *passage = graph_passage(terms, number);
        bool used = terms->of_passage[number] == 0 || passage->passive;
        terms->of_passage[number] = GRAPH_NONE;
        if (used)
            continue;

        struct graph_fault fault = {kinds[passage->kind], .subject = passage_name(lister, passage),
                                    .place = passage->place};
        if (fault.subject)
            fault.text =
                graph_format(lister->context, "%s%s %s", passage->name ? nouns[passage->kind] : "", fault.subject,
                             passage->kind == GRAPH_VARIABLE ? "is read by no step" : "never runs");
        GRAPH_TRY(add(lister, fault, number, &terms->of_passage[number]));
    }
    return GRAPH_OK;
}

/* What the transitions of a label are like, or with a source those of a gate. */
struct gate {
    bool moves;
    bool fires;
    uint32_t finding; /* plus one */
};

/* With a source, a gate that only passive transitions have is no finding, nor is an internal step with a guard.
 * `numbers` is by label. */
static enum graph_status judge_labels(struct lister *lister, struct gate *gates, uint32_t *numbers)
{
    const struct graph_terms *terms = lister->terms;
    const struct graph_lts *lts = terms->lts;
    graph_interner_clear(&lister->seen);
    for (uint32_t label = 1; label < lts->label_count; label++) {
        const char *text = graph_labels_text(lts->labels, label);
        size_t length = terms->source ? graph_label_gate_length(text) : graph_labels_length(lts->labels, label);
        GRAPH_TRY(graph_intern(lister->context, &lister->seen, text, length, &numbers[label]));
    }
    for (uint32_t i = 0; i < lts->transition_count; i++) {
        struct gate *gate = &gates[numbers[graph_lts_label(lts, i)]];
        gate->moves |= graph_lts_label(lts, i) != GRAPH_TAU && !graph_is_passive(terms->facts, i);
        gate->fires |= graph_lts_label(lts, i) != GRAPH_TAU && graph_bit(terms->facts->taken, i);
    }

    for (uint32_t label = 1; label < lts->label_count; label++) {
        struct gate *gate = &gates[numbers[label]];
        const char *name = graph_interner_key(&lister->seen, numbers[label]);
        terms->of_label[label] = gate->finding - 1;
        if (gate->fires || gate->finding || (terms->source && (!gate->moves || strcmp(name, "tau") == 0)))
            continue;

        struct graph_fault fault = {
            GRAPH_UNUSED_LABEL, .subject = graph_format(lister->context, "%s", name),
            .text = graph_format(lister->context, "%s %s never fires", terms->source ? "gate" : "label", name)};
        GRAPH_TRY(add(lister, fault, label, &terms->of_label[label]));
        gate->finding = terms->of_label[label] + 1;
    }
    return GRAPH_OK;
}

static enum graph_status list_labels(struct lister *lister)
{
    struct gate *gates = NULL;
    uint32_t *numbers = NULL;
    GRAPH_TRY(GRAPH_NEW(lister->context, gates, lister->terms->lts->label_count));
    enum graph_status status = GRAPH_NEW(lister->context, numbers, lister->terms->lts->label_count);
    if (status == GRAPH_OK)
        status = judge_labels(lister, gates, numbers);
    graph_free(gates);
    graph_free(numbers);
    return status;
}

static enum graph_status add_conflict(struct lister *lister, uint32_t state, uint32_t transition,
                                      const uint32_t commands[2])
{
    const struct graph_terms *terms = lister->terms;
    uint32_t known = graph_interner_count(&lister->seen);
    uint32_t number = known;
    if (terms->source)
        GRAPH_TRY(graph_intern(lister->context, &lister->seen, commands, 2 * sizeof *commands, &number));
    if (number < known)
        return GRAPH_OK;

    struct name name = mode_name(terms, graph_mode_of(terms, state));
    const char *label = graph_labels_text(terms->lts->labels, graph_lts_label(terms->lts, transition));
    const char *rival = graph_passage(terms, commands[1])->place;
    struct graph_fault fault = {
        .kind = GRAPH_CONFLICT,
        .subject = graph_format(lister->context, "%s in %s", label, name.text),
        .place = graph_passage(terms, commands[0])->place,
        .text = graph_format(lister->context, "in state %s, %s%s answer %s with different effects", name.text,
                             rival ? "this command and that at " : "two transitions", rival ? rival : "", label),
        .harmless = !terms->source,
    };
    return add(lister, fault, transition, NULL);
}

/* Among the taken transitions with one label, there is a conflict exactly if they have two targets and two commands. */
static enum graph_status judge_choice(struct lister *lister, uint32_t state, uint32_t first, uint32_t end)
{
    const struct graph_terms *terms = lister->terms;
    uint32_t commands[2] = {GRAPH_NONE, GRAPH_NONE};
    uint32_t transitions[2] = {GRAPH_NONE, GRAPH_NONE};
    for (uint32_t i = first; i < end; i++) {
        for (uint32_t use = graph_first_use(terms, i); use < graph_first_use(terms, i + 1); use++) {
            uint32_t command = graph_passage_of(terms, use);
            const struct graph_passage *passage = graph_passage(terms, command);
            if (!graph_bit(terms->facts->taken, i) || passage->kind != GRAPH_COMMAND || passage->intended ||
                passage->passive)
                continue;

            transitions[transitions[0] != GRAPH_NONE && transitions[0] != i] = i;
            if (command < commands[0]) {
                commands[1] = commands[0];
                commands[0] = command;
            } else if (command > commands[0] && command < commands[1]) {
                commands[1] = command;
            }
        }
    }
    bool conflicts = commands[1] != GRAPH_NONE && transitions[1] != GRAPH_NONE;
    return conflicts ? add_conflict(lister, state, transitions[0], commands) : GRAPH_OK;
}

static enum graph_status list_conflicts(struct lister *lister)
{
    const struct graph_lts *lts = lister->terms->lts;
    graph_interner_clear(&lister->seen);
    for (uint32_t state = 0; state < lts->state_count; state++) {
        for (uint32_t first = lts->offsets[state], end = first; first < lts->offsets[state + 1]; first = end) {
            while (end < lts->offsets[state + 1] && graph_lts_label(lts, end) == graph_lts_label(lts, first))
                end++;
            if (end - first > 1 && graph_lts_label(lts, first) != GRAPH_TAU)
                GRAPH_TRY(judge_choice(lister, state, first, end));
        }
    }
    return GRAPH_OK;
}

static enum graph_status leave_open(struct lister *lister, const char *question)
{
    const struct graph_network *network = lister->findings->facts->network;
    struct graph_audit *audit = lister->findings->audit;
    const char *name = lister->component == GRAPH_NONE ? NULL : network->components.items[lister->component].name;
    GRAPH_TRY(GRAPH_RESERVE(lister->context, audit->open, audit->open.count + 1));
    char *line = graph_format(lister->context, "%s%s%s", name ? name : "", name ? ": " : "", question);
    audit->open.items[audit->open.count] = line;
    audit->open.count += line != NULL;
    return line ? GRAPH_OK : GRAPH_OUT_OF_MEMORY;
}

static enum graph_status list_component(struct lister *lister)
{
    lister->terms = &lister->findings->terms[lister->component];
    GRAPH_TRY(graph_terms_init(lister->context, lister->findings->facts, lister->component, lister->terms));
    if (lister->terms->source && lister->terms->source->library)
        return GRAPH_OK;
    graph_free(lister->modes);
    GRAPH_TRY(GRAPH_NEW(lister->context, lister->modes, lister->terms->mode_count));
    GRAPH_TRY(list_trap(lister));
    GRAPH_TRY(list_conflicts(lister));
    if (!lister->terms->facts->trapped_complete)
        GRAPH_TRY(leave_open(lister, "where it can stop for ever"));
    if (!lister->terms->facts->taken_complete)
        return leave_open(lister, "which of its parts are dead");

    GRAPH_TRY(list_modes(lister));
    GRAPH_TRY(lister->terms->source ? list_passages(lister) : list_transitions(lister));
    return list_labels(lister);
}

static enum graph_status list_of_system(struct lister *lister, enum graph_fault_kind kind, enum graph_verdict verdict,
                                        const char *text)
{
    if (verdict == GRAPH_TRUE)
        return add(lister, (struct graph_fault){kind, .text = graph_format(lister->context, "%s", text)}, 0, NULL);

    char question[NAME_SIZE];
    (void)snprintf(question, sizeof question, "whether %s", text);
    return verdict == GRAPH_UNKNOWN ? leave_open(lister, question) : GRAPH_OK;
}

static enum graph_status list_all(struct lister *lister)
{
    const struct graph_facts *facts = lister->findings->facts;
    size_t count = facts->network->components.count;
    GRAPH_TRY(GRAPH_NEW(lister->context, lister->findings->terms, count));
    for (size_t i = 0; i < count; i++) {
        const struct graph_source *source = facts->network->components.items[i].lts->source;
        lister->abstract |= source && source->abstract;
    }

    GRAPH_TRY(list_of_system(lister, GRAPH_DEADLOCK, facts->deadlock, "the whole system can stop"));
    GRAPH_TRY(list_of_system(lister, GRAPH_LIVELOCK, facts->livelock, "the system can run on hidden steps for ever"));
    if (lister->abstract)
        GRAPH_TRY(leave_open(lister, "the deadlocks, conflicts and dead parts that the abstraction hides"));
    for (lister->component = 0; lister->component < count; lister->component++)
        GRAPH_TRY(list_component(lister));
    return GRAPH_OK;
}

enum graph_status graph_list_findings(struct graph_findings *findings)
{
    struct lister lister = {findings, findings->context, .component = GRAPH_NONE};
    enum graph_status status = list_all(&lister);
    graph_free(lister.modes);
    graph_interner_release(&lister.seen);
    return status;
}

void graph_findings_release(struct graph_findings *findings)
{
    for (size_t i = 0; findings->terms && i < findings->facts->network->components.count; i++)
        graph_terms_release(&findings->terms[i]);
    graph_free(findings->terms);
    graph_free(findings->anchors.items);
}
