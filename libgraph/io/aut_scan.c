/* A line is read from both ends, since its label may hold anything. Lines as programs write them take a short path
 * that reads eight digits at once and finds the label in a cache; whatever it does not accept goes to the general one.
 */
#include "io/aut_scan.h"

#include "graph/text.h"
#include "io/chunks.h"

#include <inttypes.h>
#include <stdio.h>

#define KEY_SIZE (AUT_KEY_WORDS * sizeof(uint64_t))
#define HUGE_NUMBER (UINT64_MAX / 16)
#define END_OF_TRANSMISSION '\4' /* mCRL2 may end an LTS with it */
#define EACH_BYTE 0x0101010101010101U
#define TRANSITION_FORM "expected a transition, (SOURCE, \"LABEL\", TARGET)"
#define HEADER_FORM "expected the header of an .aut file, des (INITIAL, TRANSITIONS, STATES)"
#define PROBABILISTIC "a probability distribution over states is not supported"

struct line {
    uint64_t source;
    uint64_t target;
    const char *spelling;
    size_t length;
};

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == END_OF_TRANSMISSION;
}

static bool is_no_break_space(const char *text)
{
    return text[0] == GRAPH_NO_BREAK_SPACE[0] && text[1] == GRAPH_NO_BREAK_SPACE[1];
}

void graph_aut_trim(const char **start, const char **end)
{
    while (*start < *end && (is_blank(**start) || (*end - *start >= 2 && is_no_break_space(*start))))
        *start += is_blank(**start) ? 1 : 2;
    while (*start < *end && (is_blank((*end)[-1]) || (*end - *start >= 2 && is_no_break_space(*end - 2))))
        *end -= is_blank((*end)[-1]) ? 1 : 2;
}

static void pass_blanks(const char **cursor)
{
    while (is_blank(**cursor) || is_no_break_space(*cursor))
        *cursor += is_blank(**cursor) ? 1 : 2;
}

/* These two pass blanks, which end with the line at the latest, and then what they are named for. */

static bool take(const char **cursor, char byte)
{
    pass_blanks(cursor);
    if (**cursor != byte)
        return false;
    ++*cursor;
    return true;
}

static bool take_number(const char **cursor, uint64_t *number)
{
    pass_blanks(cursor);
    const char *start = *cursor;
    for (*number = 0; **cursor >= '0' && **cursor <= '9'; ++*cursor)
        if (*number < HUGE_NUMBER)
            *number = *number * 10 + (uint64_t)(**cursor - '0');
    return *cursor > start;
}

const char *graph_aut_scan_header(const char *start, const char *end, struct aut_header *header)
{
    size_t length = (size_t)(end - start);
    if (memchr(start, 0, length))
        return "the file is UTF-16 or binary, and an .aut file is UTF-8 text";
    if (memchr(start, '\r', length))
        return "the lines end in a carriage return alone, and need a line feed";
    if (strncmp(start, "des", strlen("des")) != 0)
        return HEADER_FORM;

    const char *cursor = start + strlen("des");
    if (take(&cursor, '(') && take_number(&cursor, &header->initial) && take(&cursor, ',') &&
        take_number(&cursor, &header->transition_count) && take(&cursor, ',') &&
        take_number(&cursor, &header->state_count) && take(&cursor, ')'))
        return cursor == end ? NULL : "the header must stand alone on its line";
    return memchr(start, '/', length) ? PROBABILISTIC : HEADER_FORM;
}

/* Returns NULL, or what is wrong with the trimmed line. */
static const char *split_any(const char *cursor, const char *end, struct line *line)
{
    if (!take(&cursor, '(') || !take_number(&cursor, &line->source) || !take(&cursor, ','))
        return TRANSITION_FORM;
    if (end[-1] != ')')
        return "the transition does not end in `)`; is the file cut short?";

    const char *comma = memrchr(cursor, ',', (size_t)(end - cursor));
    if (!comma)
        return TRANSITION_FORM;
    line->spelling = cursor;
    line->length = (size_t)(comma - cursor);

    cursor = comma + 1;
    if (take_number(&cursor, &line->target) && take(&cursor, ')') && cursor == end)
        return NULL;
    return memchr(comma, '/', (size_t)(end - comma)) ? PROBABILISTIC : TRANSITION_FORM;
}

