#pragma once

#include <cuscope/show.hpp>

#include <chrono>
#include <filesystem>
#include <string_view>

#include "viewer/live/frame.hpp"

// The program's side of the channel, which each platform has in its own files. A `socket` that is not empty names
// another viewer than the usual one, which is never started from here: one view of a notebook.
namespace cuscope::live {

/// What `cuscope::show` does after `readFrame`. The channel sets the step, the time and the rank.
void show(const Frame& frame, cudaStream_t stream, std::string_view socket = {});

/// `viewer` is the program to start if need be, or null.
void send(const Frame& frame, cudaStream_t stream, const char* viewer, std::string_view socket = {});

bool waitForDelivery(std::chrono::milliseconds timeout, std::string_view socket = {});

/// Gives a name its place in the usual viewer's list before its first call.
void list(const std::string& name);

/// Until the streams have checked all the calls so far. False if time runs out.
bool waitForInspections(std::chrono::milliseconds timeout);
constexpr std::chrono::seconds patienceForInspections{60};

/// As `cuscope::firstNonFinite`.
std::optional<NonFinite> firstNonFinite(bool reset, std::chrono::milliseconds timeout);

/// Gives the last frames a moment to arrive, as a program's exit does. By then Windows has killed the threads of a DLL,
/// which must call this earlier.
void flushAtExit();

/// Ends any recording. Unless the folder is empty, the next frame begins one there.
void record(const std::filesystem::path& to);

/// Writes frames that have their stamps into a folder, until the last copy of the function is destroyed. Throws a
/// MachineError if it cannot write there.
using FrameSink = std::function<void(const Frame&, cudaStream_t)>;
FrameSink recordingSink(const std::filesystem::path& folder);

/// True if a viewer listens at the usual socket.
bool hasViewer();

/// The address of that viewer, if it is served.
std::optional<std::string> viewerUrl();

/// True while a viewer has yet to take some frame.
bool isWaiting();

/// Only a program's first frame starts a viewer, so that one the user has closed stays closed. This allows the next
/// frame to, if there is no viewer then.
void allowLaunch();

/// By CUSCOPE_DISABLE.
bool isDisabled();

void sayOnce(std::string_view message);

/// Says on standard error why frames are not shown, the first time that this is the reason.
void warnOnce(std::string_view reason);

}  // namespace cuscope::live
