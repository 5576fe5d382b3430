// Reads numbers from text as people save it: lists, CSV, JSON. docs/command-line.md has the rules.
// It hands over each number as soon as no byte still to come could change its reading.

#ifndef VKSQUARE_READER_H
#define VKSQUARE_READER_H

#include "ambiguity.h"
#include "excerpt.h"
#include "text.h"

enum { DEEPEST_NESTING = 64 };

// Only a file has line numbers, titles and comments. In arguments a word is a mistake.
typedef enum Origin { FROM_FILE, FROM_ARGUMENTS } Origin;

typedef struct Reader {
    const char *problem; // why the input was refused, or NULL
    Excerpt culprit;     // what was refused

    Origin origin;
    uint64_t line;
    bool has_number, line_has_cell;
    uint64_t title_count, doubtful_comments;
    Excerpt first_title;
    uint32_t depth;
    uint8_t open_brackets[DEEPEST_NESTING];
    uint64_t outermost_bracket_line;
    Evidence evidence;
    Text text;
} Reader;

void reader_start(Reader *reader, Source source, Origin origin);

// Returns false at the end, at a `problem`, and when a read has failed (`text.failed`). Notes the
// titles and the doubtful comments that it skips on stderr, and the first row that is too wide.
bool reader_next(Reader *reader, int32_t *value);

// Whether the problem is a word, and not a number that cannot be used.
bool reader_found_text(const Reader *reader);

void reader_print_problem(const Reader *reader);

#endif
