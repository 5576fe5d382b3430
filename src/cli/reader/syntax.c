#include "syntax.h"

#include <string.h>

size_t no_break_space_size(Text *text, size_t at) {
    static const char *const spaces[] = {
        "\xC2\xA0",     // no-break space
        "\xA0",         // the same in Windows-1252
        "\xE2\x80\xAF", // narrow no-break space
        "\xE2\x80\x87", // figure space
        "\xE2\x80\x89", // thin space, which typesetters use in the same way
    };
    if (text_peek(text, at) < 0x80)
        return 0;
    for (size_t i = 0; i < sizeof spaces / sizeof spaces[0]; i++)
        if (text_matches(text, at, spaces[i]))
            return strlen(spaces[i]);
    return 0;
}

size_t blank_size(Text *text, size_t at) {
    int32_t c = text_peek(text, at);
    if (c < 0x80)
        return c == ' ' || c == '\t' || c == '\v' || c == '\f' ? 1 : 0;
    // A BOM in mid-file is where two files were joined, so it parts two numbers.
    return text_matches(text, at, "\xEF\xBB\xBF") ? 3 : no_break_space_size(text, at);
}

// Errors differ from language to language, so they are known by their shape. Each is a word in
// capitals, and most end in ! or ? or are short like N/A. A column that is too narrow shows ####.
size_t error_cell_size(Text *text, size_t at, int32_t previous) {
    size_t size = 0;
    bool has_letter = false, has_mark = false, has_slash = false, has_other = false;
    int32_t c = '#';
    while (size < CELL_LIMIT && c > ' ' && !strchr(",;\"')]}", c)) {
        int32_t next = text_peek(text, at + ++size);
        if ((c >= 'a' && c <= 'z') || c == 0xD1 || (c == 0xD0 && next >= 0xB0)) // Cyrillic too
            return 0;
        has_letter |= is_ascii_letter(c) || c >= 0x80;
        has_mark |= c == '!' || c == '?';
        has_slash |= c == '/';
        has_other |= c != '#';
        c = next;
    }
    int32_t after = c == ' ' ? text_peek(text, at + size + 1) : 0;
    bool is_marked =
        (has_mark || (has_slash && size <= 8)) && !is_ascii_letter(after) && after < 0x80;
    bool is_between = is_separator(c) && c == previous;
    bool is_beside = is_separator(c) || (ends_line(c) && is_separator(previous));
    // The one error with no mark that is seen often, and the 1.#INF of old C libraries.
    bool is_known = (size == 3 && text_matches(text, at, "#NV")) || previous == '.';
    if (has_letter)
        return is_marked || is_between || is_known ? size : 0;
    return !has_other && (is_between || (is_beside && size > 1)) ? size : 0;
}

bool starts_comment(Text *text, size_t at) {
    return text_peek(text, at) == '#' &&
           !error_cell_size(text, at, at ? text_peek(text, at - 1) : 0);
}

bool ends_cell(Text *text, size_t at) {
    int32_t c = text_peek(text, at);
    return ends_line(c) || c == ',' || c == ';' || closes_bracket(c) || blank_size(text, at) > 0 ||
           starts_comment(text, at);
}

bool is_tight_comma(Text *text, size_t at) {
    if (text_peek(text, at) != ',')
        return false;
    int32_t next = text_peek(text, at + 1);
    return is_digit(next) || next == ',' || !ends_cell(text, at + 1);
}

size_t find_cell_end(Text *text, size_t at, int32_t quote) {
    size_t limit = at + CELL_LIMIT;
    for (; at < limit; at++) {
        int32_t c = text_peek(text, at);
        if (is_digit(c) || c == '-') // nearly every byte, so it is settled first
            continue;
        if (ends_cell(text, at) || (quote && c == quote && ends_cell(text, at + 1)))
            break;
    }
    return at;
}
