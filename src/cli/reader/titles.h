// Titles and headers: the lines of text above the first number.

#ifndef VKSQUARE_TITLES_H
#define VKSQUARE_TITLES_H

#include "ambiguity.h"
#include "excerpt.h"
#include "text.h"

// Whether the line that starts here is one.
bool is_title(Text *text);

// Takes the line, but not its line break, into `title`, and notes which separator it shows. Returns
// false if it stopped at a byte that no text holds.
bool take_title(Text *text, Excerpt *title, Evidence *evidence);

#endif
