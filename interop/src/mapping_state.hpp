#pragma once

#include <cuscope/mapping.hpp>

#include <functional>

#include "interop/src/link.hpp"

namespace cuscope {

struct Mapping::State {
    State(cudaStream_t onStream, int device) : stream(onStream), scope(device) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() {
        for (detail::Link* link : links) link->setMapped(false);
    }

    cudaStream_t stream;
    DeviceScope scope;
    std::vector<detail::Link*> links;
    std::vector<cudaGraphicsResource_t> registrations;
    std::vector<std::function<void()>> afterUnmap;
};

}  // namespace cuscope
