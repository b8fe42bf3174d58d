#include <cuscope/cuscope.h>
#include <stdio.h>

int main(void) {
    const double numbers[] = {1, 2, 3, 4, 5, 6};
    const int64_t shape[] = {2, 3};
    const int64_t strides[] = {8, 16};
    puts(cuscope_show("wrong", numbers, "float", 2, shape, NULL, NULL, NULL));
    return cuscope_show("by columns", numbers, "f64", 2, shape, strides, "hw", NULL) != NULL || !cuscope_flush(30000);
}