static inline uint64_t load(const void *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* Of a word whose digits were turned into their values: the top bit of each other byte. */
static inline uint64_t non_digits(uint64_t word)
{
    return (((word & 0x7f * EACH_BYTE) + (0x80 - 10) * EACH_BYTE) | word) & 0x80 * EACH_BYTE;
}

static inline uint64_t join_digits(uint64_t word)
{
    word = (word * (10 << 8 | 1) >> 8) & 0x00ff00ff00ff00ffU;
    word = (word * (100 << 16 | 1) >> 16) & 0x0000ffff0000ffffU;
    return word * ((uint64_t)10000 << 32 | 1) >> 32;
}

/* Accepts `(SOURCE,...,TARGET)` with numbers of up to eight digits, a space before the target, and a carriage return.
 */
static inline bool split_usual(const char *start, const char *newline, struct line *line)
{
    const char *closing = newline - 1;
    if (__builtin_expect(*closing != ')', 0) && (*closing != '\r' || *--closing != ')'))
        return false;

    uint64_t front = load(start + 1) ^ '0' * EACH_BYTE;
    uint64_t back = load(closing - 8) ^ '0' * EACH_BYTE;
    unsigned front_digits = non_digits(front) ? (unsigned)__builtin_ctzll(non_digits(front)) / 8 : 8;
    unsigned back_digits = non_digits(back) ? (unsigned)__builtin_clzll(non_digits(back)) / 8 : 8;
    const char *first_comma = start + 1 + front_digits;
    const char *last_comma = closing - 1 - back_digits;
    last_comma -= *last_comma == ' ';
    if (*start != '(' || !front_digits || !back_digits || *first_comma != ',' || *last_comma != ',' ||
        last_comma <= first_comma)
        return false;

    line->source = join_digits(front << (64 - 8 * front_digits));
    line->target = join_digits(back & UINT64_MAX << (64 - 8 * back_digits));
    line->spelling = first_comma + 1;
    line->length = (size_t)(last_comma - line->spelling);
    return true;
}

/* GRAPH_NONE if the spelling is not known. */
static uint32_t find_known(const struct aut_spellings *known, const char *spelling, size_t length)
{
    uint32_t number = graph_interner_find(&known->texts, spelling, length);
    return number == GRAPH_NONE ? GRAPH_NONE : known->labels.items[number];
}

static inline uint32_t find_cached(const struct aut_spellings *known, struct aut_cache *cache, const struct line *line)
{
    static const uint64_t masks[2 * AUT_KEY_WORDS] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    if (line->length >= KEY_SIZE)
        return find_known(known, line->spelling, line->length);

    const char *mask = (const char *)masks + KEY_SIZE - 1 - line->length;
    uint64_t a = load(line->spelling) & load(mask);
    uint64_t b = load(line->spelling + 8) & load(mask + 8);
    uint64_t c = load(line->spelling + 16) & load(mask + 16);
    uint64_t d = load(line->spelling + 24) & load(mask + 24);
    size_t slot = (a * 0x9e3779b97f4a7c15U + b * 0xd1342543de82ef95U + (c + 3 * d) * 0xbf58476d1ce4e5b9U) >>
                  (64 - AUT_CACHE_BITS);

    uint64_t *key = cache->keys[slot];
    if (((key[0] ^ a) | (key[1] ^ b) | (key[2] ^ c) | (key[3] ^ d)) == 0)
        return cache->labels[slot];

    uint32_t label = find_known(known, line->spelling, line->length);
    if (label != GRAPH_NONE) {
        memcpy(key, (uint64_t[]){a, b, c, d}, KEY_SIZE);
        cache->labels[slot] = label;
    }
    return label;
}

/* Takes usual lines with known labels while there is room, and returns the first line that it did not take. */
static const char *scan_usual(struct aut_scan *scan, const char *start, const char *end)
{
    struct graph_transition *first = scan->transitions.items + scan->transitions.count;
    struct graph_transition *limit = scan->transitions.items + scan->transitions.capacity;
    struct graph_transition *next = first;
    uint64_t state_count = scan->state_count;
    uint64_t previous = scan->transitions.count ? next[-1].source : 0;
    uint64_t descents = 0;

    while (start < end && next < limit) {
        const char *newline = memchr(start, '\n', (size_t)(end - start));
        struct line line;
        if (!split_usual(start, newline, &line) || line.source >= state_count || line.target >= state_count)
            break;
        uint32_t label = find_cached(scan->known, scan->cache, &line);
        if (label == GRAPH_NONE)
            break;

        *next++ = (struct graph_transition){(uint32_t)line.source, label, (uint32_t)line.target};
        descents |= line.source - previous;
        previous = line.source;
        start = newline + 1;
    }

    scan->ordered &= !(descents >> 63);
    scan->transitions.count += (size_t)(next - first);
    scan->line_count += (uint32_t)(next - first);
    return start;
}

static enum graph_status add(struct aut_scan *scan, const struct line *line)
{
    uint32_t label = find_known(scan->known, line->spelling, line->length);
    if (label == GRAPH_NONE) {
        GRAPH_TRY(graph_intern(scan->context, &scan->fresh, line->spelling, line->length, &label));
        if (label == scan->fresh_lines.count)
            GRAPH_TRY(GRAPH_PUSH(scan->context, scan->fresh_lines, scan->line_count));
        label |= AUT_FRESH;
    }

    size_t count = scan->transitions.count;
    scan->ordered &= count == 0 || scan->transitions.items[count - 1].source <= line->source;
    return GRAPH_PUSH(scan->context, scan->transitions,
                      (struct graph_transition){(uint32_t)line->source, label, (uint32_t)line->target});
}

static enum graph_status scan_any(struct aut_scan *scan, const char *start, const char *end)
{
    scan->line_count++;
    if ((size_t)(end - start) > GRAPH_MAX_LINE) {
        (void)snprintf(scan->fault, sizeof scan->fault, "the line is longer than the limit of %zu bytes",
                       GRAPH_MAX_LINE);
        return GRAPH_OK;
    }
    graph_aut_trim(&start, &end);
    if (start == end)
        return GRAPH_OK;

    struct line line = {0};
    const char *fault = split_any(start, end, &line);
    uint64_t state = line.source > line.target ? line.source : line.target;
    if (fault || state >= HUGE_NUMBER)
        (void)snprintf(scan->fault, sizeof scan->fault, "%s", fault ? fault : "a state's number is far too large");
    else if (state >= scan->state_count)
        (void)snprintf(scan->fault, sizeof scan->fault,
                       "state %" PRIu64 " is past the %" PRIu32 " that the header declares, which count from 0", state,
                       scan->state_count);
    else
        return add(scan, &line);
    return GRAPH_OK;
}

enum graph_status graph_aut_scan(struct aut_scan *scan, const char *start, const char *end)
{
    enum {
        USUAL_LINE = 16
    };
    graph_interner_release(&scan->fresh);
    scan->transitions.count = 0;
    scan->fresh_lines.count = 0;
    scan->line_count = 0;
    scan->ordered = true;
    GRAPH_TRY(GRAPH_RESERVE(scan->context, scan->transitions, (size_t)(end - start) / USUAL_LINE + 1));

    while (!scan->fault[0] && (start = scan_usual(scan, start, end)) < end) {
        const char *newline = memchr(start, '\n', (size_t)(end - start));
        GRAPH_TRY(scan_any(scan, start, newline));
        start = newline + 1;
    }
    return GRAPH_OK;
}
