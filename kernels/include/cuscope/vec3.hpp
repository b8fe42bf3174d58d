#pragma once

#include <cmath>

#ifdef __CUDACC__
#define CUSCOPE_HOST_DEVICE __host__ __device__ __forceinline__
#elif !defined(CUSCOPE_HOST_DEVICE)
/// Marks a function that both a CUDA kernel and host code can call. It is for cuscope's own headers.
#define CUSCOPE_HOST_DEVICE inline
#endif

namespace cuscope {

struct Vec3 {
    float x = 0;
    float y = 0;
    float z = 0;

    CUSCOPE_HOST_DEVICE float operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

    /// A copy with one component replaced.
    CUSCOPE_HOST_DEVICE Vec3 with(int axis, float value) const {
        return {axis == 0 ? value : x, axis == 1 ? value : y, axis == 2 ? value : z};
    }
};

CUSCOPE_HOST_DEVICE Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
CUSCOPE_HOST_DEVICE Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
CUSCOPE_HOST_DEVICE Vec3 operator*(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
CUSCOPE_HOST_DEVICE Vec3 operator*(float s, Vec3 a) { return {s * a.x, s * a.y, s * a.z}; }
CUSCOPE_HOST_DEVICE float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
CUSCOPE_HOST_DEVICE Vec3 cross(Vec3 a, Vec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
CUSCOPE_HOST_DEVICE float length(Vec3 a) { return std::sqrt(dot(a, a)); }
CUSCOPE_HOST_DEVICE Vec3 normalize(Vec3 a) { return 1 / length(a) * a; }

}  // namespace cuscope
