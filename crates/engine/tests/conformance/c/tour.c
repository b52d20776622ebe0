#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "tour.h"

#define LIMIT 3
#define FACTOR 2
#define EACH(i, n) for (int i = 0; i < (n); i++)

struct point { int x, y; };
int calls = 10; /* @is calls */
int time;

int twice(n) int n; { return 2 * n; }

static void fill(int cells[], int count) {
    for (int i = 0; i < count; i++) /* @taken 3 */
        cells[i] = twice(i);        /* @is cell @runs 3 */
    calls++;                        /* @from calls @value calls = 11 */
}

static void wait_a_little(void) {
again:
    if (++time < 3) goto again;
}

int main(int argc, char **argv) {
    int n, sum = 0, cells[LIMIT + 1] = {0};
    long long big = 9007199254740993LL;
    struct point *p = malloc(sizeof *p);
    char word[8];
    scanf("%d", &n);    /* @is n @value n = 5 */
    fill(cells, LIMIT); /* @is filled @from cell */
    while (n > 0) {     /* @runs 6 @taken 5 @from n */
        if (n % 2)
            sum += n;
        else if (n == 4) sum += cells[2]; /* @from filled */
        else
            sum -= 1; // a comment to the end of the line
        n--;
    }
    if (sum < 0)
        puts("never"); /* @runs 0 */
    switch (sum) {
    case 12:
        printf("twelve "); /* @prints twelve */
    case 13:
        printf("thirteen ");
        break;
    default:
        printf("other ");
    }
    do p->x = ++n; while (n < 2);
    wait_a_little();
    EACH(k, 2) { printf("%d ", k); }
    fscanf(fopen("given.txt", "r"), "%7s", word);
    printf("%d %d %lld %d %s %s|%d\n", sum, p->x, big, half(FACTOR * calls), word, argv[argc - 1], argc);
    printf("the end"); /* @prints end */
    free(p);
    return 3;
}
