#pragma once

namespace photofinish {
/// This release, as "major.minor.patch".
const char* version();
}  // namespace photofinish
