#include "symbolic/numeral.h"

#include <string.h>

#define DIGITS_PER_GROUP 9
#define GROUP 1000000000U

void graph_add_product(struct graph_numeral sum, struct graph_numeral left, struct graph_numeral right)
{
    for (size_t i = 0; i < left.count; i++) {
        uint64_t carry = 0;
        for (size_t j = 0; i + j < sum.count && (j < right.count || carry); j++) {
            carry += sum.limbs[i + j] + (j < right.count ? (uint64_t)left.limbs[i] * right.limbs[j] : 0);
            sum.limbs[i + j] = (uint32_t)carry;
            carry >>= GRAPH_LIMB_BITS;
        }
    }
}

struct graph_numeral graph_numeral_trim(struct graph_numeral number)
{
    while (number.count > 0 && number.limbs[number.count - 1] == 0)
        number.count--;
    return number;
}

enum graph_status graph_numeral_spell(struct graph_context *context, struct graph_numeral number, char **digits)
{
    size_t room = (number.count + 1) * (DIGITS_PER_GROUP + 1);
    char *text = NULL;
    GRAPH_TRY(GRAPH_NEW(context, text, room + 1));

    char *first = text + room;
    while (number.count > 0) {
        uint64_t rest = 0;
        for (size_t i = number.count; i-- > 0; rest %= GROUP) {
            rest = rest << GRAPH_LIMB_BITS | number.limbs[i];
            number.limbs[i] = (uint32_t)(rest / GROUP);
        }
        number = graph_numeral_trim(number);
        for (int i = 0; i < DIGITS_PER_GROUP && (number.count || rest); i++, rest /= 10)
            *--first = (char)('0' + rest % 10);
    }
    *digits = memmove(text, first, strlen(first) + 1);
    return GRAPH_OK;
}
