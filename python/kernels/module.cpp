// The kernels by the addresses of their arrays, which photofinish.kernels has checked.
#include "typed.hpp"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <photofinish/string_search.hpp>

namespace photofinish::python {
namespace {
namespace nb = nanobind;
using namespace nb::literals;
using address = std::uintptr_t;

template <typename T = void>
T* at(address where) {
  return reinterpret_cast<T*>(where);  // NOLINT(performance-no-int-to-ptr): Python has no pointers
}

/// The thread's device is also PyTorch's and CuPy's, so it is put back.
class device_scope {
 public:
  explicit device_scope(int device) {
    throw_if_failed(cudaGetDevice(&m_before));
    throw_if_failed(cudaSetDevice(device));
  }
  device_scope(const device_scope&) = delete;
  device_scope& operator=(const device_scope&) = delete;
  ~device_scope() { cudaSetDevice(m_before); }

 private:
  int m_before = 0;
};

struct queue {
  int device;
  address stream;
  bool waits;

  template <typename Work>
  void run(Work work) const {
    const nb::gil_scoped_release others_may_run;
    const device_scope on(device);
    work(at<CUstream_st>(stream));
    if (waits) throw_if_failed(cudaStreamSynchronize(at<CUstream_st>(stream)));
  }
};

/// Holds a DLPack capsule's memory.
struct view {
  nb::ndarray<nb::ro> array;

  std::vector<std::int64_t> each(const std::int64_t* values) const {
    return {values, values + array.ndim()};
  }
};

enum class question : std::uint8_t { each, any, where };

struct strings {
  address chars;
  address offsets;
  int offset_bytes;
  std::int64_t rows;
};

void ask(question asked, const strings& given, const target_set& targets, address out,
         cudaStream_t stream) {
  const auto* const chars = at<char>(given.chars);
  const auto rows = given.offset_bytes == 4
                        ? strings_view(chars, at<std::int32_t>(given.offsets), given.rows)
                        : strings_view(chars, at<std::int64_t>(given.offsets), given.rows);
  const auto stride = static_cast<std::size_t>(given.rows);
  switch (asked) {
    case question::each:
      return contains_multiple_into(rows, targets, {at<std::uint8_t>(out), stride}, stream);
    case question::any:
      return contains_any_into(rows, targets, at<std::uint8_t>(out), stream);
    case question::where:
      return find_multiple_into(rows, targets, {at<std::int64_t>(out), stride}, stream);
  }
}

/// The same, for strings and answers in the host's memory.
void ask_from_host(question asked, const strings& given, std::size_t char_bytes,
                   const target_set& targets, address out, std::size_t out_bytes,
                   cudaStream_t stream) {
  const auto copy = [&](void* to, const void* from, std::size_t bytes) {
    if (bytes > 0) throw_if_failed(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
  };
  const auto where = [](const auto& buffer) { return reinterpret_cast<address>(buffer.data()); };
  const auto offset_bytes = static_cast<std::size_t>((given.rows + 1) * given.offset_bytes);
  const device_buffer<char> chars(char_bytes, stream);
  const device_buffer<char> offsets(offset_bytes, stream);
  const device_buffer<char> answers(out_bytes, stream);
  copy(chars.data(), at(given.chars), char_bytes);
  copy(offsets.data(), at(given.offsets), offset_bytes);
  ask(asked, {where(chars), where(offsets), given.offset_bytes, given.rows}, targets,
      where(answers), stream);
  copy(at(out), answers.data(), out_bytes);
}

void bind_arrays(nb::module_& module) {
  nb::class_<view>(module, "View")
      .def(
          "__init__",
          [](view* self, nb::handle capsule) {
            new (self) view{nb::cast<nb::ndarray<nb::ro>>(capsule, false)};
          },
          "capsule"_a)
      .def_prop_ro("address",
                   [](const view& self) { return reinterpret_cast<address>(self.array.data()); })
      .def_prop_ro("code", [](const view& self) { return self.array.dtype().code; })
      .def_prop_ro("bits", [](const view& self) { return self.array.dtype().bits; })
      .def_prop_ro("shape", [](const view& self) { return self.each(self.array.shape_ptr()); })
      .def_prop_ro("strides", [](const view& self) { return self.each(self.array.stride_ptr()); });
  nb::class_<queue>(module, "Queue")
      .def(nb::init<int, address, bool>(), "device"_a, "stream"_a, "waits"_a)
      .def_ro("device", &queue::device)
      .def_ro("stream", &queue::stream);
  module.def("current_device", [] {
    int device = 0;
    throw_if_failed(cudaGetDevice(&device));
    return device;
  });
}

void bind_primitives(nb::module_& module) {
  module.def("sort", [](const queue& on, const std::string& type, address keys, std::int64_t count,
                        address values, int value_bytes, bool descends) {
    on.run([&](auto stream) {
      sort({type, at(keys), count}, at(values), value_bytes, descends, stream);
    });
  });
  module.def("subtract", [](const queue& on, const std::string& type, address items,
                            std::int64_t count, address out, bool is_right) {
    on.run([&](auto stream) {
      subtract_neighbours({type, at(items), count}, at(out), is_right, stream);
    });
  });
}

void bind_search(nb::module_& module) {
  nb::enum_<question>(module, "Question")
      .value("EACH", question::each)
      .value("ANY", question::any)
      .value("WHERE", question::where);
  nb::class_<strings>(module, "Strings")
      .def(nb::init<address, address, int, std::int64_t>(), "chars"_a, "offsets"_a,
           "offset_bytes"_a, "rows"_a);
  nb::class_<target_set>(module, "TargetSet")
      .def(
          "__init__",
          [](target_set* self, int device, const std::vector<nb::bytes>& given) {
            std::vector<std::string> targets;
            targets.reserve(given.size());
            for (const auto& target : given) targets.emplace_back(target.c_str(), target.size());
            const device_scope on(device);
            new (self) target_set(targets);
          },
          "device"_a, "targets"_a);
  module.def("search", [](const queue& on, question asked, const strings& rows,
                          const target_set& targets, address out) {
    on.run([&](auto stream) { ask(asked, rows, targets, out, stream); });
  });
  module.def("search_from_host",
             [](const queue& on, question asked, const strings& rows, std::size_t char_bytes,
                const target_set& targets, address out, std::size_t out_bytes) {
               on.run([&](auto stream) {
                 ask_from_host(asked, rows, char_bytes, targets, out, out_bytes, stream);
               });
             });
}
}  // namespace
}  // namespace photofinish::python

NB_MODULE(_kernels, module) {  // NOLINT(performance-unnecessary-value-param): nanobind's signature
  using namespace photofinish::python;
  const nb::exception<photofinish::cuda_error> error(module, "CudaError", PyExc_RuntimeError);
  bind_arrays(module);
  bind_primitives(module);
  bind_search(module);
}
