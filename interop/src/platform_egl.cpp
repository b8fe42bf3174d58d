// GL on Linux and the BSDs, through EGL.
#include <cuscope/error.hpp>
#include <cuscope/offscreen_context.hpp>

#include <map>
#include <string_view>
#include <vector>

#include "interop/src/gl.hpp"
#include "interop/src/shared_library.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

namespace cuscope {
namespace {

struct Egl {
    SharedLibrary library{"libEGL.so.1", "cannot load EGL"};

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member.
#define CUSCOPE_MEMBER(name) decltype(&egl##name) name = library.find<decltype(egl##name)>("egl" #name)
    CUSCOPE_MEMBER(BindAPI);
    CUSCOPE_MEMBER(CreateContext);
    CUSCOPE_MEMBER(DestroyContext);
    CUSCOPE_MEMBER(GetCurrentContext);
    CUSCOPE_MEMBER(GetPlatformDisplay);
    CUSCOPE_MEMBER(GetProcAddress);
    CUSCOPE_MEMBER(Initialize);
    CUSCOPE_MEMBER(MakeCurrent);
#undef CUSCOPE_MEMBER
};

const Egl& egl() {
    static const Egl& functions = *new Egl;  // A static context would outlive a static table.
    return functions;
}

template <class Function>
Function eglFunction(const char* name) {
    return reinterpret_cast<Function>(egl().GetProcAddress(name));
}

bool lists(const char* extensions, std::string_view name) {
    return extensions != nullptr && std::string_view(extensions).find(name) != std::string_view::npos;
}

/// By rank, the best first.
std::multimap<int, EGLDeviceEXT> devicesFor(std::optional<int> cudaDevice) {
    const auto queryDevices = eglFunction<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
    const auto queryString = eglFunction<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
    const auto queryAttribute = eglFunction<PFNEGLQUERYDEVICEATTRIBEXTPROC>("eglQueryDeviceAttribEXT");
    EGLint count = 0;
    if (queryDevices == nullptr || queryDevices(0, nullptr, &count) == EGL_FALSE || count == 0) return {};
    std::vector<EGLDeviceEXT> devices(count);
    queryDevices(count, devices.data(), &count);

    const auto rank = [&](EGLDeviceEXT device) {
        const char* extensions = queryString(device, EGL_EXTENSIONS);
        if (lists(extensions, "EGL_MESA_device_software")) return 3;
        if (!lists(extensions, "EGL_NV_device_cuda")) return 2;
        EGLAttrib ordinal = -1;
        return cudaDevice && queryAttribute(device, EGL_CUDA_DEVICE_NV, &ordinal) && ordinal == *cudaDevice ? 0 : 1;
    };
    std::multimap<int, EGLDeviceEXT> ranked;
    for (EGLDeviceEXT device : devices) ranked.emplace(rank(device), device);
    return ranked;
}

}  // namespace

// With the vendor-neutral dispatch library, these addresses serve GLX contexts too.
GLADapiproc findGlFunction(const char* name) { return egl().GetProcAddress(name); }

// The display is never terminated: EGL gives one handle for each device to the whole process, and counts no users.
struct OffscreenContext::State {
    State(EGLDisplay onDisplay, EGLContext made) : display(onDisplay), context(made) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() {
        if (api.GetCurrentContext() == context)
            api.MakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        api.DestroyContext(display, context);
    }

    bool makeCurrent() const {
        return api.BindAPI(EGL_OPENGL_API) && api.MakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
    }

    const Egl& api = egl();
    EGLDisplay display;
    EGLContext context;
};

OffscreenContext::OffscreenContext(std::optional<int> cudaDevice) {
    // clang-format off
    constexpr EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3,
                                     EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    // clang-format on
    const auto devices = devicesFor(cudaDevice);
    for (const auto& [rank, device] : devices) {
        EGLDisplay display = egl().GetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
        if (!egl().Initialize(display, nullptr, nullptr) || !egl().BindAPI(EGL_OPENGL_API)) continue;
        EGLContext context = egl().CreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
        if (context == EGL_NO_CONTEXT) continue;
        state_ = std::make_unique<State>(display, context);
        if (state_->makeCurrent()) {
            requireGlContext();
            return;
        }
    }
    throw MachineError(devices.empty() ? "EGL finds no device: install a GPU driver, or Mesa"
                                       : "no EGL device can make an OpenGL 3.3 context current");
}

OffscreenContext::OffscreenContext(OffscreenContext&&) noexcept = default;
OffscreenContext& OffscreenContext::operator=(OffscreenContext&&) noexcept = default;
OffscreenContext::~OffscreenContext() = default;

void OffscreenContext::makeCurrent() const {
    if (!state_ || !state_->makeCurrent()) throw MachineError("cannot make the offscreen GL context current");
    requireGlContext();
}

}  // namespace cuscope
