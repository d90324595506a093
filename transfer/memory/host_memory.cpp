#include "transfer/memory/host_memory.hpp"

#include "support/error.hpp"
#include "support/units.hpp"
#include "transfer/library/block.hpp"

#include <sys/mman.h>

namespace photofinish::transfer {
std::pmr::memory_resource& host_memory() {
  static class : public own_memory {
    void* do_allocate(std::size_t bytes, std::size_t) override {
      void* const data =
          ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      if (data == MAP_FAILED) {
        throw_errno("cannot have " + format_bytes(static_cast<double>(bytes)) + " of host memory");
      }
      ::madvise(data, bytes, MADV_HUGEPAGE);
      return data;
    }
    void do_deallocate(void* data, std::size_t bytes, std::size_t) override {
      ::munmap(data, bytes);
    }
  } memory;
  return memory;
}
}  // namespace photofinish::transfer
