// Walks a chain of structures. Whatever their types, they begin alike.

#include "strict.h"

void *next_in_chain(const void *structure) {
    VkBaseOutStructure head;
    memcpy(&head, structure, sizeof head);
    return head.pNext;
}

void *find_in_chain(const void *structure, VkStructureType type) {
    while (structure && memcmp(structure, &type, sizeof type) != 0)
        structure = next_in_chain(structure);
    return (void *)structure;
}
