#pragma once

#include "viewer/live/recorder.hpp"

// The one recording that a program's calls of `show` go to.
namespace cuscope::live {

struct ProgramRecording {
    Recorder* recorder = nullptr;  ///< Null until the process first records. It may still be writing an earlier one.
    std::shared_ptr<Recorder::Destination> destination;  ///< Null while nothing is being recorded.
};

/// Begins the recording that CUSCOPE_RECORD or `record` has asked for. If it cannot, that is one warning.
ProgramRecording beginRecording();

ProgramRecording runningRecording();

}  // namespace cuscope::live
