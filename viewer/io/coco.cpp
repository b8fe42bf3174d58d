#include "viewer/io/coco.hpp"

#include <algorithm>

#include "viewer/base/json.hpp"
#include "viewer/base/names.hpp"
#include "viewer/io/file_formats.hpp"
#include "viewer/io/header_text.hpp"
#include "viewer/io/raster.hpp"

namespace cuscope::io {
namespace {

using Json = CheckedJson;

/// An id is a number, or in some tools' results the stem of a file.
std::string idOf(const Json& id) {
    return id.is_string() ? id.get<std::string>() : std::to_string(id.get<std::int64_t>());
}

template <class T>
Part arrayOf(std::vector<T> values, Index shape) {
    const auto storage = std::make_shared<std::vector<T>>(std::move(values));
    const Type type = std::is_integral_v<T> ? Type::i64 : Type::f64;
    return {.tensor = packedTensor(storage->data(), type, std::move(shape), Memory::host),
            .storage = storage,
            .plain = true};
}

Json parse(const std::filesystem::path& path, const ReadOptions& options) {
    std::filebuf file = openFile(path);
    Input input(file, path);
    checkSizeLimit(input.size(), options);
    return Json::parse(input.text(input.size()));
}

}  // namespace

Coco::Coco(const std::filesystem::path& path, const ReadOptions& options) try {
    const Json json = guarded([&] { return parse(path, options); });
    for (const Json& each : json.is_array() ? json : json.at("annotations")) {
        annotations_[idOf(each.at("image_id"))].push_back(
            {each.value("bbox", std::array<double, 4>{NAN, NAN, NAN, NAN}), each.value("category_id", 0.0),
             each.contains("score") ? std::optional(each["score"].get<double>()) : std::nullopt,
             each.value("keypoints", std::vector<double>{})});
    }
    if (json.is_array()) return;
    for (const Json& image : json.value("images", Json::array())) {
        std::string name = '/' + image.at("file_name").get<std::string>();
        std::ranges::replace(name, '\\', '/');
        pictures_.emplace(name.substr(name.rfind('/') + 1), Picture{name, idOf(image.at("id"))});
    }
    for (const Json& category : json.value("categories", Json::array())) {
        names_[category.at("id")] = category.at("name");
        if (!edges_.empty()) continue;
        // A skeleton counts its keypoints from 1.
        for (const auto& [from, to] : category.value("skeleton", std::vector<std::array<std::int32_t, 2>>{}))
            edges_.insert(edges_.end(), {std::int64_t{from} - 1, std::int64_t{to} - 1});
    }
} catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throwDamaged("COCO", cause.substr(cause.find(' ') + 1));
}

const Coco::Picture* Coco::find(const std::filesystem::path& picture) const {
    std::string own = viewer::textOf(std::filesystem::absolute(picture).lexically_normal());
    std::ranges::replace(own, '\\', '/');
    const auto commonEnd = [&](const auto& listed) {
        const std::string& path = listed.second.path;
        const auto rest = std::mismatch(path.rbegin(), path.rend(), own.rbegin(), own.rend()).first;
        return std::pair(std::count(path.rbegin(), rest, '/'), rest == path.rend());
    };
    const auto [first, last] = pictures_.equal_range(fileName(picture));
    return first != last ? &std::ranges::max_element(first, last, {}, commonEnd)->second : nullptr;
}

std::optional<std::map<std::string, Part>> Coco::of(const std::filesystem::path& picture) const {
    // Results list no pictures. COCO's own files are named by their ids, with zeros in front.
    std::string id = fileName(picture.stem());
    if (!pictures_.empty()) {
        const Picture* listed = find(picture);
        if (listed == nullptr) return std::nullopt;
        id = listed->id;
    } else if (!annotations_.empty() && !annotations_.contains(id)) {
        const auto number = parseNumber<std::int64_t>(id.substr(id.rfind('_') + 1));
        if (!number) return std::nullopt;
        id = std::to_string(*number);
    }
    const auto found = annotations_.find(id);
    const std::span<const Annotation> own = found != annotations_.end() ? found->second : std::span<const Annotation>{};

    std::size_t joints = 0;
    for (const Annotation& each : own) joints = std::max(joints, each.keypoints.size() / 3);
    std::vector<double> boxes;
    std::vector<double> classes;
    std::vector<double> scores;
    std::vector<double> keypoints;
    for (const Annotation& each : own) {
        boxes.insert(boxes.end(), each.box.begin(), each.box.end());
        classes.push_back(each.category);
        if (each.score) scores.push_back(*each.score);
        keypoints.insert(keypoints.end(), each.keypoints.begin(), each.keypoints.end());
        keypoints.resize(3 * joints * classes.size());
    }
    const std::int64_t count = std::ssize(own);
    std::map<std::string, Part> arrays{{"boxes", arrayOf(boxes, {count, 4})}, {"classes", arrayOf(classes, {count})}};
    if (std::ssize(scores) == count) arrays["scores"] = arrayOf(scores, {count});
    if (joints == 0) return arrays;
    arrays["keypoints"] = arrayOf(keypoints, {count, static_cast<std::int64_t>(joints), 3});
    arrays["edges"] = arrayOf(edges_, {std::ssize(edges_) / 2, 2});
    return arrays;
}

}  // namespace cuscope::io
