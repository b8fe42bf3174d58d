#pragma once

#include <string_view>

#include "viewer/base/json.hpp"
#include "viewer/live/figures.hpp"
#include "viewer/live/frame_codec.hpp"

// What the writer and the reader of a recording share. docs/history.md describes the format. Users keep these files,
// so what has been released never changes: a reader skips keys that it does not know, and any other change takes a new
// version, while the old one is still read.
namespace cuscope::live {

using Json = CheckedJson;

constexpr std::string_view recordingFormat = "cuscope recording";
constexpr int recordingVersion = 1;
constexpr std::string_view indexSuffix = ".cuscope.jsonl";

/// How to read and show a part, without its elements.
Json jsonOf(const Part& part);

/// The inverse, with packed elements from the start of the payload. The caller validates the frame that it is part of.
Part partOf(const Json& description, const Payload& payload);

/// Each adds its keys to a line of the index, or takes them from it.
void addTo(Json& line, const Figures& figures);
Figures figuresIn(const Json& line);

}  // namespace cuscope::live
