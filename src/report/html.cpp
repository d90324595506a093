#include "report/report.hpp"

namespace photofinish::report {
std::string html_view(const compare::comparison& result) { return json_view(result); }
}  // namespace photofinish::report
