/* Reads n, then n numbers, and prints them from the smallest to the largest. */
#include <stdio.h>

void swap(int *x, int *y) {
    int saved = *x;
    *x = *y;
    *y = saved;
}

void bubble_sort(int a[], int n) {
    for (int pass = 1; pass < n; pass++) {
        for (int j = 0; j < n - pass - 1; j++) {
            if (a[j] > a[j + 1])
                swap(&a[j], &a[j + 1]);
        }
    }
}

int main(void) {
    int n, a[100];
    scanf("%d", &n);
    for (int i = 0; i < n; i++)
        scanf("%d", &a[i]);

    bubble_sort(a, n);

    for (int i = 0; i < n; i++)
        printf("%d ", a[i]);
    printf("\n");
    return 0;
}
