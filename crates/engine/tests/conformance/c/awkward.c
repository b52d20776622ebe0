#include <stdio.h>
#include <stdlib.h>

#define DECLARE(name) int name = 2
#define UNLESS(test) if (!(test))

struct list { int length, items[]; };

int main(void) {
    register int quick = 1;
    struct list *list = calloc(1, 64);
    DECLARE(two);
    list->items[1] = two; /* @runs 1 */
    UNLESS(quick) puts("skipped");
    printf("line %d: %d\n", __LINE__, list->items[1]); /* @prints line */
    return 0;
}
