#include "lts/weight.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"
#define KEYWORD_LENGTH 4
#define MOST_EXPONENT 1000
#define MOST_ZEROS 20 /* a number that needs more is printed with an exponent */

struct graph_weighted graph_label_weight(const char *label)
{
    const char *semicolon = strrchr(label, ';');
    const char *word = semicolon ? semicolon + 1 + strspn(semicolon + 1, BLANKS) : label;
    bool rate = strncmp(word, "rate", KEYWORD_LENGTH) == 0;
    if (!rate && strncmp(word, "prob", KEYWORD_LENGTH) != 0)
        return (struct graph_weighted){0};

    const char *number = word + KEYWORD_LENGTH + strspn(word + KEYWORD_LENGTH, BLANKS);
    if (number == word + KEYWORD_LENGTH || !*number || !strchr("0123456789.+-", *number))
        return (struct graph_weighted){0};

    size_t length = semicolon ? (size_t)(semicolon - label) : 0;
    while (length > 0 && strchr(BLANKS, label[length - 1]))
        length--;
    return (struct graph_weighted){rate ? GRAPH_RATE : GRAPH_PROBABILITY, length, number};
}

bool graph_labels_have_weights(const struct graph_labels *labels)
{
    for (uint32_t label = 1; labels && label < graph_labels_count(labels); label++)
        if (graph_label_weight(graph_labels_text(labels, label)).kind != GRAPH_NO_WEIGHT)
            return true;
    return false;
}

bool graph_decimal_rescale(struct graph_decimal *decimal, int exponent)
{
    for (; decimal->exponent > exponent; decimal->exponent--)
        if (__builtin_mul_overflow(decimal->units, 10, &decimal->units))
            return false;
    return true;
}

bool graph_decimal_parse(const char *text, struct graph_decimal *decimal)
{
    *decimal = (struct graph_decimal){0};
    text += *text == '+';
    size_t whole = strspn(text, GRAPH_DIGITS);
    size_t fraction = text[whole] == '.' ? strspn(text + whole + 1, GRAPH_DIGITS) : 0;

    /* Zeros wait in the exponent until another digit follows them. */
    for (size_t i = 0; i < whole + fraction; i++) {
        int digit = text[i + (i >= whole)] - '0';
        decimal->exponent++;
        if (digit &&
            (!graph_decimal_rescale(decimal, 0) || __builtin_add_overflow(decimal->units, digit, &decimal->units)))
            return false;
    }

    const char *rest = text + whole + (text[whole] == '.') + fraction;
    long exponent = 0;
    if ((*rest == 'e' || *rest == 'E') && rest[1] && strchr("0123456789+-", rest[1])) {
        char *end = NULL;
        exponent = strtol(rest + 1, &end, 10);
        rest = end == rest + 1 ? rest : end;
    }
    if (whole + fraction == 0 || rest[strspn(rest, BLANKS)] || exponent > MOST_EXPONENT || exponent < -MOST_EXPONENT)
        return false;
    decimal->exponent += (int)exponent - (int)fraction;
    return true;
}

void graph_decimal_print(struct graph_decimal decimal, char text[static GRAPH_DECIMAL_SIZE])
{
    static const char zeros[MOST_ZEROS + 1] = "00000000000000000000";
    decimal.exponent = decimal.units ? decimal.exponent : 0;
    for (; decimal.units && decimal.units % 10 == 0; decimal.exponent++)
        decimal.units /= 10;

    char buffer[48] = {0};
    char *digits = buffer + sizeof buffer - 1;
    int count = 0;
    for (graph_units rest = decimal.units; count == 0 || rest; rest /= 10, count++)
        *--digits = (char)('0' + (int)(rest % 10));

    int point = count + decimal.exponent;
    if (decimal.exponent > MOST_ZEROS || point < -MOST_ZEROS)
        (void)snprintf(text, GRAPH_DECIMAL_SIZE, "%se%d", digits, decimal.exponent);
    else if (decimal.exponent >= 0)
        (void)snprintf(text, GRAPH_DECIMAL_SIZE, "%s%.*s", digits, decimal.exponent, zeros);
    else if (point > 0)
        (void)snprintf(text, GRAPH_DECIMAL_SIZE, "%.*s.%s", point, digits, digits + point);
    else
        (void)snprintf(text, GRAPH_DECIMAL_SIZE, "0.%.*s%s", -point, zeros, digits);
}
