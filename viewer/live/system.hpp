#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <thread>

#include "viewer/live/descriptor.hpp"

// What the channel needs of the operating system, apart from sockets, shared memory and starting the viewer.
namespace cuscope::live {

/// Empty if the environment has no such variable.
std::filesystem::path pathInVariable(const char* name);

/// A folder that is this user's alone.
std::filesystem::path privateFolder();

/// Makes a file that only this user can read. Throws a MachineError if there is one already.
void writePrivateFile(const std::filesystem::path& path, std::string_view text);

/// True for a regular file that this user owns.
bool isOwnFile(const std::filesystem::path& path);

/// Waits until no other process has locked the file, which it makes if need be. Closing it ends the lock.
Descriptor lockFile(const std::filesystem::path& path);

/// Programs that this one starts do not inherit it.
void keepFromChildren(const Descriptor& descriptor);

/// True if standard error goes to a log that another user may be able to read.
bool othersCanReadErrors();

std::string hostName();

/// A thread that hears no signals, so that the program's handlers keep running on the program's threads.
std::thread deafThread(std::function<void()> work);

/// True while Windows runs the exit handlers of a DLL, which it does after it has killed all other threads.
bool haveThreadsBeenKilled();

/// Has the child of each fork call a function.
void callAfterFork(void (*function)());

}  // namespace cuscope::live
