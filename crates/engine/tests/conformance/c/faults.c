#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int grid[3][4];

int main(void) {
    int total, later, big = 2000000000, row = 1;
    int *cells = malloc(2 * sizeof *cells), *none = NULL;
    char *word = malloc(3);
    if (row == 0 && later > 0) later = 1;
    total += 1;           /* @fault Unset `total` is read before */
    grid[row][4] = 1;     /* @fault OutOfRange `grid[row][4]` uses index 4, but the indexes of `grid` go from 0 to 3 */
    cells[2] = 1;         /* @fault OutOfRange */
    strcpy(word, getenv("PATH")); /* @fault OutOfRange */
    big = big * 3;        /* @fault Overflow `big = big * 3` overflows: 2000000000 * 3 */
    return *none;         /* @fault BadPointer */
}
