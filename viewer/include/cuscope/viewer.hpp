#pragma once

#include <cuscope/cuda_fwd.hpp>
#include <cuscope/source_options.hpp>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cuscope {

/// 8-bit RGBA pixels on the host, top row first.
struct Snapshot {
    Extent size;
    std::vector<std::uint8_t> rgba;

    void savePng(const std::filesystem::path& path) const;
};

/// The viewer inside a program that owns its loop. One thread uses it: with a window, the main one.
/// Each call leaves the caller's GLFW context, ImGui context and CUDA device as it found them.
class Viewer {
public:
    /// With a window of its own, which by default takes most of the screen. Destroy it before `glfwTerminate`.
    static Viewer windowed(std::optional<Extent> size = std::nullopt);

    /// With no window and no GL. Without a size, snapshots have one pixel a texel.
    static Viewer offscreen(std::optional<Extent> size = std::nullopt);

    Viewer(Viewer&& other) noexcept;
    Viewer& operator=(Viewer&& other) noexcept;
    ~Viewer();

    /// Adds a source, or updates the one of this name. It waits for `stream`, and copies nothing: the samples must stay
    /// valid until the source is set again or removed, and be set again before the next draw if they have changed.
    void set(std::string_view name, const Samples& samples, cudaStream_t stream = nullptr,
             const SourceOptions& options = {});

    /// These two throw an InputError if there is no such source.
    void select(std::string_view name);
    void remove(std::string_view name);

    /// Presses keys, such as "m shift+e".
    void press(std::string_view keys);

    // These set what keys step through. Words are those of the flags and the panel, and a word or a number that is not
    // accepted throws an InputError. A setting carries over to other sources as it does when a key has made it.
    void setReference(std::optional<std::string_view> name);
    void setComparison(std::string_view kind);  ///< As --compare takes it, such as "absolute" or "wipe".
    void setMode(std::string_view mode);
    void setSlice(std::int64_t slice, std::string_view across = "z");  ///< Of a volume, or the image of a batch.
    void setIndex(const std::vector<std::int64_t>& index);        ///< Of the current source's index axes, in order.
    void setChannels(const std::vector<std::int64_t>& channels);  ///< None for all, one, or red, green and blue.
    void setPanes(int columns, int rows);  ///< Shows the sources side by side, or with 1 and 1 only the current one.
    void setZoom(double pixelsPerTexel);
    void setRange(std::optional<Range> range);  ///< Unset: the source's own.
    void setColormap(Colormap colormap);
    void setExposure(float stops);
    void setOffset(float offset);
    void setGamma(float gamma);
    void setLabelOpacity(float opacity);
    void setPointSize(int pixels);
    void setPointColor(std::string_view by);  ///< "RGB", "intensity", "height", "distance", "values" or "plain".
    void setUpAxis(std::string_view axis);    ///< Of a cloud: "+z", "-y" and so on.

    /// Handles the window's events, and draws if anything has changed. It waits for neither events nor the screen's
    /// refresh, and is done with the samples when it returns. False once the user has asked to close the window.
    bool draw();

    /// The current view, with no panel.
    Snapshot snapshot();

    /// The same with names, colour bars, a scale bar and a legend, as --annotate gives it.
    Snapshot figure();

    /// The JSON that `cuscope --info` prints for the current source, with the values at these indices, as for
    /// --element.
    std::string info(const std::vector<std::vector<std::int64_t>>& elements = {});

private:
    struct State;
    explicit Viewer(std::unique_ptr<State> state);
    std::unique_ptr<State> state_;
};

}  // namespace cuscope
