#include "kernels/src/cpu_render.hpp"

#include <optional>
#include <span>
#include <vector>

#include "interop/src/view_rules.hpp"
#include "kernels/src/parallel.hpp"
#include "kernels/src/tile_painter.hpp"

namespace cuscope {
namespace {

constexpr std::int64_t rowsInRun = 32;

/// Reduces a line of interleaved values to one texel for each footprint.
template <int Channels, class R>
void reduceLine(const R* line, std::span<const Footprint> columns, R* out) {
    for (const Footprint& x : columns) {
        const R* texel = line + (x.first - columns.front().first) * Channels;
        // Four lanes whatever the channel count, which makes each step one vector operation. Buffers have the slack.
        R sum[4];
        for (int c = 0; c < 4; ++c) sum[c] = x.firstWeight * texel[c];
        for (std::int64_t i = 1; i < x.count; ++i) {
            const R weight = x.weight(i);
            for (int c = 0; c < 4; ++c) sum[c] += weight * texel[i * Channels + c];
        }
        std::copy_n(sum, 4, out);
        out += Channels;
    }
}

template <int Channels>
void interleave(const std::uint8_t* bytes, std::size_t count, Rgba8* out) {
    for (std::size_t i = 0; i < count; ++i) {
        const std::uint8_t* b = bytes + i * Channels;
        out[i] = Channels == 1 ? rgba8(b[0], b[0], b[0]) : rgba8(b[0], b[1], Channels == 2 ? 0 : b[2]);
    }
}

/// The tuned case, for packed rows with no alpha. It does Painter's work a line at a time, in passes over flat
/// arrays that the compiler vectorizes: down the footprint, then across it, then to bytes.
template <class T>
class LinePainter {
public:
    using R = Real<T>;

    /// All of `columns` are inside the source.
    LinePainter(const Painter<T>& painter, std::span<const Footprint> columns)
        : painter_(painter),
          columns_(columns),
          channels_(painter.view.channels),
          samples_((columns.back().first + columns.back().count - columns.front().first) * channels_),
          line_(samples_ + slack),
          reduced_(columns.size() * channels_ + slack),
          bytes_(columns.size() * channels_) {}

    void paint(const Footprint& y, Rgba8* out) {
        sumRows(y);
        const R* values = line_.data();
        if (!painter_.columns.isIdentity()) {
            dispatchChannels(channels_, [&](auto n) { reduceLine<n()>(line_.data(), columns_, reduced_.data()); });
            values = reduced_.data();
        }
        if (painter_.tone.isLinear() && toBytes(values)) {
            dispatchChannels(channels_, [&](auto n) { interleave<n()>(bytes_.data(), columns_.size(), out); });
            return;
        }
        for (std::size_t i = 0; i < columns_.size(); ++i, values += channels_) {
            const auto channel = [&](int c) { return c < channels_ ? values[c] : 0; };
            out[i] = painter_.shade({values[0], channel(1), channel(2), channel(3)});
        }
    }

private:
    static constexpr std::size_t slack = 3;

    void sumRows(const Footprint& y) {
        const R pivot = painter_.levels.pivot;
        const std::size_t samples = samples_;
        R* __restrict line = line_.data();
        for (std::int64_t j = 0; j < y.count; ++j) {
            const auto* row = static_cast<const T*>(painter_.view.address(columns_.front().first, y.first + j));
            const R weight = y.weight(j);
            if (j == 0) {
                for (std::size_t i = 0; i < samples; ++i) line[i] = weight * (static_cast<R>(row[i]) - pivot);
            } else {
                for (std::size_t i = 0; i < samples; ++i) line[i] += weight * (static_cast<R>(row[i]) - pivot);
            }
        }
    }

    /// False if a value may need a marker.
    bool toBytes(const R* values) {
        const std::size_t count = bytes_.size();
        std::uint8_t* __restrict bytes = bytes_.data();
        const LevelMap<R> levels = painter_.levels;  // A local copy, which no store of a byte can alias.
        int nonFinite = 0;
        for (std::size_t i = 0; i < count; ++i) {
            bytes[i] = static_cast<std::uint8_t>(toByte(levels(values[i])));
            if constexpr (Painter<T>::canBeNonFinite) nonFinite |= isFinite(values[i]) ? 0 : 1;
        }
        return nonFinite == 0;
    }

    const Painter<T>& painter_;
    std::span<const Footprint> columns_;
    int channels_;
    std::size_t samples_;
    std::vector<R> line_;
    std::vector<R> reduced_;
    std::vector<std::uint8_t> bytes_;
};

template <class T>
void paint(const Painting& painting, const Target& target) {
    const Painter<T> painter(painting);
    std::vector<Footprint> columns(painting.region.width);
    for (std::size_t x = 0; x < columns.size(); ++x) columns[x] = painter.columns.footprint(x);

    const auto covered = [](const Footprint& x) { return x.count != 0; };
    const std::size_t left = std::find_if(columns.begin(), columns.end(), covered) - columns.begin();
    const std::span<const Footprint> inside(columns.data() + left,
                                            std::count_if(columns.begin(), columns.end(), covered));
    const bool byLines = !inside.empty() && hasPackedRows(painting.view) && !painter.alpha;

    parallelFor(painting.region.height, rowsInRun, [&](std::int64_t begin, std::int64_t end) {
        std::optional<LinePainter<T>> lines;
        if (byLines) lines.emplace(painter, inside);
        for (std::int64_t row = begin; row < end; ++row) {
            const Footprint y = painter.rows.footprint(row);
            Rgba8* out = rowOf(target, painting.region.y + row) + painting.region.x;
            if (lines && covered(y)) {
                std::fill_n(out, left, painting.background);
                lines->paint(y, out + left);
                std::fill(out + left + inside.size(), out + columns.size(), painting.background);
            } else {
                for (const Footprint& x : columns) *out++ = painter.pixel(x, y);
            }
        }
    });
}

template <class R>
void paintTiles(const TilePainter<R>& painter, Rect region, const Target& target) {
    std::vector<Footprint> columns(region.width);
    for (std::size_t x = 0; x < columns.size(); ++x) columns[x] = painter.column(x);
    parallelFor(region.height, rowsInRun, [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t row = begin; row < end; ++row) {
            const Footprint y = painter.row(row);
            Rgba8* out = rowOf(target, region.y + row) + region.x;
            for (const Footprint& x : columns) *out++ = painter.pixel(x, y, painter.tone());
        }
    });
}

}  // namespace

void renderOnCpu(const Painting& painting, const Target& target) {
    const std::optional<Painting> plain = asPlainImage(painting);
    if (!plain)
        return withTilePainter(painting, [&](const auto& painter) { paintTiles(painter, painting.region, target); });
    dispatch(painting.view.type, [&]<class T>(T) { paint<T>(*plain, target); });
}

}  // namespace cuscope
