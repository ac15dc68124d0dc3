#include "search/observer.h"

#include "search/observer_fixpoints.h"

enum graph_status graph_observer_init(struct graph_context *context, const struct graph_property *property,
                                      const struct graph_labels *labels, bool interruptible, uint64_t work,
                                      struct graph_observer *observer)
{
    *observer = (struct graph_observer){.context = context, .formula = property->formula};
    GRAPH_TRY(graph_alphabet_init(context, property->formula, labels, &observer->alphabet));
    if (observer->alphabet.count > GRAPH_MAX_LETTERS) {
        observer->obstacle = "the formula tells too many actions apart";
        return GRAPH_OK;
    }
    if (property->logic != GRAPH_LOGIC_LTL)
        return graph_branching_init(observer);

    observer->can_idle = property->traces == GRAPH_TRACES_MAXIMAL;
    return graph_linear_init(observer, interruptible, work);
}

void graph_observer_release(struct graph_observer *observer)
{
    graph_linear_free(observer->linear);
    graph_branching_free(observer->branching);
    graph_free(observer->traits.items);
    graph_alphabet_release(&observer->alphabet);
}

enum graph_status graph_observe(struct graph_observer *observer, uint32_t phase, uint64_t offered,
                                const struct graph_oracle *oracle, struct graph_menu *menu)
{
    menu->options.count = 0;
    menu->wins = graph_phase_is(observer, phase, TRAIT_SETTLED);
    menu->leans = false;
    if (menu->wins)
        return GRAPH_OK;
    return observer->linear ? graph_linear_observe(observer, phase, offered, menu)
                            : graph_branching_observe(observer, phase, offered, oracle, menu);
}

void graph_menu_release(struct graph_menu *menu)
{
    graph_free(menu->options.items);
    graph_free(menu->stamps);
}

uint64_t graph_observer_letters(const struct graph_observer *observer, uint32_t action)
{
    uint64_t letters = 0;
    for (uint32_t letter = 0; letter < observer->alphabet.count; letter++)
        letters |= (uint64_t)graph_satisfies(&observer->alphabet, letter, action) << letter;
    return letters;
}

enum graph_status graph_menu_add(struct graph_context *context, struct graph_menu *menu, uint32_t phase,
                                 struct graph_option option)
{
    for (size_t i = 0; i < menu->options.count; i++) {
        struct graph_option *other = &menu->options.items[i];
        if (other->phase == option.phase && other->leans == option.leans) {
            other->letters |= option.letters;
            return GRAPH_OK;
        }
    }

    GRAPH_TRY(GRAPH_PUSH(context, menu->options, option));
    struct graph_option *place = &menu->options.items[menu->options.count - 1];
    for (; option.phase != phase && place > menu->options.items && place[-1].phase == phase; place--)
        place[0] = place[-1];
    *place = option;
    return GRAPH_OK;
}
