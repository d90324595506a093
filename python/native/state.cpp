#include "loan.hpp"

#include <exception>

namespace photofinish::python {
namespace {
using nvbench::state;
using nvbench::detail::region_timer;
using namespace nb::literals;

struct stream_view {
  std::uintptr_t address;

  explicit stream_view(cudaStream_t stream) : address(reinterpret_cast<std::uintptr_t>(stream)) {}
};

struct running_state {
  state* current;
  nb::object stream_owner;
  std::exception_ptr harness_error;
};
using state_handle = borrowed<running_state>;

state& state_of(const state_handle& handle) { return *handle.get().current; }

template <typename Result, typename Owner, typename... Arguments>
auto method(Result (Owner::*member)(Arguments...)) {
  return [member](const state_handle& self, Arguments... arguments) {
    return (state_of(self).*member)(std::forward<Arguments>(arguments)...);
  };
}

template <typename Result, typename Owner, typename... Arguments>
auto method(Result (Owner::*member)(Arguments...) const) {
  return [member](const state_handle& self, Arguments... arguments) {
    return (state_of(self).*member)(std::forward<Arguments>(arguments)...);
  };
}

template <typename... Timer>
void call_launcher(const nb::callable& launcher, nvbench::launch& where, Timer&... timer) {
  launcher(loan(where).object(), loan(timer).object()...);
}

template <typename Tags>
void exec_with(Tags tags, state& current, const nb::callable& launcher, bool has_timer) {
  const auto call = [&](nvbench::launch& where, auto&... timer) {
    call_launcher(launcher, where, timer...);
    // A launcher that is not written in Python never looks for Ctrl-C itself.
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  };
  if (has_timer) return current.exec(tags | nvbench::exec_tag::timer, call);
  current.exec(tags, call);
}

void exec(const state_handle& self, const nb::callable& launcher, std::optional<bool> batched,
          bool syncs, bool has_timer) {
  if (has_timer && batched.value_or(false)) {
    throw nb::value_error("a launcher with timer=True cannot be batched");
  }
  auto& current = state_of(self);
  namespace tag = nvbench::exec_tag;
  try {
    if (syncs) return exec_with(tag::sync, current, launcher, has_timer);
    if (batched.value_or(!has_timer)) return exec_with(tag::none, current, launcher, has_timer);
    exec_with(tag::no_batch, current, launcher, has_timer);
  } catch (const nb::python_error&) {
    throw;
  } catch (...) {
    self.get().harness_error = std::current_exception();
    throw misuse("the harness has ended this state");
  }
}

void set_stream(const state_handle& self, const nb::object& owner) {
  time_on_stream(state_of(self), address_of_stream(owner));
  self.get().stream_owner = owner;
}

void bind_launch(nb::module_& module) {
  nb::class_<stream_view>(module, "CudaStream", "A stream that some other object owns.")
      .def("addressof", [](stream_view self) { return self.address; })
      .def("__cuda_stream__", [](stream_view self) { return std::pair(0, self.address); });
  using launch = borrowed<nvbench::launch>;
  nb::class_<launch>(module, "Launch").def("get_stream", [](const launch& self) {
    return stream_view(self.get().get_stream());
  });
  using timer = borrowed<region_timer>;
  nb::class_<timer>(module, "Timer")
      .def("start", [](const timer& self) { self.get().start(); })
      .def("stop", [](const timer& self) { self.get().stop(); });
}

void bind_inputs(nb::class_<state_handle>& type) {
  type.def("get_int64", method(&state::get_int64), "name"_a)
      .def("get_float64", method(&state::get_float64), "name"_a)
      .def("get_string", method(&state::get_string), "name"_a)
      .def("get_int64_or_default", method(&state::get_int64_or_default), "name"_a,
           "default_value"_a)
      .def("get_float64_or_default", method(&state::get_float64_or_default), "name"_a,
           "default_value"_a)
      .def("get_string_or_default", method(&state::get_string_or_default), "name"_a,
           "default_value"_a)
      .def("get_axis_values_as_string", method(&state::get_axis_values_as_string),
           "color"_a = false)
      .def("get_short_description", method(&state::get_short_description), "color"_a = false)
      .def("get_stopping_criterion", method(&state::get_stopping_criterion))
      .def("set_stream", set_stream, "stream"_a);
  type.def("get_axis_values", [](const state_handle& self) {
    const auto& values = state_of(self).get_axis_values();
    nb::typed<nb::dict, std::string, nvbench::named_values::value_type> by_name;
    for (const auto& name : values.get_names()) by_name[name.c_str()] = values.get_value(name);
    return by_name;
  });
  type.def("has_device",
           [](const state_handle& self) { return state_of(self).get_device().has_value(); });
  type.def("get_device", [](const state_handle& self) {
    const auto& device = state_of(self).get_device();
    return device ? std::optional(device->get_id()) : std::nullopt;
  });
  type.def("has_printers", [](const state_handle& self) {
    return state_of(self).get_benchmark().get_printer() != nullptr;
  });
  type.def(
      "get_benchmark", [](const state_handle& self) { return &state_of(self).get_benchmark(); },
      nb::rv_policy::copy);
  type.def("get_stream",
           [](const state_handle& self) { return stream_view(state_of(self).get_cuda_stream()); });
}

void bind_reporting(nb::class_<state_handle>& type) {
  using add_bytes = void (state::*)(std::size_t, std::string);
  type.def("set_element_count", method(&state::set_element_count), "count"_a)
      .def("get_element_count", method(&state::get_element_count))
      .def("add_global_memory_reads",
           method(static_cast<add_bytes>(&state::add_global_memory_reads)), "nbytes"_a,
           "column_name"_a = "")
      .def("add_global_memory_writes",
           method(static_cast<add_bytes>(&state::add_global_memory_writes)), "nbytes"_a,
           "column_name"_a = "")
      .def("skip", method(&state::skip), "reason"_a)
      .def("is_skipped", method(&state::is_skipped))
      .def("get_skip_reason", method(&state::get_skip_reason));
  type.def(
      "add_element_count",
      [](const state_handle& self, std::size_t count, const std::optional<std::string>& column) {
        state_of(self).add_element_count(count, column.value_or(""));
      },
      "count"_a, "column_name"_a = nb::none());
  type.def(
      "add_summary",
      [](const state_handle& self, const std::string& column,
         nvbench::named_values::value_type value) {
        auto& added = state_of(self).add_summary("nv/python/" + column);
        added.set_string("name", column);
        added.set_value("value", std::move(value));
      },
      "column_name"_a, "value"_a);
}

void bind_settings(nb::class_<state_handle>& type) {
  const auto setting = [&type](const std::string& name, auto get, auto set, const char* argument) {
    type.def(("get_" + name).c_str(), method(get));
    type.def(("set_" + name).c_str(), method(set), nb::arg(argument));
  };
  const char* const seconds = "duration_seconds";
  setting("min_samples", &state::get_min_samples, &state::set_min_samples, "count");
  setting("timeout", &state::get_timeout, &state::set_timeout, seconds);
  setting("run_once", &state::get_run_once, &state::set_run_once, "run_once");
  setting("throttle_threshold", &state::get_throttle_threshold, &state::set_throttle_threshold,
          "threshold");
  setting("cold_warmup_runs", &state::get_cold_warmup_runs, &state::set_cold_warmup_runs, "count");
  setting("cold_max_warmup_walltime", &state::get_cold_max_warmup_walltime,
          &state::set_cold_max_warmup_walltime, seconds);
  setting("batch_target_time", &state::get_batch_target_time, &state::set_batch_target_time,
          seconds);
  setting("disable_blocking_kernel", &state::get_disable_blocking_kernel,
          &state::set_disable_blocking_kernel, "disable_blocking_kernel");
  setting("blocking_kernel_timeout", &state::get_blocking_kernel_timeout,
          &state::set_blocking_kernel_timeout, seconds);
}
}  // namespace

std::uintptr_t address_of_stream(const nb::object& owner) {
  if (nb::isinstance<stream_view>(owner) || !nb::hasattr(owner, "__cuda_stream__")) {
    throw nb::type_error("a stream must be a library's own, and have __cuda_stream__");
  }
  const auto [version, address] =
      nb::cast<std::pair<int, std::uintptr_t>>(owner.attr("__cuda_stream__")());
  if (version != 0) throw nb::value_error("only version 0 of __cuda_stream__ is known");
  return address;
}

void time_on_stream(state& current, std::uintptr_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the protocol gives a number
  current.set_cuda_stream(nvbench::make_cuda_stream_view(reinterpret_cast<cudaStream_t>(address)));
}

void bind_state(nb::module_& module) {
  bind_launch(module);
  nb::class_<state_handle> type(module, "State", "One combination of a benchmark's axis values.");
  bind_inputs(type);
  bind_reporting(type);
  bind_settings(type);
  type.def("exec", exec, "fn"_a, nb::kw_only(), "batched"_a = nb::none(), "sync"_a = false,
           "timer"_a = false,
           nb::sig("def exec(self, fn: collections.abc.Callable[..., object], *, batched: bool | "
                   "None = None, sync: bool = False, timer: bool = False) -> None"),
           "Measures fn(launch), or with timer=True fn(launch, timer).");
}

void call_with_state(nb::handle function, state& current) {
  running_state running{.current = &current, .stream_owner = {}, .harness_error = {}};
  try {
    function(loan(running).object());
  } catch (const nb::python_error& error) {
    if (!running.harness_error || !error.matches(PyExc_Exception)) throw;
  }
  if (running.harness_error) std::rethrow_exception(running.harness_error);
}
}  // namespace photofinish::python
