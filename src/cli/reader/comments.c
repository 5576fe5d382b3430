#include "comments.h"

#include <string.h>

#include "syntax.h"

// What follows the first word on its line.
typedef struct Rest {
    int32_t first;
    bool is_sentence; // it starts as " values" or " = 5" does, and no separator is before the word
    bool has_number;  // a digit with no letter before it in its cell
    bool has_cell;    // a separator that starts no clause, such as ", see below"
    bool has_text;    // anything but white space and further cells that are empty or ####
} Rest;

static bool starts_clause(Text *text) {
    int32_t c = text_peek(text, 0);
    return (c == ',' || c == ';') && text_peek(text, 1) == ' ' && is_letter(text_peek(text, 2));
}

// If a separator came `before`, then only that kind parts the cells.
static Rest take_rest_of_line(Text *text, int32_t before) {
    Rest rest = {.first = text_peek(text, 0)};
    bool may_be_sentence = !is_separator(before) && rest.first == ' ';
    rest.is_sentence = may_be_sentence && is_letter(text_peek(text, 1));
    bool has_letter = false;
    for (int32_t c = rest.first; !ends_line(c); c = text_peek(text, 0)) {
        bool starts_cell = is_separator(before) ? c == before : is_separator(c);
        bool is_filler = is_separator(rest.first) && (is_separator(c) || c == '#');
        has_letter = is_letter(c) || (has_letter && !starts_cell);
        rest.has_number |= is_digit(c) && !has_letter;
        rest.has_cell |= is_separator(c) && !starts_clause(text);
        rest.is_sentence |= may_be_sentence && c == '=' && !rest.has_text;
        rest.has_text |= c > ' ' && !is_filler;
        text_skip(text, 1);
    }
    return rest;
}

static bool is_all_hashes(const char *word) {
    return word[strspn(word, "#")] == '\0';
}

// Errors differ from language to language, but share a shape. Each is a word in capitals, and most
// end in ! or ? or are short like N/A. A column that is too narrow shows ####.
static bool has_error_shape(const char *word, int32_t before, int32_t after) {
    bool is_between = is_separator(after) && after == before;
    if (is_all_hashes(word))
        return is_between ||
               (word[1] && (is_separator(after) || (is_separator(before) && ends_line(after))));
    for (const uint8_t *c = (const uint8_t *)word; *c; c++)
        if ((*c >= 'a' && *c <= 'z') || *c == 0xD1 || (*c == 0xD0 && c[1] >= 0xB0)) // Cyrillic too
            return false;
    bool is_marked = strpbrk(word, "!?") || (strchr(word, '/') && strlen(word) <= 8);
    return (is_ascii_letter(word[1]) || (uint8_t)word[1] >= 0x80) && (is_marked || is_between);
}

CommentKind take_comment(Text *text, Place place, Excerpt *word) {
    bool is_named = !starts_comment(text, 0);
    // Only a blank of several bytes is certain to be one: a lone 0xA0 may be the end of a letter.
    for (int32_t c = '#'; !ends_word(c) && blank_size(text, 0) <= 1; c = text_peek(text, 0)) {
        if (is_named && c == 0xA0)
            break;
        excerpt_append(word, (uint8_t)c);
        text_skip(text, 1);
    }
    if (is_named && (place.after_cell || !place.above_numbers))
        return ERROR_CELL;

    // A sentence may start with an error's name, as "#N/A values removed" does, or with its shape,
    // as "#TODO! fix 1,2" does.
    const char *name = (const char *)word->bytes;
    Rest rest = take_rest_of_line(text, place.before);
    if (is_named)
        return rest.is_sentence && !rest.has_cell ? DOUBTFUL_COMMENT : ERROR_CELL;

    // Access's #Error is also an ordinary word, and #### a decoration.
    bool is_of_access = strcmp(name, "#Error") == 0;
    bool starts_csv_cell = name[1] && (place.before == ',' || place.before == ';');
    if (starts_csv_cell && !rest.has_text && (is_of_access || is_all_hashes(name)))
        return ERROR_CELL;
    bool ends_at_separator = is_separator(rest.first);
    if (has_error_shape(name, place.before, rest.first) || (is_of_access && ends_at_separator)) {
        if (rest.is_sentence)
            return rest.has_number ? DOUBTFUL_COMMENT : PLAIN_COMMENT;
        return rest.has_number ? ERROR_CELL : DOUBTFUL_COMMENT;
    }
    bool is_doubtful = starts_csv_cell || (ends_at_separator && strpbrk(name, "!?")) ||
                       (is_of_access && !rest.is_sentence);
    return is_doubtful ? DOUBTFUL_COMMENT : PLAIN_COMMENT;
}
