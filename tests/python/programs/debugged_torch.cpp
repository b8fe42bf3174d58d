#include <ATen/ops/arange.h>

void stop() {}

int main() {
    at::Tensor turned = at::arange(60, at::kBFloat16).view({5, 12}).slice(0, 1).t();
    at::Tensor deep = at::arange(64, at::kLong).view({2, 2, 2, 2, 2, 2}).transpose(0, 5);
    at::Tensor undefined;
    stop();
}
