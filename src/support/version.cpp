#include "support/version.hpp"

namespace photofinish {
const char* version() { return PHOTOFINISH_VERSION; }
}  // namespace photofinish
