#include "device/cupti/library.hpp"

#include "device/runtime.hpp"
#include "support/format.hpp"

#include <dlfcn.h>

namespace photofinish::device::cupti {
namespace {
void* load() {
  const auto name = formatted("libcupti.so.{}", CUDART_VERSION / 1000);
  // Most toolkits keep it off the loader's path.
  for (const auto& place : {name, PHOTOFINISH_CUPTI_FOLDER "/" + name}) {
    if (void* const library = ::dlopen(place.c_str(), RTLD_NOW)) return library;
  }
  throw unavailable(formatted("{} was not found; add its folder to LD_LIBRARY_PATH", name));
}
}  // namespace

void* address_of(const char* function) {
  static void* const library = load();
  if (void* const address = ::dlsym(library, function)) return address;
  throw unavailable(formatted("this machine's CUPTI is too old to have {}", function));
}

void check(CUptiResult result, const char* function) {
  if (result == CUPTI_SUCCESS) return;
  const char* name = "an unknown error";
  PHOTOFINISH_CUPTI(cuptiGetResultString)(result, &name);
  const bool needs_root = result == CUPTI_ERROR_INSUFFICIENT_PRIVILEGES;
  throw std::runtime_error(formatted("{} failed with {}{}", function, name,
                                     needs_root ? ": this driver lets only root profile" : ""));
}
}  // namespace photofinish::device::cupti
