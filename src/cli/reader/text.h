// A window on a stream of text, in UTF-8 whether it came as that or as UTF-16.
//
// Looking at a byte that has not come yet waits for it. So nothing built on this can tell how the
// stream was cut into reads, and nothing waits longer than for the bytes that it asks for.

#ifndef VKSQUARE_TEXT_H
#define VKSQUARE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    TEXT_END = -1,
    TEXT_LOOKAHEAD = 4096, // a search stops here, which keeps memory flat on a line of any length
    TEXT_READ_SIZE = 32768
};

// `read` returns how many bytes it gave, 0 at the end, and -1 on failure.
typedef struct Source {
    int32_t (*read)(void *context, uint8_t *bytes, int32_t capacity);
    void *context;
} Source;

typedef enum Encoding { NOT_YET_KNOWN, UTF_8, UTF_16_LITTLE, UTF_16_BIG } Encoding;

typedef struct Text {
    Source source;
    Encoding encoding;
    bool ended;       // the source is not asked again: a terminal would wait for a second Ctrl-D
    bool failed;      // it ended because a read failed
    size_t next, end; // the part of the window that is in hand
    size_t raw_size;
    uint8_t raw[TEXT_READ_SIZE]; // bytes that are not decoded yet
    // UTF-16 grows by half at most, and a search may end a few bytes past its limit.
    uint8_t window[2 * TEXT_LOOKAHEAD + 2 * TEXT_READ_SIZE];
} Text;

// The slow half of text_peek.
int32_t text_wait_for(Text *text, size_t at);

// The byte that is `at` bytes ahead, or TEXT_END.
static inline int32_t text_peek(Text *text, size_t at) {
    return text->next + at < text->end ? text->window[text->next + at] : text_wait_for(text, at);
}

// The bytes that have been peeked at. The next peek may move them.
static inline const uint8_t *text_bytes(const Text *text) {
    return text->window + text->next;
}

// Moves past bytes that have been peeked at.
static inline void text_skip(Text *text, size_t size) {
    text->next += size;
}

// Whether these bytes stand `at` bytes ahead. It looks no further than the first that differs.
bool text_matches(Text *text, size_t at, const char *bytes);

// The size of the first in a list, which ends in NULL, that stands there; or 0.
size_t text_match_size(Text *text, size_t at, const char *const *list);

#endif
