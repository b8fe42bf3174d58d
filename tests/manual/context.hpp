// What the manual's samples take for granted.
#pragma once

#include <vector_types.h>
#include <cuscope/convert.hpp>
#include <cuscope/cuda_array.hpp>
#include <cuscope/cuda_texture.hpp>
#include <cuscope/cuda_vertex_buf.hpp>
#include <cuscope/d3d11_cuda_texture.hpp>
#include <cuscope/show.hpp>
#include <cuscope/texture3d.hpp>
#include <cuscope/viewer.hpp>

#include <cstdio>

extern cuscope::View view, depth, color;
extern cuscope::Range range;
extern cuscope::DepthCamera depthCamera;
extern cuscope::ColorCamera colorCamera;
extern cuscope::CudaTexture texture;
extern cuscope::CudaVertexBuf vertices;
extern cudaStream_t stream;
extern ID3D11Device* device;
extern int width, height, count;
extern float* deviceFloats;
extern std::vector<float> hostFloats;
extern std::size_t pitchInBytes;
extern cudaArray_t texels;

struct Particle {
    float3 position;
    float mass;
};
extern Particle* particles;

void launch(void* data, std::size_t bytes, cudaStream_t inStream);
