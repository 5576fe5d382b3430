// A stream lists its arrays and its kernels, so that gpu_disconnect can free those that are left.

static void vksq_add_link(VksqLink **list, VksqLink *link) {
    link->next = *list;
    if (*list)
        (*list)->previous = link;
    *list = link;
}

static void vksq_remove_link(VksqLink **list, const VksqLink *link) {
    if (link->next)
        link->next->previous = link->previous;
    if (link == *list)
        *list = link->next;
    else
        link->previous->next = link->next;
}
