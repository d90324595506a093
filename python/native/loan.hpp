#pragma once
#include "bindings.hpp"

namespace photofinish::python {
/// Python's handle on something that lasts only for one call. Python may keep the handle longer.
template <typename T>
struct borrowed {
  T* target;

  T& get() const {
    if (target == nullptr) throw misuse("this is valid only during the call that it was given to");
    return *target;
  }
};

template <typename T>
class loan {
 public:
  explicit loan(T& target)
      : m_object(nb::cast(borrowed<T>{&target})), m_handle(nb::inst_ptr<borrowed<T>>(m_object)) {}
  loan(const loan&) = delete;
  loan& operator=(const loan&) = delete;
  ~loan() { m_handle->target = nullptr; }

  const nb::object& object() const { return m_object; }

 private:
  nb::object m_object;
  borrowed<T>* m_handle;
};
}  // namespace photofinish::python
