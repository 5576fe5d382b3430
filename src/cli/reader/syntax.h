// What the characters around a number are. Each function looks `at` bytes ahead, and takes nothing.

#ifndef VKSQUARE_SYNTAX_H
#define VKSQUARE_SYNTAX_H

#include "text.h"

// A cell, the text of one number, is shorter than this. numpy's take 25 bytes.
enum { CELL_LIMIT = 64 };

static inline bool is_digit(int32_t c) {
    return c >= '0' && c <= '9';
}

static inline bool is_ascii_letter(int32_t c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

// Or the first byte of one in UTF-8, near enough: the blocks that are left out hold punctuation,
// currency signs, invisible characters and wide digits.
static inline bool is_letter(int32_t c) {
    return is_ascii_letter(c) || (c >= 0xC3 && c <= 0xEC && c != 0xE2);
}

static inline bool ends_line(int32_t c) {
    return c == '\n' || c == '\r' || c == TEXT_END;
}

static inline bool is_separator(int32_t c) {
    return c == ',' || c == ';' || c == '\t';
}

static inline bool is_quote(int32_t c) {
    return c == '"' || c == '\'';
}

static inline bool opens_bracket(int32_t c) {
    return c == '[' || c == '(' || c == '{';
}

static inline bool closes_bracket(int32_t c) {
    return c == ']' || c == ')' || c == '}';
}

// For a word that starts with #.
static inline bool ends_word(int32_t c) {
    return c <= ' ' || is_separator(c) || is_quote(c) || closes_bracket(c);
}

// These two return the size of the character in bytes, or 0 if it is another.
size_t no_break_space_size(Text *text, size_t at);
size_t blank_size(Text *text, size_t at);

// Whether a # stands here, and its whole word is not an error that we know by name, such as #N/A.
bool starts_comment(Text *text, size_t at);

// Whether a separator, a closing bracket, a comment or the end of the line stands here.
bool ends_cell(Text *text, size_t at);

// Whether a comma stands here with the next cell hard against it, as in a CSV file.
bool is_tight_comma(Text *text, size_t at);

// Where the cell that starts here ends, or CELL_LIMIT bytes on. `quote` is the open one, or 0.
size_t find_cell_end(Text *text, size_t at, int32_t quote);

#endif
