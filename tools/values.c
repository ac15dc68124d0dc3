#include "values.h"

#include "graph/context.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

bool value_parse_choice(const char *text, const char *const *choices, unsigned *choice)
{
    for (unsigned i = 0; choices[i]; i++) {
        if (strcmp(text, choices[i]) == 0) {
            *choice = i;
            return true;
        }
    }
    return false;
}

bool value_parse_threads(const char *text, unsigned *threads)
{
    unsigned long number = strtoul(text, NULL, 10);
    *threads = (unsigned)number;
    return !text[strspn(text, DIGITS)] && number >= 1 && number <= GRAPH_MAX_THREADS;
}

bool value_parse_shard(const char *text, struct shard *shard)
{
    const char *slash = text + strspn(text, DIGITS);
    if (*slash != '/' || slash[1 + strspn(slash + 1, DIGITS)])
        return false;

    unsigned long number = strtoul(text, NULL, 10);
    unsigned long count = strtoul(slash + 1, NULL, 10);
    *shard = (struct shard){(uint32_t)number, (uint32_t)count};
    return number >= 1 && number <= count && count <= MOST_SHARDS;
}

/* What follows a plain decimal number above 0, or NULL if there is none. */
static const char *parse_positive(const char *text, double *number)
{
    char *rest = NULL;
    *number = strtod(text, &rest);
    return *number > 0 && rest == text + strspn(text, DIGITS ".") ? rest : NULL;
}

bool value_parse_seconds(const char *text, double *seconds)
{
    const char *rest = parse_positive(text, seconds);
    return rest && !*rest;
}

bool value_parse_size(const char *text, size_t *size)
{
    static const char units[] = "KMGT";
    double bytes = 0;
    const char *rest = parse_positive(text, &bytes);
    if (!rest)
        return false;

    const char *unit = *rest ? strchr(units, toupper((unsigned char)*rest)) : NULL;
    if (unit) {
        bytes *= (double)(UINT64_C(1024) << 10 * (unit - units));
        rest += strcasecmp(rest + 1, "iB") == 0 ? 2 : 1;
    }

    if ((*rest && strcasecmp(rest, "B") != 0) || bytes < 1 || bytes >= (double)SIZE_MAX)
        return false;
    *size = (size_t)bytes;
    return true;
}

bool value_is_parameter(const char *text)
{
    return strspn(text, LETTERS) > 0 && text[strspn(text, LETTERS DIGITS "-")] == '=';
}
