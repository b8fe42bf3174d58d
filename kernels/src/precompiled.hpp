#pragma once

// The standard headers that most files of the kernels include.
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <sstream>
#include <string>
#include <variant>
#include <vector>
