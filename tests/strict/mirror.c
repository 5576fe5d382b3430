// One copy of some memory in front of another. Nothing passes between the two until it is asked
// for, and a word that is out of date reads as poison, never as its old value.

#include "strict.h"

void poison(uint32_t *words, Span span) {
    for (size_t i = span.first; i < span.end; i++)
        words[i] = POISON;
}

Mirror make_mirror(uint32_t *behind, size_t count) {
    // A mapping must be aligned to minMemoryMapAlignment, which is at most a page.
    void *words = NULL;
    if (posix_memalign(&words, 4096, count * sizeof(uint32_t)) != 0)
        give_up("out of memory");
    Mirror mirror = {.words = words, .agreed = allocate(count * sizeof(uint32_t))};
    mirror.behind = behind;
    poison(mirror.words, (Span){0, count});
    poison(mirror.agreed, (Span){0, count});
    return mirror;
}

void free_mirror(Mirror *mirror) {
    free(mirror->words);
    free(mirror->agreed);
}

void push_writes(Mirror *mirror, Span span) {
    for (size_t i = span.first; mirror->words && i < span.end; i++)
        if (mirror->words[i] != mirror->agreed[i])
            mirror->behind[i] = mirror->agreed[i] = mirror->words[i];
}

void spoil_stale(Mirror *mirror, Span span) {
    for (size_t i = span.first; mirror->words && i < span.end; i++)
        if (mirror->behind[i] != mirror->agreed[i] && mirror->agreed[i] != POISON)
            mirror->words[i] = mirror->agreed[i] = POISON;
}

// Keeps what has been written in front and not yet pushed. Returns whether anything came.
bool pull_changes(Mirror *mirror, Span span) {
    bool changed = false;
    for (size_t i = span.first; mirror->words && i < span.end; i++) {
        if (mirror->behind[i] != mirror->agreed[i] && mirror->words[i] == mirror->agreed[i]) {
            mirror->words[i] = mirror->agreed[i] = mirror->behind[i];
            changed = true;
        }
    }
    return changed;
}
