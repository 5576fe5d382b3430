// What starts with #: a comment, or a cell in which a spreadsheet shows an error. To skip such a
// cell as a comment would lose it, and the rest of its row.

#ifndef VKSQUARE_COMMENTS_H
#define VKSQUARE_COMMENTS_H

#include "excerpt.h"
#include "text.h"

typedef enum CommentKind { PLAIN_COMMENT, DOUBTFUL_COMMENT, ERROR_CELL } CommentKind;

// Where the # stands.
typedef struct Place {
    int32_t before;  // the byte before it, or any digit for a number
    bool after_cell; // a number, a comma or a semicolon is before it on its line
    bool above_numbers;
} Place;

// Takes the rest of the line, unless its first word settles that it is an error. That word goes
// into `word`.
CommentKind take_comment(Text *text, Place place, Excerpt *word);

#endif
