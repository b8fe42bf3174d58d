#include "kernels/src/tensor_kernels.hpp"

#include "kernels/src/engine.hpp"

namespace cuscope {

void pack(const Tensor& tensor, void* out, cudaStream_t stream) {
    Tensor flat = collapsed(tensor);
    if (flat.shape.size() > 3) {
        for (std::int64_t i = 0; i < flat.shape[0]; ++i) {
            const Tensor slice = narrowed(flat, 0, i);
            pack(slice, static_cast<char*>(out) + i * packedBytes(slice), stream);
        }
        return;
    }
    flat.shape.insert(flat.shape.begin(), 3 - flat.shape.size(), 1);
    flat.strides.insert(flat.strides.begin(), 3 - flat.strides.size(), 0);
    const Type real = realTypeOf(flat.type);
    engineFor(flat.memory)
        .pack({flat.data,
               real,
               {flat.shape[2], flat.shape[1], flat.shape[0]},
               isComplex(flat.type) ? 2 : 1,
               {flat.strides[2], flat.strides[1], flat.strides[0], sizeOf(real)},
               flat.memory},
              out, stream);
}

}  // namespace cuscope
